//! What an experiment would cost, for `sim check`.

use std::fmt;
use std::time::Duration;

use indicatif::HumanDuration;
use kinds::job::Job;
use output::text::counted;

use super::forecast::time_left;
use super::memory::bytes;
use super::pilot::Pilot;
use super::time_range::TimeRange;
use super::tracker::workloads;

/// The seconds to save and sum up one recorded number, and to tabulate and write one point. The
/// pilot does neither.
const NUMBER_SECONDS: f64 = 1e-8;
const POINT_SECONDS: f64 = 5e-7;

/// The time and the memory that an experiment would take, with no saved runs to reuse.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The threads that it would run on: fewer than the runner has, if memory is short.
    pub threads: usize,
    /// The most bytes that it would hold.
    pub bytes: u64,
    /// The time on an idle machine.
    pub time: TimeRange,
}

/// The time for `runs` runs of each of `jobs` on so many `threads`, by a pilot.
pub(super) fn time(jobs: &[Job], runs: &[u64], threads: usize) -> TimeRange {
    let mut loads = workloads(jobs, runs);
    Pilot::new(&|| false).try_jobs(jobs, &mut loads);
    let overhead = |job: &Job| {
        NUMBER_SECONDS * (job.runs * job.simulation.width() as u64) as f64
            + POINT_SECONDS * job.simulation.points() as f64
    };
    let overhead = jobs.iter().map(overhead).sum::<f64>() / threads as f64;
    time_left(&loads, threads as f64).map(|seconds| seconds + overhead)
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Centuries are as good as for ever, and a `Duration` has a limit.
        let show = |seconds: f64| HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, 1e12)));
        let TimeRange { least, most } = self.time;
        let time = match self.time.point() {
            _ if most < 1.0 => "under a second".to_owned(),
            Some(seconds) => format!("about {}", show(seconds)),
            None if most.is_finite() && least < 1.0 => format!("up to {}", show(most)),
            None if most.is_finite() => format!("between {} and {}", show(least), show(most)),
            None if least >= 1.0 => format!("at least {}", show(least)),
            None => "a time that a short trial cannot tell".to_owned(),
        };
        let (threads, memory) = (counted(self.threads as u64, "thread"), bytes(self.bytes));
        write!(
            f,
            "On {threads} it would take {time}, and up to about {memory} of memory."
        )
    }
}
