//! The assumption that observations are Gaussian, with a known mean.

use std::sync::Arc;

use bounds::Interval;
use bounds::family::{GaussianSd, Transformed};
use input::Result;
use input::config::{Param, Section};

use super::known::Known;
use super::{Assumption, Families, FamilyBuilder, Parameter};
use crate::Entry;
use crate::arms::Arm;

const MEAN: Param = Param::derived(
    "mean",
    "the arms' own",
    "the mean that the family gaussian-sd takes as known",
);

pub(super) fn entry() -> Entry<FamilyBuilder> {
    Entry {
        name: "gaussian-sd",
        title: "Gaussian sd",
        formula: "For Gaussian observations of known mean μ, by their sd. It is the gamma family with shape ½ on the statistic (x − μ)². It says nothing of the mean, so no policy can use it.",
        paper: None,
        params: vec![MEAN],
        build: Arc::new(FamilyBuilder {
            estimates: Parameter::SD,
            read,
        }),
    }
}

fn read(section: &mut Section, arms: &[Arm]) -> Result<(Families, Assumption)> {
    let means = Known::read(section, "gaussian-sd", MEAN, arms)?;
    let families = means.families(section, |x| GaussianSd::new(x).map(Transformed::GaussianSd))?;
    Ok((
        Families::Transformed(families),
        means.assumption(Interval::REAL, arms),
    ))
}
