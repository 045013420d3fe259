//! Optimism over exact quantiles: CP-UCB and Bayes-UCB.

use std::sync::Arc;

use bounds::{AnyBound, ClopperPearson, Interval};
use input::Result;
use input::config::Section;
use policies::Schedule;

use super::optimism::{DELTA, Optimism};
use super::prior::{self, PRIOR};
use super::{Blueprint, PolicyBuilder, Problem};
use crate::family::{self, Assumption, FAMILY, Families, Inference};
use crate::{Entry, with_families};

pub(super) fn cp_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "cp-ucb",
        title: "CP-UCB",
        formula: "For rewards of 0 or 1. The index is the Clopper-Pearson bound: the largest μ with P(Binomial(n, μ) ≤ S) ≥ δ.",
        paper: Some(super::kl_ucb::GARIVIER_CAPPE),
        params: vec![DELTA],
        build: Arc::new(|section, problem| {
            let bounds = vec![ClopperPearson; problem.arms.len()];
            let blueprint = Optimism::read(section, problem)?.over_erased(bounds, Ok)?;
            Ok(blueprint.assuming(coins(problem)))
        }),
    }
}

pub(super) fn bayes_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "bayes-ucb",
        title: "Bayes-UCB",
        formula: "The index is the quantile of order 1 − 1/t of the posterior of the mean, or the estimate if that is higher. With a `prior`, the estimate is the centre of the posterior. The Bernoulli family needs rewards of 0 or 1.",
        paper: Some(
            "Kaufmann, Cappé and Garivier, On Bayesian upper confidence bounds for bandit problems (2012), with c = 0",
        ),
        params: family::params(&[PRIOR]),
        build: Arc::new(build_bayes),
    }
}

fn build_bayes(section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let optimism = Optimism::scheduled(Schedule::Time, problem);
    let (families, mut assumption) = family::assume(section, problem.registry, problem.arms)?;
    if matches!(families, Families::Bernoulli(_)) {
        assumption = coins(problem);
    }
    if section.has(&PRIOR) {
        let (bounds, reach) = with_families!(families, |each| {
            let (priors, reach) = prior::read(section, each)?;
            (Vec::from_iter(priors.into_iter().map(AnyBound::new)), reach)
        });
        let mut blueprint = optimism.over_any(bounds)?.summing_under(assumption);
        // Its hints do not cover the falling counts of a policy that forgets.
        blueprint.design.is_proven = false;
        return Ok(prior::qualify(section, problem, blueprint, reach));
    }
    let unfit = || {
        section.fault(
            &FAMILY,
            "has no posterior quantile, so this policy cannot take it",
        )
    };
    let blueprint = with_families!(families, |each| {
        optimism.over_erased(each, |family| family.posterior_quantile().ok_or_else(unfit))
    })?;
    Ok(blueprint.summing_under(assumption).keeps_exploring())
}

fn coins(problem: &Problem) -> Assumption {
    Assumption::members("bernoulli", Interval::UNIT, problem.arms)
}
