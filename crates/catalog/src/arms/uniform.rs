//! Arms whose rewards are spread evenly.

use std::sync::Arc;

use bounds::Interval;
use input::Result;
use input::config::{Param, Section};
use laws::UniformRewards;

use super::keys::COUNT;
use super::{Arm, ArmsBuilder, parameters};
use crate::Entry;

const LOW: Param = Param::optional("low", "0", "the least reward: one value, or one an arm");
const HIGH: Param = Param::optional("high", "1", "the greatest reward: one value, or one an arm");

pub(super) fn entry() -> Entry<ArmsBuilder> {
    Entry {
        name: "uniform",
        title: "Uniform",
        formula: "A reward is uniform on [low, high].",
        paper: None,
        params: vec![LOW, HIGH, COUNT],
        build: Arc::new(build),
    }
}

fn build(section: &mut Section) -> Result<Vec<Arm>> {
    let laws = parameters(section, [(LOW, Interval::REAL), (HIGH, Interval::REAL)])?;
    let checked = |([low, high], number): ([f64; 2], usize)| {
        if low >= high {
            let fault = format!("arm {number}: must be over `low`, which is {low}, not {high}");
            return Err(section.fault(&HIGH, fault));
        }
        Ok(Arm::of(UniformRewards::new(low, high)))
    };
    laws.into_iter().zip(1..).map(checked).collect()
}
