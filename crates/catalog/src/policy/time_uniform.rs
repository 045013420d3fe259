//! Optimism over bounds that hold at all times.

use std::sync::Arc;

use bounds::{Bregman, Chernoff, Interval, JointGaussian, Peeling, Union};
use input::config::Param;

use super::PolicyBuilder;
use super::optimism::{DELTA, Optimism};
use crate::bound::{BREGMAN_PAPER, C, ETA};
use crate::family::rescaled::{self, SUPPORT};
use crate::family::{self, Assumption};
use crate::{Entry, with_families};

pub(super) fn bregman_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "bregman-ucb",
        title: "Bregman-UCB",
        formula: "The index is the largest μ with ln Mₙ(μ) ≤ level, where Mₙ is the family's mixture martingale with regulariser c.",
        paper: Some(BREGMAN_PAPER),
        params: family::params(&[DELTA, C, SUPPORT]),
        build: Arc::new(|section, problem| {
            let optimism = Optimism::read(section, problem)?;
            let c = section.get(&C)?;
            let (families, assumption) = rescaled::assume(section, problem.registry, problem.arms)?;
            let blueprint = with_families!(families, |each| {
                optimism.over(each, |family| section.check(&C, Bregman::new(family, c)))
            })?;
            Ok(blueprint.summing_under(assumption))
        }),
    }
}

pub(super) fn joint_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "joint-bregman-ucb",
        title: "Joint Bregman-UCB",
        formula: "For Gaussian arms of unknown sd. The index is the largest μ for which some σ has ln Mₙ(μ, σ) ≤ level, where Mₙ is the mixture martingale for the mean and sd together. It is +∞ while the sample is small.",
        paper: Some(BREGMAN_PAPER),
        params: vec![DELTA, C],
        build: Arc::new(|section, problem| {
            let optimism = Optimism::read(section, problem)?;
            let c = section.get(&C)?;
            let bound = section.check(&C, JointGaussian::new(c))?;
            let blueprint = optimism.over_erased(vec![bound; problem.arms.len()], Ok)?;
            let assumption = Assumption::members(family::JOINT, Interval::REAL, problem.arms);
            Ok(blueprint.summing_under(assumption))
        }),
    }
}

pub(super) fn peeling_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "peeling-ucb",
        title: "Peeling-UCB",
        formula: "The index is the largest μ with n KL(S/n, μ) ≤ (1 + η) (level + ln(ln n · ln((1 + η) n) / ln²(1 + η))), and has no bound while n < 1 + η.",
        paper: None,
        params: family::params(&[DELTA, ETA, SUPPORT]),
        build: Arc::new(|section, problem| {
            let optimism = Optimism::read(section, problem)?;
            let eta = section.get(&ETA)?;
            let (families, assumption) = rescaled::assume(section, problem.registry, problem.arms)?;
            let blueprint = with_families!(families, |each| {
                optimism.over_kl(each, |family| {
                    section.check(&ETA, Peeling::new(Chernoff::new(family), eta))
                })
            })?;
            Ok(blueprint.summing_under(assumption))
        }),
    }
}

const ANYTIME: Param = Param::optional(
    "anytime",
    "false",
    "take the union over all n, not only up to the horizon",
);

pub(super) fn union_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "union-ucb",
        title: "Union-UCB",
        formula: "The index is the largest μ with n KL(S/n, μ) ≤ level + ln T. If anytime, ln(n (n + 1)) replaces ln T.",
        paper: None,
        params: family::params(&[DELTA, ANYTIME, SUPPORT]),
        build: Arc::new(|section, problem| {
            let optimism = Optimism::read(section, problem)?;
            let anytime = section.get(&ANYTIME)?;
            let (families, assumption) = rescaled::assume(section, problem.registry, problem.arms)?;
            let blueprint = with_families!(families, |each| {
                optimism.over_kl(each, |family| {
                    let chernoff = Chernoff::new(family);
                    if anytime {
                        Ok(Union::anytime(chernoff))
                    } else {
                        section.check(&ANYTIME, Union::up_to(chernoff, problem.horizon))
                    }
                })
            })?;
            Ok(blueprint.summing_under(assumption))
        }),
    }
}
