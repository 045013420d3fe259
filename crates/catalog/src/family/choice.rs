//! Which family is assumed of some arms.

use input::Result;
use input::config::{Section, same_name};

use super::{Assumption, FAMILY, Families, FamilyBuilder, FamilyLookup};
use crate::Entry;
use crate::arms::{Arm, hull, suits_unit_range};

/// Reads `family` and that family's own keys, for a rule that compares arms: the means of the
/// families' statistics are in the order of the mean rewards.
pub fn assume(
    section: &mut Section,
    registry: &dyn FamilyLookup,
    arms: &[Arm],
) -> Result<(Families, Assumption)> {
    let entry = select(section, registry, default_family(arms))?;
    let (families, assumption) = (entry.build.read)(section, arms)?;
    families.check_order(section)?;
    Ok((families, assumption))
}

/// Reads `family`.
pub(super) fn select<'r>(
    section: &mut Section,
    registry: &'r dyn FamilyLookup,
    default: Option<&'static str>,
) -> Result<&'r Entry<FamilyBuilder>> {
    if default.is_none() && !section.has(&FAMILY) {
        return Err(section.fault_here(
            "no one family holds all these arms; choose a `family` and add `misspecified = true`",
        ));
    }
    other_than_joint(section, registry, default)
}

/// The family that all the arms are in, or else the tightest whose bounds hold for them all.
pub fn default_family(arms: &[Arm]) -> Option<&'static str> {
    let own = |arm: &Arm| arm.family.as_ref().map(|family| family.name);
    let shared = own(arms.first()?).filter(|&name| arms.iter().all(|arm| own(arm) == Some(name)));
    let bounded = || {
        let joint = arms.iter().map(|arm| arm.support).reduce(hull)?;
        suits_unit_range(joint).then_some("bernoulli")
    };
    let light_tailed = || (arms.iter().all(|arm| arm.sub_gaussian.is_some())).then_some("gaussian");
    // Exponential arms beside gamma or Weibull ones are in those families too.
    let common = || {
        let holds_all = |name: &&str| arms.iter().all(|arm| arm.membership(name).is_some());
        ["gamma", "weibull"]
            .into_iter()
            .find(|name| holds_all(name) && arms.iter().any(|arm| own(arm) == Some(name)))
    };
    shared
        .or_else(common)
        .or_else(bounded)
        .or_else(light_tailed)
}

/// The family of Gaussian laws of unknown sd. It is not in the registry, since few entries take it.
pub const JOINT: &str = "gaussian-joint";

/// Reads `family`, for an entry that does not take [`JOINT`].
pub fn other_than_joint<'r>(
    section: &mut Section,
    registry: &'r dyn FamilyLookup,
    default: Option<&str>,
) -> Result<&'r Entry<FamilyBuilder>> {
    let typed = section.as_written(&FAMILY);
    if same_name(&typed, JOINT) {
        let fault = "gaussian-joint has no form here; use it with the bound bregman, or else \
            use gaussian with a known `sd`";
        return Err(section.fault(&FAMILY, fault));
    }
    registry.families().select(section, &FAMILY, default)
}
