//! The policies that a config can name. Their mathematics is in the `policies` crate.

mod adversarial;
mod baselines;
mod bounded;
mod builder;
mod cvar;
mod divergence;
mod duels;
mod elimination;
mod formula;
mod kinf;
mod kl_ucb;
mod laplace_ucb;
mod linear;
mod maillard;
mod nonparametric;
pub mod optimism;
mod optimistic;
mod prior;
mod quantile;
mod schedule;
mod softmax;
mod strategy;
mod switching;
mod table;
mod thompson;
mod time_uniform;
mod ucb;
mod variance_aware;

use crate::Entry;

pub use builder::{Blueprint, Design, PolicyBuilder, PolicyLookup, Problem};
pub use builder::{Sums, probability};
pub use linear::{RIDGE_KEYS, over_features, over_ridge};
pub use schedule::OwnedSchedule;
pub use strategy::{Beliefs, InStep, LinearStrategy, Optimist, Round, Strategy};
pub use table::POLICY;
pub use table::{KEYS, SHARED, TYPE, read};

/// The built-in policies.
pub fn built_in() -> Vec<Entry<PolicyBuilder>> {
    let mut entries = vec![
        time_uniform::bregman_ucb(),
        time_uniform::joint_ucb(),
        laplace_ucb::entry(),
        time_uniform::peeling_ucb(),
        time_uniform::union_ucb(),
        ucb::entry(),
        ucb::ucb1(),
        ucb::moss(),
        ucb::ada_ucb(),
        variance_aware::ucb_v(),
        variance_aware::ucb_tuned(),
        kl_ucb::entry(),
        kl_ucb::plus_plus(),
        kinf::empirical_kl_ucb(),
        quantile::cp_ucb(),
        quantile::bayes_ucb(),
        optimistic::entry(),
        formula::entry(),
        divergence::imed(),
        kinf::med(),
        divergence::dmed(),
        divergence::dmed_plus(),
        maillard::entry(),
        maillard::with_kl(),
        thompson::entry(),
        thompson::epsilon_exploring(),
        nonparametric::thompson(),
        nonparametric::phe(),
        nonparametric::giro(),
        duels::rb_sda(),
        duels::lb_sda(),
        duels::ssmc(),
        duels::dirichlet(),
        cvar::thompson(),
        cvar::ucb(),
        adversarial::exp3(),
        adversarial::tsallis_inf(),
        switching::sliding_window(),
        switching::discounted(),
        switching::bregman_restart(),
        switching::glr_restart(),
        switching::oracle(),
        baselines::epsilon_greedy(),
        baselines::explore_then_commit(),
        elimination::entry(),
        baselines::greedy(),
        softmax::entry(),
        softmax::gradient(),
        baselines::uniform(),
    ];
    entries.extend(linear::entries());
    entries
}

/// The symbols of the policies' formulas.
pub const NOTATION: &str = "An index policy plays each arm once, then the arm with the highest \
    index, with ties broken at random. t is the number of rounds played, T the horizon, K the \
    number of arms, n an arm's pulls and S the sum of its rewards. level = max(0, ln(1/δ)). \
    KL, ln Mₙ and the posterior are those of the policy's family. Under `delay`, `batch` \
    or `plays`, t, n and S count the rewards seen, and T the pulls of a run.";
