//! Reading the table of one law.

use input::config::{Param, Section};
use input::{Result, limits};

use super::affine::{self, FACTOR, SHIFT};
use super::keys::DISTRIBUTION;
use super::linear::{self, DIMENSION, FEATURES, FRESH, THETA};
use super::window::{self, CLIP, TRUNCATE};
use super::{Arm, ArmsBuilder, Footprint, mixture};
use crate::Catalog;

/// The keys that a law takes beside its own.
pub const SHARED: [Param; 8] = [
    SHIFT, FACTOR, TRUNCATE, CLIP, FEATURES, THETA, DIMENSION, FRESH,
];

/// Why an experiment cannot take an arm, as a phrase that follows its number.
pub(super) type Objection = fn(&Arm) -> Option<&'static str>;

/// The laws of a table that is read as arms are, though they are the laws of something else.
pub fn read_laws(section: &mut Section, catalog: &Catalog<ArmsBuilder>) -> Result<Vec<Arm>> {
    read_law(section, catalog, |_| None, &mut Footprint::default())
}

/// The arms of one law's table. `total` is the size of those before them, and takes them in.
pub(super) fn read_law(
    section: &mut Section,
    catalog: &Catalog<ArmsBuilder>,
    objection: Objection,
    total: &mut Footprint,
) -> Result<Vec<Arm>> {
    let entry = catalog.select(section, &DISTRIBUTION, None)?;
    if linear::is_asked(section) {
        return Err(section
            .fault_here("arms with `features` need a single `[arms]` table, and cannot change"));
    }
    section.allow(entry.params.iter().chain(&SHARED))?;
    let arms = if entry.name == mixture::NAME {
        let (mut own, mut parts) = (*total, Footprint::default());
        let read = |section: &mut Section| read_law(section, catalog, |_| None, &mut parts);
        let arms = mixture::read(section, &mut own, read)?;
        // A mixture that lists its values keeps no components, and is counted below.
        if Footprint::of(&arms).values == 0 {
            total.values = own.values;
        }
        arms
    } else {
        (entry.build)(section)?
    };
    // Before the window, whose moments take a quadrature for each arm.
    if total.arms + arms.len() > limits::ARMS {
        let fault = format!("a bandit can have at most {} arms", limits::ARMS);
        return Err(section.fault_here(fault));
    }
    let arms = affine::apply(section, arms)?;
    let arms = window::apply(section, arms)?;
    for (arm, number) in arms.iter().zip(total.arms + 1..) {
        if let Some(objection) = objection(arm) {
            return Err(section.fault_here(format!("arm {number} {objection}")));
        }
    }
    (total.add(&arms)).map_err(|fault| section.fault_here(fault))?;
    Ok(arms)
}

pub(super) fn has_no_fixed_mean(arm: &Arm) -> Option<&'static str> {
    is_random(arm).or(has_no_mean(arm))
}

pub(super) fn is_random(arm: &Arm) -> Option<&'static str> {
    let objection = "has a new mean in each run, which this experiment cannot use; give `means`";
    arm.redraw.is_some().then_some(objection)
}

pub(super) fn has_no_mean(arm: &Arm) -> Option<&'static str> {
    let objection = "has no finite mean, so arms cannot be compared; a Pareto shape, or the degrees of a Student law, must be over 1, unless regret has an `objective`";
    (!arm.mean.is_finite()).then_some(objection)
}
