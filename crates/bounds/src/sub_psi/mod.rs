//! Laws known only by a bound on their moment-generating function.

mod fixed_lambda;
mod mixture;
pub mod psi;

pub use fixed_lambda::FixedLambda;
pub use mixture::Mixture;

use crate::{Effort, Error, Evidence, Interval, Level, Model, Rate, Side, Support, Tally};
use psi::{Psi, SubChiSquare, SubGamma, SubGaussian, SubPoisson};

/// Laws with ln E exp(λ(X − μ)) ≤ ψ(λ), by their mean μ.
///
/// It is the assumption of [`Chernoff`](crate::Chernoff), and so of [`Union`](crate::Union) and
/// [`Peeling`](crate::Peeling), and of [`FixedLambda`] and [`Mixture`].
///
/// ```
/// use bounds::{Bound, Chernoff, Delta, SubPsi, Support, Tally};
///
/// let (marks, tally, delta) = (Support::new(0.0, 20.0)?, Tally::new(400.0, 4800.0), Delta::new(0.05)?);
/// let hoeffding = Chernoff::new(SubPsi::bounded(marks)?).interval(&tally, delta);
/// let bennett = Chernoff::new(SubPsi::bennett(marks, 3.0)?).interval(&tally, delta);
/// assert!(bennett.width() < 0.4 * hoeffding.width());
/// # Ok::<(), bounds::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SubPsi<P> {
    psi: P,
    support: Support,
}

impl<P: Psi> SubPsi<P> {
    /// The laws on `support` under a ψ of your own.
    pub fn new(psi: P, support: Support) -> Self {
        Self { psi, support }
    }

    /// The function ψ.
    pub fn psi(&self) -> &P {
        &self.psi
    }

    /// The true mean from which the sample's has this `deviation`, on the given side of it.
    #[inline]
    fn end_at(&self, side: Side, tally: &Tally, deviation: f64) -> f64 {
        self.support.end_at(side, tally, deviation.abs())
    }
}

impl SubPsi<SubGaussian> {
    /// σ-sub-Gaussian laws.
    pub fn gaussian(sd: f64) -> Result<Self, Error> {
        let variance = variance_of(sd)?;
        Ok(Self::new(SubGaussian { variance }, Support::REAL))
    }

    /// All laws on \[a, b\], which are (b − a)/2-sub-Gaussian by Hoeffding's lemma.
    pub fn bounded(support: Support) -> Result<Self, Error> {
        let variance = 0.25 * support.finite_width()?.powi(2);
        Ok(Self::new(SubGaussian { variance }, support))
    }
}

impl SubPsi<SubChiSquare> {
    /// Laws whose tails are no heavier than those of χ²(`k`), wherever their mean lies.
    pub fn chi_square(k: f64) -> Result<Self, Error> {
        let k = Error::unless_positive("k", k)?;
        Ok(Self::new(SubChiSquare { k }, Support::REAL))
    }
}

impl SubPsi<SubPoisson> {
    /// Laws on \[a, b\] with a standard deviation of at most `sd`.
    ///
    /// Under [`Chernoff`](crate::Chernoff) this is Bennett's bound, which holds at one time: the
    /// radius r solves n(σ/B)²·h(Br/σ²) = ln(1/δ), with B = b − a and h(z) = (1 + z) ln(1 + z) − z.
    /// Boucheron, Lugosi and Massart, *Concentration Inequalities*, 2013, theorem 2.9.
    pub fn bennett(support: Support, sd: f64) -> Result<Self, Error> {
        let (variance, scale) = (variance_of(sd)?, support.width_beside(sd)?);
        Ok(Self::new(SubPoisson { variance, scale }, support))
    }
}

impl SubPsi<SubGamma> {
    /// Laws on \[a, b\] with a standard deviation of at most `sd`.
    ///
    /// Under [`Chernoff`](crate::Chernoff) this is Bernstein's bound, which holds at one time, with
    /// radius σ√(2 ln(1/δ)/n) + (b − a) ln(1/δ)/(3n).
    /// Boucheron, Lugosi and Massart, *Concentration Inequalities*, 2013, theorem 2.10.
    pub fn bernstein(support: Support, sd: f64) -> Result<Self, Error> {
        let (variance, scale) = (variance_of(sd)?, support.width_beside(sd)? / 3.0);
        Ok(Self::new(SubGamma { variance, scale }, support))
    }
}

fn variance_of(sd: f64) -> Result<f64, Error> {
    Error::unless_positive("sd", sd).map(|sd| sd * sd)
}

impl<P> Model for SubPsi<P> {
    #[inline]
    fn range(&self) -> Interval {
        self.support.range()
    }
}

impl<P: Psi> Rate for SubPsi<P> {
    #[inline]
    fn exponent(&self, tally: &Tally, mean: f64) -> Evidence {
        let Evidence { value, slope } = self.psi.conjugate(tally.mean() - mean);
        Evidence {
            value: tally.n * value,
            slope: -tally.n * slope,
        }
    }

    #[inline]
    fn invert(&self, side: Side, tally: &Tally, level: Level) -> f64 {
        let deviation = self.psi.deviation(side.opposite(), tally.n, level);
        self.end_at(side, tally, deviation)
    }

    #[inline]
    fn exponent_convex_up_to(&self, tally: &Tally) -> f64 {
        tally.mean() - self.psi.deviations().lower
    }

    fn effort(&self) -> Effort {
        self.psi.effort()
    }
}
