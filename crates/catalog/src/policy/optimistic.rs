//! Optimism over any bound in the registry that has a sufficient statistic.

use std::sync::Arc;

use bounds::Delta;
use input::Result;
use input::config::{Param, Section};

use super::optimism::{DELTA, Optimism};
use super::{Blueprint, PolicyBuilder, Problem, Sums};
use crate::Entry;
use crate::bound::{self, Context};

pub(super) const BOUND: Param = Param::optional(
    "bound",
    "\"bregman\"",
    "a bound that has a sufficient statistic; the keys below are the bounds' own",
);

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "optimistic",
        title: "Optimistic",
        formula: "The index is the upper end of the named bound. That end gets all of δ, unless \
                  the bound holds for both ends together, as bregman does without `one_sided`. \
                  With a schedule for δ, `target` tunes the bound for δ = 1/T.",
        paper: None,
        params: bound::params(&[DELTA, BOUND]),
        build: Arc::new(build),
    }
}

fn build(section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let optimism = Optimism::read(section, problem)?;
    let last_delta = Delta::new(1.0 / problem.horizon.max(2) as f64);
    let context = Context {
        arms: problem.arms,
        horizon: Some(problem.horizon),
        delta: optimism
            .fixed_delta()
            .map_or_else(|| section.check(&DELTA, last_delta), Ok)?,
        side: None,
        rescales: true,
        registry: problem.registry,
    };
    let (entry, mut blueprint) = bound::read(section, &BOUND, &context)?;
    let is_proven = blueprint.design.is_proven;
    let may_skip =
        is_proven || blueprint.examine(problem.horizon, optimism.highest_level(problem.arms.len()));
    let bounds = blueprint.bounds().ok_or_else(|| {
        let name = entry.name;
        section.fault(
            &BOUND,
            format!("{name} has no sufficient statistic, so it cannot be an index"),
        )
    })?;
    let chances = bounds
        .iter()
        .map(|own| optimism.settling_chance(own.holds()));
    let settling_chance = chances.fold(0.0, f64::max);
    let mut policy = optimism
        .over_any(bounds)?
        .settling_at_most(settling_chance)
        .relying_on(&blueprint);
    (policy.design.is_proven, policy.design.may_skip) = (is_proven, may_skip);
    if let Some(caveat) = blueprint.one_end_caveat() {
        policy = policy.caveat(format!("Its bound {caveat}."));
    }
    // An outside bound may depend on where zero is.
    if !is_proven || bound::built_in().iter().all(|own| own.name != entry.name) {
        return Ok(policy.assuming(blueprint.assumption).summing(Sums::Raw));
    }
    Ok(policy.summing_under(blueprint.assumption))
}
