//! The central-limit interval.

use std::sync::Arc;

use bounds::CentralLimit;
use bounds::validity::Holds;
use input::Result;
use input::config::{Param, Section};

use super::assume::{self, ANY_SUPPORT, SD};
use super::{Blueprint, BoundBuilder, Context, tallied};
use crate::Entry;

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "central-limit",
        title: "Central limit",
        formula: "The radius is sd Φ⁻¹(1 − δ)/√n.",
        paper: None,
        params: vec![ESTIMATE_SD, ANY_SUPPORT, SD],
        build: Arc::new(BoundBuilder {
            holds: Holds::InTheLimit,
            assumes: "a finite variance",
            read,
        }),
    }
}

const ESTIMATE_SD: Param = Param::derived(
    "estimate_sd",
    "true for data, unless `sd` is given",
    "use the sample's standard deviation",
)
.shown_as("estimated sd");

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let is_unknown = context.arms.is_empty() && !section.has(&SD);
    let estimate_sd = section.get_or(&ESTIMATE_SD, Some(is_unknown))?;
    let assumed = assume::any_support(section, context)?;
    if !estimate_sd {
        return assumed.with_sd(section, context)?.bound(|each| {
            tallied(each, |(support, sd)| {
                section.check(&SD, CentralLimit::known(support, sd))
            })
        });
    }
    let assumed = assumed.with_finite_variance(context);
    assumed.bound(|each| tallied(each, |support| Ok(CentralLimit::estimated(support))))
}
