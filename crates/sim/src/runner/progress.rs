//! Progress and cancellation, shared between the workers and the thread that watches them.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::{Error, Result};

/// Progress is counted in these parts of a run, so that a long run shows some.
const TICKS_A_RUN: u64 = 1 << 16;

/// How much of the work is done, and whether to go on.
#[derive(Debug)]
pub(super) struct Tracker {
    runs: u64,
    ticks: AtomicU64,
    cancelled: AtomicBool,
    failure: Mutex<Option<Error>>,
}

/// A run's way to report its progress, and to hear that it is cancelled.
#[derive(Debug)]
pub struct Pulse<'a> {
    tracker: &'a Tracker,
    ticks: u64,
}

impl Tracker {
    pub fn new(runs: u64) -> Self {
        Self {
            runs,
            ticks: AtomicU64::new(0),
            cancelled: AtomicBool::new(false),
            failure: Mutex::new(None),
        }
    }

    pub fn share_done(&self) -> f64 {
        // Damaged batches add to the runs that were counted on.
        (self.ticks.load(Relaxed) as f64 / (self.runs.max(1) * TICKS_A_RUN) as f64).min(1.0)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// The error of the run that failed first, which is why the others were cancelled.
    pub fn take_failure(&self) -> Option<Error> {
        self.failure.lock().ok()?.take()
    }

    /// An error once the work is cancelled.
    pub fn check(&self) -> Result<()> {
        let goes_on = !self.cancelled.load(Relaxed);
        goes_on.then_some(()).ok_or(Error::Cancelled)
    }

    /// If `outcome` is an error, keeps it as the reason and cancels all the work.
    pub fn abort_on(&self, outcome: Result<()>) -> Result<()> {
        outcome.map_err(|error| {
            if let Ok(mut failure) = self.failure.lock() {
                failure.get_or_insert(error);
            }
            self.cancel();
            Error::Cancelled
        })
    }

    pub fn pulse(&self) -> Pulse<'_> {
        Pulse {
            tracker: self,
            ticks: 0,
        }
    }

    /// Does one run. A run that was cancelled at any point is an error, so that its partial record
    /// is never used; one that fails cancels the rest.
    pub fn track(&self, run: impl FnOnce(&mut Pulse) -> Result<()>) -> Result<()> {
        let mut pulse = self.pulse();
        self.check()?;
        self.abort_on(run(&mut pulse))?;
        match pulse.beat(1.0) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        }
    }
}

impl Pulse<'_> {
    /// Reports the finished share of this run. On `Break` the run should return at once.
    pub fn beat(&mut self, share_done: f64) -> ControlFlow<()> {
        let ticks = (share_done * TICKS_A_RUN as f64) as u64;
        if ticks > self.ticks {
            self.tracker.ticks.fetch_add(ticks - self.ticks, Relaxed);
            self.ticks = ticks;
        }
        if self.tracker.cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
