//! The family of a user's own data, for the commands that take no other bound than Bregman's.

use input::Result;
use input::config::{Param, Section, distinct};

use super::screen::MISSPECIFIED;
use super::{Families, FamilyLookup, Parameter, gaussian};

const FAMILY: Param = Param::required(
    super::FAMILY.name,
    "the family of the observations, such as bernoulli (any in [0, 1]), gaussian (for the mean) or gaussian-sd (for the variance); `sim list` has them all",
);
/// The key `sd`, which has no default without arms.
pub const SD: Param = Param::required(
    gaussian::SD.name,
    "the known standard deviation, or a bound on it, for the gaussian family",
);

/// The keys of something that calls [`read`]: `family`, `own`, and those of every family.
pub fn params(own: &[Param], registry: &dyn FamilyLookup) -> Vec<Param> {
    let families = registry.families().entries().iter();
    let theirs = families.flat_map(|entry| entry.params.iter().copied());
    distinct(&[&[FAMILY], own, &[MISSPECIFIED, SD]].concat(), theirs)
}

/// Reads `family` and that family's own keys. The result holds one family.
pub fn read(section: &mut Section, registry: &dyn FamilyLookup) -> Result<(Families, Parameter)> {
    let entry = registry.families().select(section, &FAMILY, None)?;
    if entry.name == "gaussian" {
        section.require(&SD)?;
    }
    let (families, _) = (entry.build.read)(section, &[])?;
    Ok((families, entry.build.estimates))
}
