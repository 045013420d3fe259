//! Reading the arms from a config, and the bandit that they make together. Their laws are in `laws`.

mod affine;
mod arm;
mod by_mean;
mod by_shape;
mod data_source;
mod discrete;
mod environment;
mod footprint;
mod keys;
mod linear;
pub mod magnitude;
mod means;
mod mixture;
mod random_means;
mod replay;
mod table;
mod terms;
mod timeline;
mod uniform;
mod window;

pub(crate) use arm::suits_unit_range;
pub use arm::{Arm, ArmsBuilder, Redraw};
pub use environment::Environment;
pub use footprint::Footprint;
pub use keys::{ARMS, COUNT, MEANS, parameters, per_arm};
pub use laws::{Membership, OwnFamily};
pub use laws::{gaps, hull};
pub use linear::LinearArms;
pub use means::Means;
pub use table::{SHARED, read_laws};
pub use terms::Terms;
pub use timeline::{CHANGE, Timeline};

use crate::Entry;

/// The built-in laws of arms.
pub fn built_in() -> Vec<Entry<ArmsBuilder>> {
    vec![
        by_mean::bernoulli(),
        by_mean::gaussian(),
        by_mean::poisson(),
        by_mean::exponential(),
        by_mean::student(),
        by_shape::lognormal(),
        by_shape::gamma(),
        by_shape::weibull(),
        by_shape::pareto(),
        by_shape::chi_square(),
        by_shape::beta(),
        uniform::entry(),
        discrete::entry(),
        mixture::entry(),
        replay::entry(),
        linear::labelled::entry(),
    ]
}
