//! The pool of threads, and the loop that feeds it.

use std::iter::{repeat, zip};

use input::{Error, Result, limits};
use kinds::job::Job;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::batch::{Batch, batches, next_wave};
use super::estimate::{self, Estimate};
use super::fold::fold;
use super::lineup::Lineup;
use super::memory::{self, Need};
use super::time_range::TimeRange;
use super::tracker::Tracker;
use super::watch::{Watcher, watch};
use crate::Store;
use crate::experiment::{Assembly, Experiment};
use crate::report::Report;
use crate::store::overlap;

/// A pool of worker threads.
#[derive(Debug)]
pub struct Runner {
    pool: ThreadPool,
    memory: Option<u64>,
}

impl Runner {
    /// A pool of `threads` threads, or of one for each core.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let limit = usize::from(limits::THREADS);
        if threads.is_some_and(|threads| !(1..=limit).contains(&threads)) {
            return Err(Error::Input(format!("threads: must be from 1 to {limit}")));
        }
        let pool = start_pool(threads.unwrap_or(0))?;
        Ok(Self { pool, memory: None })
    }

    /// Keeps the work within `bytes` of memory, in place of three quarters of the machine's.
    #[must_use]
    pub fn within_memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Refuses an experiment that does not fit in memory even on one thread. It does no run, so
    /// the estimate's time is unknown.
    pub fn admit(&self, experiment: &Experiment) -> Result<Estimate> {
        let jobs = experiment.jobs();
        let need = Need::new(experiment, &runs_for_report(jobs, None), true);
        let threads = self.threads_for(&need)?;
        Ok(Estimate {
            threads,
            bytes: need.on(threads),
            time: TimeRange::UNKNOWN,
        })
    }

    /// As [`admit`](Self::admit), with the time that a pilot of about a second at most foresees.
    pub fn estimate(&self, experiment: &Experiment) -> Result<Estimate> {
        let (jobs, untimed) = (experiment.jobs(), self.admit(experiment)?);
        let time = estimate::time(jobs, &runs_for_report(jobs, None), untimed.threads);
        Ok(Estimate { time, ..untimed })
    }

    /// Runs the whole experiment, and saves nothing. `watcher` is called on this thread, ten times
    /// a second.
    pub fn run(&self, experiment: &Experiment, watcher: &mut Watcher) -> Result<Report> {
        self.report(experiment, None, watcher)
    }

    /// As [`run`](Self::run), but it computes only the runs that `store` lacks, and saves them.
    pub fn resume(&self, store: &Store, watcher: &mut Watcher) -> Result<Report> {
        self.report(store.experiment(), Some(store), watcher)
    }

    /// Computes and saves the runs that `store` lacks of its share, and makes no report.
    pub fn fill(&self, store: &Store, watcher: &mut Watcher) -> Result<()> {
        let jobs = store.experiment().jobs();
        let lineup = Lineup::new(store.experiment());
        let mut batches = batches(jobs, &lineup).filter_map(|Batch { job, runs }| {
            let runs = overlap(&runs, &store.shares()[job]);
            (!runs.is_empty()).then_some(Batch { job, runs })
        });
        let missing: Vec<_> = (store.shares().iter().zip(store.held()))
            .map(|(share, held)| share.end - share.start - held)
            .collect();
        self.watch((store.experiment(), &missing), false, watcher, |tracker| {
            while let wave @ [_, ..] = next_wave(jobs, &mut batches).as_slice() {
                let save = |batch: &Batch| batch.records(jobs, Some(store), tracker, Vec::new());
                (wave.par_iter().with_max_len(1)).try_for_each(|batch| save(batch).map(drop))?;
            }
            Ok(())
        })
    }

    fn report(
        &self,
        experiment: &Experiment,
        store: Option<&Store>,
        watcher: &mut Watcher,
    ) -> Result<Report> {
        let jobs = experiment.jobs();
        let runs = runs_for_report(jobs, store);
        let lineup = Lineup::new(experiment);
        self.watch((experiment, &runs), true, watcher, |tracker| {
            let mut assembly = Assembly::new(experiment);
            let compute = |(batch, spare): (Batch, _)| {
                Ok((batch.records(jobs, store, tracker, spare)?, batch))
            };
            let mut batches = batches(jobs, &lineup);
            let mut open = Vec::from_iter(jobs.iter().map(|_| None));
            let (mut computed, mut folded) = (Vec::new(), Vec::new());
            loop {
                // Fresh memory for each wave would add a tenth to the time of very short runs.
                let spares = folded.into_iter().map(|(records, _)| records);
                let wave = zip(
                    next_wave(jobs, &mut batches),
                    spares.chain(repeat(Vec::new())),
                );
                let wave = Vec::from_iter(wave);
                if wave.is_empty() && computed.is_empty() {
                    return assembly.finish();
                }
                let (outcome, next) = rayon::join(
                    || {
                        let ended = fold(jobs, &mut open, &mut computed, tracker)?;
                        assembly.pair(computed.iter().map(|(own, batch)| (batch.job, &own[..])));
                        tracker.abort_on(assembly.add(ended))
                    },
                    || wave.into_par_iter().with_max_len(1).map(compute).collect(),
                );
                (folded, computed) = (computed, outcome.and(next)?);
            }
        })
    }

    /// Does `work` on the pool, so that any parallel iterator in it keeps to the pool's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Does `work`, which has `runs` runs of each job to do, on as many threads as fit in memory.
    fn watch<T: Send>(
        &self,
        (experiment, runs): (&Experiment, &[u64]),
        reports: bool,
        watcher: &mut Watcher,
        work: impl FnOnce(&Tracker) -> Result<T> + Send,
    ) -> Result<T> {
        let jobs = experiment.jobs();
        let threads = self.threads_for(&Need::new(experiment, runs, reports))?;
        if threads == self.pool.current_num_threads() {
            return watch(&self.pool, (jobs, runs), watcher, work);
        }
        watch(&start_pool(threads)?, (jobs, runs), watcher, work)
    }

    fn threads_for(&self, need: &Need) -> Result<usize> {
        let limit = self.memory.unwrap_or_else(|| *memory::LIMIT);
        need.threads_within(limit, self.pool.current_num_threads())
    }
}

/// For 0 `threads`, the pool has one for each core.
fn start_pool(threads: usize) -> Result<ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::Failure(format!("cannot start the threads: {cause}")))
}

/// The runs of each job that a report needs: those that `store` lacks, and any replays.
fn runs_for_report(jobs: &[Job], store: Option<&Store>) -> Vec<u64> {
    let held = store.map_or_else(|| vec![0; jobs.len()], Store::held);
    let to_do = |(job, held): (&Job, u64)| job.runs - held + u64::from(job.simulation.replays());
    jobs.iter().zip(held).map(to_do).collect()
}
