//! The memory that an experiment needs, and how many runs can be in progress within a limit.

use std::sync::LazyLock;

use input::{Error, Result};
use kinds::job::Job;
use sysinfo::{MemoryRefreshKind, System};

use super::batch::{WAVE_NUMBERS, WAVE_RUNS_A_THREAD};
use super::lineup::Lineup;
use crate::experiment::Experiment;

/// The program, with a figure being drawn.
const BASE_BYTES: u64 = 14_000_000;
/// A row of `runs.csv`, with the copies that its quantiles take.
const RUN_BYTES: u64 = 40;
/// A point of a curve or an arm, in the tables and in the checked config.
const POINT_BYTES: u64 = 100;
/// What a run holds for each number of its record. Most are arms, each with a batch of rewards
/// and its part of the policy.
const RUNNING_BYTES: u64 = 900;
/// The quantiles in the making have about this many points.
const SUMMARY_NUMBERS: u64 = 250;
/// A row of `comparisons.csv`.
const PAIR_BYTES: u64 = 250;

/// Three quarters of the memory of this machine, or of its container.
pub(super) static LIMIT: LazyLock<u64> = LazyLock::new(|| {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    match system.total_memory() {
        0 => u64::MAX,
        total => system.cgroup_limits().map_or(total, |own| own.total_memory) / 4 * 3,
    }
});

/// The most memory that some work takes.
pub(super) struct Need<'a> {
    /// Whatever the threads.
    tables: u64,
    /// The bytes of one run of each job with runs to do, and how many it has. The largest is first.
    runs: Vec<(u64, u64, &'a Job)>,
    /// The numbers in the widest record, and in all of them.
    widest: u64,
    recorded: u64,
}

impl<'a> Need<'a> {
    /// For `runs` runs of each job, and for their tables if the work `reports`.
    pub fn new(experiment: &'a Experiment, runs: &[u64], reports: bool) -> Self {
        let jobs = experiment.jobs();
        let width = |job: &Job| job.simulation.width() as u64;
        let table = |job: &Job| RUN_BYTES * job.runs + POINT_BYTES * job.simulation.points() as u64;
        let curves = 8 * width(&jobs[0]).min(SUMMARY_NUMBERS) * Lineup::new(experiment).curves;
        let pairs = PAIR_BYTES * experiment.pairs() as u64;
        let tables = jobs.iter().map(table).sum::<u64>() + curves + pairs;
        let run = |job: &Job| RUNNING_BYTES * width(job) + job.identity.cost.kept_bytes;
        let mut runs: Vec<_> = (jobs.iter().zip(runs))
            .filter(|&(_, &count)| count > 0)
            .map(|(job, &count)| (run(job), count, job))
            .collect();
        runs.sort_by_cached_key(|&(size, ..)| u64::MAX - size);
        Self {
            tables: BASE_BYTES + if reports { tables } else { 0 },
            runs,
            widest: jobs.iter().map(width).max().unwrap_or(0),
            recorded: jobs.iter().map(|job| job.runs * width(job)).sum(),
        }
    }

    /// The bytes on so many `threads`.
    pub fn on(&self, threads: usize) -> u64 {
        let sizes = (self.runs.iter()).flat_map(|&(size, count, _)| (0..count).map(move |_| size));
        let wave = (WAVE_RUNS_A_THREAD * threads as u64 * self.widest).max(WAVE_NUMBERS as u64);
        self.tables + 8 * self.recorded.min(2 * wave) + sizes.take(threads).sum::<u64>()
    }

    /// The most threads, up to `threads`, on which the work fits in `limit` bytes.
    pub fn threads_within(&self, limit: u64, threads: usize) -> Result<usize> {
        let fitting = (1..=threads)
            .rev()
            .find(|&threads| self.on(threads) <= limit);
        fitting.ok_or_else(|| {
            let cause = match self.runs.first() {
                Some(&(size, _, job)) if size > self.tables => {
                    let (label, size) = (&job.identity.label, bytes(size));
                    format!("One run of {label} takes {size}: lower `horizon` or the number of arms, or leave it out")
                }
                _ => "The tables take most of it: lower `runs`, or split the experiment up".into(),
            };
            let (need, limit) = (bytes(self.on(1)), bytes(limit));
            Error::Input(format!(
                "the experiment needs about {need} of memory, and the limit here is {limit}. {cause}"
            ))
        })
    }
}

/// A size in round figures: `40 MB`, `1.3 GB`.
pub(super) fn bytes(count: u64) -> String {
    match count as f64 / 1e9 {
        giga if giga < 1.0 => format!("{:.0} MB", 1e3 * giga),
        giga if giga < 10.0 => format!("{giga:.1} GB"),
        giga => format!("{} GB", indicatif::HumanCount(giga.round() as u64)),
    }
}
