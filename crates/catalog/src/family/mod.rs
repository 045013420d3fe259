//! The families that a policy or a bound can assume. A new one is a file here, and a line in `built_in`.

mod assumption;
mod bernoulli;
mod builder;
pub(crate) mod chi_square;
mod choice;
mod detectors;
mod exponential;
mod families;
pub mod for_data;
mod gamma;
pub mod gaussian;
mod gaussian_sd;
mod inference;
mod known;
mod parameter;
mod pareto;
mod poisson;
pub mod rescaled;
pub mod screen;
mod transformed;
mod weibull;

pub use assumption::Assumption;
pub use builder::whole_range;
pub use builder::{FamilyBuilder, FamilyLookup, FamilyReader, joint_range};
pub(crate) use builder::{for_each_arm, map_alike};
pub use choice::{JOINT, other_than_joint};
pub use choice::{assume, default_family};
pub(crate) use detectors::{Detectors, bregman_detectors};
pub use families::{FAMILY, Families};
pub use inference::{Inference, Shareable};
pub use parameter::Parameter;

use input::config::{Param, distinct};

use crate::Entry;

/// The built-in families.
pub fn built_in() -> Vec<Entry<FamilyBuilder>> {
    vec![
        bernoulli::entry(),
        gaussian::entry(),
        poisson::entry(),
        exponential::entry(),
        gamma::entry(),
        weibull::entry(),
        pareto::entry(),
        chi_square::entry(),
        gaussian_sd::entry(),
    ]
}

/// The keys of a policy that calls [`assume`]: `own`, then `family` and the families' keys.
pub fn params(own: &[Param]) -> Vec<Param> {
    let theirs = built_in().into_iter().flat_map(|entry| entry.params);
    distinct(&[own, &[FAMILY]].concat(), theirs)
}
