//! UCB-V and UCB-Tuned.

use std::sync::Arc;

use bounds::{Bound, Interval};
use input::Result;
use input::config::Section;
use policies::{Bounded, UcbTuned, UcbV};

use super::bounded::{self, SUPPORT};
use super::optimism::{DELTA, Optimism};
use super::{Blueprint, PolicyBuilder, Problem};
use crate::Entry;

pub(super) fn ucb_v() -> Entry<PolicyBuilder> {
    Entry {
        name: "ucb-v",
        title: "UCB-V",
        formula: "The index is S/n + √(2 V level / n) + 3 b level / n, where V is the sample variance, with divisor n, and b the width of the support.",
        paper: Some(
            "Audibert, Munos and Szepesvári, Exploration-exploitation tradeoff using variance estimates in multi-armed bandits (2009), with ζ = c = 1",
        ),
        params: vec![DELTA, SUPPORT],
        build: Arc::new(|section, problem| build(section, problem, UcbV)),
    }
}

pub(super) fn ucb_tuned() -> Entry<PolicyBuilder> {
    Entry {
        name: "ucb-tuned",
        title: "UCB-Tuned",
        formula: "The index is S/n + √(level / n · min(b²/4, V + b² √(2 level / n))), where V is the sample variance, with divisor n, and b the width of the support.",
        paper: Some(super::ucb::AUER),
        params: vec![DELTA, SUPPORT],
        build: Arc::new(|section, problem| build(section, problem, UcbTuned)),
    }
}

fn build<B: Bound + Clone + PartialEq + Send + Sync + 'static>(
    section: &mut Section,
    problem: &Problem,
    bound: impl Fn(Bounded) -> B,
) -> Result<Blueprint> {
    let optimism = Optimism::read(section, problem)?;
    let assumption = bounded::assume(section, problem.arms)?;
    let rewards = if assumption.support == Interval::UNIT && bounded::are_coins(problem.arms) {
        Bounded::COINS
    } else {
        Bounded::new(assumption.support)
    };
    let each = vec![rewards; problem.arms.len()];
    let blueprint = optimism.over(each, |rewards| Ok(bound(rewards)))?;
    Ok(blueprint.assuming(assumption))
}
