//! Policies for arms that change: optimism that forgets, and an oracle that knows when to.
//!
//! [`Forgetful`] is written once, over any bound and any [`Memory`]: a [`Window`], a [`Discount`],
//! or [`Restarts`] at a detector's alarms.

mod discount;
mod lead;
mod limits;
mod oracle;
mod restarts;
mod window;

pub use discount::Discount;
pub use oracle::Oracle;
pub use restarts::{RestartRule, Restarts, Scope};
pub use window::Window;

use bounds::{Bound, Effort, Evidence, Level, Model, Side, Tally};

use self::lead::Lead;
use crate::schedule::Levels;
use crate::ties::fair_turn;
use crate::{Bandit, Policy, Schedule, Stream, fair_argmax};

/// What an index needs of a [`Bound`], without its type.
pub trait UpperBound {
    /// What a reward adds to a tally.
    fn statistic_of(&self, reward: f64) -> f64;

    /// The upper end.
    fn upper(&self, tally: &Tally, level: Level) -> f64;

    /// The evidence at `pivot`, if that is over the sample mean and the bound has a formula there.
    fn evidence_over(&self, tally: &Tally, pivot: f64) -> Option<Evidence>;

    /// As [`Bound::convex_up_to`].
    fn convex_limit(&self, tally: &Tally) -> f64;

    /// Whether [`Bound::is_monotone`] speaks for counts of `n` or more.
    fn is_monotone_from(&self, n: f64) -> bool;

    /// As [`Bound::uses_scatter`].
    fn reads_scatter(&self) -> bool;

    /// The least value of the statistic's mean.
    fn least_mean(&self) -> f64;

    /// As [`Bound::effort`].
    fn upper_effort(&self) -> Effort;
}

impl<B: Bound> UpperBound for B {
    fn statistic_of(&self, reward: f64) -> f64 {
        self.model().statistic(reward)
    }

    fn upper(&self, tally: &Tally, level: Level) -> f64 {
        self.end(Side::Upper, tally, level)
    }

    fn evidence_over(&self, tally: &Tally, pivot: f64) -> Option<Evidence> {
        let is_inside = tally.mean() < pivot && pivot < self.model().range().upper;
        is_inside.then(|| self.evidence(tally, pivot))?
    }

    fn convex_limit(&self, tally: &Tally) -> f64 {
        self.convex_up_to(tally)
    }

    fn is_monotone_from(&self, n: f64) -> bool {
        self.is_monotone() && n >= self.monotone_from()
    }

    fn reads_scatter(&self) -> bool {
        self.uses_scatter()
    }

    fn least_mean(&self) -> f64 {
        self.model().range().lower
    }

    fn upper_effort(&self) -> Effort {
        self.effort()
    }
}

/// What a [`Forgetful`] policy still knows of the past.
///
/// While an arm is not played, its tally may only [decay](Self::decay), or else lose whole rewards.
pub trait Memory {
    /// Takes in one round: the reward of `arm`, and that reward's statistic.
    fn record(&mut self, arm: usize, reward: f64, statistic: f64);

    /// What is remembered of the arm's statistics.
    fn tally(&self, arm: usize) -> Tally;

    /// The rounds that the arm's memory spans, which stand for t in the schedule.
    fn rounds(&self, arm: usize) -> f64;

    /// The factor by which each round shrinks every tally. If it is under 1, an arm loses its
    /// rewards all at once or not at all.
    fn decay(&self) -> f64 {
        1.0
    }

    /// An arm that must be played next, whatever the indexes.
    fn forced(&mut self, _rng: &mut Stream) -> Option<usize> {
        None
    }
}

/// Plays an arm of which nothing is remembered, or else the one whose confidence set, from what is
/// remembered, reaches highest. Ties are broken uniformly at random.
pub struct Forgetful<'a, M> {
    bounds: Vec<&'a dyn UpperBound>,
    levels: Levels,
    memory: M,
    scores: Vec<f64>,
    failure: Option<String>,
}

impl<'a, M: Memory> Forgetful<'a, M> {
    /// Takes what [`Optimistic::new`](crate::Optimistic::new) does, and an empty memory.
    pub fn new(
        bounds: Vec<&'a dyn UpperBound>,
        schedule: Schedule,
        horizon: u64,
        memory: M,
    ) -> Self {
        let arms = bounds.len();
        Self {
            bounds,
            levels: Levels::new(schedule, arms, horizon),
            memory,
            scores: vec![0.0; arms],
            failure: None,
        }
    }

    /// The choice when no arm is forced.
    fn highest(&mut self, rng: &mut Stream) -> usize {
        let mut forgotten = (0..self.bounds.len()).filter(|&arm| self.memory.tally(arm).n == 0.0);
        if let Some(arm) = forgotten.nth(fair_turn(forgotten.clone().count(), rng)) {
            return arm;
        }
        for arm in 0..self.bounds.len() {
            let tally @ Tally { n, sum, .. } = self.memory.tally(arm);
            let level = self.levels.at(self.memory.rounds(arm), n);
            self.scores[arm] = self.bounds[arm].upper(&tally, level);
            if self.scores[arm].is_nan() {
                let number = arm + 1;
                self.failure = Some(format!(
                    "the index of arm {number} is not a number at n = {n}, sum = {sum}"
                ));
                return arm;
            }
        }
        fair_argmax(&self.scores, rng)
    }
}

impl<M: Memory> Policy for Forgetful<'_, M> {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        let forced = self.memory.forced(rng);
        forced.unwrap_or_else(|| self.highest(rng))
    }

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        let mut lead = Lead::new(self.bounds.len(), self.bounds[0].upper_effort());
        while bandit.remaining() > 0 {
            let known = (self.memory.forced(rng)).or_else(|| lead.choose(self, rng));
            let arm = known.unwrap_or_else(|| self.highest(rng));
            if self.failure.is_some() {
                return;
            }
            self.observe(arm, bandit.pull(arm));
            lead.forget(arm);
        }
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64) {
        let statistic = self.bounds[arm].statistic_of(reward);
        self.memory.record(arm, reward, statistic);
    }

    fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}
