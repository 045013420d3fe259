//! The Bregman-Laplace confidence sequence.

use std::sync::Arc;

use bounds::family::{HalfMixture, IntegerChiSquare};
use bounds::fit::Premise;
use bounds::validity::Holds;
use bounds::{Bregman, Interval, JointGaussian};
use input::Result;
use input::config::{Param, Section};

use super::keys::{C, TARGET, regulariser};
use super::{Blueprint, BoundBuilder, Context, FAMILY, Method, assume, tallied};
use crate::family::JOINT;
use crate::family::{self, FamilyBuilder, Shareable, chi_square};
use crate::{Entry, with_families};

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "bregman",
        title: "Bregman",
        formula: "The set of m with ln Mₙ(m) ≤ level, for both ends together, where Mₙ is the family's mixture martingale with regulariser c. With the family gaussian-joint, which only this bound takes, it gives the means in the joint region for a Gaussian's mean and sd. With `integer`, the chi-square family's J is a sum over k = 1, 2, ….",
        paper: Some(PAPER),
        params: params(),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws from its family",
            read,
        }),
    }
}

/// Every key that this bound may read.
pub(crate) fn params() -> Vec<Param> {
    family::params(&[C, TARGET, ONE_SIDED, INTEGER])
}

pub(crate) const PAPER: &str = "Chowdhury, Saux, Maillard and Gopalan, Bregman deviations of generic exponential families (arXiv 2201.07306)";

const ONE_SIDED: Param = Param::derived(
    "one_sided",
    "true if `side` asks for one end",
    "mix over the laws on one side only, which narrows a single end; two ends then get δ/2 each",
)
.shown_as("one-sided");

const INTEGER: Param = Param::optional(
    "integer",
    "false",
    "for the family chi-square: the degrees of freedom are known to be a whole number",
);

/// The registry's families, and one that only this bound takes.
#[derive(Clone, Copy)]
enum Choice<'r> {
    Listed(&'r Entry<FamilyBuilder>),
    Joint,
}

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let c = regulariser(section, context)?;
    match choose(section, context)? {
        Choice::Listed(entry) => {
            let mut assumed = assume::families_of(entry, section, context)?;
            let integer = entry.name == chi_square::NAME && section.get(&INTEGER)?;
            let half = section.get_or(&ONE_SIDED, Some(context.side.is_some()))?;
            if !integer {
                return assumed.bound(|families| {
                    with_families!(families, |each| mix(section, each, c, half))
                });
            }
            let mut degrees = context
                .arms
                .iter()
                .filter_map(|arm| arm.parameter(entry.name));
            if let Some(k) = degrees.find(|k| k.fract() != 0.0) {
                let breach = format!("assumes whole degrees of freedom, but an arm has {k}");
                assumed.assumption.breach.get_or_insert(breach);
            }
            assumed.bound(|_| mix(section, vec![IntegerChiSquare; context.sources()], c, half))
        }
        Choice::Joint => {
            let joint = section.check(&C, JointGaussian::new(c))?;
            assume::members(joint, JOINT, Interval::REAL, context)
                .resting_on(Premise::gaussian_mean())
                .bound(|each| tallied(each, Ok))
        }
    }
}

fn choose<'r>(section: &mut Section, context: &Context<'r>) -> Result<Choice<'r>> {
    let listed = context.registry.families().entries().iter();
    let listed = listed.map(|entry| (entry.name, Choice::Listed(entry)));
    let own = [(JOINT, Choice::Joint)];
    let default = assume::default_family(section, context);
    section.choice(&FAMILY, default, &listed.chain(own).collect::<Vec<_>>())
}

/// Each family's Bregman set, or its one-sided form.
pub(super) fn mix<F: HalfMixture + Shareable>(
    section: &Section,
    families: Vec<F>,
    c: f64,
    one_sided: bool,
) -> Result<Vec<Method>> {
    let whole = |family| section.check(&C, Bregman::new(family, c));
    if one_sided {
        tallied(families, |family| whole(family).map(Bregman::one_sided))
    } else {
        tallied(families, whole)
    }
}
