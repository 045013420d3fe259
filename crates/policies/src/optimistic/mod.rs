//! Optimism, written once over any bound.

mod ceiling;
#[cfg(test)]
mod edges;
mod field;
mod pools;
mod probe;
mod skipping;
mod sprint;

use bounds::{Bound, Effort, Level, Model, Side, Tally};

use crate::policy::play_rounds;
use crate::schedule::Levels;
use crate::{Bandit, Policy, Schedule, Stream, fair_argmax};

/// Plays each arm once, and then the arm whose confidence set reaches highest.
///
/// Bregman-UCB, KL-UCB and UCB differ only in the [`Bound`] that this is given. Ties are broken
/// uniformly at random.
#[derive(Clone, Debug)]
pub struct Optimistic<'a, B> {
    arms: Vec<Arm<'a, B>>,
    levels: Levels,
    rounds: u64,
    indexes: Vec<f64>,
    audit: Option<Audit>,
}

#[derive(Clone, Debug)]
struct Arm<'a, B> {
    bound: &'a B,
    tally: Tally,
    /// The schedule's offset at the tally's count.
    offset: f64,
}

#[derive(Clone, Debug)]
struct Audit {
    means: Vec<f64>,
    first_miss: Option<u64>,
}

impl<'a, B: Bound> Optimistic<'a, B> {
    /// Takes one bound for each arm. Their statistics' means must be on one scale, which rises
    /// with the mean reward.
    pub fn new(bounds: &'a [B], schedule: Schedule, horizon: u64) -> Self {
        let unplayed = |bound| Arm {
            bound,
            tally: Tally::default(),
            offset: 0.0,
        };
        Self {
            arms: bounds.iter().map(unplayed).collect(),
            levels: Levels::new(schedule, bounds.len(), horizon),
            rounds: 0,
            indexes: Vec::new(),
            audit: None,
        }
    }

    /// Watches for a round in which an arm's index is under the true mean of its statistic, given
    /// in `means`. [`Policy::first_miss`] tells the outcome. The policy's choices do not use them.
    #[must_use]
    pub fn audited(mut self, means: Vec<f64>) -> Self {
        assert_eq!(means.len(), self.arms.len(), "one mean for each arm");
        self.audit = Some(Audit {
            means,
            first_miss: None,
        });
        self
    }

    fn effort(&self) -> Effort {
        self.arms[0].bound.effort()
    }

    fn is_opening(&self) -> bool {
        self.rounds < self.arms.len() as u64
    }
}

impl<B: Bound> Arm<'_, B> {
    #[inline]
    fn level(&self, clock: f64) -> Level {
        Level::new(clock + self.offset)
    }

    /// The number that both loops compare.
    #[inline]
    fn index(&self, clock: f64) -> f64 {
        self.bound.end(Side::Upper, &self.tally, self.level(clock))
    }

    /// Whether the two have the same index at every level.
    #[inline]
    fn is_twin_of(&self, other: &Self) -> bool
    where
        B: PartialEq,
    {
        self.tally == other.tally && self.bound == other.bound
    }

    #[inline]
    fn push(&mut self, reward: f64) {
        let statistic = self.bound.model().statistic(reward);
        if self.bound.uses_scatter() {
            self.tally.push(statistic);
        } else {
            self.tally.push_plainly(statistic);
        }
    }
}

impl<B: Bound + PartialEq> Policy for Optimistic<'_, B> {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        if self.is_opening() {
            return self.rounds as usize;
        }
        let clock = self.levels.clock(self.rounds as f64);
        self.indexes.clear();
        self.indexes
            .extend(self.arms.iter().map(|arm| arm.index(clock)));
        if let Some(Audit { means, first_miss }) = &mut self.audit
            && means
                .iter()
                .zip(&self.indexes)
                .any(|(mean, index)| mean > index)
        {
            first_miss.get_or_insert(self.rounds);
        }
        fair_argmax(&self.indexes, rng)
    }

    fn observe(&mut self, arm: usize, reward: f64) {
        let arm = &mut self.arms[arm];
        arm.push(reward);
        arm.offset = self.levels.offset(arm.tally.n);
        self.rounds += 1;
    }

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        let arms = self.arms.len() as u64;
        play_rounds(self, arms.saturating_sub(self.rounds), bandit, rng);
        sprint::play(self, bandit, rng);
        // So cheap an index leaves the engine nothing to gain at first.
        if self.effort() == Effort::Root {
            play_rounds(
                self,
                skipping::pause(0).saturating_sub(self.rounds),
                bandit,
                rng,
            );
        }
        while bandit.remaining() > 0 {
            skipping::play(self, bandit, rng);
            play_rounds(self, skipping::pause(self.rounds), bandit, rng);
        }
    }

    fn first_miss(&self) -> Option<u64> {
        self.audit.as_ref()?.first_miss
    }
}
