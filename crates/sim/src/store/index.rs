//! Which runs some folders hold, and where.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::time::SystemTime;

use input::Result;
use kinds::job::Job;

use super::directory::{Directory, Role};
use super::identity::{Build, Key, key};
use super::log::{Log, SavedBatch};
use super::presence::Marker;

/// The logs of this build, and their batches in order of job and first run.
#[derive(Debug, Default)]
pub(super) struct Index {
    pub logs: Vec<Log>,
    /// The logs whose writers were at work. Over a network, parts of such a log may not have
    /// arrived yet, which is no damage.
    pub growing: BTreeSet<PathBuf>,
    pub has_other_builds: bool,
    /// Each batch's job and first run, the position of its log, and its position in that.
    batches: BTreeSet<(Key, u64, usize, usize)>,
    /// The most runs that a batch has.
    longest: u64,
}

impl Index {
    pub fn add(&mut self, directory: &Directory) -> Result<()> {
        let files = directory.files()?;
        let writers = Marker::alive_in(directory.path(), SystemTime::now())?;
        for (role, path) in files {
            match role {
                Role::Log(build, tag) if build == Build::current() => {
                    self.add_log(Log::open(&path)?);
                    if writers.iter().any(|writer| writer.tag == tag) {
                        self.growing.insert(path);
                    }
                }
                Role::Log(..) => self.has_other_builds = true,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_log(&mut self, log: Log) {
        for (position, SavedBatch { key, runs, .. }) in log.batches.iter().enumerate() {
            (self.batches).insert((*key, runs.start, self.logs.len(), position));
            self.longest = self.longest.max(runs.end - runs.start);
        }
        self.logs.push(log);
    }

    /// Each batch that holds some of `runs`, with its log and those runs.
    pub fn find(
        &self,
        key: Key,
        runs: Range<u64>,
    ) -> impl Iterator<Item = (&Log, &SavedBatch, Range<u64>)> {
        let earliest = runs.start.saturating_sub(self.longest);
        let near = (self.batches).range((key, earliest, 0, 0)..(key, runs.end, 0, 0));
        near.filter_map(move |&(.., log, position)| {
            let (log, batch) = (&self.logs[log], &self.logs[log].batches[position]);
            let common = overlap(&batch.runs, &runs);
            (!common.is_empty()).then_some((log, batch, common))
        })
    }

    /// How many of these `runs` of `job` are held.
    pub fn count(&self, job: &Job, runs: &Range<u64>) -> u64 {
        let Some(key) = key(job).filter(|_| !runs.is_empty()) else {
            return 0;
        };
        let (mut held, mut reached) = (0, 0);
        for (_, _, common) in self.find(key, runs.clone()) {
            held += common.end.saturating_sub(common.start.max(reached));
            reached = reached.max(common.end);
        }
        held
    }
}

/// The runs that are in both `a` and `b`.
pub(crate) fn overlap(a: &Range<u64>, b: &Range<u64>) -> Range<u64> {
    a.start.max(b.start)..a.end.min(b.end)
}
