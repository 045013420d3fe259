//! The sub-Gaussian Laplace mixture.

use std::sync::Arc;

use bounds::validity::Holds;
use input::Result;
use input::config::Section;

use super::assume::Assumed;
use super::bregman::mix;
use super::keys::{C, TARGET, regulariser};
use super::{Blueprint, BoundBuilder, Context};
use crate::Entry;
use crate::family::gaussian::{self, SD};

pub(crate) const PAPER: &str =
    "Abbasi-Yadkori, Pál and Szepesvári, Improved algorithms for linear stochastic bandits (2011)";

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "laplace",
        title: "Laplace",
        formula: "The radius is sd √(2 (1 + c/n) (level + ½ ln(1 + n/c)) / n), for both ends together. If `side` asks for one end, it mixes over that side only, as the one-sided Bregman set of the Gaussian family does.",
        paper: Some(PAPER),
        params: vec![C, TARGET, SD],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "sd-sub-Gaussian observations",
            read,
        }),
    }
}

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let c = regulariser(section, context)?;
    let (families, assumption) = gaussian::assume(section, context.arms)?;
    Assumed::for_mean(families, assumption)
        .bound(|each| mix(section, each, c, context.side.is_some()))
}
