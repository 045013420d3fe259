//! The fixed groups of runs in which work is handed out.

use std::ops::Range;
use std::time::Duration;

use input::Result;
use kinds::job::Job;
use rayon::prelude::*;

use super::lineup::Lineup;
use super::tracker::Tracker;
use crate::Store;

/// A batch has this many runs, or fewer if that would pass [`BATCH_NUMBERS`]. Runs in step are one batch.
const BATCH_RUNS: usize = 64;
const BATCH_NUMBERS: usize = 1 << 16;
/// A run that takes this long is saved at once; quicker ones wait for the rest of their batch.
const SLOW_RUN: Duration = Duration::from_millis(20);
/// A wave holds about this many numbers...
pub(super) const WAVE_NUMBERS: usize = 1 << 19;
/// ...or this many batches, since a tiny job's tables are far larger than its records...
const WAVE_BATCHES: usize = 512;
/// ...but at least this many runs for each thread, so that few threads idle at its end.
pub(super) const WAVE_RUNS_A_THREAD: u64 = 32;

/// Consecutive runs of one job. Where a batch starts depends only on the job's settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Batch {
    /// The job's position in the experiment.
    pub job: usize,
    /// The runs, numbered from 0.
    pub runs: Range<u64>,
}

/// Every batch of `jobs`, with each job's in run order.
pub(super) fn batches(jobs: &[Job], lineup: &Lineup) -> impl Iterator<Item = Batch> + Send {
    lineup.groups().flat_map(move |group| {
        let nth_of_each = move |nth| -> Vec<Batch> {
            let each = group.iter();
            each.filter_map(|&job| Batch::nth(jobs, job, nth)).collect()
        };
        let turns = (0..).map(nth_of_each);
        turns.take_while(|turn| !turn.is_empty()).flatten()
    })
}

/// Takes the batches of the next wave.
pub(super) fn next_wave(jobs: &[Job], batches: &mut impl Iterator<Item = Batch>) -> Vec<Batch> {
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

impl Batch {
    fn nth(jobs: &[Job], job: usize, nth: u64) -> Option<Self> {
        let simulation = &jobs[job].simulation;
        let size = match simulation.runs_in_step() {
            1 => (BATCH_NUMBERS / simulation.width()).clamp(1, BATCH_RUNS),
            group => group,
        } as u64;
        let runs = nth * size..jobs[job].runs.min((nth + 1) * size);
        (!runs.is_empty()).then_some(Self { job, runs })
    }

    /// The records of these runs, one after another. Those that `store` lacks are shared among
    /// the threads, and saved as they finish, even if the work is then cancelled.
    /// They take over the memory of `spare`.
    pub(super) fn records(
        &self,
        jobs: &[Job],
        store: Option<&Store>,
        tracker: &Tracker,
        spare: Vec<f64>,
    ) -> Result<Vec<f64>> {
        tracker.check()?;
        let simulation = &jobs[self.job].simulation;
        let (width, count) = (
            simulation.width(),
            (self.runs.end - self.runs.start) as usize,
        );
        let (mut records, mut found) = (spare, vec![false; count]);
        records.clear();
        records.resize(count * width, 0.0);
        records.shrink_to_fit();
        if let Some(store) = store {
            tracker.abort_on(store.load(self.job, &self.runs, &mut records, &mut found))?;
        }
        let save = |offset: usize, records: &[f64]| {
            let first = self.runs.start + offset as u64;
            tracker.abort_on(store.map_or(Ok(()), |store| store.save(self.job, first, records)))
        };
        let mut unsaved = vec![false; count];
        let group = simulation.runs_in_step();
        let groups = (records.par_chunks_mut(group * width))
            .zip(unsaved.par_chunks_mut(group).zip(found.par_chunks(group)))
            .with_max_len(1);
        let missing = groups
            .enumerate()
            .filter(|(_, (_, (_, found)))| found.contains(&false));
        let outcome = missing.try_for_each(|(nth, (records, (unsaved, found)))| {
            let first = self.runs.start + (nth * group) as u64;
            let runs = first..first + found.len() as u64;
            let taken = tracker.track(self.job, |pulse| {
                jobs[self.job].perform(runs, records, pulse)
            })?;
            if group == 1 && taken >= SLOW_RUN {
                return save(nth, records);
            }
            (unsaved.iter_mut().zip(found)).for_each(|(unsaved, found)| *unsaved = !found);
            Ok(())
        });
        let mut offset = 0;
        for stretch in unsaved.chunk_by(|a, b| a == b) {
            if stretch[0] {
                save(offset, &records[offset * width..][..stretch.len() * width])?;
            }
            offset += stretch.len();
        }
        outcome.map(|()| records)
    }
}
