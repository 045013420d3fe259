//! Ville's inequality for one λ.

use std::sync::Arc;

use bounds::FixedLambda;
use bounds::validity::Holds;
use input::Result;
use input::config::{Param, Section, distinct};

use super::keys::{self, TARGET};
use super::psi::{self, with_psis};
use super::{Blueprint, BoundBuilder, Context, tallied};
use crate::Entry;

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "fixed-lambda",
        title: "Fixed λ",
        formula: "The radius is (level/n + ψ(λ))/λ. Tuned for a target size, it is Chernoff's there.",
        paper: Some(
            "Howard, Ramdas, McAuliffe and Sekhon, Time-uniform Chernoff bounds via nonnegative supermartingales (2020)",
        ),
        params: distinct(&[LAMBDA, TARGET], psi::PARAMS),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws from a sub-ψ law",
            read,
        }),
    }
}

const LAMBDA: Param = Param::derived(
    "lambda",
    "tuned for the horizon",
    "λ, which is positive; or give `target`",
)
.shown_as("λ");

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let horizon = context.horizon.filter(|_| !section.has(&LAMBDA));
    let size = keys::target(section, &LAMBDA)?.or(horizon.map(|last| last as f64));
    let setting = size.map_or_else(|| section.get(&LAMBDA), Ok)?;
    psi::read(section, context)?.bound(|psis| {
        with_psis!(psis, |each| tallied(each, |psi| match size {
            Some(_) => section.check(&TARGET, FixedLambda::tuned(psi, setting, context.delta)),
            None => section.check(&LAMBDA, FixedLambda::new(psi, setting)),
        }))
    })
}
