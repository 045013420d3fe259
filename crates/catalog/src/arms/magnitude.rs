//! Arms whose rewards are large beside their spread.
//!
//! Where it can, a run measures rewards from an [`origin`] near the best mean. What that cannot save
//! is refused.

use laws::{Density, Magnitude};

use super::arm::Arm;

/// An arm's spread is its standard deviation, or its width if it pays a list of values.
fn magnitude(arms: &[Arm]) -> Magnitude {
    Magnitude::of(arms.iter().map(|arm| match arm.density() {
        Some(Density::Atoms(_)) => (arm.mean, arm.support.width()),
        _ if arm.membership("bernoulli").is_some() => (arm.mean, arm.support.width()),
        _ => (arm.mean, arm.variance.sqrt()),
    }))
}

/// The point to measure rewards from: see [`Magnitude::origin`].
pub fn origin(arms: &[Arm]) -> f64 {
    magnitude(arms).origin()
}

/// Refuses arms whose rewards a float cannot hold finely enough for a run of `horizon` draws.
pub fn check_digits(arms: &[Arm], horizon: u64) -> Result<(), String> {
    let sizes = magnitude(arms);
    if !sizes.rewards_are_too_coarse(horizon) {
        return Ok(());
    }
    let rounding = sizes.rounding();
    Err(format!(
        "rewards near {:.3e} are rounded by up to {rounding:.0e}, which is too coarse for a mean of {horizon} draws \
         with a spread of {:.3e}; subtract a constant from all the rewards",
        sizes.best, sizes.spread
    ))
}

/// Refuses arms on which a running sum of `horizon` rewards, each less `origin`, would round away
/// what each new reward adds.
pub fn check_sums(arms: &[Arm], origin: f64, horizon: u64) -> Result<(), String> {
    let sizes = magnitude(arms);
    if !sizes.sums_are_too_coarse(origin, horizon) {
        return Ok(());
    }
    let remedy = if origin == 0.0 {
        "subtract a constant from all the rewards"
    } else {
        "bring the means before and after the changes closer"
    };
    Err(format!(
        "adds up {horizon} rewards near {:.3e}, and such a sum is rounded by more than their spread of {:.3e}; \
         {remedy}, or shorten the horizon",
        sizes.best, sizes.spread
    ))
}
