//! The sequences from Howard, Ramdas, McAuliffe and Sekhon's boundaries.

use std::sync::Arc;

use bounds::boundary::{EmpiricalVariance, Epochs, Stitched};
use bounds::validity::Holds;
use bounds::{Model, Support};
use input::Result;
use input::config::{Param, Positive, Section, distinct};

use super::assume::{self, Assumed, SD, SUPPORT};
use super::keys::{C, TARGET, regulariser};
use super::psi::{self, PSI, with_psis};
use super::{Blueprint, BoundBuilder, Context, tallied};
use crate::Entry;

const GROWTH: Param = Param::optional(
    "growth",
    "2",
    "η: each epoch has this many times the variance of the last",
);
const DECAY: Param = Param::optional(
    "decay",
    "1.4",
    "s: the kth epoch's share of δ is in proportion to k^−s",
);
const ESTIMATE_SD: Param = Param::derived(
    "estimate_sd",
    "true for data, unless `sd` or `psi` is given",
    "use the variance that the sample shows, which needs a finite `support`",
)
.shown_as("estimated sd");
const TYPICAL_SD: Param = Param::derived(
    "typical_sd",
    "half the support's width",
    "the standard deviation to tune for; a wrong one costs only width",
)
.shown_as("typical sd");

pub(super) fn stitched() -> Entry<BoundBuilder> {
    Entry {
        name: "stitched",
        title: "Stitched",
        formula: "The radius is (√(k₁² v ℓ + (k₂ c ℓ)²) + k₂ c ℓ)/n, where ℓ = level + ln ζ(s) + s ln(1 + ln(v/v₀)/ln η), k₁ = (η^¼ + η^−¼)/√2 and k₂ = (√η + 1)/2. The variance v is n ψ″(0), and c is ψ's sub-gamma scale. With `estimate_sd`, v is Σ(x − the mean before it)² and c = b − a. v is at least v₀, the variance of `target` observations, or of one.",
        paper: Some(
            "Howard, Ramdas, McAuliffe and Sekhon, Time-uniform, nonparametric, nonasymptotic confidence sequences (2021), theorems 1 and 4",
        ),
        params: distinct(
            &[TARGET, GROWTH, DECAY, ESTIMATE_SD, TYPICAL_SD],
            psi::PARAMS,
        ),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws from a sub-ψ law, or draws in the support",
            read: read_stitched,
        }),
    }
}

fn read_stitched(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let target = section
        .get_if_given(&TARGET)?
        .map_or(1.0, |Positive(size)| size);
    let (growth, decay) = (section.get(&GROWTH)?, section.get(&DECAY)?);
    section.check(&GROWTH, Epochs::new(growth, 2.0))?;
    let epochs = section.check(&DECAY, Epochs::new(growth, decay))?;
    let is_unknown = context.arms.is_empty() && !section.has(&SD) && !section.has(&PSI);
    if section.get_or(&ESTIMATE_SD, Some(is_unknown))? {
        let (assumed, variance) = bounded_with_typical_variance(section, context)?;
        return assumed.sequential(move |support, delta| {
            EmpiricalVariance::stitched(support, target * variance, epochs, delta)
        });
    }
    psi::read(section, context)?.bound(|psis| {
        with_psis!(psis, |each| tallied(each, |psi| section
            .check(&TARGET, Stitched::new(psi, target, epochs))))
    })
}

pub(super) fn gamma_exponential() -> Entry<BoundBuilder> {
    Entry {
        name: "gamma-exponential",
        title: "Gamma-exponential",
        formula: "For both ends together, on the scale of [0, 1], the radius is u/n, where G(v + ρ, u + v + ρ) − G(ρ, ρ) = ln(2/δ) and G(k, z) = ln Γ(k) + ln P(k, z) − k ln z + z. P is the regularised lower incomplete gamma function, v = Σ(x − the mean before it)², and ρ is c times the square of `typical_sd`.",
        paper: Some(
            "Howard, Ramdas, McAuliffe and Sekhon, Time-uniform, nonparametric, nonasymptotic confidence sequences (2021), theorem 4",
        ),
        params: vec![C, TARGET, TYPICAL_SD, SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws in the support",
            read: |section, context| {
                let c = regulariser(section, context)?;
                if !(1e-6..=1e12).contains(&c) {
                    return Err(section.fault(&C, format!("must be from 1e-6 to 1e12, not {c}")));
                }
                let (assumed, variance) = bounded_with_typical_variance(section, context)?;
                assumed.sequential(move |support, delta| {
                    EmpiricalVariance::gamma_exponential(support, c * variance, delta)
                })
            },
        }),
    }
}

/// Reads the support, and the square of [`TYPICAL_SD`] on the scale of \[0, 1\].
fn bounded_with_typical_variance(
    section: &mut Section,
    context: &Context,
) -> Result<(Assumed<Vec<Support>>, f64)> {
    let assumed = assume::bounded(section, context)?;
    let width = assumed.models[0].range().width();
    let Positive(sd) = section.get_or(&TYPICAL_SD, Some(Positive(0.5 * width)))?;
    if !(1e-6..=0.5).contains(&(sd / width)) {
        let fault = format!("must be from a millionth to a half of the support's width, {width}");
        return Err(section.fault(&TYPICAL_SD, fault));
    }
    Ok((assumed, (sd / width).powi(2)))
}
