//! The confidence bounds that a config can name. Their mathematics is in the `bounds` crate.
//!
//! One entry serves every use: the bounds experiment, `sim interval`, a bandit's index and a
//! stopping rule. [`read`] turns its keys into a [`Blueprint`], with a [`Method`] for each arm.

mod adaptive;
mod assume;
mod asymptotic;
mod bercu_touati;
mod boundaries;
mod bregman;
mod builder;
mod central_limit;
mod chernoff;
mod exact;
mod fixed_lambda;
mod formula;
mod gaussian_sd;
mod inequalities;
mod kaufmann_koolen;
mod keys;
mod laplace;
mod method;
mod mixture;
mod peeling;
mod portfolio;
mod psi;
pub mod quantile;
pub mod sequence;
mod union;
mod unproven;

use input::config::{Param, distinct};

use crate::Entry;

pub use assume::FAMILY;
pub use asymptotic::{BURN_IN, burn_in};
pub(crate) use bregman::{PAPER as BREGMAN_PAPER, params as bregman_params};
pub use builder::{Blueprint, BoundBuilder, BoundLookup, Context, Design, read, tallied, when};
pub use keys::target;
pub use keys::{C, DELTA};
pub(crate) use laplace::PAPER as LAPLACE_PAPER;
pub use method::Method;
pub use peeling::ETA;
pub use unproven::{UNPROVEN, Unproven};

/// The built-in bounds.
pub fn built_in() -> Vec<Entry<BoundBuilder>> {
    vec![
        bregman::entry(),
        laplace::entry(),
        mixture::entry(),
        fixed_lambda::entry(),
        peeling::entry(),
        union::entry(),
        kaufmann_koolen::entry(),
        boundaries::stitched(),
        portfolio::universal(),
        adaptive::hedged_capital(),
        adaptive::predictable_bernstein(),
        adaptive::predictable_hoeffding(),
        boundaries::gamma_exponential(),
        adaptive::empirical_bentkus(),
        portfolio::one_sided(),
        bercu_touati::entry(),
        gaussian_sd::bregman_sd(),
        gaussian_sd::joint_sd(),
        chernoff::entry(),
        inequalities::hoeffding(),
        inequalities::bennett(),
        inequalities::bernstein(),
        inequalities::bentkus(),
        inequalities::empirical_bernstein(),
        inequalities::phan(),
        exact::clopper_pearson(),
        exact::student(),
        exact::chi_square_quantile(),
        gaussian_sd::chi_square_sd(),
        central_limit::entry(),
        asymptotic::entry(),
        formula::entry(),
    ]
}

/// The symbols of the bounds' formulas.
pub const NOTATION: &str = "n is the number of observations, S the sum of their statistics, and \
    m a value of that statistic's mean. level = ln(1/δ). A formula is for one end, and a \
    two-sided interval gives each end δ/2, unless it says that it holds for both ends together. \
    KL and ln Mₙ are those of the bound's family. The support is [a, b].";

/// The keys of something that calls [`read`]: `own`, then those of every built-in bound.
pub fn params(own: &[Param]) -> Vec<Param> {
    distinct(own, built_in().into_iter().flat_map(|entry| entry.params))
}
