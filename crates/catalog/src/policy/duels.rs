//! Policies in which every arm challenges the most played one.

use std::sync::Arc;

use bounds::Interval;
use input::config::{Param, Section};
use input::{Result, limits};
use policies::{AnyPolicy, Bonus, DirichletSampling, Empirical, LbSda, RbSda, Ssmc};

use super::bounded::{self, are_counted, check_horizon};
use super::builder::up_to;
use super::{Blueprint, PolicyBuilder, Problem, Sums};
use crate::Entry;
use crate::arms::Arm;
use crate::family::Assumption;

const FORCING: &str = "in pass r, an arm with fewer than √(ln r) pulls wins without a duel";
const FORCED: Param = Param::optional("forced", "true", FORCING);
const FORCED_UNLESS_BALANCED: Param = Param::derived(
    "forced",
    "false for Bernoulli, Gaussian and Poisson arms, whose theory does not need it; otherwise true",
    FORCING,
);
const FORCED_IF_ROBUST: Param = Param::derived(
    "forced",
    "true for rds, whose bonus is only μ after one pull; otherwise false",
    FORCING,
);
const BONUS: Param = Param::derived(
    "bonus",
    "\"top\" if the arms are bounded above or `support` is given; otherwise \"rds\"",
    "\"top\", \"bds\" or \"rds\"",
);
const RHO: Param = Param::optional("rho", "4", "ρ, for bds").shown_as("ρ");
const GAMMA: Param = Param::derived(
    "gamma",
    "none: bds needs it",
    "γ, for bds: a margin over the greatest reward seen, in the rewards' own units",
)
.shown_as("γ");

pub(super) fn rb_sda() -> Entry<PolicyBuilder> {
    Entry {
        name: "rb-sda",
        title: "RB-SDA",
        formula: "The leader is the most played arm. In each pass, each arm with fewer pulls wins its duel if its S is at least the sum of n consecutive rewards of the leader, from a random start. Play each winner once, or the leader if there is none.",
        paper: Some(
            "Baudry, Kaufmann and Maillard, Sub-sampling for efficient non-parametric bandit exploration (2020)",
        ),
        params: vec![FORCED_UNLESS_BALANCED],
        build: Arc::new(|section, problem| {
            let balanced = are_in_one_of(problem, &["bernoulli", "gaussian", "poisson"]);
            let forced = section.get_or(&FORCED_UNLESS_BALANCED, Some(!balanced))?;
            let arms = problem.arms.len();
            let blueprint = Blueprint::new(move || RbSda::new(arms, forced));
            subsampling(blueprint, balanced || forced, section, problem)
        }),
    }
}

pub(super) fn lb_sda() -> Entry<PolicyBuilder> {
    Entry {
        name: "lb-sda",
        title: "LB-SDA",
        formula: "As rb-sda, but a challenger wins if its S is at least the sum of the leader's last n rewards.",
        paper: Some(
            "Baudry, Russac and Cappé, On limited-memory subsampling strategies for bandits (2021)",
        ),
        params: vec![FORCED],
        build: Arc::new(|section, problem| {
            let (arms, forced) = (problem.arms.len(), section.get(&FORCED)?);
            let blueprint = Blueprint::new(move || LbSda::new(arms, forced));
            subsampling(blueprint, forced, section, problem)
        }),
    }
}

pub(super) fn ssmc() -> Entry<PolicyBuilder> {
    Entry {
        name: "ssmc",
        title: "SSMC",
        formula: "As rb-sda, but a challenger wins if its S is at least the least sum of any n consecutive rewards of the leader.",
        paper: Some(
            "Chan, The multi-armed bandit problem: an efficient nonparametric solution (2020)",
        ),
        params: vec![FORCED],
        build: Arc::new(|section, problem| {
            let (arms, forced) = (problem.arms.len(), section.get(&FORCED)?);
            let blueprint = Blueprint::new(move || AnyPolicy::accelerated(Ssmc::new(arms, forced)));
            subsampling(blueprint, forced, section, problem)
        }),
    }
}

fn subsampling(
    blueprint: Blueprint,
    explores_enough: bool,
    section: &Section,
    problem: &Problem,
) -> Result<Blueprint> {
    let kept = check_horizon(section, problem, "keeps", limits::SDA_HORIZON)?;
    // The theorems are for one exponential family. Outside it, a steady leader can win for good.
    let known = |arm: &Arm, name| arm.membership(name).map(|own| own.known);
    let is_shared = |name| {
        let first = known(&problem.arms[0], name);
        first.is_some() && problem.arms.iter().all(|arm| known(arm, name) == first)
    };
    let families = ["bernoulli", "gaussian", "poisson", "exponential", "gamma"];
    let is_proven = explores_enough && families.into_iter().any(is_shared);
    Ok((blueprint.keeping(8 * kept).never_skips()).keeps_exploring_if(is_proven))
}

pub(super) fn dirichlet() -> Entry<PolicyBuilder> {
    Entry {
        name: "dirichlet-sampling",
        title: "Dirichlet sampling",
        formula: "As rb-sda, but a challenger with rewards X wins if S/n is at least the leader's mean μ, or if the mean of X and one bonus, under Dirichlet(1, …, 1) weights, is. \
                  With b(ρ) = μ + ρ·mean of (μ − X)₊, the bonus is the top of the support (top), the larger of b(ρ) and max X + γ (bds), or b(√(ln n)) (rds).",
        paper: Some(
            "Baudry, Saux and Maillard, From optimality to robustness: Dirichlet sampling strategies in stochastic bandits (2021)",
        ),
        params: vec![BONUS, bounded::UP_TO_A_TOP, RHO, GAMMA, FORCED_IF_ROBUST],
        build: Arc::new(build_dirichlet),
    }
}

#[derive(Clone, Copy)]
enum Variant {
    Top,
    Bounded,
    Robust,
}

fn build_dirichlet(section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let has_top = bounded::have_a_top(problem.arms) || section.has(&bounded::UP_TO_A_TOP);
    let variants = [
        ("top", Variant::Top),
        ("bds", Variant::Bounded),
        ("rds", Variant::Robust),
    ];
    let default = if has_top { "top" } else { "rds" };
    let mut assumption = Assumption::NONE;
    let (bonus, keeps_exploring) = match section.choice(&BONUS, Some(default), &variants)? {
        Variant::Top => {
            assumption = bounded::assume_a_top(section, problem.arms)?;
            (Bonus::Top(assumption.support.upper), true)
        }
        Variant::Bounded => {
            let rho = up_to(section, &RHO, None, f64::INFINITY)?;
            let gamma = up_to(section, &GAMMA, None, f64::INFINITY)?;
            // Its theorem needs γ and ρ to suit the arms' upper tails.
            (Bonus::Bounded { rho, gamma }, false)
        }
        Variant::Robust => {
            let are_light = problem.arms.iter().all(|arm| arm.sub_gaussian.is_some())
                || are_in_one_of(problem, &["poisson", "exponential", "gamma"]);
            (Bonus::Robust, are_light)
        }
    };
    let is_robust = bonus == Bonus::Robust;
    let forced = section.get_or(&FORCED_IF_ROBUST, Some(is_robust))?;
    let kept = match are_counted(problem, Empirical::COUNTED) {
        true => 0,
        false => check_horizon(section, problem, "resamples", limits::DIRICHLET_HORIZON)?,
    };
    let arms = problem.arms.len();
    let start = move || AnyPolicy::accelerated(DirichletSampling::new(arms, bonus, forced));
    let sums = match assumption.support {
        Interval::REAL => Sums::Centred,
        _ => Sums::Unknown,
    };
    Ok((Blueprint::new(start).assuming(assumption).summing(sums))
        .keeps_exploring_if(keeps_exploring && (forced || !is_robust))
        .keeping(8 * kept)
        .never_skips())
}

/// Whether one of these families holds every arm.
fn are_in_one_of(problem: &Problem, families: &[&str]) -> bool {
    let holds_all = |name| (problem.arms.iter()).all(|arm| arm.membership(name).is_some());
    families.iter().copied().any(holds_all)
}
