use super::{Divergence, Family, HalfMixture, Volume};
use crate::special::{GammaLaw, deviance, rough_log_gap_root, scaled_gamma};
use crate::{Level, Model, Side, Tally};

/// A model whose statistic has a gamma law of known shape. That alone makes it a [`Family`].
///
/// Its [`range`](Model::range) must be [`Interval::POSITIVE`](crate::Interval::POSITIVE).
pub trait GammaKernel: Model {
    /// The shape k of the statistic's law.
    fn kernel_shape(&self) -> f64;
}

impl<M: GammaKernel> Family for M {
    #[inline]
    fn divergence(&self, from: f64, to: f64) -> Divergence {
        let rate = self.kernel_shape() / to;
        Divergence {
            kl: rate * deviance(to, from, to - from).0,
            tilt: rate * ((from - to) / from),
        }
    }

    #[inline]
    fn variance(&self, mean: f64) -> f64 {
        mean * mean / self.kernel_shape()
    }

    #[inline]
    fn volume(&self, weight: f64) -> impl Fn(f64) -> Volume {
        let shape = self.kernel_shape();
        let at_unit_rate = scaled_gamma(weight * shape);
        move |mean| {
            let inverse = mean.recip();
            Volume {
                factor: at_unit_rate.factor * shape * inverse,
                exponent: at_unit_rate.exponent,
                slope: -inverse,
            }
        }
    }

    #[inline]
    fn is_scale_free(&self) -> bool {
        true
    }

    #[inline]
    fn rough_bregman_end(&self, side: Side, tally: &Tally, c: f64, level: Level) -> Option<f64> {
        // The evidence is A(t − 1 − ln t) less a depth, with t = (kS/m + b)/A. Gosper's form of
        // Stirling's formula gives the depth.
        let shape = self.kernel_shape();
        let (prior, gap) = (c * shape, tally.n * shape + 1.0);
        let total = prior + gap;
        let depth =
            0.5 * ((total / prior).powi(2) * (6.0 * prior + 1.0) / (6.0 * total + 1.0)).ln();
        let rate = gap + total * rough_log_gap_root((level.get() + depth) / total, -side.sign());
        Some(shape * tally.sum / rate.max(0.0))
    }

    #[inline]
    fn convex_up_to(&self, tally: &Tally, c: f64) -> f64 {
        if c == 0.0 {
            return 2.0 * tally.mean();
        }
        // With r = kS/m, the evidence is r − A ln(r + b) and a constant. Its second derivative in
        // m has the sign of 2r² + (4b − A)r − 2b(A − b), which has one positive root.
        let shape = self.kernel_shape();
        let (b, gap) = (c * shape, tally.n * shape + 1.0);
        let (linear, radical) = (3.0 * b - gap, ((b + gap) * (9.0 * b + gap)).sqrt());
        let root = if linear > 0.0 {
            4.0 * b * gap / (radical + linear)
        } else {
            0.25 * (radical - linear)
        };
        shape * tally.sum / root
    }

    #[inline]
    fn is_monotone(&self) -> bool {
        // Each end is proportional to the sum.
        true
    }
}

impl<M: GammaKernel> HalfMixture for M {
    fn ln_share(&self, weight: f64, centre: f64, side: Side, cut: f64) -> f64 {
        // The mixture is a gamma law over the rate, which falls as the mean rises.
        let shape = weight * self.kernel_shape();
        let rate = shape * (centre / cut);
        GammaLaw::new(shape + 1.0).tail(side.opposite(), rate).ln
    }
}
