//! The list of the families, and the one place that turns their names into types.

use super::FamilyBuilder;
use crate::registry::Entry;

/// Hands the list to the macro `$then`. A line names a family's module, and, if no other line has
/// its type, that type and a variant of [`Families`] for it.
#[doc(hidden)]
#[macro_export]
macro_rules! list_families {
    ($($then:ident)::+!($($arguments:tt)*)) => {
        $($then)::+! {
            ($($arguments)*)
            bernoulli => Bernoulli(bounds::family::Bernoulli),
            gaussian => Gaussian(bounds::family::Gaussian),
            poisson => Poisson(bounds::family::Poisson),
            exponential,
            gamma => Gamma(bounds::family::Gamma),
            weibull => Transformed(super::Transformed),
            pareto,
            chi_square => ChiSquare(bounds::family::ChiSquare),
            gaussian_sd,
        }
    };
}

macro_rules! define {
    (() $($module:ident $(=> $variant:ident($family:ty))?,)*) => {
        pub(crate) fn built_in() -> Vec<Entry<FamilyBuilder>> {
            vec![$(super::$module::entry()),*]
        }

        /// One family for each arm. They are of one type, but their known parameters may differ.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Families {
            $($(
                #[doc = concat!("Of the type `", stringify!($variant), "`.")]
                $variant(Vec<$family>),
            )?)*
        }
    };
}

list_families!(define!());

/// Evaluates an expression with the vector inside a [`Families`], whatever its type:
/// `with_families!(families, |each| each.len())`. Its items are [`Inference`](crate::family::Inference).
#[macro_export]
macro_rules! with_families {
    ($families:expr, |$each:ident| $body:expr) => {
        $crate::list_families!($crate::match_families!($families, $each, $body))
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! match_families {
    (($families:expr, $each:ident, $body:expr) $($module:ident $(=> $variant:ident($family:ty))?,)*) => {
        match $families {
            $($($crate::family::Families::$variant($each) => $body,)?)*
        }
    };
}
