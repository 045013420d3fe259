//! The arms and the goal that every rule faces, and what is recorded of a run on them.

use catalog::arms::{ARMS, Arm, Environment, magnitude};
use input::Result;
use input::config::{Param, Section};
use output::rising_order;

use crate::job::Layout;
use crate::kind::Lookup;

pub(super) const DELTA: Param = Param::required(
    "delta",
    "δ: the probability with which a rule may name an arm that is not good; or else give `budget`",
)
.shown_as("δ");
pub(super) const EPSILON: Param = Param::optional(
    "epsilon",
    "0",
    "ε: an arm is good if its mean is at most this far under the best",
)
.shown_as("ε");

/// What all the rules face.
pub(super) struct Scenario {
    pub environment: Environment,
    pub epsilon: f64,
    /// The most draws in a run.
    pub cap: u64,
}

impl Scenario {
    /// Reads [`EPSILON`] and the arms.
    pub fn read(root: &mut Section, registry: &dyn Lookup, seed: u64, cap: u64) -> Result<Self> {
        let epsilon = root.get(&EPSILON)?;
        if epsilon < 0.0 {
            return Err(root.fault(&EPSILON, "cannot be negative"));
        }
        let environment = Environment::read_instances(root, registry.arms(), seed)?;
        root.check(&ARMS, magnitude::check_digits(environment.arms(), cap))?;
        if environment.arms().len() < 2 {
            let fault = "there is only one arm; give two or more to choose among";
            return Err(root.fault(&ARMS, fault));
        }
        Ok(Self {
            environment,
            epsilon,
            cap,
        })
    }

    /// Fills in the `record` of a run on this `instance` that made these `pulls`.
    pub fn record(
        &self,
        instance: &Environment,
        named: Option<usize>,
        pulls: &[u64],
        record: &mut [f64],
    ) {
        let (arms, gaps, record) = (instance.arms(), instance.gaps(), self.write(record));
        record.is_good[0] = (named.is_some_and(|arm| self.good_arms(arms).contains(&arm))).into();
        record.gap[0] = named.map_or(0.0, |arm| gaps[arm]);
        record.largest_gap[0] = gaps.into_iter().fold(0.0, f64::max);
        let order = match self.environment.is_random() {
            true => rising_order(&Vec::from_iter(arms.iter().map(|arm| -arm.mean))),
            false => (0..arms.len()).collect(),
        };
        let place = order.iter().position(|&arm| Some(arm) == named);
        record.named[0] = place.map_or(0, |place| place + 1) as f64;
        for (slot, arm) in record.pulls.iter_mut().zip(order) {
            *slot = pulls[arm] as f64;
        }
    }

    /// Those of `arms` that it is right to name, in order.
    pub fn good_arms(&self, arms: &[Arm]) -> Vec<usize> {
        let gaps = catalog::arms::gaps(arms.iter().map(|arm| arm.mean), self.epsilon);
        (0..arms.len()).filter(|&arm| gaps[arm] == 0.0).collect()
    }
}

/// What is kept of one run. Random arms are numbered from the best.
pub(super) struct Record<F> {
    /// The arm that was named, from 1, or 0 for none.
    pub named: F,
    /// 1 if that arm is good, and otherwise 0.
    pub is_good: F,
    /// How far its mean is under the best, and how far the worst arm's is.
    pub gap: F,
    pub largest_gap: F,
    /// Of each arm.
    pub pulls: F,
}

impl Layout for Scenario {
    type Record<F> = Record<F>;

    fn fields<F>(&self, mut field: impl FnMut(usize) -> F) -> Record<F> {
        Record {
            named: field(1),
            is_good: field(1),
            gap: field(1),
            largest_gap: field(1),
            pulls: field(self.environment.arms().len()),
        }
    }
}
