//! Reading and adding one experiment's saved runs.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use input::config::Document;
use input::{Error, Result};
use kinds::job::Job;

use super::directory::Directory;
use super::identity::key;
use super::index::Index;
use super::log::{self, Log, Writer};
use super::presence::Presence;
use super::receipt::Receipt;
use super::shard::{Deal, Shard};
use crate::Experiment;
use crate::report::Folder;

/// One experiment's saved runs in one folder, as they were when it was opened, and the place
/// where its new runs go. Any number of processes may each have one on the same folder.
pub struct Store<'a> {
    experiment: &'a Experiment,
    shares: Vec<Range<u64>>,
    /// In a merge, one of the shards. Nothing may then be computed.
    pub(super) merging: Option<Shard>,
    directory: Directory,
    presence: Presence,
    pub(super) index: Index,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    writer: Option<Writer>,
    saved: u64,
    damaged: BTreeSet<PathBuf>,
}

/// What happened while a [`Store`] was open.
#[derive(Debug)]
pub struct Closing {
    /// How many runs were added.
    pub saved: u64,
    /// The files in which some batch was damaged.
    pub damaged: Vec<PathBuf>,
}

impl<'a> Store<'a> {
    /// The store for all of `experiment`. It fails now if the folder cannot be written.
    pub fn open(folder: &Folder, experiment: &'a Experiment) -> Result<Self> {
        let directory = Directory::of(folder);
        let presence = directory.enter()?;
        let mut index = Index::default();
        index.add(&directory)?;
        Ok(Self {
            experiment,
            shares: Shard::WHOLE.shares(experiment.jobs()),
            merging: None,
            directory,
            presence,
            index,
            state: Mutex::default(),
        })
    }

    /// The store for one shard of `experiment`, which was made from `document`.
    /// It leaves in the folder all that a [`Merge`](super::Merge) needs to make the experiment again.
    pub fn open_shard(
        folder: &Folder,
        experiment: &'a Experiment,
        document: &Document,
        shard: Shard,
    ) -> Result<Self> {
        check_shardable(experiment)?;
        let mut store = Self::open(folder, experiment)?;
        store.shares = shard.shares(experiment.jobs());
        Receipt::new(&store.directory, experiment, document)?
            .write(&store.directory.receipt(shard))?;
        Ok(store)
    }

    /// The experiment.
    pub fn experiment(&self) -> &'a Experiment {
        self.experiment
    }

    /// The runs of each job that this store is for: all of them, or a shard's.
    pub fn shares(&self) -> &[Range<u64>] {
        &self.shares
    }

    /// How many runs of each job's share were saved already.
    pub fn held(&self) -> Vec<u64> {
        let shares = self.experiment.jobs().iter().zip(&self.shares);
        shares
            .map(|(job, runs)| self.index.count(job, runs))
            .collect()
    }

    /// How many runs the shares come to.
    pub fn wanted(&self) -> u64 {
        self.shares.iter().map(|runs| runs.end - runs.start).sum()
    }

    /// Waits until the new runs are on the disk.
    /// A store that is only dropped loses nothing, unless the machine itself then fails.
    pub fn close(self) -> Result<Closing> {
        let State {
            writer,
            saved,
            mut damaged,
        } = std::mem::take(&mut *self.state());
        writer.as_ref().map_or(Ok(()), Writer::sync)?;
        let broken = self.index.logs.into_iter().filter(|log| log.is_damaged);
        damaged.extend(broken.map(|log| log.path));
        let damaged = damaged.difference(&self.index.growing).cloned().collect();
        Ok(Closing { saved, damaged })
    }

    /// Fills in the `records` of those `runs` of `job` that are saved and sound, and marks them `found`.
    pub(crate) fn load(
        &self,
        job: usize,
        runs: &Range<u64>,
        records: &mut [f64],
        found: &mut [bool],
    ) -> Result<()> {
        let Some(key) = key(&self.experiment.jobs()[job]) else {
            return Ok(());
        };
        let width = records.len() / found.len();
        let mut candidates: Vec<_> = self.index.find(key, runs.clone()).collect();
        // This folder's logs come first, so that a merge copies nothing twice.
        let is_elsewhere = |log: &Log| log.path.parent() != Some(self.directory.path());
        candidates.sort_by_cached_key(|(log, ..)| u64::from(is_elsewhere(log)));
        for (log, saved, common) in candidates {
            let within = |runs: &Range<u64>| {
                (common.start - runs.start) as usize..(common.end - runs.start) as usize
            };
            let (from, to) = (within(&saved.runs), within(runs));
            if !found[to.clone()].contains(&false) {
                continue;
            }
            let Some(sound) = log.records(saved).filter(|_| saved.width == width) else {
                self.state().damaged.insert(log.path.clone());
                continue;
            };
            let sound = &sound[from.start * width..from.end * width];
            records[to.start * width..to.end * width].copy_from_slice(sound);
            found[to].fill(true);
            if is_elsewhere(log) {
                self.save(job, common.start, sound)?;
            }
        }
        match (self.merging, found.iter().position(|found| !found)) {
            (Some(shard), Some(lost)) => {
                let run = runs.start + lost as u64;
                Err(damaged(self.experiment, shard, job, run))
            }
            _ => Ok(()),
        }
    }

    /// Saves the `records` of consecutive runs of `job`, the first of which is `first`.
    pub(crate) fn save(&self, job: usize, first: u64, records: &[f64]) -> Result<()> {
        let Some(key) = key(&self.experiment.jobs()[job]) else {
            return Ok(());
        };
        let width = self.experiment.jobs()[job].simulation.width();
        let batch = log::pack(key, first, width, records);
        let state = &mut *self.state();
        let writer = match &mut state.writer {
            Some(writer) => writer,
            none => none.insert(self.directory.new_log(self.presence.tag)?),
        };
        writer.append(&batch)?;
        state.saved += (records.len() / width) as u64;
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Refuses an experiment with a job that may not be saved, or whose runs go in step.
pub(crate) fn check_shardable(experiment: &Experiment) -> Result<()> {
    let is_whole = |job: &&Job| !job.identity.repeatable || job.simulation.runs_in_step() > 1;
    match experiment.jobs().iter().find(is_whole) {
        None => Ok(()),
        Some(job) => Err(Error::Input(format!(
            "the runs of {} cannot be saved one by one, so the experiment cannot be sharded",
            job.identity.label
        ))),
    }
}

/// The error for a run whose batch a merge finds damaged. `shard` is any of the merge's.
fn damaged(experiment: &Experiment, shard: Shard, job: usize, run: u64) -> Error {
    let deal = Deal::new(experiment.jobs());
    let owner = (shard.siblings()).find(|&shard| deal.share(shard, job).contains(&run));
    Error::Input(format!(
        "shard {} has a damaged batch, at run {} of {}; run that shard again, which computes only what is damaged",
        owner.unwrap_or(shard),
        run + 1,
        experiment.jobs()[job].identity.label,
    ))
}
