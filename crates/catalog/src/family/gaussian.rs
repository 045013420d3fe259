//! The assumption that rewards are sub-Gaussian.

use std::cell::LazyCell;
use std::sync::Arc;

use bounds::family::Gaussian;
use bounds::fit::Premise;
use bounds::{Bound, CentralLimit, Support};
use input::Result;
use input::config::{Param, PerArm, Positive, Section};
use policies::best_arm::Comparable;

use super::{
    Assumption, FAMILY, Families, FamilyBuilder, FamilyLookup, Inference, JOINT, Parameter,
    Shareable, joint_range, map_alike, rescaled,
};
use crate::Entry;
use crate::arms::Arm;

/// The key that [`assume`] reads.
pub const SD: Param = Param::derived(
    "sd",
    "the arms' own; ½ on [0, 1], and half the range of other bounded arms",
    "the sub-Gaussian constant that the Gaussian family assumes: one value, or one an arm",
);

/// Reads `family`, for an entry that also takes [`JOINT`], and says whether it is that.
pub(crate) fn is_joint(
    section: &mut Section,
    registry: &dyn FamilyLookup,
    arms: &[Arm],
) -> Result<bool> {
    let listed = registry.families().entries().iter();
    let options = Vec::from_iter(listed.map(|own| (own.name, false)).chain([(JOINT, true)]));
    let default = rescaled::default_family(section, arms);
    Ok(section.has(&FAMILY) && section.choice(&FAMILY, default, &options)?)
}

pub(super) fn entry() -> Entry<FamilyBuilder> {
    Entry {
        name: "gaussian",
        title: "Gaussian",
        formula: "For any sd-sub-Gaussian rewards. KL(a, b) = (a − b)²/(2 sd²). \
                  ln Mₙ(μ) = (S − nμ)²/(2 sd² (n + c)) − ½ ln((n + c)/c). \
                  The posterior is N(S/n, sd²/n).",
        paper: None,
        params: vec![SD],
        build: Arc::new(FamilyBuilder {
            estimates: Parameter::MEAN,
            read,
        }),
    }
}

fn read(section: &mut Section, arms: &[Arm]) -> Result<(Families, Assumption)> {
    let (families, assumption) = assume(section, arms)?;
    Ok((Families::Gaussian(families), assumption))
}

/// Reads [`SD`], for a policy that is sub-Gaussian by definition.
pub fn assume(section: &mut Section, arms: &[Arm]) -> Result<(Vec<Gaussian>, Assumption)> {
    let heavy = arms.iter().position(|arm| arm.sub_gaussian.is_none());
    if let (Some(index), false) = (heavy, section.has(&SD)) {
        return Err(section.fault_here(format!(
            "it assumes sub-Gaussian rewards, but arm {} is not sub-Gaussian. Change it to suit the \
             arms, or give `sd` and `misspecified = true` to run it anyway",
            index + 1
        )));
    }
    let sds = section.get_or(&SD, default_sds(arms))?;
    let sds = section.check(&SD, sds.spread(arms.len().max(1)))?;
    let breach = |(number, (arm, &Positive(sd))): (usize, (&Arm, &Positive))| {
        let truth = match arm.sub_gaussian {
            Some(own) if own <= sd => return None,
            Some(own) => format!("needs sd = {own}"),
            None => "is not sub-Gaussian".to_owned(),
        };
        Some(format!(
            "assumes sub-Gaussian rewards with sd = {sd}, but arm {number} {truth}"
        ))
    };
    let families = map_alike(&sds, |Positive(sd)| section.check(&SD, Gaussian::new(sd)))?;
    let assumption = Assumption {
        breach: (1..).zip(arms.iter().zip(&sds)).find_map(breach),
        premise: Some(Premise::family(families[0])),
        ..Assumption::NONE
    };
    Ok((families, assumption))
}

/// Bounded arms share the constant of their joint range. An arm that is not sub-Gaussian has no default.
fn default_sds(arms: &[Arm]) -> Option<PerArm<Positive>> {
    let shared = LazyCell::new(|| 0.5 * joint_range(arms).width());
    let mut sds = Vec::with_capacity(arms.len());
    for arm in arms {
        let is_bounded = arm.support.width().is_finite();
        sds.push(Positive(if is_bounded {
            *shared
        } else {
            arm.sub_gaussian?
        }));
    }
    (!sds.is_empty()).then_some(PerArm(sds))
}

impl Inference for Gaussian {
    const HAS_QUADRATIC_KL: bool = true;

    fn posterior_quantile(self) -> Option<impl Bound + Shareable> {
        CentralLimit::known(Support::REAL, self.sd()).ok()
    }

    fn comparable(self) -> Option<impl Comparable + Shareable> {
        Some(self)
    }
}
