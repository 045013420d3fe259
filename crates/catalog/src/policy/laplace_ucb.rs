//! Optimism over the sub-Gaussian Laplace mixture.

use std::sync::Arc;

use bounds::Laplace;
use input::Result;
use input::config::Section;

use super::optimism::{DELTA, Optimism};
use super::{Blueprint, PolicyBuilder, Problem};
use crate::Entry;
use crate::bound::{C, LAPLACE_PAPER};
use crate::family::gaussian::{self, SD};

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "laplace-ucb",
        title: "Laplace-UCB",
        formula: "The index is S/n + sd √(2 (1 + c/n) (level + ½ ln(1 + n/c)) / n).",
        paper: Some(LAPLACE_PAPER),
        params: vec![DELTA, C, SD],
        build: Arc::new(build),
    }
}

fn build(section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let optimism = Optimism::read(section, problem)?;
    let c = section.get(&C)?;
    let (families, assumption) = gaussian::assume(section, problem.arms)?;
    let blueprint = optimism.over(families, |family| {
        section.check(&C, Laplace::new(family, c))
    })?;
    Ok(blueprint.summing_under(assumption))
}
