//! Folding the records of each job in run order, and the jobs side by side.

use input::Result;
use kinds::job::{Job, Summariser};
use output::Tables;
use rayon::prelude::*;

use super::batch::Batch;
use super::tracker::Tracker;

/// For each job, its summary in the making. It has one only from its first run to its last.
pub(super) type Summaries = [Option<Box<dyn Summariser>>];

/// Adds the records of a wave's batches to the `open` summaries, and returns the tables of each job
/// that the wave ends.
pub(super) fn fold(
    jobs: &[Job],
    open: &mut Summaries,
    wave: &mut [(Vec<f64>, Batch)],
    tracker: &Tracker,
) -> Result<Vec<(usize, Tables)>> {
    wave.sort_by_cached_key(|(_, batch)| batch.job as u64);
    let by_job = wave.chunk_by(|(_, a), (_, b)| a.job == b.job);
    let mut by_job = Vec::from_iter(by_job.map(|own| (own, open[own[0].1.job].take())));
    let ended = by_job.par_iter_mut().filter_map(|(batches, open)| {
        let (_, last) = &batches[batches.len() - 1];
        let (job, simulation) = (&jobs[last.job], &jobs[last.job].simulation);
        let summariser = open.get_or_insert_with(|| simulation.summariser(job.runs));
        for (records, _) in *batches {
            (records.chunks(simulation.width())).for_each(|record| summariser.add(record));
        }
        let summariser = open.take_if(|_| last.runs.end == job.runs)?;
        let replayed = simulation.replays().then_some(last.job);
        let (tables, _) = tracker.attend(replayed, |pulse| match replayed {
            Some(_) => job.hosting(|| summariser.finish(pulse)),
            None => summariser.finish(pulse),
        });
        Some((last.job, tables))
    });
    let ended = ended.collect();
    for (batches, summariser) in by_job {
        open[batches[0].1.job] = summariser;
    }
    // Cancelled work may have left its tables unfinished.
    tracker.check().map(|()| ended)
}
