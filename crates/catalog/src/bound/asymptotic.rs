//! The asymptotic confidence sequence.

use std::sync::Arc;

use bounds::AsymptoticSequence;
use bounds::validity::Holds;
use input::config::{Param, Section};
use input::{Result, limits};

use super::assume::{self, ANY_SUPPORT};
use super::keys::{C, TARGET, regulariser};
use super::{Blueprint, BoundBuilder, Context, tallied};
use crate::Entry;

/// The key of the first sample size at which an asymptotic sequence says anything.
pub const BURN_IN: Param = Param::derived(
    "burn_in",
    "100 + 50 g², where g is the sample's skewness; 30 in a policy",
    "give the whole range until there are this many observations",
)
.shown_as("burn-in");

/// A policy keeps only a tally, which does not show the skewness.
const POLICY_BURN_IN: u64 = 30;

/// Reads [`BURN_IN`], if it is given.
pub fn burn_in(section: &mut Section) -> Result<Option<u64>> {
    (section
        .has(&BURN_IN)
        .then(|| section.count(&BURN_IN, limits::SAMPLE)))
    .transpose()
}

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "asymptotic",
        title: "Asymptotic",
        formula: "The radius is s √(2 (1 + c/n) (level + ½ ln(1 + n/c)) / n), for both ends together, where s is the sample's standard deviation. It may be read after every observation, and its chance of any miss tends to at most δ as the burn-in grows.",
        paper: Some(
            "Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas, Time-uniform central limit theory and asymptotic confidence sequences (2024)",
        ),
        params: vec![C, TARGET, BURN_IN, ANY_SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::InTheLimit,
            assumes: "a finite variance",
            read,
        }),
    }
}

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let c = regulariser(section, context)?;
    let burn_in = burn_in(section)?;
    let least = burn_in.unwrap_or(POLICY_BURN_IN);
    let bound = assume::any_support(section, context)?
        .with_finite_variance(context)
        .bound(|each| {
            tallied(each, |support| {
                section.check(&C, AsymptoticSequence::new(support, c, least))
            })
        });
    let mut blueprint = bound?;
    blueprint.design.burn_in = burn_in;
    Ok(blueprint)
}
