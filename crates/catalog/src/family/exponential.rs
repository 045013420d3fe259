//! The assumption that rewards are exponential.

use std::sync::Arc;

use bounds::Interval;
use bounds::family::Gamma;
use input::Result;
use input::config::Section;

use super::{Assumption, Families, FamilyBuilder, Parameter, for_each_arm};
use crate::Entry;
use crate::arms::Arm;

pub(super) fn entry() -> Entry<FamilyBuilder> {
    Entry {
        name: "exponential",
        title: "Exponential",
        formula: "For exponential rewards, by their mean. It is the gamma family with shape 1.",
        paper: None,
        params: Vec::new(),
        build: Arc::new(FamilyBuilder {
            estimates: Parameter::MEAN,
            read,
        }),
    }
}

fn read(_: &mut Section, arms: &[Arm]) -> Result<(Families, Assumption)> {
    let family = Gamma::new(1.0).expect("1 is a shape");
    let assumption = Assumption::members("exponential", Interval::POSITIVE, arms);
    Ok((Families::Gamma(for_each_arm(family, arms)), assumption))
}
