//! IMED, DMED and DMED+.

use std::sync::Arc;

use input::Result;
use input::config::{Param, Section};
use policies::{AnyPolicy, Dmed, Empirical, Imed, Parametric, Sample};

use super::bounded::{are_coins, assume_a_top, have_a_top};
use super::kinf::kept_bytes;
use super::{Blueprint, PolicyBuilder, Problem};
use crate::family::{self, FAMILY};
use crate::{Entry, with_families};

const SUPPORT: Param = Param::derived(
    "support",
    "[0, 1], or the least range that holds the arms if they leave that",
    "[least, greatest]: the range that rewards are known to lie in; for Kinf the least may be -inf, and the Bernoulli family rescales it to [0, 1]",
);

const DMED_PAPER: &str = "Honda and Takemura, An asymptotically optimal bandit algorithm for bounded support models (2010), \
                          in the form of Garivier and Cappé (2011)";

pub(super) fn imed() -> Entry<PolicyBuilder> {
    Entry {
        name: "imed",
        title: "IMED",
        formula: "Play each arm once, then the arm with the least n D(its rewards, the best sample mean) + ln n. \
                  If the arms are bounded above and are not coins, or `support` is given, D(F, u) is Kinf: the largest mean of ln(1 − (X − u)v) over 0 ≤ v ≤ 1/(b − u), where b is the top of the support. \
                  On other arms, or if `family` is given, D is the family's KL(S/n, u). \
                  With L plays, the L-th best sample mean takes the place of the best, and the arms over it are always played.",
        paper: Some(
            "Honda and Takemura, Non-asymptotic analysis of a new bandit algorithm for semi-bounded rewards (2015)",
        ),
        params: family::params(&[SUPPORT]),
        build: Arc::new(|section, problem| build(Rule::Imed, section, problem)),
    }
}

pub(super) fn dmed() -> Entry<PolicyBuilder> {
    Entry {
        name: "dmed",
        title: "DMED",
        formula: "Play each arm once. Then list the arms with n D(its rewards, the best sample mean) ≤ ln t, play each once in a random order, and repeat. D is Kinf or KL, as for imed.",
        paper: Some(DMED_PAPER),
        params: family::params(&[SUPPORT]),
        build: Arc::new(|section, problem| build(Rule::Dmed, section, problem)),
    }
}

pub(super) fn dmed_plus() -> Entry<PolicyBuilder> {
    Entry {
        name: "dmed+",
        title: "DMED+",
        formula: "Play each arm once. Then list the arms with n D(its rewards, the best sample mean) ≤ ln(t/n), play each once in a random order, and repeat. D is Kinf or KL, as for imed. Honda and Takemura call this one DMED.",
        paper: Some(DMED_PAPER),
        params: family::params(&[SUPPORT]),
        build: Arc::new(|section, problem| build(Rule::DmedPlus, section, problem)),
    }
}

#[derive(Clone, Copy)]
enum Rule {
    Imed,
    Dmed,
    DmedPlus,
}

impl Rule {
    fn over<'a>(self, samples: Vec<impl Sample + 'a>) -> AnyPolicy<'a> {
        match self {
            Self::Imed => AnyPolicy::accelerated(Imed::over(samples)),
            Self::Dmed => AnyPolicy::accelerated(Dmed::over(samples)),
            Self::DmedPlus => AnyPolicy::accelerated(Dmed::plus_over(samples)),
        }
    }
}

fn build(rule: Rule, section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let arms = problem.arms;
    // On coins, Kinf is the Bernoulli KL, which needs only sums.
    let suits_kinf = !are_coins(arms) && have_a_top(arms);
    if !section.has(&FAMILY) && (suits_kinf || section.has(&SUPPORT)) {
        return with_kinf(rule, section, problem);
    }
    if suits_kinf {
        // No family is the default here, so this puts the given one in the label.
        family::other_than_joint(section, problem.registry, None)?;
    }
    let (families, assumption) = family::rescaled::assume(section, problem.registry, arms)?;
    let blueprint = with_families!(families, |each| Blueprint::borrowing(
        (rule, each),
        |(rule, each)| rule.over(Parametric::each(each))
    ));
    Ok(blueprint.summing_under(assumption).keeps_exploring())
}

fn with_kinf(rule: Rule, section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let arms = problem.arms;
    if let Some(key) = family::params(&[]).iter().find(|key| section.has(key)) {
        return Err(section.fault(key, "belongs to a family; give `family` too, or remove it"));
    }
    let assumption = assume_a_top(section, arms)?;
    let name = family::rescaled::default_family(section, arms)
        .filter(|_| arms.iter().all(|arm| arm.support.lower.is_finite()))
        .unwrap_or("gaussian");
    let kept = kept_bytes(section, problem, &format!("`family = \"{name}\"`"))?;
    let samples = vec![Empirical::new(assumption.support); arms.len()];
    Ok(Blueprint::new(move || rule.over(samples.clone()))
        .assuming(assumption)
        .keeps_exploring()
        .keeping(kept))
}
