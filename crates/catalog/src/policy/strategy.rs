//! What starts a policy in each run.

use bounds::{AnyBound, Interval, Tally};
use policies::linear::LinearPolicy;
use policies::{AnyPolicy, Audit, Lockstep, Stream};

use super::schedule::OwnedSchedule;

/// The unchanging part of a policy, which starts a fresh state for each run.
/// A closure that returns a [`Policy`](policies::Policy) or an [`AnyPolicy`] is one.
pub trait Strategy: Send + Sync {
    /// The policy before its first round.
    fn start(&self) -> AnyPolicy<'_>;

    /// What starts many runs at once, if it is faster that way.
    fn in_step(&self) -> Option<&dyn InStep> {
        None
    }

    /// Its confidence bounds, if its indexes are their upper ends.
    fn optimist(&self) -> Option<&dyn Optimist> {
        None
    }

    /// Its posteriors, if it draws from them.
    fn posteriors(&self) -> Option<&dyn Beliefs> {
        None
    }

    /// What starts it instead, if it is a policy for arms with features.
    fn linear(&self) -> Option<&LinearStrategy> {
        None
    }
}

/// What starts a policy for arms with features.
pub struct LinearStrategy {
    start: Box<dyn Fn(f64) -> Box<dyn LinearPolicy> + Send + Sync>,
    /// If its indexes are upper bounds on x·θ, the chance of a miss that it promises, or else NaN.
    pub promise: Option<f64>,
    /// As [`Policy::can_wait`](policies::Policy::can_wait). It starts as `false`.
    pub can_wait: bool,
}

impl LinearStrategy {
    /// `start` makes the policy of a run from that run's ‖θ‖.
    pub fn new(start: impl Fn(f64) -> Box<dyn LinearPolicy> + Send + Sync + 'static) -> Self {
        Self {
            start: Box::new(start),
            promise: None,
            can_wait: false,
        }
    }

    /// The policy before its first round, in a run whose θ has this `norm`.
    pub fn start_for(&self, norm: f64) -> Box<dyn LinearPolicy> {
        (self.start)(norm)
    }
}

impl Strategy for LinearStrategy {
    fn start(&self) -> AnyPolicy<'_> {
        unreachable!("a linear policy is started with its arms")
    }

    fn linear(&self) -> Option<&LinearStrategy> {
        Some(self)
    }
}

impl<P: Into<AnyPolicy<'static>>, F: Fn() -> P + Send + Sync> Strategy for F {
    fn start(&self) -> AnyPolicy<'_> {
        self().into()
    }
}

/// The parts that a policy borrows in each run, and what starts it on them.
pub(super) struct Borrowing<T>(pub T, pub fn(&T) -> AnyPolicy<'_>);

impl<T: Send + Sync> Strategy for Borrowing<T> {
    fn start(&self) -> AnyPolicy<'_> {
        (self.1)(&self.0)
    }
}

/// Plays one round of every run, or else [raises a fault](crate::fault::raise).
pub type Round<'a> = Box<dyn FnMut(&mut Lockstep) + 'a>;

/// A policy that can play many runs in step.
pub trait InStep {
    /// What plays the rounds of so many `runs`, with all its randomness from `rng`.
    fn start(&self, runs: usize, rng: &mut Stream) -> Round<'_>;
}

/// The bounds behind an optimistic policy, for audits and traces.
pub trait Optimist: Beliefs {
    /// An audit of arms with these true mean rewards.
    fn audit(&self, means: &[f64]) -> Audit;

    /// The policy before its first round, watched by `audit`.
    fn start_audited<'a>(&'a self, audit: &'a Audit) -> AnyPolicy<'a>;

    /// Each arm's bound and their schedule, for a policy that feeds them tallies of its own.
    fn indexes(&self) -> (Vec<AnyBound>, OwnedSchedule);

    /// δ, if it is the same throughout a run.
    fn constant_delta(&self) -> Option<f64>;
}

/// What a policy makes of each arm's rewards, for traces.
pub trait Beliefs {
    /// What `arm` tallies for this reward.
    fn statistic(&self, arm: usize, reward: f64) -> f64;

    /// The mean reward of `arm` that best fits `tally`, which holds at least one statistic.
    fn estimate(&self, arm: usize, tally: &Tally) -> f64;

    /// Where the mean reward of `arm` is thought to be after `rounds` rounds: between its bound's ends
    /// at the policy's level, or in the central 95% of its posterior. `tally` holds at least one statistic.
    fn interval(&self, arm: usize, tally: &Tally, rounds: u64) -> Interval;
}
