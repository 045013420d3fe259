//! The sequences that mix over every constant bet.

use std::sync::Arc;

use bounds::validity::Holds;
use bounds::{Model, OneSidedBetting, Side, Support, UniversalPortfolio};
use input::Result;
use input::config::{Param, Section};

use super::assume::{SUPPORT, joint_support, on_bounded_sample, within};
use super::{Blueprint, BoundBuilder, Context};
use crate::Entry;

const PAPER: &str = "Orabona and Jun, Tight concentrations and confidence sequences from the regret of universal portfolio (2024)";
/// The observation, in a list that may have just doubled.
const BYTES: u64 = 16;

const HALF_LINE: Param = Param::derived(
    SUPPORT.name,
    "the arms' range, or else [0, inf]",
    "[a, b]: the least and the greatest possible observation, of which b may be inf",
);

pub(super) fn universal() -> Entry<BoundBuilder> {
    Entry {
        name: "universal-portfolio",
        title: "Universal portfolio",
        formula: "For both ends together, on the scale of [0, 1], the set of m for which the Beta(½, ½) average over β of Π(β xᵢ/m + (1 − β) (1 − xᵢ)/(1 − m)) is at most 1/δ. This is the mixture itself, and not a bound on it.",
        paper: Some(PAPER),
        params: vec![SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws in the support",
            read: |section, context| {
                Ok(
                    on_bounded_sample(section, context, UniversalPortfolio::new)?
                        .keeping_for_each(BYTES),
                )
            },
        }),
    }
}

pub(super) fn one_sided() -> Entry<BoundBuilder> {
    Entry {
        name: "one-sided-betting",
        title: "One-sided betting",
        formula: "The lower end is the least m for which the Beta(½, ½) average over β of Π(1 − β + β (xᵢ − a)/(m − a)) is at most 1/δ. The upper end is b. It is the universal portfolio of the observation and cash, and needs no variance.",
        paper: None,
        params: vec![HALF_LINE],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws that are bounded below",
            read: read_one_sided,
        }),
    }
}

fn read_one_sided(section: &mut Section, context: &Context) -> Result<Blueprint> {
    if context.arms.len() > 1 || context.side == Some(Side::Upper) {
        let fault =
            "one-sided-betting has no upper end, so it cannot rank arms or take `side` upper";
        return Err(section.fault_here(fault));
    }
    let has_floor = |support: &Support| support.range().lower.is_finite();
    let default = joint_support(context.arms).filter(has_floor);
    let default = default.or(Support::new(0.0, f64::INFINITY).ok());
    let support = section.get_or(&HALF_LINE, default)?;
    if !has_floor(&support) {
        return Err(section.fault(&HALF_LINE, "needs a finite lower end for this bound"));
    }
    let mut blueprint = within(support, context).sequential(OneSidedBetting::new)?;
    blueprint.design.only_end = Some(Side::Lower);
    Ok(blueprint.keeping_for_each(BYTES))
}
