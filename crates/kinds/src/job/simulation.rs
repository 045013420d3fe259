//! A job, its runs, and their summary.

use std::ops::Range;
use std::sync::Arc;

use catalog::fault;
use input::Result;
use output::Tables;

use super::{Identity, Pulse};

/// Work that depends on no other job.
pub struct Job {
    /// What it is. The jobs that one table of the config gives the cells of a sweep share this.
    pub identity: Arc<Identity>,
    /// The position of that table among the others.
    pub position: usize,
    /// A hash of every setting that determines a run's record. It leaves out the label, the number
    /// of runs and the other jobs: one build gives equal records for equal fingerprints.
    pub fingerprint: u128,
    /// How many runs are wanted.
    pub runs: u64,
    /// How to do one.
    pub simulation: Box<dyn Simulation>,
}

impl Job {
    /// Does `runs`, which are one run or one group in step, and fills in their `records`.
    pub fn perform(&self, runs: Range<u64>, records: &mut [f64], pulse: &mut Pulse) -> Result<()> {
        self.hosting(|| fault::guard(|| self.simulation.run_in_step(runs, records, pulse)))?
    }

    /// Does `work` inside the job's host, if it has one.
    pub fn hosting<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(host) = &self.identity.host else {
            return work();
        };
        let (mut work, mut outcome) = (Some(work), None);
        host.run(&mut || outcome = work.take().map(|work| work()));
        outcome.expect("a host calls its work once")
    }
}

/// One run after another, each from nothing but its number.
pub trait Simulation: Send + Sync {
    /// How many numbers a run's record holds: at least one.
    fn width(&self) -> usize;

    /// How many points of curves, arms and the like its tables keep, whatever the number of runs.
    fn points(&self) -> usize {
        self.width()
    }

    /// Does the run numbered `run`, from 0, and fills in its `record`.
    /// A long run should beat `pulse` now and then, and soon after a beat is due.
    fn run(&self, run: u64, record: &mut [f64], pulse: &mut Pulse) -> Result<()>;

    /// The part of a `record` with the run's score over time, if its contest has curves.
    fn curve<'a>(&self, _record: &'a [f64]) -> &'a [f64] {
        &[]
    }

    /// Whether its summary plays one of the runs again.
    fn replays(&self) -> bool {
        false
    }

    /// How many runs it does at once. The last group may be smaller.
    fn runs_in_step(&self) -> usize {
        1
    }

    /// Does one such group of `runs`, and fills in their `records`.
    fn run_in_step(&self, runs: Range<u64>, records: &mut [f64], pulse: &mut Pulse) -> Result<()> {
        self.run(runs.start, records, pulse)
    }

    /// Why its tables will have no value of the [`Quantity`](crate::kind::Quantity) of this name, if so.
    fn lacks(&self, _quantity: &str) -> Option<&'static str> {
        None
    }

    /// An empty summary, which will be given `runs` runs.
    fn summariser(&self, runs: u64) -> Box<dyn Summariser>;
}

/// Folds a job's records, in run order, into its rows of the report.
pub trait Summariser: Send {
    /// Takes in the next run.
    fn add(&mut self, record: &[f64]);

    /// The job's rows of each table, without the label column. Long work here should call
    /// `pulse`, and may cut its rows short on `Break`, since they are then dropped.
    fn finish(self: Box<Self>, pulse: &mut Pulse) -> Tables;
}
