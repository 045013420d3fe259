//! Blueprints for policies that read features, and are written outside this crate.

use bounds::regression::Ridge;
use input::Result;
use input::config::{Param, Section};
use policies::linear::{LinearPolicy, Models};

use super::setup::{LAMBDA, PER_ARM, Setup};
use crate::policy::{Blueprint, Problem};

/// The keys that [`over_ridge`] reads.
pub const RIDGE_KEYS: [Param; 2] = [LAMBDA, PER_ARM];

/// The blueprint of a policy that `start` makes from the ridge fits that [`RIDGE_KEYS`] describe.
pub fn over_ridge<P: LinearPolicy + 'static>(
    section: &mut Section,
    problem: &Problem,
    start: impl Fn(Models<Ridge>) -> P + Send + Sync + 'static,
) -> Result<Blueprint> {
    let setup = Setup::read_linear(section, problem)?;
    let (ridge, sharing) = (setup.ridge(section)?, setup.sharing);
    let start = move |_| start(sharing.of(ridge.clone()));
    Ok(setup.policy(start).never_skips())
}

/// The blueprint of a policy that keeps its own model, and needs only that the arms have features.
/// It says whether it [can wait](policies::Policy::can_wait).
pub fn over_features<P: LinearPolicy + 'static>(
    section: &Section,
    problem: &Problem,
    can_wait: bool,
    start: impl Fn() -> P + Send + Sync + 'static,
) -> Result<Blueprint> {
    let mut setup = Setup::new(section, problem)?;
    setup.can_wait = can_wait;
    Ok(setup.policy(move |_| start()).never_skips())
}
