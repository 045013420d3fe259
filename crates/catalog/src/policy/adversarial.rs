//! Exp3 and Tsallis-INF.

use std::sync::Arc;

use input::config::Param;
use policies::{AnyPolicy, Estimator, Exp3, TsallisInf};

use super::bounded::{self, SUPPORT};
use super::{Blueprint, PolicyBuilder, probability};
use crate::Entry;

const GAMMA: Param = Param::derived(
    "gamma",
    "min(1, √(K ln K/((e − 1) T)))",
    "γ: the share of uniform exploration",
)
.shown_as("γ");
const REDUCED_VARIANCE: Param = Param::optional(
    "reduced_variance",
    "false",
    "use the paper's reduced-variance estimator, with η = 4/√(t + 1)",
)
.shown_as("reduced variance");

pub(super) fn exp3() -> Entry<PolicyBuilder> {
    Entry {
        name: "exp3",
        title: "Exp3",
        formula: "Play arm i with probability pᵢ = (1 − γ) wᵢ/Σw + γ/K, and multiply wᵢ by exp(γ x/(K pᵢ)), where x is the reward rescaled to [0, 1]. The weights start at 1.",
        paper: Some(
            "Auer, Cesa-Bianchi, Freund and Schapire, The nonstochastic multiarmed bandit problem (2002)",
        ),
        params: vec![GAMMA, SUPPORT],
        build: Arc::new(|section, problem| {
            let arms = problem.arms.len();
            let tuned = Exp3::tuned_gamma(arms, problem.horizon);
            let gamma = probability(section, &GAMMA, Some(tuned))?;
            let assumption = bounded::assume(section, problem.arms)?;
            let range = assumption.support;
            Ok(
                Blueprint::new(move || AnyPolicy::accelerated(Exp3::new(arms, gamma, range)))
                    .assuming(assumption)
                    .keeps_exploring()
                    .never_skips(),
            )
        }),
    }
}

pub(super) fn tsallis_inf() -> Entry<PolicyBuilder> {
    Entry {
        name: "tsallis-inf",
        title: "Tsallis-INF",
        formula: "Play arm i with probability pᵢ = 4/(η (Lᵢ − z))², where η = 2/√(t + 1) and z makes them sum to 1. Add (1 − x)/pᵢ to Lᵢ, where x is the reward rescaled to [0, 1].",
        paper: Some(
            "Zimmert and Seldin, Tsallis-INF: an optimal algorithm for stochastic and adversarial bandits (2021)",
        ),
        params: vec![REDUCED_VARIANCE, SUPPORT],
        build: Arc::new(|section, problem| {
            let estimator = if section.get(&REDUCED_VARIANCE)? {
                Estimator::ReducedVariance
            } else {
                Estimator::ImportanceWeighted
            };
            let assumption = bounded::assume(section, problem.arms)?;
            let (arms, range) = (problem.arms.len(), assumption.support);
            let start = move || AnyPolicy::accelerated(TsallisInf::new(arms, estimator, range));
            Ok(Blueprint::new(start)
                .assuming(assumption)
                .keeps_exploring()
                .never_skips())
        }),
    }
}
