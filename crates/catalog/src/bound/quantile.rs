//! The sequence for a quantile of a user's data.

use std::sync::Arc;

use bounds::validity::Holds;
use bounds::{QuantileSequence, Tally};
use input::Result;
use input::config::{Param, Section};

use super::keys::{C, TARGET, regulariser};
use super::{Blueprint, BoundBuilder, Context, Method};
use crate::Entry;
use crate::family::Parameter;

/// The key that asks for it.
pub const QUANTILE: Param = Param::derived(
    "quantile",
    "none",
    "give the interval for this quantile of any law, such as 0.5 for the median; it takes no family or bound",
)
.shown_as("p");

/// It is not in the catalog, whose bounds are for parameters that arms have.
pub fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "a quantile",
        title: "Quantile",
        formula: "",
        paper: None,
        params: vec![QUANTILE, C, TARGET],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "only independent draws from one law",
            read,
        }),
    }
}

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let (p, c) = (section.get(&QUANTILE)?, regulariser(section, context)?);
    let start = move |delta| QuantileSequence::new(p, c, delta);
    let method = Method::sequential(Tally::mean, start);
    Ok(Blueprint::new(vec![method], Parameter::of("", "quantile")))
}
