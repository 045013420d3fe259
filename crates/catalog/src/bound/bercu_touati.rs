//! The self-normalised sequence of Bercu and Touati.

use std::sync::Arc;

use bounds::BercuTouati;
use bounds::validity::Holds;
use input::Result;
use input::config::{Param, Section};

use super::assume::{self, ANY_SUPPORT, SD};
use super::keys::{C, TARGET, regulariser};
use super::{Blueprint, BoundBuilder, Context, tallied};
use crate::Entry;

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "bercu-touati",
        title: "Bercu-Touati",
        formula: "For both ends together, the hull of the m with (S − nm)² / (2 (aV + c sd²)) − ½ ln(1 + aV/(c sd²)) ≤ level, where V = Σ(x − m)² + c(a) n sd² and c(a) = 2 (1 − 2a + 2√(a (a + 1)))/(8a − 1). On a support over 50 sd wide, a hundredth of δ rules out far means.",
        paper: Some(
            "Bercu and Touati, New insights on concentration inequalities for self-normalized martingales (2019)",
        ),
        params: vec![C, TARGET, A, ANY_SUPPORT, SD],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "a standard deviation of at most sd",
            read,
        }),
    }
}

const A: Param = Param::optional(
    "a",
    "0.5625",
    "over 1/8: a smaller one trusts sd more, and the sample's scatter less",
);

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let (c, a) = (regulariser(section, context)?, section.get(&A)?);
    let assumed = assume::any_support(section, context)?.with_sd(section, context)?;
    assumed.bound(|each| {
        tallied(each, |(support, sd)| {
            let bound = section.check(&C, BercuTouati::new(support, sd, c))?;
            section.check(&A, bound.with_a(a))
        })
    })
}
