//! What every optimistic policy shares: the `delta` key, and one bound for each arm.

use bounds::validity::{Asymptotic, Holds, Validity};
use bounds::{AnyBound, Bound, Delta, Interval, Level, Model, Side, Tally, statistic_mean};
use input::Result;
use input::config::Section;
use policies::{AnyPolicy, Audit, Optimistic, Saturating, Schedule};

pub use super::schedule::DELTA;
use super::schedule::OwnedSchedule;
use super::{Beliefs, Blueprint, Optimist, Problem, Strategy};
use crate::family::{Inference, map_alike};

/// An optimistic policy that still lacks its bounds.
#[derive(Clone, Debug)]
pub struct Optimism {
    schedule: OwnedSchedule,
    horizon: u64,
    /// Whether the config chose the schedule.
    is_chosen: bool,
}

impl Optimism {
    /// Reads [`DELTA`].
    pub fn read(section: &mut Section, problem: &Problem) -> Result<Self> {
        Ok(Self {
            schedule: OwnedSchedule::read(section, problem.arms.len(), problem.horizon)?,
            horizon: problem.horizon,
            is_chosen: true,
        })
    }

    /// δ, if it is a number and not a schedule.
    pub fn fixed_delta(&self) -> Option<Delta> {
        match self.schedule.get() {
            Schedule::Fixed(delta) => Some(delta),
            _ => None,
        }
    }

    /// The highest level at the start or the end of a run on so many `arms`.
    pub(super) fn highest_level(&self, arms: usize) -> Level {
        let (first, last) = (arms as f64, self.horizon as f64);
        let level = |(rounds, pulls)| {
            self.schedule
                .get()
                .level(arms, self.horizon, rounds, pulls)
                .get()
        };
        let corners = [(first, 1.0), (last, 1.0), (last, last)];
        Level::new(corners.into_iter().map(level).fold(0.0, f64::max))
    }

    /// For a policy whose schedule is part of its definition.
    pub fn scheduled(schedule: Schedule<'static>, problem: &Problem) -> Self {
        Self {
            schedule: OwnedSchedule::BuiltIn(schedule),
            horizon: problem.horizon,
            is_chosen: false,
        }
    }

    /// At most the chance of settling on a wrong arm for good, over a bound that `holds` so.
    pub(super) fn settling_chance(&self, holds: Holds) -> f64 {
        if matches!(self.schedule.get(), Schedule::Formula(delta) if !delta.is_at_most_one_over_t())
        {
            return 1.0;
        }
        match (self.fixed_delta(), holds) {
            // The best arm is given up only if its own bound fails.
            (Some(delta), Holds::AtAllTimes) => delta.get(),
            (None, Holds::AtAllTimes | Holds::AtOneTime) => 0.0,
            _ => 1.0,
        }
    }

    /// The policy whose index for each arm is the upper end of `bound` of that arm's family.
    pub fn over<F: Clone + PartialEq, B: Bound + Clone + PartialEq + Send + Sync + 'static>(
        &self,
        families: Vec<F>,
        bound: impl Fn(F) -> Result<B>,
    ) -> Result<Blueprint> {
        // The mean of the rewards themselves is never infinite, and needs no wrapper.
        let blueprint = if B::Model::SUMS_OBSERVATIONS {
            Blueprint::new(OverBounds(self.clone(), map_alike(&families, bound)?))
        } else {
            // Their statistics cost more than a virtual call, and one erased type builds faster.
            let erased = |family| bound(family).map(AnyBound::new).map(Saturating::new);
            Blueprint::new(OverBounds(self.clone(), map_alike(&families, erased)?))
        };
        let mut blueprint = blueprint.settling_at_most(self.settling_chance(B::Validity::HOLDS));
        if !self.schedule.get().may_skip() {
            blueprint = blueprint.never_skips();
        }
        if self.is_chosen && self.schedule.get().depends_on_pulls() {
            return Ok(
                blueprint.caveat("The bound's theorem does not cover a δ that depends on n.")
            );
        }
        Ok(blueprint)
    }

    /// As [`over`](Self::over), but through virtual calls, so that no fast loop is compiled for `B`.
    /// It is for bounds that cost far more to evaluate than to call.
    pub(super) fn over_erased<
        F: Clone + PartialEq,
        B: Bound + PartialEq + Send + Sync + 'static,
    >(
        &self,
        families: Vec<F>,
        bound: impl Fn(F) -> Result<B>,
    ) -> Result<Blueprint> {
        let bounds = map_alike(&families, |family| bound(family).map(AnyBound::new))?;
        let chance = self.settling_chance(B::Validity::HOLDS);
        Ok(self.over_any(bounds)?.settling_at_most(chance))
    }

    /// Whichever of those two suits a bound that is made of the family's KL.
    pub(super) fn over_kl<F: Inference, B: Bound + Clone + PartialEq + Send + Sync + 'static>(
        &self,
        families: Vec<F>,
        bound: impl Fn(F) -> Result<B>,
    ) -> Result<Blueprint> {
        if F::HAS_QUADRATIC_KL {
            self.over(families, bound)
        } else {
            self.over_erased(families, bound)
        }
    }

    /// As [`over`](Self::over), for bounds whose type is hidden.
    pub(super) fn over_any(&self, bounds: Vec<AnyBound>) -> Result<Blueprint> {
        // Only a bound that needs no more than the sum of the rewards lets the engine draw blocks.
        match AnyBound::all_promising::<Asymptotic, true>(&bounds) {
            Some(summing) => self.over(summing, Ok),
            None => self.over(bounds, Ok),
        }
    }
}

struct OverBounds<B>(Optimism, Vec<B>);

impl<B: Bound> OverBounds<B> {
    fn policy(&self) -> Optimistic<'_, B> {
        let Self(optimism, bounds) = self;
        Optimistic::new(bounds, optimism.schedule.get(), optimism.horizon)
    }
}

impl<B: Bound + Clone + PartialEq + Send + Sync + 'static> Strategy for OverBounds<B> {
    fn start(&self) -> AnyPolicy<'_> {
        AnyPolicy::accelerated(self.policy())
    }

    fn optimist(&self) -> Option<&dyn Optimist> {
        Some(self)
    }
}

impl<B: Bound + Clone + PartialEq + Send + Sync + 'static> Optimist for OverBounds<B> {
    fn audit(&self, means: &[f64]) -> Audit {
        let each = self.1.iter().zip(means);
        let means = each.map(|(bound, &mean)| statistic_mean(bound.model(), mean));
        Audit::new(means.collect())
    }

    fn start_audited<'a>(&'a self, audit: &'a Audit) -> AnyPolicy<'a> {
        AnyPolicy::accelerated(self.policy().audited(audit))
    }

    fn indexes(&self) -> (Vec<AnyBound>, OwnedSchedule) {
        let bounds = self.1.iter().map(|bound| AnyBound::new(bound.clone()));
        (bounds.collect(), self.0.schedule.clone())
    }

    fn constant_delta(&self) -> Option<f64> {
        match self.0.schedule.get() {
            Schedule::Fixed(delta) => Some(delta.get()),
            Schedule::Horizon => Some(1.0 / self.0.horizon as f64),
            _ => None,
        }
    }
}

impl<B: Bound> Beliefs for OverBounds<B> {
    fn statistic(&self, arm: usize, reward: f64) -> f64 {
        self.1[arm].model().statistic(reward)
    }

    fn estimate(&self, arm: usize, tally: &Tally) -> f64 {
        self.1[arm].model().expectation(tally.mean())
    }

    fn interval(&self, arm: usize, tally: &Tally, rounds: u64) -> Interval {
        let Self(
            Optimism {
                schedule, horizon, ..
            },
            bounds,
        ) = self;
        let level = schedule
            .get()
            .level(bounds.len(), *horizon, rounds as f64, tally.n);
        let bound = &bounds[arm];
        let end = |side| bound.model().expectation(bound.end(side, tally, level));
        Interval::new(end(Side::Lower), end(Side::Upper))
    }
}
