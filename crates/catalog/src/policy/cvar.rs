//! Policies that seek the highest CVaR.

use std::sync::Arc;

use input::config::{Param, Section};
use input::{Result, limits};
use laws::Risk;
use policies::{AnyPolicy, CvarThompson, CvarUcb, NonParametricThompson};

use super::bounded::{self, UP_TO_A_TOP};
use super::{Blueprint, PolicyBuilder, Problem};
use crate::Entry;

const ALPHA: Param = Param::derived(
    "alpha",
    "the level of `objective`, or else 1",
    "the share of lowest rewards whose mean it seeks to raise",
)
.shown_as("α");

pub(super) fn thompson() -> Entry<PolicyBuilder> {
    Entry {
        name: "cvar-thompson",
        title: "CVaR-Thompson",
        formula: "B-CVTS. Add the top of the support to each arm's rewards, draw their CVaR at α under Dirichlet(1, …, 1) weights, and play the highest draw. At α = 1 it is NPTS.",
        paper: Some(
            "Baudry, Gautron, Kaufmann and Maillard, Optimal Thompson sampling strategies for support-aware CVaR bandits (2021)",
        ),
        params: vec![ALPHA, UP_TO_A_TOP],
        build: Arc::new(|section, problem| {
            let arms = problem.arms.len();
            build(
                section,
                problem,
                (80, limits::NPTS_HORIZON),
                move |alpha, top| match alpha {
                    1.0 => AnyPolicy::accelerated(NonParametricThompson::new(arms, top)),
                    _ => AnyPolicy::accelerated(CvarThompson::new(arms, alpha, top)),
                },
            )
        }),
    }
}

pub(super) fn ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "cvar-ucb",
        title: "CVaR-UCB",
        formula: "The index is B − (1/α) Σ (x₍ᵢ₊₁₎ − x₍ᵢ₎) clip(i/n − ε, 0, α), where x₍₁₎ to x₍ₙ₎ are the arm's rewards in order, x₍ₙ₊₁₎ = B is the top of the support, and ε = √(ln(2T²)/(2n)).",
        paper: Some(
            "Tamkin, Keramati, Dann and Brunskill, Distributionally-aware exploration for CVaR bandits (2019)",
        ),
        params: vec![ALPHA, UP_TO_A_TOP],
        build: Arc::new(|section, problem| {
            let (arms, horizon) = (problem.arms.len(), problem.horizon);
            build(
                section,
                problem,
                (32, limits::CVAR_UCB_HORIZON),
                move |alpha, top| AnyPolicy::accelerated(CvarUcb::new(arms, alpha, top, horizon)),
            )
        }),
    }
}

/// `start` takes α and the top of the support. A run keeps so many `bytes` for each of up to `limit` rewards.
fn build(
    section: &mut Section,
    problem: &Problem,
    (bytes, limit): (u64, u64),
    start: impl Fn(f64, f64) -> AnyPolicy<'static> + Send + Sync + 'static,
) -> Result<Blueprint> {
    let alpha = section.get_or(&ALPHA, Some(problem.risk.map_or(1.0, Risk::level)))?;
    let sought = section.check(&ALPHA, Risk::Cvar(alpha).checked())?;
    let assumption = bounded::assume_a_top(section, problem.arms)?;
    let kept = match bounded::are_coins(problem.arms) {
        true => 0,
        false => bytes * bounded::check_horizon(section, problem, "keeps", limit)?,
    };
    let top = assumption.support.upper;
    let blueprint = Blueprint::new(move || start(alpha, top));
    let blueprint = if sought.unless_mean() == problem.risk {
        blueprint
    } else {
        blueprint.caveat(format!(
            "It seeks the highest {sought}, which is not what its regret counts."
        ))
    };
    Ok(blueprint
        .assuming(assumption)
        .seeking(sought)
        .keeps_exploring()
        .keeping(kept)
        .never_skips())
}
