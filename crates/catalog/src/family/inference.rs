//! What a family's type offers to the bounds and policies that cannot take every family.

use bounds::family::{Bernoulli, Gamma, GammaKernel, HalfMixture};
use bounds::{Bound, ChiSquareQuantile};
use policies::best_arm::Comparable;
use policies::thompson::Conjugate;

/// A value that a blueprint can keep for each arm, and that its runs can share.
pub trait Shareable: Copy + PartialEq + Send + Sync + 'static {}

impl<T: Copy + PartialEq + Send + Sync + 'static> Shareable for T {}

/// The type of a family in the registry.
///
/// Its supertraits serve every bound and policy but the few that these methods name. Those refuse
/// a family that answers `None`.
pub trait Inference: HalfMixture + Conjugate + Shareable {
    /// Whether its KL takes no logarithm, so that a virtual call would add much to its cost.
    const HAS_QUADRATIC_KL: bool = false;

    /// Itself, if its statistic has a gamma law: for `chi-square-quantile`, and for the tighter
    /// form of `kaufmann-koolen`.
    fn gamma_kernel(self) -> Option<impl GammaKernel + Shareable> {
        None::<Gamma>
    }

    /// The bound whose upper end is a quantile of the posterior: for `bayes-ucb`.
    fn posterior_quantile(self) -> Option<impl Bound + Shareable> {
        self.gamma_kernel().map(ChiSquareQuantile::new)
    }

    /// Itself, if it is [`Comparable`]: for the best-arm rules that stop by the pairwise test.
    fn comparable(self) -> Option<impl Comparable + Shareable> {
        None::<Bernoulli>
    }

    /// Why the means of these families' statistics need not be in the order of the mean rewards.
    /// No policy then takes them.
    fn disorder(_each: &[Self]) -> Option<&'static str> {
        None
    }
}
