//! An index or a weight written in the config.

use std::sync::Arc;

use input::Result;
use input::config::{Param, Section, advice};
use policies::{AnyPolicy, Choice, FormulaPolicy, FormulaRule, Setup};

use super::{Blueprint, PolicyBuilder, Problem, Strategy, bounded};
use crate::Entry;
use crate::arms::{hull, magnitude};
use crate::family::{self, Assumption, FAMILY};
use crate::written::{self, PARAMETERS, kls};

const INDEX: Param = Param::derived(
    "index",
    "none",
    "the index, such as \"mean + sqrt(2 * log(t) / n)\"; give this or `weight`",
);
const WEIGHT: Param = Param::derived(
    "weight",
    "none",
    "what each arm's chance is in proportion to, such as \"exp(-n * kl(mean, best_mean))\"",
);

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "formula",
        title: "Formula",
        formula: "Play each arm once, then the arm with the highest `index`, or each with a chance in proportion to its `weight`. \
                  Either is an expression in mean, n, sum, variance (with divisor n), best_mean, t, T and K, \
                  with + - * / ^, comparisons, and, or, if, sqrt, log or ln (both natural), exp, abs, floor, ceil, min, max, \
                  the family's kl, kl_upper and kl_lower, and the draws normal, uniform, beta, gamma and binomial. \
                  `name = …;` before it names a part. A value that is not a number ends the experiment.",
        paper: None,
        params: family::params(&[INDEX, WEIGHT, PARAMETERS]),
        build: Arc::new(build),
    }
}

fn build(section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let (key, choice) =
        written::one_of(section, [(INDEX, Choice::Index), (WEIGHT, Choice::Weight)])?;
    let text: String = section.get(&key)?;
    let supports = problem.arms.iter().map(|arm| arm.support);
    let mut setup = Setup {
        arms: problem.arms.len(),
        horizon: problem.horizon,
        rewards: supports.reduce(hull).expect("a bandit has an arm"),
        are_coins: bounded::are_coins(problem.arms),
        is_far_from_zero: magnitude::check_sums(problem.arms, 0.0, problem.horizon).is_err(),
        parameters: written::parameters(section, &text, Setup::reserves)?,
    };
    let compile = |section: &Section, setup: &Setup| {
        let rule = FormulaRule::new(choice, &text, setup);
        section.check(&key, rule.map_err(|error| error.explain(advice)))
    };
    let (mut rule, mut assumption) = (compile(section, &setup)?, Assumption::NONE);
    if rule.uses_kl() {
        let families;
        (families, assumption) = family::assume(section, problem.registry, problem.arms)?;
        // The rewards of a misspecified policy are clipped to this.
        setup.rewards = assumption.support;
        rule = compile(section, &setup)?.with_kls(section.check(&FAMILY, kls(&families))?);
    }
    let may_skip = rule.may_skip();
    let blueprint = Blueprint::new(rule).assuming(assumption);
    Ok(if may_skip {
        blueprint
    } else {
        blueprint.never_skips()
    })
}

impl Strategy for FormulaRule {
    fn start(&self) -> AnyPolicy<'_> {
        AnyPolicy::accelerated(FormulaPolicy::new(self))
    }
}
