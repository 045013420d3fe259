//! Optimism over the sub-Gaussian Chernoff bound: UCB, UCB1, MOSS and AdaUCB.

use std::sync::Arc;

use bounds::Chernoff;
use bounds::family::Gaussian;
use input::Result;
use input::config::{Param, Section};
use policies::{AdaUcb, AnyPolicy, Schedule};

use super::optimism::{DELTA, Optimism};
use super::{Blueprint, PolicyBuilder, Problem};
use crate::Entry;
use crate::family::gaussian::{self, SD};

pub(super) const AUER: &str =
    "Auer, Cesa-Bianchi and Fischer, Finite-time analysis of the multiarmed bandit problem (2002)";
const ANYTIME: Param = Param::optional("anytime", "false", "use t in place of T");
const ALPHA: Param =
    Param::optional("alpha", "1", "α: the larger it is, the more it explores").shown_as("α");

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "ucb",
        title: "UCB",
        formula: "The index is S/n + sd √(2 level / n). By default, on [0, 1], that is S/n + √(ln t / (2n)).",
        paper: Some(
            "Lattimore and Szepesvári, Bandit Algorithms, chapter 7 (2020); with δ = 1/t, the UCB of Garivier and Cappé (2011). Auer et al.'s is ucb1",
        ),
        params: vec![DELTA, SD],
        build: Arc::new(|section, problem| {
            build(Optimism::read(section, problem)?, 1.0, section, problem)
        }),
    }
}

pub(super) fn ucb1() -> Entry<PolicyBuilder> {
    Entry {
        name: "ucb1",
        title: "UCB1",
        formula: "The index is S/n + 2 sd √(2 ln t / n). On [0, 1] that is S/n + √(2 ln t / n).",
        paper: Some(AUER),
        params: vec![SD],
        build: Arc::new(|section, problem| {
            let optimism = Optimism::scheduled(Schedule::Time, problem);
            build(optimism, 2.0, section, problem)
        }),
    }
}

pub(super) fn moss() -> Entry<PolicyBuilder> {
    Entry {
        name: "moss",
        title: "MOSS",
        formula: "The index is S/n + sd √(2 (1 + α) max(0, ln(T/(Kn))) / n). By default, on [0, 1], that is S/n + √(max(0, ln(T/(Kn))) / n).",
        paper: Some(
            "Audibert and Bubeck, Minimax policies for adversarial and stochastic bandits (2009); \
             anytime, and α: Degenne and Perchet, Anytime optimal algorithms in stochastic multi-armed bandits (2016)",
        ),
        params: vec![ANYTIME, ALPHA, SD],
        build: Arc::new(|section, problem| {
            let schedule = if section.get(&ANYTIME)? {
                Schedule::ShareOfTime
            } else {
                Schedule::PullsOverHorizon
            };
            let alpha: f64 = section.get(&ALPHA)?;
            if alpha < 0.0 {
                return Err(section.fault(&ALPHA, format!("must be 0 or more, not {alpha}")));
            }
            let optimism = Optimism::scheduled(schedule, problem);
            build(optimism, (1.0 + alpha).sqrt(), section, problem)
        }),
    }
}

pub(super) fn ada_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "ada-ucb",
        title: "AdaUCB",
        formula: "The index is S/n + sd √(2 L(T/H) / n), where H = Σⱼ min(n, √(n nⱼ)) over all the arms, and L(x) = ln((x + e) √ln(x + e)).",
        paper: Some(
            "Lattimore, Refining the confidence level for optimistic bandit strategies (2018)",
        ),
        params: vec![SD],
        build: Arc::new(|section, problem| {
            let (families, assumption) = gaussian::assume(section, problem.arms)?;
            let (sds, horizon) = (
                Vec::from_iter(families.iter().map(Gaussian::sd)),
                problem.horizon,
            );
            let start = move || AnyPolicy::accelerated(AdaUcb::new(sds.clone(), horizon));
            Ok(Blueprint::new(start)
                .summing_under(assumption)
                .keeps_exploring())
        }),
    }
}

/// The policy whose radius is `stretch` times Chernoff's.
fn build(
    optimism: Optimism,
    stretch: f64,
    section: &mut Section,
    problem: &Problem,
) -> Result<Blueprint> {
    let (families, assumption) = gaussian::assume(section, problem.arms)?;
    let blueprint = optimism.over(families, |family| {
        section.check(&SD, Gaussian::new(stretch * family.sd()).map(Chernoff::new))
    })?;
    Ok(blueprint.summing_under(assumption))
}
