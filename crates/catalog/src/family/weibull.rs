//! The assumption that rewards are Weibull, with a known shape.

use std::sync::Arc;

use bounds::Interval;
use bounds::family::{Transformed, Weibull};
use input::config::Section;
use input::{Result, limits};

use super::gamma::SHAPE;
use super::known::Known;
use super::{Assumption, Families, FamilyBuilder, Parameter};
use crate::Entry;
use crate::arms::Arm;

pub(super) fn entry() -> Entry<FamilyBuilder> {
    Entry {
        name: "weibull",
        title: "Weibull",
        formula: "For Weibull rewards of known shape w, by their scale. It is the exponential family on the statistic xʷ. A policy needs one shape for all arms.",
        paper: None,
        params: vec![SHAPE],
        build: Arc::new(FamilyBuilder {
            estimates: Parameter::of("weibull", "scale"),
            read,
        }),
    }
}

fn read(section: &mut Section, arms: &[Arm]) -> Result<(Families, Assumption)> {
    let shapes = Known::read(section, "weibull", SHAPE, arms)?;
    let families = shapes.families(section, |w| Weibull::new(w).map(Transformed::Weibull))?;
    for (number, (arm, &shape)) in (1..).zip(arms.iter().zip(&shapes.values)) {
        let size = arm.parameter("weibull").unwrap_or(arm.mean);
        if size > 0.0 && (shape * size.ln()).abs() > 2.0 * limits::MAGNITUDE.ln() {
            let fault = format!(
                "arm {number}: rewards to the power {shape} would not fit a float; change their unit to bring them near 1"
            );
            return Err(section.fault(&SHAPE, fault));
        }
    }
    let assumption = shapes.assumption(Interval::POSITIVE, arms);
    Ok((Families::Transformed(families), assumption))
}
