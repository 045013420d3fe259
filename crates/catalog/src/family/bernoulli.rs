//! The assumption that rewards lie in [0, 1].

use std::sync::Arc;

use bounds::family::Bernoulli;
use bounds::{Bound, Model};
use input::Result;
use input::config::Section;
use policies::best_arm::Comparable;
use policies::credible::BetaQuantile;

use super::{Assumption, Families, FamilyBuilder, Inference, Parameter, Shareable, for_each_arm};
use crate::Entry;
use crate::arms::Arm;

pub(super) const NAME: &str = "bernoulli";

pub(super) fn entry() -> Entry<FamilyBuilder> {
    Entry {
        name: NAME,
        title: "Bernoulli",
        formula: "For any rewards in [0, 1]. KL(a, b) = a ln(a/b) + (1 − a) ln((1 − a)/(1 − b)). \
                  ln Mₙ(μ) = lnB(S + cμ, n − S + c(1 − μ)) − lnB(cμ, c(1 − μ)) − S ln μ − (n − S) ln(1 − μ). \
                  The posterior is Beta(1 + S, 1 + n − S).",
        paper: None,
        params: Vec::new(),
        build: Arc::new(FamilyBuilder {
            estimates: Parameter::MEAN,
            read,
        }),
    }
}

fn read(_: &mut Section, arms: &[Arm]) -> Result<(Families, Assumption)> {
    let families = Families::Bernoulli(for_each_arm(Bernoulli, arms));
    Ok((families, assumption(arms)))
}

pub(super) fn assumption(arms: &[Arm]) -> Assumption {
    Assumption::rewards_within(Bernoulli.range(), arms)
}

impl Inference for Bernoulli {
    fn posterior_quantile(self) -> Option<impl Bound + Shareable> {
        Some(BetaQuantile)
    }

    fn comparable(self) -> Option<impl Comparable + Shareable> {
        Some(self)
    }
}
