//! What a bound estimates.

use crate::arms::Arm;

/// The quantity that an interval is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its name in print.
    pub name: &'static str,
    /// The family whose laws have it, or `None` if every law does.
    family: Option<&'static str>,
    is_mean: bool,
}

impl Parameter {
    /// The mean of an observation.
    pub const MEAN: Self = Self {
        name: "mean",
        family: None,
        is_mean: true,
    };
    /// The standard deviation of a Gaussian.
    pub const SD: Self = Self::of("gaussian-sd", "sd");

    /// The parameter that only the arms which are [members](Arm::member_of) of `family` have.
    pub const fn of(family: &'static str, name: &'static str) -> Self {
        Self {
            name,
            family: Some(family),
            is_mean: false,
        }
    }

    /// The same, where it is the mean under another name, as degrees of freedom are.
    #[must_use]
    pub const fn equal_to_the_mean(mut self) -> Self {
        self.is_mean = true;
        self
    }

    /// Its true value, if the arm's law has one.
    pub fn truth(self, arm: &Arm) -> Option<f64> {
        let truth = (self.family).map_or(Some(arm.mean), |family| arm.parameter(family));
        truth.filter(|truth| truth.is_finite())
    }

    /// Whether the two are one quantity.
    pub fn is_same_as(self, other: Self) -> bool {
        self == other || (self.is_mean && other.is_mean)
    }
}
