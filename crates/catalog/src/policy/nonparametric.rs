//! Policies that resample or perturb bounded rewards, and play the highest draw.

use std::sync::Arc;

use input::config::Param;
use input::limits;
use policies::{AnyPolicy, Giro, NonParametricThompson, Phe};

use super::bounded::{self, SUPPORT, are_counted, check_horizon};
use super::builder::up_to;
use super::{Blueprint, PolicyBuilder};
use crate::Entry;
use crate::family::rescaled;

const COINS: Param = Param::optional("a", "1.1", "the fair coins that are added for each reward");
const PAIRS: Param = Param::optional(
    "a",
    "1",
    "the zeros, and the ones, that are added for each reward",
);

pub(super) fn thompson() -> Entry<PolicyBuilder> {
    Entry {
        name: "npts",
        title: "NPTS",
        formula: "Non-parametric Thompson sampling. Add the top of the support to each arm's rewards, draw their mean under Dirichlet(1, …, 1) weights, and play the highest draw.",
        paper: Some(
            "Riou and Honda, Bandit algorithms based on Thompson sampling for bounded reward distributions (2020)",
        ),
        params: vec![SUPPORT],
        build: Arc::new(|section, problem| {
            let assumption = bounded::assume(section, problem.arms)?;
            let kept = match bounded::are_coins(problem.arms) {
                true => 0,
                false => 80 * check_horizon(section, problem, "keeps", limits::NPTS_HORIZON)?,
            };
            let (arms, top) = (problem.arms.len(), assumption.support.upper);
            let start = move || AnyPolicy::accelerated(NonParametricThompson::new(arms, top));
            Ok(Blueprint::new(start)
                .assuming(assumption)
                .keeps_exploring()
                .keeping(kept)
                .never_skips())
        }),
    }
}

pub(super) fn phe() -> Entry<PolicyBuilder> {
    Entry {
        name: "phe",
        title: "PHE",
        formula: "Perturbed-history exploration, on rewards rescaled to [0, 1]. The index is (S + Binomial(k, ½))/(n + k) with k = ⌈an⌉, drawn afresh in each round.",
        paper: Some(
            "Kveton, Szepesvári, Ghavamzadeh and Boutilier, Perturbed-history exploration in stochastic multi-armed bandits (2019)",
        ),
        params: vec![COINS, SUPPORT],
        build: Arc::new(|section, problem| {
            let a = up_to(section, &COINS, None, limits::PSEUDO_REWARDS)?;
            let arms = problem.arms.len();
            Ok(
                Blueprint::new(move || AnyPolicy::accelerated(Phe::new(arms, a)))
                    .assuming(rescaled::onto_unit(section, problem.arms)?)
                    .keeps_exploring_if(a > 2.0)
                    .never_skips(),
            )
        }),
    }
}

pub(super) fn giro() -> Entry<PolicyBuilder> {
    Entry {
        name: "giro",
        title: "Giro",
        formula: "On rewards rescaled to [0, 1]. The index is the mean of a bootstrap sample of the arm's n rewards, an zeros and an ones, drawn afresh in each round. A fractional an is rounded at random.",
        paper: Some(
            "Kveton, Szepesvári, Vaswani, Wen, Ghavamzadeh and Lattimore, Garbage in, reward out: bootstrapping exploration in multi-armed bandits (2019)",
        ),
        params: vec![PAIRS, SUPPORT],
        build: Arc::new(|section, problem| {
            let a = up_to(section, &PAIRS, None, limits::PSEUDO_REWARDS)?;
            let assumption = rescaled::onto_unit(section, problem.arms)?;
            let kept = match are_counted(problem, Giro::COUNTED) {
                true => 0,
                false => check_horizon(section, problem, "resamples", limits::GIRO_HORIZON)?,
            };
            let (arms, is_proven) = (
                problem.arms.len(),
                a >= 1.0 && bounded::are_coins(problem.arms),
            );
            let blueprint = Blueprint::new(move || AnyPolicy::accelerated(Giro::new(arms, a)))
                .assuming(assumption)
                .keeps_exploring_if(is_proven)
                .keeping(8 * kept);
            // Rounds that resample grow dearer, so the first ones would foretell too little.
            Ok(if kept == 0 {
                blueprint.never_skips()
            } else {
                blueprint
            })
        }),
    }
}
