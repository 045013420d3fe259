//! A short trial of an experiment's jobs, to learn what a run of each takes. Its records are dropped.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use kinds::job::{Job, Pulse};

use super::forecast::{Timing, Trial, Workload};
use super::pace::Pace;

/// The seconds of processor time for the brief trials, and again for the longer ones.
const BUDGET: f64 = 0.4;
/// On a busy machine, the pilot ends with what it has after this long.
const PATIENCE: Duration = Duration::from_millis(2500);
/// The budget is enough for at least this many brief trials, and this many longer ones.
const BRIEF_TRIALS: usize = 100;
const LONG_TRIALS: usize = 3;
/// A trial ends early once it has this many runs and seconds. The first runs find the caches cold.
const ENOUGH_RUNS: u64 = 12;
const ENOUGH_SECONDS: f64 = 5e-4;
/// How often a run is asked for its progress.
const RING_PERIOD: Duration = Duration::from_millis(1);

pub(super) struct Pilot<'a> {
    bell: Arc<AtomicBool>,
    start: Instant,
    /// Unlike the time of day, this is not disturbed by other work on the machine.
    clock: ThreadTime,
    is_unwanted: &'a dyn Fn() -> bool,
}

impl<'a> Pilot<'a> {
    /// A pilot on this thread, which ends early if it `is_unwanted`.
    pub fn new(is_unwanted: &'a dyn Fn() -> bool) -> Self {
        let bell = Arc::new(AtomicBool::new(false));
        let heard = Arc::downgrade(&bell);
        // Without this thread a run still reports, though less often.
        let _ = thread::Builder::new().spawn(move || {
            while let Some(bell) = heard.upgrade() {
                bell.store(true, Relaxed);
                thread::sleep(RING_PERIOD);
            }
        });
        Self {
            bell,
            start: Instant::now(),
            clock: ThreadTime::now(),
            is_unwanted,
        }
    }

    /// Tries those of `jobs` that have runs to do and none finished, and fills in their trials in
    /// seconds of processor time.
    pub fn try_jobs(&self, jobs: &[Job], loads: &mut [Workload]) {
        let order = sampling_order(jobs, loads);
        let slice = BUDGET / order.len().clamp(LONG_TRIALS, BRIEF_TRIALS) as f64;
        let mut rough = Vec::new();
        for job in order.into_iter().take_while(|_| !self.is_past(BUDGET)) {
            let run = self
                .time(&jobs[job], slice, ENOUGH_RUNS)
                .run(loads[job].is_steady);
            loads[job].trial = Some(Trial { brief: run, run });
            // Part of a steady run gives a number, but from too few rounds to show a trend.
            if run.point().is_none_or(|run| run > slice) {
                rough.push((job, run));
            }
        }
        rough.sort_by_cached_key(|(_, brief)| u64::from(brief.point().is_some()));
        for (nth, &(job, brief)) in rough.iter().enumerate() {
            let start = self.now();
            if self.is_past(2.0 * BUDGET) {
                break;
            }
            let share = (2.0 * BUDGET - start) / (rough.len() - nth).min(LONG_TRIALS) as f64;
            let timing = self.time(&jobs[job], share.max(BUDGET / LONG_TRIALS as f64), 1);
            // One that was cut short may have seen less than the brief one.
            if timing.finished > 0 || self.now() - start > slice {
                let run = timing.run(loads[job].is_steady);
                loads[job].trial = Some(Trial { brief, run });
            }
        }
    }

    fn now(&self) -> f64 {
        self.clock.elapsed().as_secs_f64()
    }

    fn is_past(&self, deadline: f64) -> bool {
        self.now() > deadline || (self.is_unwanted)() || self.start.elapsed() > PATIENCE
    }

    /// Does the job's first runs, for `seconds` or until it has `enough` of them.
    fn time(&self, job: &Job, seconds: f64, enough: u64) -> Timing {
        let (mut timing, end) = (Timing::default(), self.now() + seconds);
        let mut record = vec![0.0; job.simulation.width()];
        for run in 0..job.runs {
            let (start, mut pace, mut is_cut) = (self.now(), Pace::default(), false);
            let mut listener = |share| {
                pace.note(self.now() - start, share);
                is_cut |= self.is_past(end);
                if is_cut { Break(()) } else { Continue(()) }
            };
            let pulse = &mut Pulse::new(&self.bell, &mut listener);
            // The real run will report any failure.
            if job.perform(run..run + 1, &mut record, pulse).is_err() || is_cut {
                timing.unfinished.push(pace);
                break;
            }
            timing.finished += 1;
            timing.seconds += self.now() - start;
            if self.is_past(end) || (timing.finished >= enough && timing.seconds >= ENOUGH_SECONDS)
            {
                break;
            }
        }
        timing
    }
}

/// The jobs to try, such that the first few are a fair sample: the groups take turns, and
/// Fibonacci hashing spreads each one's cells evenly.
fn sampling_order(jobs: &[Job], loads: &[Workload]) -> Vec<usize> {
    let is_untimed = |&job: &usize| loads[job].runs > 0 && loads[job].timing.finished == 0;
    let mut order: Vec<_> = (0..jobs.len()).filter(is_untimed).collect();
    // A policy that depends on more than its config may also act on more than its record.
    order.retain(|&job| jobs[job].identity.repeatable && jobs[job].identity.host.is_none());
    order.retain(|&job| jobs[job].simulation.runs_in_step() == 1);
    order.sort_by_cached_key(|&job| (job as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let (mut taken, mut turns) = (vec![0_u64; jobs.len()], vec![0; jobs.len()]);
    for &job in &order {
        taken[loads[job].group] += 1;
        turns[job] = taken[loads[job].group];
    }
    order.sort_by_cached_key(|&job| turns[job]);
    order
}
