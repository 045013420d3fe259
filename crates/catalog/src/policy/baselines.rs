//! The simple rules that papers compare against. They assume nothing about rewards.

use std::sync::Arc;

use input::Result;
use input::config::{Param, Positive, Section};
use policies::{AnyPolicy, EpsilonGreedy, ExploreThenCommit, Uniform};

use super::{Blueprint, PolicyBuilder, Sums, probability};
use crate::Entry;

const EPSILON: Param =
    Param::optional("epsilon", "0.1", "ε: the chance of exploring").shown_as("ε");
const DECAY_FROM: Param = Param::derived(
    "decay_from",
    "never",
    "t₀: the round from which that chance falls as 1/t",
)
.shown_as("t₀");
const INITIAL: Param = Param::derived(
    "initial",
    "none",
    "every arm's estimate before its first reward, in place of playing each arm once",
);
const STEP: Param = Param::derived(
    "step",
    "1/n",
    "the share of the way that an estimate moves towards each reward",
);
const PULLS: Param = Param::derived(
    "pulls",
    "⌈(T/K)^(2/3)⌉",
    "m: how often each arm is explored",
)
.shown_as("m");

pub(super) fn epsilon_greedy() -> Entry<PolicyBuilder> {
    Entry {
        name: "epsilon-greedy",
        title: "ε-greedy",
        formula: "Play each arm once. Then, with probability ε min(1, t₀/(t + 1)), play an arm drawn from all K, and otherwise the highest estimate, as in greedy. Auer et al.'s εₙ-greedy has ε = 1 and t₀ = cK/d².",
        paper: Some(
            "Sutton and Barto, Reinforcement Learning: An Introduction, chapter 2 (2018); \
             the decay: Auer, Cesa-Bianchi and Fischer, Finite-time analysis of the multiarmed bandit problem (2002)",
        ),
        params: vec![EPSILON, DECAY_FROM, INITIAL, STEP],
        build: Arc::new(|section, problem| {
            let (arms, epsilon) = (problem.arms.len(), probability(section, &EPSILON, None)?);
            let decay_from = if section.has(&DECAY_FROM) {
                section.get::<Positive>(&DECAY_FROM)?.0
            } else {
                f64::INFINITY
            };
            let blueprint = estimating(section, EpsilonGreedy::new(arms, epsilon, decay_from))?;
            // A neglected arm waits K/ε rounds for a pull. That is no rare disaster only if it
            // costs less than the εT rounds that every run spends on exploring.
            let horizon = problem.horizon as f64;
            let recovers = decay_from >= horizon && arms as f64 / epsilon <= epsilon * horizon;
            Ok(if recovers {
                blueprint.keeps_exploring()
            } else {
                blueprint
            })
        }),
    }
}

pub(super) fn greedy() -> Entry<PolicyBuilder> {
    Entry {
        name: "greedy",
        title: "Greedy",
        formula: "The index is an estimate Q, which a reward x moves to Q + step (x − Q). By default Q is S/n. It starts at `initial`, or else at the arm's first reward.",
        paper: Some("Sutton and Barto, Reinforcement Learning: An Introduction, chapter 2 (2018)"),
        params: vec![INITIAL, STEP],
        build: Arc::new(|section, problem| {
            estimating(
                section,
                EpsilonGreedy::new(problem.arms.len(), 0.0, f64::INFINITY),
            )
        }),
    }
}

/// Reads how `policy` keeps its estimates.
fn estimating(section: &mut Section, mut policy: EpsilonGreedy) -> Result<Blueprint> {
    let mut sums = Sums::Centred;
    if let Some(initial) = section.get_if_given(&INITIAL)? {
        (policy, sums) = (policy.starting_at(initial), Sums::Raw);
    }
    match section.get_if_given::<Positive>(&STEP)? {
        Some(Positive(step @ ..=1.0)) => policy = policy.stepping_by(step),
        Some(_) => return Err(section.fault(&STEP, "must be at most 1")),
        None => {}
    }
    let mut blueprint = Blueprint::new(move || AnyPolicy::accelerated(policy.clone()));
    blueprint.cost.is_steady = section.has(&STEP);
    Ok(blueprint.summing(sums))
}

pub(super) fn explore_then_commit() -> Entry<PolicyBuilder> {
    Entry {
        name: "explore-then-commit",
        title: "Explore-then-commit",
        formula: "Play the arms in turn, m times each, and from then on the arm whose S was the highest.",
        paper: Some("Lattimore and Szepesvári, Bandit Algorithms, chapter 6 (2020)"),
        params: vec![PULLS],
        build: Arc::new(|section, problem| {
            let arms = problem.arms.len();
            let usual = (problem.horizon as f64 / arms as f64).powi(2).cbrt().ceil();
            match section.get_or(&PULLS, Some(usual as u64))? {
                0 => Err(section.fault(&PULLS, "must be at least 1")),
                pulls => Ok(Blueprint::new(move || {
                    AnyPolicy::accelerated(ExploreThenCommit::new(arms, pulls))
                })
                .summing(Sums::Centred)),
            }
        }),
    }
}

pub(super) fn uniform() -> Entry<PolicyBuilder> {
    Entry {
        name: "uniform",
        title: "Uniform",
        formula: "Each round, play an arm drawn uniformly at random.",
        paper: None,
        params: Vec::new(),
        build: Arc::new(|_, problem| {
            let arms = problem.arms.len();
            Ok(
                Blueprint::new(move || AnyPolicy::accelerated(Uniform::new(arms)))
                    .keeps_exploring(),
            )
        }),
    }
}
