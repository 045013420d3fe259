//! Thompson sampling: as usual, with unknown variance, and with less exploration.

use std::sync::Arc;

use bounds::{Bound, Interval, Level, Side, Tally};
use input::Result;
use input::config::{Param, Section};
use policies::thompson::{Conjugate, EpsilonExploring, Informed, JointPrior, JointThompson};
use policies::{AnyPolicy, Thompson};

use super::prior::{self, PRIOR};
use super::{Beliefs, Blueprint, PolicyBuilder, Problem, Strategy, bounded, probability};
use crate::family::rescaled::{self, SUPPORT};
use crate::family::{self, Assumption, Families, gaussian};
use crate::{Entry, with_families};

const ALPHA: Param = Param::optional(
    "alpha",
    "-0.5",
    "α, for the family gaussian-joint: the prior's density in the mean and sd is sd^(−1−2α)",
)
.shown_as("α");
const LARGEST_ALPHA: f64 = 100.0;
const EPSILON: Param = Param::derived(
    "epsilon",
    "1/K",
    "ε: each arm's chance of a draw from its posterior",
)
.shown_as("ε");
/// The share of a posterior that a trace shows.
const TRACED_MASS: f64 = 0.95;

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "thompson",
        title: "Thompson",
        formula: "Each round, draw a mean for each arm from its posterior, and play the arm with the highest draw. An arm whose prior is improper is played once first. \
                  The Bernoulli family sees a reward between 0 and 1 as a coin flip with that chance of a 1. \
                  The family gaussian-joint is for Gaussian arms of unknown sd. It plays each arm max(2, 3 − ⌊2α⌋) times, and then draws S/n + √(Q/(nν)) Student(ν), where Q = Σ(x − S/n)² and ν = n + 2α − 1.",
        paper: Some(
            "Thompson, On the likelihood that one unknown probability exceeds another in view of the evidence of two samples (1933); \
             the flips: Agrawal and Goyal, Analysis of Thompson sampling for the multi-armed bandit problem (2012); \
             unknown sd: Honda and Takemura, Optimality of Thompson sampling for Gaussian bandits depends on priors (2014)",
        ),
        params: family::params(&[PRIOR, ALPHA, SUPPORT]),
        build: Arc::new(|section, problem| {
            if gaussian::is_joint(section, problem.registry, problem.arms)? {
                return joint(section, problem);
            }
            let mut reach = f64::INFINITY;
            let blueprint = build(section, problem, |section, families| {
                with_families!(families, |each| {
                    let priors;
                    (priors, reach) = prior::read(section, each)?;
                    Ok(Blueprint::new(Posteriors(priors)))
                })
            })?;
            Ok(prior::qualify(section, problem, blueprint, reach))
        }),
    }
}

pub(super) fn epsilon_exploring() -> Entry<PolicyBuilder> {
    Entry {
        name: "epsilon-thompson",
        title: "ε-Thompson",
        formula: "Play each arm once. Then, each round, each arm scores a draw from its posterior with probability ε, and otherwise S/n. Play the highest score. The posteriors and coin flips are those of thompson.",
        paper: Some(
            "Jin, Yang, Xiao and Xu, Thompson sampling with less exploration is fast and optimal (2023)",
        ),
        params: family::params(&[EPSILON, SUPPORT]),
        build: Arc::new(|section, problem| {
            let usual = (problem.arms.len() as f64).recip();
            let epsilon = probability(section, &EPSILON, Some(usual))?;
            if epsilon == 0.0 {
                return Err(section.fault(&EPSILON, "must be above 0; at 0 the policy is `greedy`"));
            }
            let mut blueprint = build(section, problem, |_, families| {
                with_families!(families, |each| {
                    let mix = |family| EpsilonExploring { family, epsilon };
                    let mixtures = Vec::from_iter(each.into_iter().map(mix));
                    Ok(Blueprint::borrowing(mixtures, |each| {
                        AnyPolicy::accelerated(Thompson::new(each))
                    }))
                })
            })?;
            // Its theorem is for ε from 1/K up.
            if epsilon < usual {
                blueprint = blueprint.settling_at_most(1.0);
            }
            Ok(blueprint)
        }),
    }
}

/// Reads the family, and has `over` make the policy.
fn build(
    section: &mut Section,
    problem: &Problem,
    over: impl FnOnce(&mut Section, Families) -> Result<Blueprint>,
) -> Result<Blueprint> {
    let (families, assumption) = rescaled::assume(section, problem.registry, problem.arms)?;
    let sees_coins = bounded::are_coins(problem.arms) && assumption.rescaling.is_none();
    let flips = matches!(families, Families::Bernoulli(_)) && !sees_coins;
    let mut blueprint = over(section, families)?;
    blueprint.design.flips = flips;
    Ok(blueprint.summing_under(assumption).keeps_exploring())
}

fn joint(section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let alpha: f64 = section.get(&ALPHA)?;
    if alpha.abs() > LARGEST_ALPHA {
        return Err(section.fault(&ALPHA, format!("must be within ±{LARGEST_ALPHA}")));
    }
    let assumption = Assumption::members(family::JOINT, Interval::REAL, problem.arms);
    let blueprint = Blueprint::new(Joint(problem.arms.len(), JointPrior { alpha }))
        .summing_under(assumption)
        .never_skips();
    Ok(if alpha < 0.0 {
        blueprint.keeps_exploring()
    } else {
        blueprint.caveat("With α of 0 or more, its regret grows as a power of the horizon.")
    })
}

/// One prior for each arm.
struct Posteriors<F>(Vec<Informed<F>>);

impl<F: Conjugate + Send + Sync> Strategy for Posteriors<F> {
    fn start(&self) -> AnyPolicy<'_> {
        AnyPolicy::accelerated(Thompson::new(&self.0))
    }

    fn posteriors(&self) -> Option<&dyn Beliefs> {
        Some(self)
    }
}

impl<F: Conjugate> Beliefs for Posteriors<F> {
    fn statistic(&self, arm: usize, reward: f64) -> f64 {
        self.0[arm].model().statistic(reward)
    }

    fn estimate(&self, arm: usize, tally: &Tally) -> f64 {
        self.0[arm].model().expectation(tally.mean())
    }

    fn interval(&self, arm: usize, tally: &Tally, _rounds: u64) -> Interval {
        let (posterior, level) = (&self.0[arm], Level::new((2.0 / (1.0 - TRACED_MASS)).ln()));
        let end = |side| (posterior.model()).expectation(posterior.end(side, tally, level));
        Interval::new(end(Side::Lower), end(Side::Upper))
    }
}

/// The number of arms, and the prior of each.
struct Joint(usize, JointPrior);

impl Strategy for Joint {
    fn start(&self) -> AnyPolicy<'_> {
        JointThompson::new(self.0, self.1).into()
    }

    fn posteriors(&self) -> Option<&dyn Beliefs> {
        Some(self)
    }
}

impl Beliefs for Joint {
    fn statistic(&self, _arm: usize, reward: f64) -> f64 {
        reward
    }

    fn estimate(&self, _arm: usize, tally: &Tally) -> f64 {
        tally.mean()
    }

    fn interval(&self, _arm: usize, tally: &Tally, _rounds: u64) -> Interval {
        (self.1.credible_interval(tally, TRACED_MASS)).unwrap_or(Interval::REAL)
    }
}
