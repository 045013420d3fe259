//! Chernoff's bound.

use std::sync::Arc;

use bounds::Chernoff;
use bounds::validity::Holds;
use input::Result;
use input::config::{Param, Section, distinct};

use super::assume::{self, Assumed};
use super::psi::{self, PSI, Psis, with_psis};
use super::{Blueprint, BoundBuilder, Context, tallied};
use crate::{Entry, family, with_families};

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "chernoff",
        title: "Chernoff",
        formula: "The set of m with n KL(S/n, m) ≤ level. If `psi` is given, ψ*(S/n − m) replaces KL.",
        paper: Some("Boucheron, Lugosi and Massart, Concentration inequalities (2013), chapter 2"),
        params: params(&[]),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "draws from its family, or from a sub-ψ law",
            read,
        }),
    }
}

/// The keys of a bound over a family's KL or over ψ*: `own`, and then theirs.
pub(super) fn params(own: &[Param]) -> Vec<Param> {
    let psi = Param::derived(PSI.name, "none: use the family", PSI.doc);
    distinct(&family::params(own), [psi].into_iter().chain(psi::PARAMS))
}

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    if section.has(&PSI) {
        return over_psi(psi::read(section, context)?);
    }
    assume::families(section, context)?.bound(|families| {
        with_families!(families, |each| tallied(each, |family| Ok(Chernoff::new(
            family
        ))))
    })
}

pub(super) fn over_psi(assumed: Assumed<Psis>) -> Result<Blueprint> {
    assumed.bound(|psis| with_psis!(psis, |each| tallied(each, |psi| Ok(Chernoff::new(psi)))))
}
