use super::GammaKernel;
use crate::model::supported;
use crate::{Error, Interval, Model, Transform};

/// Pareto laws of known minimum x₀, by their shape α. The statistic ln(x/x₀) is exponential with
/// mean 1/α, so the shape falls as that mean rises.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pareto {
    minimum: f64,
}

impl Pareto {
    /// Takes a positive minimum.
    pub fn new(minimum: f64) -> Result<Self, Error> {
        Error::unless_positive("minimum", minimum).map(|minimum| Self { minimum })
    }
}

impl Model for Pareto {
    const SUMS_OBSERVATIONS: bool = false;

    #[inline]
    fn range(&self) -> Interval {
        Interval::POSITIVE
    }

    fn check(&self, observation: f64) -> Result<(), Error> {
        supported(observation >= self.minimum, observation, || {
            format!("finite numbers from {} up", self.minimum)
        })
    }

    #[inline]
    fn statistic(&self, observation: f64) -> f64 {
        let excess = (observation - self.minimum) / self.minimum;
        if excess.is_finite() {
            excess.ln_1p()
        } else {
            observation.ln() - self.minimum.ln()
        }
    }

    #[inline]
    fn transform(&self) -> Option<Transform> {
        Some(Transform::LogOver(self.minimum))
    }

    #[inline]
    fn parameter(&self, mean: f64) -> f64 {
        mean.abs().recip()
    }

    #[inline]
    fn mean(&self, shape: f64) -> f64 {
        shape.recip()
    }

    #[inline]
    fn expectation(&self, mean: f64) -> f64 {
        self.minimum / (1.0 - mean).max(0.0)
    }
}

impl GammaKernel for Pareto {
    #[inline]
    fn kernel_shape(&self) -> f64 {
        1.0
    }
}
