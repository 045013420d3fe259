//! Chernoff's bound, made time-uniform by geometric peeling.

use std::sync::Arc;

use bounds::validity::Holds;
use bounds::{Chernoff, Peeling, Rate};
use input::Result;
use input::config::{Param, Section};

use super::psi::{self, PSI, with_psis};
use super::{Blueprint, BoundBuilder, Context, Method, assume, chernoff, tallied};
use crate::{Entry, with_families};

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "peeling",
        title: "Peeling",
        formula: "The set of m with n KL(S/n, m) ≤ (1 + η) (level + ln(ln n · ln((1 + η) n) / ln²(1 + η))), and the whole range while n < 1 + η. If `psi` is given, ψ*(S/n − m) replaces KL.",
        paper: Some(
            "Garivier, Informational confidence bounds for self-normalized averages and applications (2013)",
        ),
        params: chernoff::params(&[ETA]),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws from its family, or from a sub-ψ law",
            read,
        }),
    }
}

/// The key of the epochs' growth.
pub const ETA: Param = Param::optional(
    "eta",
    "0.1",
    "η: each epoch is 1 + η times as long as the last",
)
.shown_as("η");

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let eta = section.get(&ETA)?;
    if section.has(&PSI) {
        let assumed = psi::read(section, context)?;
        return assumed.bound(|psis| with_psis!(psis, |each| peel(section, each, eta)));
    }
    let assumed = assume::families(section, context)?;
    assumed.bound(|families| with_families!(families, |each| peel(section, each, eta)))
}

fn peel<R: Rate + Clone + PartialEq + Send + Sync + 'static>(
    section: &Section,
    rates: Vec<R>,
    eta: f64,
) -> Result<Vec<Method>> {
    tallied(rates, |rate| {
        section.check(&ETA, Peeling::new(Chernoff::new(rate), eta))
    })
}
