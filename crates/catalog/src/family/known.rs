//! The parameter that a family takes as known, such as a gamma law's shape.

use bounds::Interval;
use input::Result;
use input::config::{Param, PerArm, Section};

use super::{Assumption, map_alike};
use crate::arms::Arm;

/// A known parameter's value for each arm.
pub(super) struct Known {
    family: &'static str,
    key: Param,
    pub values: Vec<f64>,
}

impl Known {
    /// Reads `key`, which defaults to the arms' own values if they are all in `family`.
    pub fn read(
        section: &mut Section,
        family: &'static str,
        key: Param,
        arms: &[Arm],
    ) -> Result<Self> {
        Self::read_or(section, family, key, arms, None)
    }

    /// As [`read`](Self::read), with a `usual` value for when the arms have none.
    pub fn read_or(
        section: &mut Section,
        family: &'static str,
        key: Param,
        arms: &[Arm],
        usual: Option<f64>,
    ) -> Result<Self> {
        let own: Option<Vec<f64>> = arms
            .iter()
            .map(|arm| arm.membership(family)?.known)
            .collect();
        let default = own
            .filter(|own| !own.is_empty())
            .or(usual.map(|usual| vec![usual]));
        let values = section.get_or(&key, default.map(PerArm))?;
        let values = section.check(&key, values.spread(arms.len().max(1)))?;
        Ok(Self {
            family,
            key,
            values,
        })
    }

    /// Each arm's family, from its constructor.
    pub fn families<F: Clone>(
        &self,
        section: &Section,
        new: impl Fn(f64) -> std::result::Result<F, bounds::Error>,
    ) -> Result<Vec<F>> {
        map_alike(&self.values, |value| section.check(&self.key, new(value)))
    }

    /// That each arm is in the family, with these values.
    pub fn assumption(&self, support: Interval, arms: &[Arm]) -> Assumption {
        let (family, key) = (self.family, self.key.name);
        let mut assumption = Assumption::members(family, support, arms);
        let differs = |(number, (arm, &value)): (usize, (&Arm, &f64))| {
            let own = arm.membership(family)?.known.filter(|&own| own != value)?;
            Some(format!(
                "assumes {key} = {value}, but arm {number} has {key} = {own}"
            ))
        };
        let mut numbered = (1..).zip(arms.iter().zip(&self.values));
        assumption.breach = assumption.breach.or_else(|| numbered.find_map(differs));
        assumption
    }
}
