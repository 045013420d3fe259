//! Change detectors for any family.

use bounds::change::{BregmanDetector, Detector};
use bounds::{Bregman, Delta};

use super::Families;
use crate::with_families;

/// Makes a fresh detector for each source of observations.
pub(crate) type Detectors = Box<dyn Fn() -> Vec<Box<dyn Detector>> + Send + Sync>;

/// The Bregman detectors of these families.
pub(crate) fn bregman_detectors(
    families: Families,
    c: f64,
    delta: Delta,
) -> std::result::Result<Detectors, bounds::Error> {
    with_families!(families, |each| {
        let bounds = each.into_iter().map(|family| Bregman::new(family, c));
        let bounds = bounds.collect::<std::result::Result<Vec<_>, _>>()?;
        let fresh = move |bound| Box::new(BregmanDetector::new(bound, delta)) as Box<dyn Detector>;
        Ok(Box::new(move || {
            bounds.iter().cloned().map(fresh).collect()
        }))
    })
}
