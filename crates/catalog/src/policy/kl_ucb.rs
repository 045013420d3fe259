//! Optimism over the Chernoff bound in its KL form.

use std::sync::Arc;

use bounds::Chernoff;
use input::Result;
use input::config::Section;
use policies::Schedule;

use super::optimism::{DELTA, Optimism};
use super::{Blueprint, PolicyBuilder, Problem};
use crate::family::rescaled::{self, SUPPORT};
use crate::{Entry, family, with_families};

pub(super) const GARIVIER_CAPPE: &str =
    "Garivier and Cappé, The KL-UCB algorithm for bounded stochastic bandits and beyond (2011)";

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "kl-ucb",
        title: "KL-UCB",
        formula: "The index is the largest μ with n KL(S/n, μ) ≤ level. With δ = n/t it is KL-UCB+.",
        paper: Some(
            "Garivier and Cappé, The KL-UCB algorithm for bounded stochastic bandits and beyond (2011), with c = 0",
        ),
        params: family::params(&[DELTA, SUPPORT]),
        build: Arc::new(|section, problem| {
            build(Optimism::read(section, problem)?, section, problem)
        }),
    }
}

pub(super) fn plus_plus() -> Entry<PolicyBuilder> {
    Entry {
        name: "kl-ucb++",
        title: "KL-UCB++",
        formula: "The index is the largest μ with n KL(S/n, μ) ≤ ln₊(y (1 + ln₊² y)), where y = T/(Kn) and ln₊ y = max(0, ln y).",
        paper: Some(
            "Ménard and Garivier, A minimax and asymptotically optimal algorithm for stochastic bandits (2017)",
        ),
        params: family::params(&[SUPPORT]),
        build: Arc::new(|section, problem| {
            let optimism = Optimism::scheduled(Schedule::PlusPlus, problem);
            build(optimism, section, problem)
        }),
    }
}

fn build(optimism: Optimism, section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let (families, assumption) = rescaled::assume(section, problem.registry, problem.arms)?;
    let blueprint = with_families!(families, |each| {
        optimism.over(each, |family| Ok(Chernoff::new(family)))
    })?;
    Ok(blueprint.summing_under(assumption))
}
