//! The method of mixtures for any ψ.

use std::sync::Arc;

use bounds::Mixture;
use bounds::validity::Holds;
use input::Result;
use input::config::{Section, distinct};

use super::keys::{C, TARGET, regulariser};
use super::psi::{self, with_psis};
use super::{Blueprint, BoundBuilder, Context, tallied};
use crate::Entry;

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "mixture",
        title: "Mixture",
        formula: "The set of m with ∫ exp(λ (S − nm) − (n + c) ψ(λ)) dλ / ∫ exp(−c ψ(λ)) dλ ≤ 1/δ, for both ends together. For a Gaussian ψ, laplace is the same set and far faster.",
        paper: Some(
            "Howard, Ramdas, McAuliffe and Sekhon, Time-uniform, nonparametric, nonasymptotic confidence sequences (2021)",
        ),
        params: distinct(&[C, TARGET], psi::PARAMS),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws from a sub-ψ law",
            read,
        }),
    }
}

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let c = regulariser(section, context)?;
    psi::read(section, context)?.bound(|psis| {
        with_psis!(psis, |each| tallied(each, |psi| section
            .check(&C, Mixture::new(psi, c))))
    })
}
