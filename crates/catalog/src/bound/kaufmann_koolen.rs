//! The mixture-martingale sequence of Kaufmann and Koolen.

use std::sync::Arc;

use bounds::KaufmannKoolen;
use bounds::validity::Holds;
use input::Result;
use input::config::Section;

use super::{Blueprint, BoundBuilder, Context, Method, assume, tallied};
use crate::family::{self, Families, Inference};
use crate::{Entry, with_families};

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "kaufmann-koolen",
        title: "Kaufmann-Koolen",
        formula: "For both ends together, the set of m with n KL(S/n, m) ≤ 2 ln(4 + ln n) + min (g(λ) + level)/λ over ½ < λ < 1, where g(λ) = 2λ − 2λ ln 4λ + ln ζ(2λ) − κ ln(1 − λ), and κ is ½ for a Gaussian statistic and 1 for a gamma one. For other families each end has its own threshold, 3 ln(1 + ln n) + min y (level + ln ζ(2) − 2 ln ln y) over 1 < y ≤ 3/2.",
        paper: Some(
            "Kaufmann and Koolen, Mixture martingales revisited with applications to sequential tests and confidence intervals (2021)",
        ),
        params: family::params(&[]),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws from its family",
            read,
        }),
    }
}

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    assume::families(section, context)?.bound(|families| match families {
        Families::Gaussian(each) => tallied(each, |family| Ok(KaufmannKoolen::gaussian(family))),
        others => with_families!(others, |each| tightest(each)),
    })
}

fn tightest(families: Vec<impl Inference>) -> Result<Vec<Method>> {
    match (families.iter().map(|family| family.gamma_kernel())).collect::<Option<_>>() {
        Some(kernels) => tallied(kernels, |kernel| Ok(KaufmannKoolen::gamma(kernel))),
        None => tallied(families, |family| Ok(KaufmannKoolen::new(family))),
    }
}
