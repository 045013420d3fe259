//! The calling thread's part while the workers run: it tells the caller of their progress.

use std::iter::zip;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use input::{Error, Result};
use kinds::job::Job;

use super::forecast::{Trial, Workload, time_left};
use super::pace::Pace;
use super::pilot::Pilot;
use super::tracker::{Tracker, workloads};

/// How often the caller hears of progress.
const WATCH_PERIOD: Duration = Duration::from_millis(100);
/// Work that is over sooner pays for no pilot.
const PILOT_DELAY: Duration = Duration::from_secs(1);
/// The first rounds, in which each arm is tried once, are no guide to the time left.
const WARM_UP: Duration = Duration::from_secs(2);

/// How long to wait for cancelled work. A run stops at the end of its round, and among very many
/// arms one round can take longer than a user should wait.
pub const GRACE: Duration = Duration::from_millis(600);

/// Is given a function that measures the progress, which costs nothing unless it is called.
/// It cancels the work by returning `Break`.
pub type Watcher<'a> = dyn FnMut(&mut dyn FnMut() -> Progress) -> ControlFlow<()> + 'a;

/// How far the work has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The finished share of the work, from 0 to 1. It never falls.
    pub done: f64,
    /// The time left, unless it cannot yet be told to within a factor of about 2.
    pub left: Option<Duration>,
}

/// Does `work` on `pool` while this thread calls `watcher`. It has `runs` runs of each job to do.
pub(super) fn watch<T: Send>(
    pool: &rayon::ThreadPool,
    (jobs, runs): (&[Job], &[u64]),
    watcher: &mut Watcher,
    work: impl FnOnce(&Tracker) -> Result<T> + Send,
) -> Result<T> {
    let tracker = &Tracker::new(jobs.len(), pool.current_num_threads());
    let (trials, is_over) = (&OnceLock::new(), &AtomicBool::new(false));
    let (sender, receiver) = mpsc::channel();
    let (start, mut gauge, mut has_pilot) = (Instant::now(), None, false);
    let clock = ProcessTime::now();
    let run_pilot = move |loads| {
        let is_unwanted = || is_over.load(Relaxed) || tracker.check().is_err();
        let _ = trials.set(pilot(jobs, loads, clock, &is_unwanted));
    };
    let outcome = thread::scope(|helpers| {
        let mut measure = || {
            let gauge = gauge.get_or_insert_with(|| Gauge {
                loads: workloads(jobs, runs),
                ..Gauge::default()
            });
            tracker.update(&mut gauge.loads);
            if !has_pilot && start.elapsed() > PILOT_DELAY {
                has_pilot = true;
                let loads = gauge.loads.clone();
                // Without a pilot the work goes on, with no time left to show.
                let _ = thread::Builder::new().spawn_scoped(helpers, move || run_pilot(loads));
            }
            for (load, trial) in zip(&mut gauge.loads, trials.get().into_iter().flatten()) {
                load.trial = *trial;
            }
            gauge.read(start.elapsed().as_secs_f64(), trials.get().is_some())
        };
        let outcome = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(tracker))));
            loop {
                match receiver.recv_timeout(WATCH_PERIOD) {
                    Ok(outcome) => break outcome,
                    // The work panicked, and the scope is about to pass that on.
                    Err(mpsc::RecvTimeoutError::Disconnected) => break Err(Error::Cancelled),
                    Err(mpsc::RecvTimeoutError::Timeout) => match watcher(&mut measure) {
                        ControlFlow::Continue(()) => tracker.ring(),
                        ControlFlow::Break(()) => tracker.cancel(),
                    },
                }
            }
        });
        is_over.store(true, Relaxed);
        outcome
    });
    outcome.map_err(|error| tracker.take_failure().unwrap_or(error))
}

/// Each job's trial, for work that has done these `loads` since `clock` started.
fn pilot(
    jobs: &[Job],
    mut loads: Vec<Workload>,
    clock: ProcessTime,
    is_unwanted: &dyn Fn() -> bool,
) -> Vec<Option<Trial>> {
    // The pilot counts processor time, which a busy machine stretches. That is measured first,
    // since the pilot itself slows the workers.
    let slowdown = (busy_seconds(&loads) / clock.elapsed().as_secs_f64()).max(1.0);
    Pilot::new(is_unwanted).try_jobs(jobs, &mut loads);
    let scaled = |Trial { brief, run }| {
        let [brief, run] = [brief, run].map(|time| time.map(|seconds| seconds * slowdown));
        Trial { brief, run }
    };
    loads.iter().map(|load| load.trial.map(scaled)).collect()
}

/// The seconds that the workers have spent in runs, finished or not.
fn busy_seconds(loads: &[Workload]) -> f64 {
    let timings = loads.iter().map(|load| &load.timing);
    let going = timings.clone().flat_map(|timing| &timing.unfinished);
    timings.map(|timing| timing.seconds).sum::<f64>() + going.map(Pace::elapsed).sum::<f64>()
}

/// Turns the timings into [`Progress`].
#[derive(Default)]
struct Gauge {
    loads: Vec<Workload>,
    /// The last reading before any run had started, as while saved runs were being read.
    idle_until: f64,
    last_reading: f64,
    done: f64,
}

impl Gauge {
    fn read(&mut self, now: f64, pilot_is_done: bool) -> Progress {
        let step = now - std::mem::replace(&mut self.last_reading, now);
        let busy = busy_seconds(&self.loads);
        if busy == 0.0 {
            self.idle_until = now;
            return Progress::default();
        }
        // Measured, this allows for saving, summing up and any threads that wait.
        let left = time_left(&self.loads, busy / (now - self.idle_until));
        if left.most > 0.0 && left.most.is_finite() {
            self.done += (1.0 - self.done) * step / (step + left.point().unwrap_or(left.most));
        } else if pilot_is_done {
            self.done = self.done.max(self.share_of_runs());
        }
        // While the pilot takes time from the workers, their rounds seem to grow costlier.
        let is_warm = pilot_is_done && now > WARM_UP.as_secs_f64();
        // What follows the last run has not been timed.
        let left = left.point().filter(|&left| is_warm && left > 0.0);
        Progress {
            done: self.done,
            left: left.and_then(|left| Duration::try_from_secs_f64(left).ok()),
        }
    }

    fn share_of_runs(&self) -> f64 {
        let finished = |load: &Workload| load.timing.finished.min(load.runs);
        let runs: u64 = self.loads.iter().map(|load| load.runs).sum();
        self.loads.iter().map(finished).sum::<u64>() as f64 / runs.max(1) as f64
    }
}
