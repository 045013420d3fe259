//! What a job is called, and whether it may run on the arms.

use std::collections::HashSet;
use std::sync::Arc;

use bounds::Interval;
use input::config::{Param, Section};
use input::{Result, limits};
use policies::Feedback;

use crate::Entry;
use crate::blueprint::{Blueprint, Cost, Host};
use crate::bound::BoundLookup;
use crate::family::FAMILY;

/// The key that names a job in tables and figures.
pub const LABEL: Param = Param::derived(
    "label",
    "its usual name, with any settings that are not the defaults",
    "its name in tables and figures",
);
/// The key that lets a job run on arms that break its assumption.
pub const MISSPECIFIED: Param = Param::optional(
    "misspecified",
    "false",
    "run even if the arms break the policy's assumption; it then sees rewards clipped to the range that it assumes",
);

/// What a job is called, and what it does.
#[derive(Clone, Debug)]
pub struct Identity {
    /// Its name in tables and figures.
    pub label: String,
    /// Its exact definition.
    pub formula: String,
    /// Where it was published.
    pub paper: Option<&'static str>,
    /// What a reader of its results should know.
    pub caveats: Vec<String>,
    /// Whether the build and the job's fingerprint determine its runs. If not, none is saved.
    pub repeatable: bool,
    /// What its runs cost, in the costliest cell of a sweep.
    pub cost: Cost,
    /// The interpreter that it calls into, if any.
    pub host: Option<Arc<dyn Host>>,
}

impl Identity {
    /// Takes in what the same table is in another cell of a sweep.
    pub fn absorb(&mut self, other: Self) {
        const MOST_CAVEATS: usize = 8;
        // A default label leaves out a setting that equals its default, which may vary from cell
        // to cell. So the longest says the most.
        if other.label.len() >= self.label.len() {
            self.label = other.label;
        }
        self.repeatable &= other.repeatable;
        self.host = self.host.take().or(other.host);
        self.cost.kept_bytes = self.cost.kept_bytes.max(other.cost.kept_bytes);
        self.cost.is_steady &= other.cost.is_steady;
        for caveat in other.caveats {
            if self.caveats.len() < MOST_CAVEATS && !self.caveats.contains(&caveat) {
                self.caveats.push(caveat);
            }
        }
    }
}

/// Hands out labels, each at most once.
#[derive(Debug, Default)]
pub struct Labels(HashSet<String>);

impl Labels {
    /// Reads [`LABEL`]. Call it last, once `section` has read every key that affects a result.
    fn read(&mut self, section: &mut Section, title: &str) -> Result<String> {
        let label = section.get_or(&LABEL, Some(section.default_label(title)))?;
        let limit = limits::LABEL_CHARS;
        let fault = if label.trim().is_empty() || label.contains(char::is_control) {
            "must be one line of visible text".to_owned()
        } else if label.chars().count() > limit {
            format!("would be longer than {limit} characters; give a shorter `label`")
        } else if !self.0.insert(label.clone()) {
            format!("{label:?} is taken by an earlier table; give this one a `label` of its own")
        } else {
            return Ok(label);
        };
        Err(section.fault(&LABEL, fault))
    }
}

/// A policy, rule or bound that may run.
pub struct Admitted<T> {
    /// What it is called, and what it does.
    pub identity: Identity,
    /// What starts it in each run.
    pub design: T,
    /// If it is misspecified, the range that it assumes. Rewards are clipped to that, which keeps
    /// its formulas defined.
    pub clip: Option<Interval>,
    /// The range that is mapped onto \[0, 1\] before it is shown a reward, if any is.
    pub rescale: Option<Interval>,
}

impl<T> Admitted<T> {
    /// What it is shown of the rewards.
    pub fn feedback(&self) -> Feedback {
        Feedback {
            clip: self.clip,
            rescale: self.rescale,
            ..Feedback::default()
        }
    }

    /// The same terms, for something built around this design.
    pub fn map<U>(self, wrap: impl FnOnce(T) -> U) -> Admitted<U> {
        Admitted {
            identity: self.identity,
            design: wrap(self.design),
            clip: self.clip,
            rescale: self.rescale,
        }
    }
}

impl<T> Blueprint<T> {
    /// Labels it, and refuses it if the arms break its assumption, unless it is `misspecified`.
    /// `entries` are the one that built it, and then any that it is built around.
    pub fn admit<B: ?Sized>(
        self,
        section: &mut Section,
        entries: &[&Entry<B>],
        registry: &dyn BoundLookup,
        labels: &mut Labels,
    ) -> Result<Admitted<T>> {
        let misspecified: bool = section.get(&MISSPECIFIED)?;
        let titles: Vec<_> = entries.iter().map(|entry| entry.title).collect();
        let label = labels.read(section, &titles.join(" "))?;
        let (mut caveats, mut clip) = (self.caveats, None);
        if let Some(breach) = self.assumption.breach {
            if !misspecified {
                return Err(section.fault_here(format!(
                    "{label} {breach}. Change it to suit the arms, or add `misspecified = true` to run it anyway"
                )));
            }
            caveats.push(format!("It is misspecified: it {breach}."));
            clip = Some(self.assumption.support);
        }
        let identity = Identity {
            label,
            formula: full_formula(section, entries, registry),
            paper: entries[0].paper,
            caveats,
            repeatable: self.repeatable,
            cost: self.cost,
            host: self.host,
        };
        Ok(Admitted {
            identity,
            design: self.design,
            clip,
            rescale: self.assumption.rescaling,
        })
    }
}

/// The formulas of `entries`, and then those of the bounds and the family that `section` has named.
fn full_formula<B: ?Sized>(
    section: &Section,
    entries: &[&Entry<B>],
    registry: &dyn BoundLookup,
) -> String {
    let named = |key| section.resolved().get(key)?.as_str();
    let mut formula = entries[0].formula.to_owned();
    for base in &entries[1..] {
        formula += &format!(" {}: {}", base.title, base.formula);
    }
    let bounds = ["bound", "of"].into_iter().filter_map(named);
    for bound in bounds.filter_map(|name| registry.bounds().find(name)) {
        formula += &format!(" {} bound: {}", bound.title, bound.formula);
    }
    if let Some(family) = named(FAMILY.name).and_then(|name| registry.families().find(name)) {
        formula += &format!(" {} family: {}", family.title, family.formula);
    }
    formula
}
