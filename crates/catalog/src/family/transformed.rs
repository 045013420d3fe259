//! What the Weibull, Pareto and Gaussian-sd families offer.

use bounds::family::{GammaKernel, Transformed};
use policies::best_arm::Comparable;

use super::{Inference, Shareable};

impl Inference for Transformed {
    fn gamma_kernel(self) -> Option<impl GammaKernel + Shareable> {
        Some(self)
    }

    fn comparable(self) -> Option<impl Comparable + Shareable> {
        Some(self)
    }

    fn disorder(families: &[Self]) -> Option<&'static str> {
        let agree = families.windows(2).all(|pair| pair[0] == pair[1]);
        match families.first()? {
            Self::GaussianSd(_) => {
                Some("gaussian-sd estimates the sd, so it cannot rank arms by their means")
            }
            _ if agree => None,
            Self::Weibull(_) => Some(
                "the Weibull family ranks arms by the mean of x^shape, so it needs one `shape` for all of them",
            ),
            Self::Pareto(_) => Some(
                "the Pareto family ranks arms by their shapes, so it needs one `minimum` for all of them",
            ),
        }
    }
}
