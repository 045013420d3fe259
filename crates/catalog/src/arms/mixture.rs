//! Arms that draw each reward from one of several laws.

use std::sync::Arc;

use input::config::{Param, PerArm, Section};
use input::{Result, limits};
use laws::mixture;

use super::discrete::check_probabilities;
use super::keys::{COUNT, count};
use super::{Arm, ArmsBuilder, Footprint};
use crate::Entry;

pub(super) const NAME: &str = "mixture";
const COMPONENT: Param = Param::required(
    "component",
    "an `[[arms.component]]` table for each law: its `weight`, its `distribution` and that law's keys, each with one value or one an arm",
);
const WEIGHT: Param = Param::required(
    "weight",
    "the chance that a reward comes from this law: one value, or one an arm",
);

pub(super) fn entry() -> Entry<ArmsBuilder> {
    Entry {
        name: NAME,
        title: "Mixture",
        formula: "A reward is drawn from one of the components, which is chosen with a probability equal to its weight.",
        paper: None,
        params: vec![COMPONENT, COUNT],
        build: Arc::new(|section| {
            Err(section.fault_here("a mixture needs the other laws to be read"))
        }),
    }
}

/// Reads the table of a mixture, and each of its components with `read_law`. `total` takes in the
/// values that the components list, and one more for each component of each arm.
pub(super) fn read(
    section: &mut Section,
    total: &mut Footprint,
    mut read_law: impl FnMut(&mut Section) -> Result<Vec<Arm>>,
) -> Result<Vec<Arm>> {
    let components = section.tables(&COMPONENT, limits::COMPONENTS, |section| {
        let weights: PerArm<f64> = section.get(&WEIGHT)?;
        let arms = read_law(section)?;
        let law = |arm: &Arm| arm.law.clone().filter(|_| arm.redraw.is_none());
        let laws: Option<Vec<_>> = arms.iter().map(law).collect();
        let fault = "a component needs a whole law that is the same in each run; give `means`";
        let laws = laws.ok_or_else(|| section.fault_here(fault))?;
        Ok((weights, PerArm(laws), Footprint::of(&arms).values))
    })?;
    let lengths =
        (components.iter()).flat_map(|(weights, laws, _)| [weights.0.len(), laws.0.len()]);
    let arms = count(section, lengths)?;
    let mut mixtures = vec![Vec::new(); arms];
    for ((weights, laws, values), number) in components.into_iter().zip(1..) {
        total.values += arms + values * arms / laws.0.len();
        section.check(&COMPONENT, Footprint::check_values(total.values))?;
        let spread = (weights.spread(arms)).and_then(|weights| Ok((weights, laws.spread(arms)?)));
        let spread = spread.map_err(|fault| format!("component {number} {fault}"));
        let (weights, laws) = section.check(&COMPONENT, spread)?;
        for (mixture, component) in mixtures.iter_mut().zip(weights.into_iter().zip(laws)) {
            mixture.push(component);
        }
    }
    let arm = |(components, number): (Vec<(f64, _)>, usize)| {
        let weights = Vec::from_iter(components.iter().map(|component| component.0));
        let checked = check_probabilities(&weights)
            .map_err(|fault| format!("the weights of arm {number}: {fault}"));
        section.check(&COMPONENT, checked)?;
        Ok(Arm::from(
            mixture(components).expect("some weight is positive"),
        ))
    };
    mixtures.into_iter().zip(1..).map(arm).collect()
}
