use super::{GammaKernel, checked_shape};
use crate::model::supported;
use crate::{Error, Interval, Model, Transform};

/// Weibull laws of known shape w, by their scale s. The statistic xʷ is exponential with mean sʷ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weibull {
    shape: f64,
    ln_unit_mean: f64,
}

impl Weibull {
    /// Takes a shape from 1e-6 to 1e12.
    pub fn new(shape: f64) -> Result<Self, Error> {
        let shape = checked_shape(shape)?;
        Ok(Self {
            shape,
            ln_unit_mean: xsf::gammaln(1.0 + shape.recip()),
        })
    }
}

impl Model for Weibull {
    const SUMS_OBSERVATIONS: bool = false;

    #[inline]
    fn range(&self) -> Interval {
        Interval::POSITIVE
    }

    fn check(&self, observation: f64) -> Result<(), Error> {
        supported(observation >= 0.0, observation, || {
            "finite numbers from 0 up".into()
        })?;
        let fits = observation == 0.0 || self.statistic(observation).is_normal();
        supported(fits, observation, || {
            format!(
                "numbers whose power {} fits a float; change their unit to bring them near 1",
                self.shape
            )
        })
    }

    #[inline]
    fn statistic(&self, observation: f64) -> f64 {
        observation.powf(self.shape)
    }

    #[inline]
    fn transform(&self) -> Option<Transform> {
        Some(Transform::Power(self.shape))
    }

    #[inline]
    fn parameter(&self, mean: f64) -> f64 {
        mean.powf(self.shape.recip())
    }

    #[inline]
    fn mean(&self, scale: f64) -> f64 {
        scale.powf(self.shape)
    }

    #[inline]
    fn expectation(&self, mean: f64) -> f64 {
        (mean.ln() / self.shape + self.ln_unit_mean).exp()
    }
}

impl GammaKernel for Weibull {
    #[inline]
    fn kernel_shape(&self) -> f64 {
        1.0
    }
}
