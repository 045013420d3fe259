//! The one place that turns the names of families into types.

use bounds::family::{Bernoulli, ChiSquare, Gamma, Gaussian, Poisson, Transformed};
use bounds::fit::Premise;
use input::Result;
use input::config::{Param, Section};

use super::Inference;

/// The key that names a family.
pub const FAMILY: Param = Param::derived(
    "family",
    "the arms' own",
    "the family of laws that the policy assumes",
);

/// One family for each arm. They are of one type, but their known parameters may differ.
#[derive(Clone, Debug, PartialEq)]
pub enum Families {
    /// Any rewards in \[0, 1\].
    Bernoulli(Vec<Bernoulli>),
    /// Sub-Gaussian rewards.
    Gaussian(Vec<Gaussian>),
    /// Counts.
    Poisson(Vec<Poisson>),
    /// Gamma laws of a known shape, and exponential ones.
    Gamma(Vec<Gamma>),
    /// Laws of which some transform has a gamma law.
    Transformed(Vec<Transformed>),
    /// Chi-square laws.
    ChiSquare(Vec<ChiSquare>),
}

/// Evaluates an expression with the vector inside a [`Families`], whatever its type:
/// `with_families!(families, |each| each.len())`. Its items are [`Inference`].
#[macro_export]
macro_rules! with_families {
    ($families:expr, |$each:ident| $body:expr) => {
        match $families {
            $crate::family::Families::Bernoulli($each) => $body,
            $crate::family::Families::Gaussian($each) => $body,
            $crate::family::Families::Poisson($each) => $body,
            $crate::family::Families::Gamma($each) => $body,
            $crate::family::Families::Transformed($each) => $body,
            $crate::family::Families::ChiSquare($each) => $body,
        }
    };
}

impl Families {
    /// What the first family takes for granted. No data in \[0, 1\] are more spread than a coin.
    pub fn premise(&self) -> Option<Premise> {
        let is_bounded = matches!(self, Self::Bernoulli(_));
        (!is_bounded).then(|| with_families!(self, |each| Premise::family(each[0])))
    }

    /// Refuses families that cannot rank arms by their mean rewards.
    pub(crate) fn check_order(&self, section: &Section) -> Result<()> {
        let disorder = with_families!(self, |each| Inference::disorder(each));
        disorder.map_or(Ok(()), |disorder| Err(section.fault(&FAMILY, disorder)))
    }
}
