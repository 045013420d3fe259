//! What the user is told about saved runs, before and after the work.

use indicatif::HumanCount;
use input::{Error, Result};
use output::text::counted;

use super::saved::Store;

const OTHER_BUILDS: &str =
    "Reusing no runs: those of other builds of sim may be stale. `sim clean` removes them.";

impl Store<'_> {
    /// A line that says which runs will be reused, if there is anything to say.
    pub fn announcement(&self) -> Option<String> {
        let mut by_label: Vec<(&str, u64)> = Vec::new();
        let jobs = self.experiment().jobs().iter().zip(self.held());
        for (job, held) in jobs.filter(|(_, held)| *held > 0) {
            let label = job.identity.label.as_str();
            match by_label.iter_mut().find(|(own, _)| *own == label) {
                Some((_, sum)) => *sum += held,
                None => by_label.push((label, held)),
            }
        }
        let (held, wanted) = (by_label.iter().map(|(_, held)| held).sum(), self.wanted());
        let text = if held == wanted && held > 0 {
            format!("Reusing all {}.", counted(wanted, "run"))
        } else if held > 0 {
            let each = by_label.iter();
            let each = each.map(|(label, held)| format!("{} of {label}", HumanCount(*held)));
            let (each, wanted) = (each.collect::<Vec<_>>().join(", "), counted(wanted, "run"));
            format!("Reusing {} of {wanted}: {each}.", HumanCount(held))
        } else if self.index.has_other_builds {
            OTHER_BUILDS.to_owned()
        } else {
            return None;
        };
        Some(text + "\n")
    }

    /// Closes the store once the work has had its `outcome`. `warn` hears of each damaged file,
    /// and a failure gains a word on what is safe.
    pub fn conclude<T>(self, outcome: Result<T>, mut warn: impl FnMut(String)) -> Result<T> {
        let (held, wanted) = (self.held().iter().sum::<u64>(), self.wanted());
        let closing = self.close()?;
        let remedy = match outcome {
            Ok(_) => {
                ". Any runs that were lost have been computed again, and `sim clean` drops the damage"
            }
            Err(_) => "",
        };
        for path in &closing.damaged {
            warn(format!("{} was damaged{remedy}", path.display()));
        }
        let verb = if wanted == 1 { "is" } else { "are" };
        let (saved, wanted) = (
            HumanCount(wanted.min(held + closing.saved)),
            counted(wanted, "run"),
        );
        let safe = format!("{saved} of {wanted} {verb} saved");
        outcome.map_err(|error| match error {
            Error::Cancelled => Error::Failure(format!(
                "interrupted. {safe}; give the same command to go on"
            )),
            Error::Failure(cause) => Error::Failure(format!(
                "{cause}\n       {safe}; put that right, and give the same command to go on"
            )),
            Error::Input(_) => error,
        })
    }
}
