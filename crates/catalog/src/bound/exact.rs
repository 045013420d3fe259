//! The exact intervals of the textbooks, from the quantiles of a known law.

use std::sync::Arc;

use bounds::fit::Premise;
use bounds::validity::Holds;
use bounds::{ChiSquareQuantile, ClopperPearson, Interval, Student};

use super::{BoundBuilder, assume, tallied};
use crate::family::{self, FAMILY, Inference};
use crate::{Entry, with_families};

pub(super) fn clopper_pearson() -> Entry<BoundBuilder> {
    Entry {
        name: "clopper-pearson",
        title: "Clopper-Pearson",
        formula: "The upper end is the p with P(Binomial(n, p) ≤ S) = δ, and the lower end that with P(Binomial(n, p) ≥ S) = δ.",
        paper: Some(
            "Clopper and Pearson, The use of confidence or fiducial limits illustrated in the case of the binomial (1934)",
        ),
        params: Vec::new(),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "draws that are 0 or 1",
            read: |_, context| {
                let assumed = assume::members(ClopperPearson, "bernoulli", Interval::UNIT, context);
                assumed.bound(|each| tallied(each, Ok))
            },
        }),
    }
}

pub(super) fn student() -> Entry<BoundBuilder> {
    Entry {
        name: "student",
        title: "Student",
        formula: "The radius is s t(1 − δ; n − 1)/√n, where s is the sample's standard deviation.",
        paper: Some("Student, The probable error of a mean (1908)"),
        params: Vec::new(),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "Gaussian draws",
            read: |_, context| {
                assume::members(Student, "gaussian", Interval::REAL, context)
                    .resting_on(Premise::gaussian_mean())
                    .bound(|each| tallied(each, Ok))
            },
        }),
    }
}

pub(super) fn chi_square_quantile() -> Entry<BoundBuilder> {
    Entry {
        name: "chi-square-quantile",
        title: "Chi-square quantiles",
        formula: "With k the shape of the statistic's gamma law, the upper end is 2kS over the δ quantile of χ²(2nk), and the lower end 2kS over the 1 − δ quantile.",
        paper: Some("Casella and Berger, Statistical inference (2002), section 9.2"),
        params: family::params(&[]),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "draws from its family: exponential, gamma, weibull, pareto or gaussian-sd",
            read: |section, context| {
                let assumed = assume::families(section, context)?;
                let fault =
                    "must be exponential, gamma, weibull, pareto or gaussian-sd for this bound";
                let unfit = || section.fault(&FAMILY, fault);
                assumed.bound(|families| {
                    with_families!(families, |each| tallied(each, |family| {
                        let kernel = family.gamma_kernel().ok_or_else(unfit);
                        kernel.map(ChiSquareQuantile::new)
                    }))
                })
            },
        }),
    }
}
