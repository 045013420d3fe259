//! A linear index written in the config.

use std::sync::Arc;

use input::Result;
use input::config::{Param, Section, advice};
use policies::linear::LinearIndex;

use super::setup::{LAMBDA, PER_ARM, Setup};
use crate::Entry;
use crate::policy::{Blueprint, PolicyBuilder, Problem};
use crate::written::{self, PARAMETERS};

const INDEX: Param = Param::required("index", "the index, such as \"estimate + 2 * width\"");

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "linear-formula",
        title: "Linear formula",
        formula: "Play the arm with the highest `index`. It is an expression in estimate = x·θ̂, width = √(xᵀV⁻¹x), \
                  log_det = ln det(V/λ), the round t, which starts at 1, and d, K and T. \
                  It has the operators, functions and draws of `formula`, but no kl. A value that is not a number ends the experiment.",
        paper: None,
        params: vec![INDEX, PARAMETERS, LAMBDA, PER_ARM],
        build: Arc::new(build),
    }
}

fn build(section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let setup = Setup::read_linear(section, problem)?;
    let text: String = section.get(&INDEX)?;
    let parameters = written::parameters(section, &text, LinearIndex::reserves)?;
    let (arms, horizon) = (problem.arms.len(), problem.horizon);
    let index = LinearIndex::new(&text, setup.dimension, arms, horizon, &parameters);
    let index = Arc::new(section.check(&INDEX, index.map_err(|error| error.explain(advice)))?);
    if index.uses_kl() {
        let fault = "a linear index has no family for `kl`, `kl_upper` or `kl_lower`; write the divergence out";
        return Err(section.fault(&INDEX, fault));
    }
    let (ridge, sharing) = (setup.ridge(section)?, setup.sharing);
    let start = move |_| Arc::clone(&index).policy(sharing.of(ridge.clone()));
    Ok(setup.policy(start).never_skips())
}
