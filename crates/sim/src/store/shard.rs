//! Who does which runs.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use input::limits;
use kinds::job::Job;
use xxhash_rust::xxh3::xxh3_64;

/// One of several equal shares of an experiment. It is written `2/8`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// All of the work.
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    /// How many shards there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// This shard and all the others.
    pub(super) fn siblings(self) -> impl Iterator<Item = Self> {
        (1..=self.count).map(move |number| Self { number, ..self })
    }

    /// Its runs of each job. They depend on nothing but the config.
    pub fn shares(self, jobs: &[Job]) -> Vec<Range<u64>> {
        let deal = Deal::new(jobs);
        (0..jobs.len()).map(|job| deal.share(self, job)).collect()
    }
}

/// Every run of every job, laid in a row to be dealt to the shards in turn.
///
/// So shards differ by at most one run in all, in each job, and in each label across a sweep.
pub(super) struct Deal(Vec<Range<u64>>);

impl Deal {
    pub fn new(jobs: &[Job]) -> Self {
        // A sweep's cells are shuffled, or their period could give one shard all the costly ones.
        let mut order: Vec<usize> = (0..jobs.len()).collect();
        order.sort_by_cached_key(|&job| {
            let hash = xxh3_64(&(job as u64).to_le_bytes());
            (&jobs[job].identity.label, hash)
        });
        let (mut places, mut next) = (vec![0..0; jobs.len()], 0);
        for job in order {
            places[job] = next..next + jobs[job].runs;
            next = places[job].end;
        }
        Self(places)
    }

    /// As many runs of `job` as `shard` is dealt, but consecutive ones.
    pub fn share(&self, shard: Shard, job: usize) -> Range<u64> {
        let (count, Range { start, end }) = (u64::from(shard.count), &self.0[job]);
        let dealt_to_first = |shards: u64| {
            let before = |place: u64| place / count * shards + shards.min(place % count);
            before(*end) - before(*start)
        };
        dealt_to_first(u64::from(shard.number) - 1)..dealt_to_first(shard.number.into())
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').and_then(|(number, count)| {
            Some((number.trim().parse().ok()?, count.trim().parse().ok()?))
        });
        match parts {
            None => Err("write it as I/N, such as 2/8".to_owned()),
            Some((_, count)) if !(1..=limits::SHARDS).contains(&count) => {
                Err(format!("N must be from 1 to {}", limits::SHARDS))
            }
            Some((number, count)) if !(1..=count).contains(&number) => {
                Err(format!("shards are numbered from 1 to {count}"))
            }
            Some((number, count)) => Ok(Self { number, count }),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
