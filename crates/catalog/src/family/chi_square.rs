//! The assumption that rewards are chi-square, with unknown degrees of freedom.

use std::sync::Arc;

use bounds::family::ChiSquare;
use bounds::{Bound, Interval};
use input::Result;
use input::config::Section;
use policies::credible::DegreesQuantile;

use super::{Assumption, Families, FamilyBuilder, Inference, Parameter, Shareable, for_each_arm};
use crate::Entry;
use crate::arms::Arm;

/// Its name in the registry.
pub const NAME: &str = "chi-square";

pub(super) fn entry() -> Entry<FamilyBuilder> {
    Entry {
        name: NAME,
        title: "Chi-square",
        formula: "For chi-square rewards, by their degrees of freedom k. The statistic is ln(x/2), with mean ψ₀(k/2). KL(j, k) = lnΓ(k/2) − lnΓ(j/2) + (j − k) ψ₀(j/2)/2. ln Mₙ(k) = ln J(n + c, S + c ψ₀(k/2)) − ln J(c, c ψ₀(k/2)) − kS/2 + n lnΓ(k/2), where J(u, v) is the integral of exp(vk/2 − u lnΓ(k/2)) over k. The posterior is in proportion to exp(kS/2 − n lnΓ(k/2)).",
        paper: None,
        params: Vec::new(),
        build: Arc::new(FamilyBuilder {
            estimates: Parameter::of(NAME, "degrees of freedom").equal_to_the_mean(),
            read,
        }),
    }
}

fn read(_: &mut Section, arms: &[Arm]) -> Result<(Families, Assumption)> {
    // A misspecified policy sees rewards clipped to this, and ln 0 is no statistic.
    let support = Interval::new(f64::MIN_POSITIVE, f64::INFINITY);
    let assumption = Assumption::members(NAME, support, arms);
    Ok((
        Families::ChiSquare(for_each_arm(ChiSquare, arms)),
        assumption,
    ))
}

impl Inference for ChiSquare {
    fn posterior_quantile(self) -> Option<impl Bound + Shareable> {
        Some(DegreesQuantile)
    }
}
