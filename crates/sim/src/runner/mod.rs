//! Runs an experiment's jobs on a pool of threads. It never prints.
//!
//! Work moves in *waves* of batches. The runs of a wave are computed in parallel, while the
//! wave before it is folded in run order. So memory is bounded by two waves, and no number depends
//! on the threads or on how the runs were grouped.

mod batch;
mod fold;
mod progress;

use std::iter::repeat;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::prelude::*;

pub(crate) use batch::Batch;
pub use progress::Pulse;

use batch::batches;
use fold::Folds;
use progress::Tracker;

use crate::experiment::{Assembly, Experiment, Job};
use crate::report::Report;
use crate::store::overlap;
use crate::{Error, Result, Store, limits};

/// How often the caller hears of progress.
const WATCH_PERIOD: Duration = Duration::from_millis(100);
/// A wave holds about this many numbers...
const WAVE_NUMBERS: usize = 1 << 19;
/// ...or this many batches, since a tiny job's tables are far larger than its records...
const WAVE_BATCHES: usize = 512;
/// ...but at least this many runs for each thread, so that few threads idle at its end.
const WAVE_RUNS_A_THREAD: u64 = 32;

/// Told the finished share of the work, from 0 to 1. It cancels the work by returning `Break`.
pub type Watcher<'a> = dyn FnMut(f64) -> ControlFlow<()> + 'a;

/// A pool of worker threads.
#[derive(Debug)]
pub struct Runner(rayon::ThreadPool);

impl Runner {
    /// A pool of `threads` threads, or of one for each core.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let limit = usize::from(limits::THREADS);
        if threads.is_some_and(|threads| !(1..=limit).contains(&threads)) {
            return Err(Error::Input(format!("threads: must be from 1 to {limit}")));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
        let fault = |cause| Error::Failure(format!("cannot start the threads: {cause}"));
        pool.build().map(Self).map_err(fault)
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
        let mut batches = batches(jobs).filter_map(|Batch { job, runs }| {
            let runs = overlap(&runs, &store.shares()[job]);
            (!runs.is_empty()).then_some(Batch { job, runs })
        });
        let missing = store.wanted() - store.held().iter().sum::<u64>();
        self.watch(missing, watcher, |tracker| {
            while let wave @ [_, ..] = next_wave(jobs, &mut batches).as_slice() {
                let wave = wave.par_iter().with_max_len(1);
                wave.try_for_each(|batch| {
                    batch
                        .records(jobs, Some(store), tracker, Vec::new())
                        .map(drop)
                })?;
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
        let runs: u64 = jobs.iter().map(|job| job.runs).sum();
        let held: u64 = store.map_or(0, |store| store.held().iter().sum());
        let mut assembly = Assembly::new(experiment);
        self.watch(runs - held, watcher, |tracker| {
            let compute = |(batch, spare): (Batch, _)| {
                Ok((batch.records(jobs, store, tracker, spare)?, batch))
            };
            let (mut batches, mut folds) = (batches(jobs), Folds::new(jobs));
            let (mut computed, mut folded) = (Vec::new(), Vec::new());
            loop {
                // Fresh memory for each wave would add a tenth to the time of very short runs.
                let spares = folded
                    .into_iter()
                    .map(|(records, _)| records)
                    .chain(repeat(Vec::new()));
                let wave: Vec<_> = next_wave(jobs, &mut batches)
                    .into_iter()
                    .zip(spares)
                    .collect();
                if wave.is_empty() && computed.is_empty() {
                    return Ok(());
                }
                let (outcome, next) = rayon::join(
                    || {
                        let ended = folds.add(&mut computed, tracker)?;
                        tracker.abort_on(assembly.add(ended))
                    },
                    || wave.into_par_iter().with_max_len(1).map(compute).collect(),
                );
                (folded, computed) = (computed, outcome.and(next)?);
            }
        })?;
        assembly.finish()
    }

    /// Does `work` on the pool, so that any parallel iterator in it keeps to the pool's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// Does `work`, which amounts to `runs` runs, on the pool while this thread calls `watcher`.
    fn watch<T: Send>(
        &self,
        runs: u64,
        watcher: &mut Watcher,
        work: impl FnOnce(&Tracker) -> Result<T> + Send,
    ) -> Result<T> {
        let tracker = &Tracker::new(runs);
        let (sender, receiver) = mpsc::channel();
        let outcome = self.0.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(tracker))));
            loop {
                match receiver.recv_timeout(WATCH_PERIOD) {
                    Ok(outcome) => break outcome,
                    // The work panicked, and the scope is about to pass that on.
                    Err(RecvTimeoutError::Disconnected) => break Err(Error::Cancelled),
                    Err(RecvTimeoutError::Timeout) => {
                        if watcher(tracker.share_done()).is_break() {
                            tracker.cancel();
                        }
                    }
                }
            }
        });
        outcome.map_err(|error| tracker.take_failure().unwrap_or(error))
    }
}

fn next_wave(jobs: &[Job], batches: &mut impl Iterator<Item = Batch>) -> Vec<Batch> {
    let least_runs = WAVE_RUNS_A_THREAD * rayon::current_num_threads() as u64;
    let (mut wave, mut runs, mut numbers) = (Vec::new(), 0, 0);
    for batch in batches {
        let size = batch.runs.end - batch.runs.start;
        runs += size;
        numbers += size as usize * jobs[batch.job].simulation.width();
        wave.push(batch);
        if (numbers >= WAVE_NUMBERS || wave.len() >= WAVE_BATCHES) && runs >= least_runs {
            break;
        }
    }
    wave
}
