//! Joining shards, from nothing but their folders.

use std::collections::HashMap;

use input::{Error, Result};
use output::text::counted;

use super::directory::{Directory, Role};
use super::identity::Build;
use super::index::Index;
use super::receipt::{Receipt, Signature};
use super::saved::Store;
use super::shard::{Deal, Shard};
use crate::Experiment;
use crate::registry::Registry;
use crate::report::Folder;

/// A refusal lists at most this many shards.
const LISTED: usize = 50;

/// The shards of one experiment, all present and finished.
pub struct Merge {
    experiment: Experiment,
    folders: Vec<Folder>,
    /// Any one of the shards.
    shard: Shard,
}

/// A shard that was started in some folder.
struct Started<'a> {
    folder: &'a Folder,
    shard: Shard,
    receipt: Receipt,
}

impl Merge {
    /// Reads the experiment from `folders`, and writes nothing. The error names each shard that
    /// is missing, unfinished or of another experiment.
    pub fn gather(folders: &[Folder], registry: &Registry) -> Result<Self> {
        let mut started = Vec::new();
        for folder in folders {
            started.extend(started_in(folder)?);
        }
        let chosen = choose(&started).ok_or_else(|| {
            let name = |folder: &Folder| folder.path().display().to_string();
            let names = folders.iter().map(name).collect::<Vec<_>>().join(", ");
            Error::Input(format!(
                "no shard was run in {names}; name the folders that `--shard` wrote to"
            ))
        })?;
        let (signature, place) = (&chosen.receipt.signature, chosen.folder.path().display());
        if signature.build != Build::current().to_string() {
            return Err(Error::Input(format!(
                "the shards in {place} were run by another build of sim ({}); merge them with that one",
                signature.build
            )));
        }
        let document = (chosen.receipt).document(Directory::of(chosen.folder).path())?;
        let experiment = Experiment::new(&document, registry)?;
        if Signature::new(&experiment) != *signature {
            return Err(Error::Input(format!(
                "the config or the data saved in {place} is damaged; run shard {} again",
                chosen.shard
            )));
        }
        let merge = Self {
            experiment,
            folders: folders.to_vec(),
            shard: chosen.shard,
        };
        let mut faults = merge.faults(&started, signature)?;
        if faults.is_empty() {
            return Ok(merge);
        }
        if faults.len() > LISTED {
            let more = faults.split_off(LISTED).len();
            faults.push(format!("and {more} more"));
        }
        let (file, faults) = (&chosen.receipt.file, faults.join("\n  "));
        Err(Error::Input(format!(
            "cannot merge the shards of {file}:\n  {faults}"
        )))
    }

    /// The experiment that the shards ran.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// How many shards there are.
    pub fn shards(&self) -> u32 {
        self.shard.count()
    }

    /// A store in `out` that holds every run, and copies there those that it reads elsewhere.
    /// [`Runner::resume`](crate::Runner::resume) computes nothing for it: damage is an error.
    pub fn store(&self, out: &Folder) -> Result<Store<'_>> {
        let mut store = Store::open(out, &self.experiment)?;
        store.merging = Some(self.shard);
        let real = |folder: &Folder| folder.path().canonicalize().ok();
        for folder in self.folders.iter().filter(|own| real(own) != real(out)) {
            store.index.add(&Directory::of(folder))?;
        }
        Ok(store)
    }

    /// A line for each shard that is missing, unfinished, or without this `signature`.
    fn faults(&self, started: &[Started], signature: &Signature) -> Result<Vec<String>> {
        let (ours, others): (Vec<_>, Vec<_>) =
            (started.iter()).partition(|each| each.receipt.signature == *signature);
        let ours_of = |shard| ours.iter().find(|each| each.shard == shard);
        let (mut faults, mut reported) = (Vec::new(), Vec::new());
        for Started {
            folder,
            shard,
            receipt,
        } in others
        {
            // Beside shards of ours, another experiment's receipt is a harmless leftover, unless it
            // has taken the place of one of ours.
            let is_beside_ours = ours.iter().any(|each| each.folder.path() == folder.path());
            if !is_beside_ours || (shard.count() == self.shards() && ours_of(*shard).is_none()) {
                let (place, how) = (
                    folder.path().display(),
                    receipt.signature.difference(signature),
                );
                faults.push(format!(
                    "shard {shard} in {place} belongs to another experiment: {how}"
                ));
                reported.push(*shard);
            }
        }
        let mut index = Index::default();
        for folder in &self.folders {
            index.add(&Directory::of(folder))?;
        }
        let deal = Deal::new(self.experiment.jobs());
        for shard in self.shard.siblings().filter(|own| !reported.contains(own)) {
            let (mut held, mut wanted) = (0, 0);
            for (position, job) in self.experiment.jobs().iter().enumerate() {
                let runs = deal.share(shard, position);
                wanted += runs.end - runs.start;
                held += index.count(job, &runs);
            }
            match ours_of(shard) {
                _ if held == wanted => {}
                None => faults.push(format!("shard {shard} is missing")),
                Some(Started { folder, .. }) => faults.push(format!(
                    "shard {shard} in {} is unfinished, with {held} of {}; run it again",
                    folder.path().display(),
                    counted(wanted, "run"),
                )),
            }
        }
        if !faults.is_empty() {
            let damaged = index.logs.iter().filter(|log| log.is_damaged);
            faults.extend(damaged.map(|log| format!("{} is damaged", log.path.display())));
        }
        Ok(faults)
    }
}

/// The shards with a sound receipt in `folder`, the latest first.
fn started_in(folder: &Folder) -> Result<Vec<Started<'_>>> {
    let mut started = Vec::new();
    for (role, path) in Directory::of(folder).files()? {
        if let Role::Receipt(shard) = role
            && let Some(receipt) = Receipt::read(&path)?
        {
            started.push(Started {
                folder,
                shard,
                receipt,
            });
        }
    }
    started.sort_by(|a, b| b.receipt.started.total_cmp(&a.receipt.started));
    Ok(started)
}

/// A shard of the experiment that is meant. The first of `started` sets the number of shards, and
/// most of the shards of that number decide the rest.
fn choose<'a>(started: &'a [Started]) -> Option<&'a Started<'a>> {
    let count = started.first()?.shard.count();
    let candidates = started.iter().filter(|each| each.shard.count() == count);
    let mut votes = HashMap::new();
    for each in candidates.clone() {
        *votes.entry(&each.receipt.signature).or_insert(0) += 1;
    }
    // Of equals, `max_by_key` returns the last.
    (candidates.rev()).max_by_key(|each| votes[&each.receipt.signature])
}
