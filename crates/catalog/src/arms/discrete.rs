//! Arms that pay one of a list of values.

use std::sync::Arc;

use input::Result;
use input::config::{Param, PerArm, Section, Setting, Value};
use laws::DiscreteRewards;

use super::keys::{COUNT, count, numbered};
use super::{Arm, ArmsBuilder, Footprint};
use crate::Entry;

const VALUES: Param = Param::required(
    "values",
    "the possible rewards: one list, or a list of lists with one an arm",
);
const PROBABILITIES: Param = Param::derived(
    "probabilities",
    "all equal",
    "the probability of each value: one list, or a list of lists with one an arm",
);

/// How far from 1 probabilities may add up, as three of 0.333 do. They are then scaled to 1.
const ROUNDING: f64 = 1.5e-3;

pub(super) fn entry() -> Entry<ArmsBuilder> {
    Entry {
        name: "discrete",
        title: "Discrete",
        formula: "A reward is one of the values, each with its probability.",
        paper: None,
        params: vec![VALUES, PROBABILITIES, COUNT],
        build: Arc::new(build),
    }
}

fn build(section: &mut Section) -> Result<Vec<Arm>> {
    let Lists(values) = section.get(&VALUES)?;
    let even = |values: &Vec<f64>| vec![1.0 / values.len() as f64; values.len()];
    let default = Lists(values.iter().map(even).collect());
    let Lists(probabilities) = section.get_or(&PROBABILITIES, Some(default))?;
    let arms = count(section, [values.len(), probabilities.len()].into_iter())?;
    let longest = values.iter().chain(&probabilities).map(Vec::len).max();
    let listed = longest.unwrap_or(0) * arms;
    section.check(&VALUES, Footprint::check_values(listed))?;
    // Arms that share both lists are copies of one.
    let is_shared = values.len() == 1 && probabilities.len() == 1;
    let laws = if is_shared { 1 } else { arms };
    let values = section.check(&VALUES, PerArm(values).spread(laws))?;
    let probabilities = section.check(&PROBABILITIES, PerArm(probabilities).spread(laws))?;
    let laws = numbered(values.into_iter().zip(probabilities).map(checked_arm));
    let laws = section.check(&PROBABILITIES, laws)?;
    section.check(&VALUES, PerArm(laws).spread(arms))
}

fn checked_arm((values, probabilities): (Vec<f64>, Vec<f64>)) -> Result<Arm, String> {
    let (found, wanted) = (probabilities.len(), values.len());
    if found != wanted {
        return Err(format!("has {found} probabilities for {wanted} values"));
    }
    check_probabilities(&probabilities)?;
    Ok(arm(values.into_iter().zip(probabilities).collect()))
}

pub(super) fn check_probabilities(probabilities: &[f64]) -> Result<(), String> {
    let total: f64 = probabilities.iter().sum();
    if probabilities.iter().any(|&probability| probability < 0.0) {
        Err("a probability cannot be negative".to_owned())
    } else if (total - 1.0).abs() > ROUNDING {
        Err(format!(
            "the probabilities must add up to 1, not {total:.4}"
        ))
    } else {
        Ok(())
    }
}

/// The arm with these pairs of a value and a weight. Some weight must be positive.
pub(super) fn arm(atoms: Vec<(f64, f64)>) -> Arm {
    Arm::of(DiscreteRewards::new(atoms))
}

/// One list of numbers for all the arms, or one for each.
struct Lists(Vec<Vec<f64>>);

impl Setting for Lists {
    fn read(value: &Value) -> Result<Self, String> {
        let list = |value: &Value| match value.as_array() {
            Some(items) if !items.is_empty() => items.iter().map(f64::read).collect(),
            _ => Err("must be a list of numbers, or a list of such lists".to_owned()),
        };
        match value.as_array() {
            Some(lists) if lists.iter().any(Value::is_array) => lists.iter().map(list).collect(),
            _ => list(value).map(|shared| vec![shared]),
        }
        .map(Self)
    }

    fn resolved(&self) -> Value {
        self.0.clone().into()
    }
}
