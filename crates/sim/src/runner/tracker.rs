//! Progress and cancellation, shared between the workers and the thread that watches them.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use input::{Error, Result};
use kinds::job::{Job, Pulse};

use super::forecast::{Timing, Workload};
use super::pace::Pace;

/// The seconds from which a run's progress is noted. A shorter run only counts once it ends.
const NOTED_FROM: f64 = 1e-3;

/// What has been done, and whether to go on.
pub(super) struct Tracker {
    /// For each job, its finished runs and the nanoseconds that they took.
    finished: Vec<[AtomicU64; 2]>,
    workers: Vec<Worker>,
    cancelled: AtomicBool,
    failure: Mutex<Option<Error>>,
}

/// One thread's part. It reads the bell in every round, so no other shares its cache line.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    bell: AtomicBool,
    /// The run in progress, once it is noted: its job, its start and its progress.
    run: Mutex<Option<(usize, Instant, Pace)>>,
}

/// The work of `jobs`, of which `missing` runs each are to be computed, before any is timed.
pub(super) fn workloads(jobs: &[Job], missing: &[u64]) -> Vec<Workload> {
    let workload = |(job, missing): (&Job, &u64)| Workload {
        group: job.position,
        // A group in step is timed as one run.
        runs: missing.div_ceil(job.simulation.runs_in_step() as u64),
        is_steady: job.identity.cost.is_steady,
        ..Workload::default()
    };
    jobs.iter().zip(missing).map(workload).collect()
}

impl Tracker {
    pub fn new(jobs: usize, threads: usize) -> Self {
        Self {
            finished: (0..jobs).map(|_| Default::default()).collect(),
            workers: (0..threads).map(|_| Worker::default()).collect(),
            cancelled: AtomicBool::new(false),
            failure: Mutex::new(None),
        }
    }

    /// Brings the timings of the jobs' `loads` up to date.
    pub fn update(&self, loads: &mut [Workload]) {
        for (load, [runs, nanoseconds]) in loads.iter_mut().zip(&self.finished) {
            load.timing = Timing {
                finished: runs.load(Relaxed),
                seconds: nanoseconds.load(Relaxed) as f64 * 1e-9,
                unfinished: Vec::new(),
            };
        }
        let going = self.workers.iter().filter_map(|own| lock(&own.run).clone());
        for (job, start, mut pace) in going {
            pace.note(start.elapsed().as_secs_f64(), 0.0);
            loads[job].timing.unfinished.push(pace);
        }
    }

    /// Asks each run in progress for a beat.
    pub fn ring(&self) {
        for worker in &self.workers {
            worker.bell.store(true, Relaxed);
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
        self.ring();
    }

    /// The error of the run that failed first, which is why the others were cancelled.
    pub fn take_failure(&self) -> Option<Error> {
        lock(&self.failure).take()
    }

    /// An error once the work is cancelled.
    pub fn check(&self) -> Result<()> {
        let goes_on = !self.cancelled.load(Relaxed);
        goes_on.then_some(()).ok_or(Error::Cancelled)
    }

    /// If `outcome` is an error, keeps it as the reason and cancels all the work.
    pub fn abort_on(&self, outcome: Result<()>) -> Result<()> {
        outcome.map_err(|error| {
            lock(&self.failure).get_or_insert(error);
            self.cancel();
            Error::Cancelled
        })
    }

    /// Does one run of `job`, and returns how long it took. A run that was cancelled at any point
    /// is an error, so that its partial record is never used; one that fails cancels the rest.
    pub fn track(
        &self,
        job: usize,
        run: impl FnOnce(&mut Pulse) -> Result<()>,
    ) -> Result<Duration> {
        self.check()?;
        let (outcome, taken) = self.attend(Some(job), run);
        self.abort_on(outcome)?;
        self.check().map(|()| taken)
    }

    /// Does `work` with a pulse, and times it. With a `job`, it counts as one of that job's runs.
    pub fn attend<T>(
        &self,
        job: Option<usize>,
        work: impl FnOnce(&mut Pulse) -> T,
    ) -> (T, Duration) {
        let worker = &self.workers[rayon::current_thread_index().unwrap_or(0)];
        let (start, mut is_noted) = (Instant::now(), false);
        let outcome = work(&mut Pulse::new(&worker.bell, &mut |share| {
            if let Some(job) = job
                && let elapsed @ NOTED_FROM.. = start.elapsed().as_secs_f64()
            {
                let mut noted = lock(&worker.run);
                let (.., pace) = noted.get_or_insert_with(|| (job, start, Pace::default()));
                pace.note(elapsed, share);
                is_noted = true;
            }
            self.check()
                .map_or(ControlFlow::Break(()), ControlFlow::Continue)
        }));
        if is_noted {
            *lock(&worker.run) = None;
        }
        let taken = start.elapsed();
        if let Some([runs, nanoseconds]) = job.map(|job| &self.finished[job]) {
            nanoseconds.fetch_add(taken.as_nanos() as u64, Relaxed);
            runs.fetch_add(1, Relaxed);
        }
        (outcome, taken)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
