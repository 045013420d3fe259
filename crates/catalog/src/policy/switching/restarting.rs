//! Policies that forget the past when a detector finds a change.

use std::num::NonZeroU64;
use std::sync::Arc;

use bounds::change::{BernoulliGlr, Detector};
use bounds::{Delta, Interval};
use input::config::{Param, Section};
use input::{Result, limits};
use policies::switching::{RestartRule, Restarts, Scope};

use super::{BASE, forgetting, index_base};
use crate::Entry;
use crate::family::{self, Assumption, Detectors};
use crate::policy::{Blueprint, PolicyBuilder, Problem, probability};

const ALARM_DELTA: Param =
    Param::derived("alarm_delta", "1/√T", "the δ of each arm's detector").shown_as("alarm δ");
const ALARM_C: Param =
    Param::optional("alarm_c", "1", "the regulariser of the detector's sets").shown_as("alarm c");
const RESTART: Param = Param::optional(
    "restart",
    "\"global\"",
    "\"global\" restarts every arm at an alarm; \"per-arm\" only the one that raised it",
);
const SCOPES: [(&str, Scope); 2] = [("global", Scope::Global), ("per-arm", Scope::PerArm)];
const EXPLORATION: Param = Param::derived(
    "exploration",
    "√(K ln T / T), or 1 if that is more",
    "α: after k − 1 alarms, every ⌈K/(α√k)⌉ rounds start with one pull of each arm; 0 for none",
)
.shown_as("α");
const TEST_EVERY: Param = Param::optional(
    "test_every",
    "1",
    "test the arm just played only if the rounds since its restart are a multiple of this",
);
const SPLIT_EVERY: Param = Param::optional(
    "split_every",
    "1",
    "try only the splits that are multiples of this",
);

const BESSON: &str = "Besson, Kaufmann, Maillard and Seznec, Efficient change-point detection for tackling piecewise-stationary bandits (2022)";

pub fn bregman_restart() -> Entry<PolicyBuilder> {
    Entry {
        name: "bregman-restart",
        title: "Bregman-restart",
        formula: "The base's index, with n, S and t counted from the last restart, and with forced exploration. It restarts when an arm's Bregman sets, from its first s rewards at δ/2 and from the rest at δ/(4.22 (s + 1) ln²(s + 1)), are disjoint.",
        paper: Some(crate::bound::BREGMAN_PAPER),
        params: family::params(&[BASE, RESTART, EXPLORATION, ALARM_DELTA, ALARM_C, TEST_EVERY]),
        build: Arc::new(|section, problem| {
            let base = index_base(section, problem)?;
            let delta = alarm_delta(section, problem)?;
            // The detectors are shown what the base is shown.
            let assume = match base.assumption.rescaling {
                Some(_) => family::rescaled::assume,
                None => family::assume,
            };
            let (families, assumption) = assume(section, problem.registry, problem.arms)?;
            let c = section.get(&ALARM_C)?;
            let detectors =
                section.check(&ALARM_C, family::bregman_detectors(families, c, delta))?;
            // A detector keeps about a kilobyte for each power of two in its arm's pulls.
            let arms = problem.arms.len() as u64;
            let kept = 1000 * arms * u64::from(1 + problem.horizon.div_ceil(arms).ilog2());
            Ok(restarting(base, detectors, assumption, section, problem)?.keeping(kept))
        }),
    }
}

pub fn glr_restart() -> Entry<PolicyBuilder> {
    Entry {
        name: "glr-restart",
        title: "GLR",
        formula: "For rewards in [0, 1], or those that its base rescales to that. The base's index, with n, S and t counted from the last restart, and with forced exploration. It restarts when some split of an arm's n rewards, into s with mean m₁ and the rest with mean m₂, has s kl(m₁, S/n) + (n − s) kl(m₂, S/n) > ln(n^1.5/δ).",
        paper: Some(BESSON),
        params: vec![
            BASE,
            RESTART,
            EXPLORATION,
            ALARM_DELTA,
            TEST_EVERY,
            SPLIT_EVERY,
        ],
        build: Arc::new(|section, problem| {
            let base = index_base(section, problem)?;
            let glr = BernoulliGlr::new(
                alarm_delta(section, problem)?,
                period(section, &SPLIT_EVERY)?,
            );
            let arms = problem.arms.len();
            let fresh = move |_| Box::new(glr.clone()) as Box<dyn Detector>;
            let detectors = Box::new(move || (0..arms).map(&fresh).collect());
            let support = base.assumption.rescaling.unwrap_or(Interval::UNIT);
            let assumption = Assumption::rewards_within(support, problem.arms);
            let blueprint = restarting(base, detectors, assumption, section, problem)?;
            Ok(blueprint.caveat("Its threshold is the one of its authors' experiments, which their proof does not cover."))
        }),
    }
}

fn alarm_delta(section: &mut Section, problem: &Problem) -> Result<Delta> {
    let tuned = Delta::new((problem.horizon.max(2) as f64).sqrt().recip());
    section.get_or(&ALARM_DELTA, tuned.ok())
}

fn period(section: &mut Section, param: &Param) -> Result<NonZeroU64> {
    let count = section.count(param, limits::HORIZON)?;
    section.check(param, NonZeroU64::try_from(count))
}

/// `base`, restarted by `detectors`, which assume `needed`.
fn restarting(
    base: Blueprint,
    detectors: Detectors,
    needed: Assumption,
    section: &mut Section,
    problem: &Problem,
) -> Result<Blueprint> {
    let horizon = problem.horizon as f64;
    let tuned = (problem.arms.len() as f64 * horizon.ln() / horizon).sqrt();
    let rule = RestartRule {
        scope: section.choice(&RESTART, None, &SCOPES)?,
        exploration: probability(section, &EXPLORATION, Some(tuned.min(1.0)))?,
        test_every: period(section, &TEST_EVERY)?,
    };
    let both = base.assumption.clone().and(needed);
    if both.support.is_empty() {
        return Err(section.fault(&BASE, "assumes rewards that the detector cannot take"));
    }
    Ok(forgetting(base, problem, move || Restarts::new(detectors(), rule)).assuming(both))
}
