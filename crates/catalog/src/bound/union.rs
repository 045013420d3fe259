//! Any fixed-time bound, made time-uniform by a union over sample sizes.

use std::sync::Arc;

use bounds::validity::{FixedTime, Holds};
use bounds::{AnyBound, Union};
use input::Result;
use input::config::{Param, Section};

use super::{Blueprint, BoundBuilder, Context, Method, chernoff, tallied};
use crate::Entry;

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "union",
        title: "Union",
        formula: "The bound that `of` names, at δ/T for each n up to T, and the whole range later. If anytime, it is at δ/(n (n + 1)) for every n.",
        paper: None,
        params: chernoff::params(&[OF, ANYTIME, UP_TO]),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "what the bound inside it does",
            read,
        }),
    }
}

const OF: Param = Param::optional(
    "of",
    "\"chernoff\"",
    "a bound that holds at one time and has a sufficient statistic",
);
const ANYTIME: Param = Param::derived(
    "anytime",
    "false if there is a T",
    "take the union over all n, not only up to T",
);
const UP_TO: Param =
    Param::derived("up_to", "the horizon", "T: the last size in the union").shown_as("T");

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let has_last = context.horizon.is_some() || section.has(&UP_TO);
    let anytime = section.get_or(&ANYTIME, Some(!has_last))?;
    let last = (!anytime).then(|| section.get_or(&UP_TO, context.horizon));
    let last = last.transpose()?;
    let unfit = |section: &Section| section.fault(&OF, format!("must be {}", OF.doc));
    let inner = context.registry.bounds().select(section, &OF, None)?;
    if inner.build.holds != Holds::AtOneTime {
        return Err(unfit(section));
    }
    let mut blueprint = (inner.build.read)(section, context)?;
    let bounds = blueprint.bounds().ok_or_else(|| unfit(section))?;
    blueprint.design.methods = match AnyBound::all_promising::<FixedTime, true>(&bounds) {
        Some(summing) => unite(section, summing, last),
        None => {
            let bounds = AnyBound::all_promising::<FixedTime, false>(&bounds);
            unite(section, bounds.ok_or_else(|| unfit(section))?, last)
        }
    }?;
    Ok(blueprint)
}

fn unite<const SUMS: bool>(
    section: &Section,
    bounds: Vec<AnyBound<FixedTime, SUMS>>,
    last: Option<u64>,
) -> Result<Vec<Method>> {
    tallied(bounds, |bound| match last {
        Some(last) => section.check(&UP_TO, Union::up_to(bound, last)),
        None => Ok(Union::anytime(bound)),
    })
}
