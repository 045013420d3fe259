//! The keys that several bounds share.

use input::Result;
use input::config::{Param, Positive, Section};

use super::Context;

/// The key of a δ that is a plain number.
pub const DELTA: Param = Param::optional(
    "delta",
    "0.05",
    "δ: the probability of a miss that a bound is allowed",
)
.shown_as("δ");

/// The key of the regulariser.
pub const C: Param = Param::optional(
    "c",
    "1",
    "the regulariser: the mixture's weight, in observations",
);
pub(super) const TARGET: Param = Param::derived(
    "target",
    "none",
    "tune the bound to be narrowest after this many observations; choose it before you see them",
);

/// The target size, if that is given in place of `direct`.
pub fn target(section: &mut Section, direct: &Param) -> Result<Option<f64>> {
    if !section.has(&TARGET) {
        return Ok(None);
    } else if section.has(direct) {
        let fault = format!("sets `{}` by itself, so give only one of them", direct.name);
        return Err(section.fault(&TARGET, fault));
    }
    section.get(&TARGET).map(|Positive(size)| Some(size))
}

/// Reads [`C`] or [`TARGET`].
pub(super) fn regulariser(section: &mut Section, context: &Context) -> Result<f64> {
    match target(section, &C)? {
        Some(size) => section.check(&TARGET, bounds::tuned_c(size, context.delta)),
        None => section.get(&C),
    }
}
