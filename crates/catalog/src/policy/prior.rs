//! The `prior` key of Thompson sampling and Bayes-UCB.

use bounds::{Bound, Interval, Level, Side, Tally};
use input::Result;
use input::config::{Param, Section};
use policies::thompson::{Conjugate, Informed};

use super::{Blueprint, Problem, Sums};
use crate::arms::Arm;

pub(super) const PRIOR: Param = Param::derived(
    "prior",
    "the family's usual one",
    "[a, b], for every arm. Bernoulli: the mean is Beta(a, b). Gaussian: it is normal, with mean a and sd b. \
     Poisson: it is Gamma(a, rate b). Exponential and gamma: 1/mean is Gamma(a, rate b); \
     so is 1/scale^shape for Weibull, and the shape for Pareto. Chi-square: as after a rewards whose geometric mean is b",
);

/// The priors, and the highest best mean that they are as sure to find as the usual ones are.
type Priors<F> = (Vec<Informed<F>>, f64);

/// Each arm's family with the prior that [`PRIOR`] gives, or else with its usual one.
pub(super) fn read<F: Conjugate>(section: &mut Section, each: Vec<F>) -> Result<Priors<F>> {
    let (a, b) = match section.get_if_given::<Vec<f64>>(&PRIOR)?.as_deref() {
        None => {
            return Ok((
                each.into_iter().map(Informed::usual).collect(),
                f64::INFINITY,
            ));
        }
        Some(&[a, b]) => (a, b),
        Some(_) => return Err(section.fault(&PRIOR, "must be two numbers: [a, b]")),
    };
    let (mut priors, mut reach) = (Vec::new(), f64::INFINITY);
    for own in each {
        let (start, range) = (section.check(&PRIOR, own.head_start(a, b))?, own.range());
        let prior = section.check(&PRIOR, Informed::new(own, a, b))?;
        // With a beta shape under ½, or a Poisson one under 1, a first reward of 0 can bury an arm.
        let is_coin = range == Interval::UNIT;
        if range.lower == 0.0 && start.sum < if is_coin { -0.5 } else { 0.0 } {
            reach = f64::NEG_INFINITY;
        } else if !is_coin || b > 1.0 {
            let top_third = prior.end(Side::Upper, &Tally::default(), Level::new(3f64.ln()));
            reach = reach.min(prior.model().expectation(top_third));
        }
        priors.push(prior);
    }
    Ok((priors, reach))
}

/// A chosen prior says where zero is, so the policy must be shown the true rewards. One whose `reach`
/// is under the best mean can also keep it from that arm for longer than any run.
pub(super) fn qualify(
    section: &Section,
    problem: &Problem,
    blueprint: Blueprint,
    reach: f64,
) -> Blueprint {
    if !section.has(&PRIOR) {
        return blueprint;
    }
    // The means only choose the interval for the regret. The policy never sees them.
    let are_plain = problem.changes.is_empty() && blueprint.assumption.rescaling.is_none();
    let is_reached = |arm: &Arm| are_plain && arm.redraw.is_none() && arm.mean <= reach;
    let is_safe = reach == f64::INFINITY || problem.arms.iter().all(is_reached);
    blueprint.summing(Sums::Raw).keeps_exploring_if(is_safe)
}
