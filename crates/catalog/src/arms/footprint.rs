//! How much there is to keep of some arms.

use input::limits;
use laws::Density;

use super::Arm;

/// What the memory of some arms grows with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// The number of arms.
    pub arms: usize,
    /// The distinct values of each discrete or replayed arm, added up.
    pub values: usize,
}

impl Footprint {
    /// That of `arms`.
    pub fn of(arms: &[Arm]) -> Self {
        let values = |arm: &Arm| match arm.density() {
            Some(Density::Atoms(atoms)) => atoms.len(),
            _ => 0,
        };
        Self {
            arms: arms.len(),
            values: arms.iter().map(values).sum(),
        }
    }

    /// Takes in `arms`, unless there would then be too many values.
    pub(super) fn add(&mut self, arms: &[Arm]) -> Result<(), String> {
        self.arms += arms.len();
        self.values += Self::of(arms).values;
        Self::check_values(self.values)
    }

    /// Refuses more than [`limits::ATOMS`] values.
    #[inline]
    pub(super) fn check_values(values: usize) -> Result<(), String> {
        let limit = limits::ATOMS;
        if values > limit {
            return Err(format!("the arms can have at most {limit:e} values in all"));
        }
        Ok(())
    }
}
