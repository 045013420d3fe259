//! The policies for arms with features.

mod formula;
mod glm;
mod optimistic;
mod outside;
mod randomised;
mod setup;

use super::PolicyBuilder;
use crate::Entry;

pub use outside::{RIDGE_KEYS, over_features, over_ridge};

pub(super) fn entries() -> Vec<Entry<PolicyBuilder>> {
    vec![
        optimistic::bregman(),
        optimistic::oful(),
        optimistic::amm(),
        optimistic::cmm(),
        optimistic::linucb(),
        optimistic::gp_ucb(),
        optimistic::bayes_ucb(),
        optimistic::linimed(),
        randomised::thompson(),
        randomised::linmed(),
        randomised::linphe(),
        randomised::ids(),
        formula::entry(),
        glm::mixture(),
        glm::ofuglb(),
        glm::ofulog_plus(),
        glm::ucb(),
        glm::thompson(),
        glm::perturbed_leader(),
    ]
}
