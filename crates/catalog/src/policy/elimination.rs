//! Batched successive elimination.

use std::sync::Arc;

use input::config::{Param, Positive};
use policies::{AnyPolicy, BatchedElimination};

use super::{Blueprint, PolicyBuilder};
use crate::Entry;
use crate::family::gaussian::{self, SD};

const GAMMA: Param = Param::optional(
    "gamma",
    "1",
    "γ: a larger one drops arms later, and more surely",
)
.shown_as("γ");

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "batched-elimination",
        title: "Batched elimination",
        formula: "Play the live arms in turn, in an order drawn for the run. After each batch, drop any arm whose S/n is at least sd √(γ ln(TK) / n) under the highest live one. \
                  Here n is the lesser of the two arms' counts, and sd the largest of any arm.",
        paper: Some("Gao, Han, Ren and Zhou, Batched multi-armed bandits problem (2019)"),
        params: vec![GAMMA, SD],
        build: Arc::new(|section, problem| {
            let Positive(gamma) = section.get(&GAMMA)?;
            let (families, assumption) = gaussian::assume(section, problem.arms)?;
            let sd = families
                .iter()
                .map(|family| family.sd())
                .fold(0.0, f64::max);
            let (arms, horizon) = (problem.arms.len(), problem.horizon);
            let start =
                move || AnyPolicy::accelerated(BatchedElimination::new(arms, horizon, gamma, sd));
            Ok(Blueprint::new(start).summing_under(assumption))
        }),
    }
}
