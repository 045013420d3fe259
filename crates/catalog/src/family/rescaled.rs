//! The Bernoulli family on rewards in any bounded range, for what only has to rank the arms.
//!
//! The policy is shown each reward mapped onto \[0, 1\], so a shift or a change of units in the
//! rewards changes none of its choices.

use bounds::Interval;
use bounds::family::Bernoulli;
use input::Result;
use input::config::{Param, Range, Section};
use input::limits::MAGNITUDE;

use super::{
    Assumption, Families, FamilyBuilder, FamilyLookup, bernoulli, choice, for_each_arm, joint_range,
};
use crate::Entry;
use crate::arms::Arm;

/// The key of the range that is mapped onto \[0, 1\].
pub const SUPPORT: Param = Param::derived(
    "support",
    "[0, 1], or the least range that holds the arms if they are bounded and leave that or span under 0.001",
    "[least, greatest]: the range that rewards are known to lie in, which the Bernoulli family rescales to [0, 1]",
);

/// As [`family::assume`](super::assume), but all bounded arms can have the Bernoulli family, and do
/// by default. What is built on it is shown the rewards as [`Assumption::rescaling`] says.
pub fn assume(
    section: &mut Section,
    registry: &dyn FamilyLookup,
    arms: &[Arm],
) -> Result<(Families, Assumption)> {
    let entry = choice::select(section, registry, default_family(section, arms))?;
    let (families, assumption) = read(entry, section, arms)?;
    families.check_order(section)?;
    Ok((families, assumption))
}

/// The family that [`assume`] takes if `section` names none.
pub(crate) fn default_family(section: &Section, arms: &[Arm]) -> Option<&'static str> {
    match section.has(&SUPPORT) || own_range(arms) != Interval::UNIT {
        true => Some(bernoulli::NAME),
        false => choice::default_family(arms),
    }
}

/// Reads the keys of the family in `entry`.
pub(crate) fn read(
    entry: &Entry<FamilyBuilder>,
    section: &mut Section,
    arms: &[Arm],
) -> Result<(Families, Assumption)> {
    if entry.name != bernoulli::NAME {
        return (entry.build.read)(section, arms);
    }
    let families = Families::Bernoulli(for_each_arm(Bernoulli, arms));
    Ok((families, onto_unit(section, arms)?))
}

/// Reads [`SUPPORT`], for something that needs rewards in \[0, 1\].
pub(crate) fn onto_unit(section: &mut Section, arms: &[Arm]) -> Result<Assumption> {
    let support = match own_range(arms) {
        Interval::UNIT if !section.has(&SUPPORT) => Interval::UNIT,
        own => finite_support(section, &SUPPORT, own)?,
    };
    Ok(Assumption {
        rescaling: (support != Interval::UNIT).then_some(support),
        ..Assumption::rewards_within(support, arms)
    })
}

/// The value of `key`: a range that rewards can be divided by the width of.
pub fn finite_support(section: &mut Section, key: &Param, default: Interval) -> Result<Interval> {
    let (Range(support), least) = (
        section.get_or(key, Some(Range(default)))?,
        MAGNITUDE.recip(),
    );
    if !(least..f64::INFINITY).contains(&support.width()) {
        let fault = format!("must be finite, and at least {least:.0e} wide");
        return Err(section.fault(key, fault));
    }
    Ok(support)
}

/// The arms' [`joint_range`] if they are all bounded, and otherwise \[0, 1\].
fn own_range(arms: &[Arm]) -> Interval {
    match arms.iter().all(|arm| arm.support.width().is_finite()) {
        true => joint_range(arms),
        false => Interval::UNIT,
    }
}
