//! The arms' families as trait objects, so that each rule is compiled once.

use bounds::Bregman;
use policies::best_arm::Law;

use crate::family::{Families, Inference};
use crate::with_families;

/// Past this ratio of two arms' sds, floats cannot place the means at which they are compared.
const SD_RATIO: f64 = 1e9;

/// Refuses families whose arms are too unlike for the pairwise test and the optimal shares.
pub fn check_comparable(families: &Families) -> Result<(), String> {
    let Families::Gaussian(each) = families else {
        return Ok(());
    };
    let sds = each.iter().map(|family| family.sd());
    let (least, most) = (
        sds.clone().fold(f64::MAX, f64::min),
        sds.fold(0.0, f64::max),
    );
    if most <= SD_RATIO * least {
        return Ok(());
    }
    Err(format!(
        "this rule needs the arms' sds within a factor of {SD_RATIO:e}, and they go from {least:e} to {most:e}; give it a larger `sd` for the narrow arms"
    ))
}

/// One law for each arm.
pub struct Laws(Vec<Box<dyn Law>>);

impl Laws {
    /// Takes the regulariser of the martingales. `None` for a family that is not [comparable](Inference::comparable).
    pub fn new(families: &Families, c: f64) -> Option<Result<Self, bounds::Error>> {
        with_families!(families, |each| Self::of(each, c))
    }

    fn of(families: &[impl Inference], c: f64) -> Option<Result<Self, bounds::Error>> {
        let law = |family: &_| {
            let bound = Bregman::new(Inference::comparable(*family)?, c);
            Some(bound.map(|bound| Box::new(bound) as Box<dyn Law>))
        };
        let laws: Option<Result<_, _>> = families.iter().map(law).collect();
        Some(laws?.map(Self))
    }

    /// One for each arm.
    pub fn each(&self) -> Vec<&dyn Law> {
        self.0.iter().map(|law| &**law).collect()
    }
}
