//! What a family's entry is made of.

use bounds::Interval;
use input::Result;
use input::config::Section;

use super::{Assumption, Families, Parameter};
use crate::Catalog;
use crate::arms::{Arm, hull, suits_unit_range};

/// What a family estimates, and how to make it from its keys.
pub struct FamilyBuilder {
    /// What its bounds are for.
    pub estimates: Parameter,
    /// Reads its keys.
    pub read: FamilyReader,
}

/// Makes a family for each arm, and says whether the arms fit. With no arms, as for a user's data,
/// it makes one family.
pub type FamilyReader = fn(&mut Section, &[Arm]) -> Result<(Families, Assumption)>;

/// The part of the registry that names families.
pub trait FamilyLookup {
    /// The values of `family`.
    fn families(&self) -> &Catalog<FamilyBuilder>;
}

/// A copy of `family` for each arm, or one if there are none.
pub(crate) fn for_each_arm<F: Clone>(family: F, arms: &[Arm]) -> Vec<F> {
    vec![family; arms.len().max(1)]
}

/// The least range that holds all the bounded arms, or \[0, 1\] if that suits them. An arm's own
/// range would tell a policy about its mean.
pub fn joint_range(arms: &[Arm]) -> Interval {
    let supports = arms.iter().map(|arm| arm.support);
    (supports.filter(|support| support.width().is_finite()))
        .reduce(hull)
        .filter(|&joint| joint.width() > 0.0 && !suits_unit_range(joint))
        .unwrap_or(Interval::UNIT)
}

/// The [`joint_range`], widened to hold the arms that are not bounded.
pub fn whole_range(arms: &[Arm]) -> Interval {
    let all = arms.iter().map(|arm| arm.support).reduce(hull);
    (all.filter(|all| all.width().is_infinite())).unwrap_or_else(|| joint_range(arms))
}

/// What `make` gives for each arm's model. Equal neighbours, as most arms' are, share one call.
pub(crate) fn map_alike<M: Clone + PartialEq, T: Clone>(
    models: &[M],
    make: impl Fn(M) -> Result<T>,
) -> Result<Vec<T>> {
    let mut made = Vec::with_capacity(models.len());
    for alike in models.chunk_by(M::eq) {
        made.resize(made.len() + alike.len(), make(alike[0].clone())?);
    }
    Ok(made)
}
