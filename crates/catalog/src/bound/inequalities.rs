//! The classical inequalities for a bounded mean at one sample size.

use std::sync::Arc;

use bounds::validity::Holds;
use bounds::{Bentkus, EmpiricalBernstein, PhanThomasLearnedMiller};

use super::assume::{self, SD, SUPPORT, on_bounded_sample};
use super::{BoundBuilder, chernoff, psi, tallied};
use crate::Entry;

pub(super) fn hoeffding() -> Entry<BoundBuilder> {
    Entry {
        name: "hoeffding",
        title: "Hoeffding",
        formula: "The radius is (b − a) √(level / (2n)).",
        paper: Some(
            "Boucheron, Lugosi and Massart, Concentration inequalities (2013), theorem 2.8",
        ),
        params: vec![SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "draws in the support",
            read: |section, context| chernoff::over_psi(psi::bounded(section, context)?),
        }),
    }
}

pub(super) fn bennett() -> Entry<BoundBuilder> {
    Entry {
        name: "bennett",
        title: "Bennett",
        formula: "The radius r solves n (sd/B)² h(Br/sd²) = level, with B = b − a and h(z) = (1 + z) ln(1 + z) − z.",
        paper: Some(
            "Boucheron, Lugosi and Massart, Concentration inequalities (2013), theorem 2.9",
        ),
        params: vec![SUPPORT, SD],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "draws in the support, with a standard deviation of at most sd",
            read: |section, context| chernoff::over_psi(psi::bennett(section, context)?),
        }),
    }
}

pub(super) fn bernstein() -> Entry<BoundBuilder> {
    Entry {
        name: "bernstein",
        title: "Bernstein",
        formula: "The radius is sd √(2 level / n) + (b − a) level / (3n).",
        paper: Some(
            "Boucheron, Lugosi and Massart, Concentration inequalities (2013), theorem 2.10",
        ),
        params: vec![SUPPORT, SD],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "draws in the support, with a standard deviation of at most sd",
            read: |section, context| chernoff::over_psi(psi::bernstein(section, context)?),
        }),
    }
}

pub(super) fn bentkus() -> Entry<BoundBuilder> {
    Entry {
        name: "bentkus",
        title: "Bentkus",
        formula: "The radius is u/n, for the least u with inf E(G − x)₊²/(u − x)² ≤ δ over x < u. G is the sum of n terms that are B = b − a with probability sd²/(sd² + B²), and otherwise −sd²/B.",
        paper: Some("Bentkus, On Hoeffding's inequalities (2004)"),
        params: vec![SUPPORT, SD],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "draws in the support, with a standard deviation of at most sd",
            read: |section, context| {
                let assumed = assume::bounded(section, context)?.with_sd(section, context)?;
                assumed.bound(|each| {
                    tallied(each, |(support, sd)| {
                        section.check(&SD, Bentkus::new(support, sd))
                    })
                })
            },
        }),
    }
}

pub(super) fn empirical_bernstein() -> Entry<BoundBuilder> {
    Entry {
        name: "empirical-bernstein",
        title: "Empirical Bernstein",
        formula: "The radius is √(2 s² ln(2/δ) / n) + 7 (b − a) ln(2/δ) / (3 (n − 1)), where s² is the sample's variance.",
        paper: Some(
            "Maurer and Pontil, Empirical Bernstein bounds and sample variance penalization (2009)",
        ),
        params: vec![SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "draws in the support",
            read: |section, context| {
                assume::bounded(section, context)?.bound(|each| {
                    tallied(each, |support| {
                        section.check(&SUPPORT, EmpiricalBernstein::new(support))
                    })
                })
            },
        }),
    }
}

pub(super) fn phan() -> Entry<BoundBuilder> {
    Entry {
        name: "phan",
        title: "Phan-Thomas-Learned-Miller",
        formula: "The upper end is the 1 − δ quantile, over sorted uniforms U, of the largest b − Σ Uᵢ (yᵢ₊₁ − yᵢ) over the sorted samples y whose Anderson bound is at most that of the data. The lower end mirrors it. An interval takes time of order n² up to 1,000 observations.",
        paper: Some(
            "Phan, Thomas and Learned-Miller, Towards practical mean bounds for small samples (2021)",
        ),
        params: vec![SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "draws in the support",
            read: |section, context| {
                // The sample, and for an interval a copy, room to sort that, and a table of factorials.
                Ok(
                    on_bounded_sample(section, context, PhanThomasLearnedMiller::new)?
                        .keeping_for_each(32),
                )
            },
        }),
    }
}
