//! The assumption that rewards are Poisson counts.

use std::sync::Arc;

use bounds::family::Poisson;
use bounds::{Bound, Interval};
use input::Result;
use input::config::Section;
use policies::best_arm::Comparable;
use policies::credible::GammaQuantile;

use super::{Assumption, Families, FamilyBuilder, Inference, Parameter, Shareable, for_each_arm};
use crate::Entry;
use crate::arms::Arm;

pub(super) fn entry() -> Entry<FamilyBuilder> {
    Entry {
        name: "poisson",
        title: "Poisson",
        formula: "For Poisson rewards, by their mean. KL(a, b) = a ln(a/b) − a + b. ln Mₙ(μ) = lnΓ(S + cμ) − (S + cμ) ln(n + c) − lnΓ(cμ) + cμ ln c − S ln μ + nμ. The posterior is Gamma(1 + S, rate n).",
        paper: None,
        params: Vec::new(),
        build: Arc::new(FamilyBuilder {
            estimates: Parameter::MEAN,
            read,
        }),
    }
}

fn read(_: &mut Section, arms: &[Arm]) -> Result<(Families, Assumption)> {
    let assumption = Assumption::members("poisson", Interval::POSITIVE, arms);
    Ok((Families::Poisson(for_each_arm(Poisson, arms)), assumption))
}

impl Inference for Poisson {
    fn posterior_quantile(self) -> Option<impl Bound + Shareable> {
        Some(GammaQuantile)
    }

    fn comparable(self) -> Option<impl Comparable + Shareable> {
        Some(self)
    }
}
