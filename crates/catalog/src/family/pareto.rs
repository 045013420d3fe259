//! The assumption that rewards are Pareto, with a known minimum.

use std::sync::Arc;

use bounds::Interval;
use bounds::family::{Pareto, Transformed};
use input::Result;
use input::config::{Param, Section};

use super::known::Known;
use super::{Assumption, Families, FamilyBuilder, Parameter};
use crate::Entry;
use crate::arms::Arm;

const MINIMUM: Param = Param::derived(
    "minimum",
    "the arms' own, or else 1",
    "the least reward, which the Pareto family takes as known",
);

pub(super) fn entry() -> Entry<FamilyBuilder> {
    Entry {
        name: "pareto",
        title: "Pareto",
        formula: "For Pareto rewards of known minimum x₀, by their shape α. It is the exponential family on the statistic ln(x/x₀), whose mean is 1/α. An index is +∞ while α ≤ 1 is plausible, and such arms tie. Thompson sampling draws α from Gamma(n, rate Σ ln(x/x₀)), and plays the lowest. A policy needs one minimum for all arms.",
        paper: None,
        params: vec![MINIMUM],
        build: Arc::new(FamilyBuilder {
            estimates: Parameter::of("pareto", "shape"),
            read,
        }),
    }
}

fn read(section: &mut Section, arms: &[Arm]) -> Result<(Families, Assumption)> {
    let minima = Known::read_or(section, "pareto", MINIMUM, arms, Some(1.0))?;
    let families = minima.families(section, |x| Pareto::new(x).map(Transformed::Pareto))?;
    let least = minima.values.iter().copied().fold(f64::INFINITY, f64::min);
    let assumption = minima.assumption(Interval::new(least, f64::INFINITY), arms);
    Ok((Families::Transformed(families), assumption))
}
