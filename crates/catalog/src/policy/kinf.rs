//! Empirical KL-UCB and MED. On coins Kinf is the Bernoulli KL, so there they keep only sums.

use std::sync::Arc;

use bounds::family::Bernoulli;
use bounds::validity::Holds;
use bounds::{Chernoff, Interval};
use input::config::Section;
use input::{Result, limits};
use policies::{AnyPolicy, Empirical, EmpiricalKlUcb, Med};

use super::bounded::{UP_TO_A_TOP, are_coins, are_counted, assume_a_top};
use super::optimism::{DELTA, Optimism};
use super::{Blueprint, OwnedSchedule, PolicyBuilder, Problem, maillard};
use crate::Entry;

pub(super) fn empirical_kl_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "empirical-kl-ucb",
        title: "Empirical KL-UCB",
        formula: "The index is the largest μ with n Kinf(its rewards, μ) ≤ level, where Kinf is as for imed. With δ = n/t it is empirical KL-UCB+.",
        paper: Some(
            "Cappé, Garivier, Maillard, Munos and Stoltz, Kullback-Leibler upper confidence bounds for optimal sequential allocation (2013)",
        ),
        params: vec![DELTA, UP_TO_A_TOP],
        build: Arc::new(|section, problem| {
            let (arms, horizon) = (problem.arms.len(), problem.horizon);
            let optimism = Optimism::read(section, problem)?;
            let assumption = assume_a_top(section, problem.arms)?;
            let blueprint = if are_flips(problem, assumption.support) {
                optimism.over(vec![Bernoulli; arms], |coin| Ok(Chernoff::new(coin)))?
            } else {
                let parts = (
                    arms,
                    assumption.support,
                    OwnedSchedule::read(section, arms, horizon)?,
                    horizon,
                );
                Blueprint::borrowing(parts, |(arms, support, schedule, horizon)| {
                    AnyPolicy::accelerated(EmpiricalKlUcb::new(
                        *arms,
                        *support,
                        schedule.get(),
                        *horizon,
                    ))
                })
                .settling_at_most(optimism.settling_chance(Holds::AtOneTime))
                .keeping(kept_bytes(section, problem, "`kl-ucb`")?)
                .never_skips()
            };
            Ok(blueprint.assuming(assumption))
        }),
    }
}

pub(super) fn med() -> Entry<PolicyBuilder> {
    Entry {
        name: "med",
        title: "MED",
        formula: "Play each arm once, then each with a chance in proportion to exp(−n Kinf(its rewards, the best sample mean)), where Kinf is as for imed.",
        paper: Some(
            "Honda and Takemura, An asymptotically optimal policy for finite support models in the multiarmed bandit problem (2011)",
        ),
        params: vec![UP_TO_A_TOP],
        build: Arc::new(|section, problem| {
            let assumption = assume_a_top(section, problem.arms)?;
            let (arms, support) = (problem.arms.len(), assumption.support);
            let blueprint = if are_flips(problem, support) {
                maillard::over(vec![Bernoulli; arms])
            } else {
                let start =
                    move || AnyPolicy::accelerated(Med::over(vec![Empirical::new(support); arms]));
                Blueprint::new(start).keeping(kept_bytes(section, problem, "`kl-maillard`")?)
            };
            Ok(blueprint.assuming(assumption).keeps_exploring())
        }),
    }
}

/// Whether Kinf on this `support` is the Bernoulli KL of the rewards.
fn are_flips(problem: &Problem, support: Interval) -> bool {
    are_coins(problem.arms) && support.upper == 1.0 && support.contains(0.0)
}

/// What a run with Kinf keeps. A horizon that is too long is refused, naming the `parametric` form.
pub(super) fn kept_bytes(section: &Section, problem: &Problem, parametric: &str) -> Result<u64> {
    let (limit, verb, kept) = match are_counted(problem, Empirical::COUNTED) {
        true => (limits::COUNTED_KINF_HORIZON, "draws", 0),
        false => (limits::KINF_HORIZON, "keeps", problem.horizon),
    };
    if problem.horizon <= limit {
        return Ok(8 * kept);
    }
    Err(section.fault_here(format!(
        "with Kinf this policy {verb} every reward, so its horizon can be at most {limit:e}, not {}; \
         {parametric} gives the parametric form, which has no such limit",
        problem.horizon
    )))
}
