//! The assumption that rewards are gamma, with a known shape.

use std::sync::Arc;

use bounds::Interval;
use bounds::family::{Gamma, GammaKernel};
use input::Result;
use input::config::{Param, Section};
use policies::best_arm::Comparable;

use super::known::Known;
use super::{Assumption, Families, FamilyBuilder, Inference, Parameter, Shareable};
use crate::Entry;
use crate::arms::Arm;

pub(super) const SHAPE: Param = Param::derived(
    "shape",
    "the arms' own",
    "the shape that the gamma or Weibull family takes as known",
);

pub(super) fn entry() -> Entry<FamilyBuilder> {
    Entry {
        name: "gamma",
        title: "Gamma",
        formula: "For gamma rewards of known shape k, by their scale. Between means, KL(a, b) = k (a/b − 1 − ln(a/b)). With r = kS/μ, A = (n + c)k and B = ck, ln Mₙ(μ) = r − (A + 1) ln(r + B) + lnΓ(A + 1) − lnΓ(B + 1) + (B + 1) ln B. The posterior of 1/μ is Gamma(nk, rate kS).",
        paper: None,
        params: vec![SHAPE],
        build: Arc::new(FamilyBuilder {
            estimates: Parameter::of("gamma", "scale"),
            read,
        }),
    }
}

fn read(section: &mut Section, arms: &[Arm]) -> Result<(Families, Assumption)> {
    let shapes = Known::read(section, "gamma", SHAPE, arms)?;
    let families = Families::Gamma(shapes.families(section, Gamma::new)?);
    Ok((families, shapes.assumption(Interval::POSITIVE, arms)))
}

impl Inference for Gamma {
    fn gamma_kernel(self) -> Option<impl GammaKernel + Shareable> {
        Some(self)
    }

    fn comparable(self) -> Option<impl Comparable + Shareable> {
        Some(self)
    }
}
