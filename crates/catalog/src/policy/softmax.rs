//! Softmax and the gradient bandit. They assume nothing about rewards.

use std::sync::Arc;

use input::config::{Param, Positive};
use policies::{GradientBandit, Softmax};

use super::{Blueprint, PolicyBuilder, Sums};
use crate::Entry;
use crate::arms::Arm;
use crate::family::joint_range;

const TEMPERATURE: Param = Param::derived(
    "temperature",
    "0.1 times the width of the arms' range if they are bounded, or their largest sd if they are Gaussian; otherwise 0.1",
    "τ, in units of reward",
)
.shown_as("τ");
const STEP: Param = Param::derived(
    "step",
    "0.1 over the width of the arms' range if they are bounded, or their largest sd if they are Gaussian; otherwise 0.1",
    "the step of the preferences, for each unit of reward",
);
const BASELINE: Param = Param::optional(
    "baseline",
    "true",
    "subtract the mean of all the rewards so far from each reward",
);

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "softmax",
        title: "Softmax",
        formula: "Play each arm once, then each in proportion to exp(S/(nτ)).",
        paper: Some(
            "Sutton and Barto, Reinforcement Learning: An Introduction, first edition, section 2.3 (1998)",
        ),
        params: vec![TEMPERATURE],
        build: Arc::new(|section, problem| {
            let (arms, usual) = (problem.arms.len(), Positive(0.1 * unit(problem.arms)));
            let Positive(temperature) = section.get_or(&TEMPERATURE, Some(usual))?;
            let blueprint = Blueprint::new(move || Softmax::new(arms, temperature));
            Ok(blueprint.summing(Sums::Centred).never_skips())
        }),
    }
}

pub(super) fn gradient() -> Entry<PolicyBuilder> {
    Entry {
        name: "gradient",
        title: "Gradient",
        formula: "Play arm i with a chance pᵢ in proportion to exp(Hᵢ). Each H starts at 0. After a reward x, add step (x − b) (1 − pᵢ) to the H of the arm played, and −step (x − b) pᵢ to each other. The baseline b is the mean of all the rewards, x included.",
        paper: Some(
            "Sutton and Barto, Reinforcement Learning: An Introduction, section 2.8 (2018)",
        ),
        params: vec![STEP, BASELINE],
        build: Arc::new(|section, problem| {
            let (arms, usual) = (problem.arms.len(), Positive(0.1 / unit(problem.arms)));
            let Positive(step) = section.get_or(&STEP, Some(usual))?;
            let has_baseline = section.get(&BASELINE)?;
            let blueprint = Blueprint::new(move || GradientBandit::new(arms, step, has_baseline));
            let sums = match has_baseline {
                true => Sums::Centred,
                false => Sums::Unknown,
            };
            Ok(blueprint.summing(sums).never_skips())
        }),
    }
}

/// A scale of the rewards that tells nothing of their means.
fn unit(arms: &[Arm]) -> f64 {
    if arms.iter().all(|arm| arm.support.width().is_finite()) {
        return joint_range(arms).width();
    }
    let largest = (arms.iter()).try_fold(0.0, |sd: f64, arm| Some(sd.max(arm.sub_gaussian?)));
    largest.filter(|&sd| sd > 0.0).unwrap_or(1.0)
}
