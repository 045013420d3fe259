//! Laws that a config gives by their shapes.

use std::sync::Arc;

use bounds::Interval;
use input::config::Param;
use laws::{BetaRewards, GammaRewards, LogNormalRewards, ParetoRewards, WeibullRewards};

use super::keys::{BETA_SHAPES, COUNT, SCALES, SHAPES};
use super::{Arm, ArmsBuilder, parameters};
use crate::Entry;

/// The entry of a `law` that is given by these `keys`, each with the values that it allows.
fn entry<const N: usize>(
    [name, title, formula]: [&'static str; 3],
    keys: [(Param, Interval); N],
    law: fn([f64; N]) -> Arm,
) -> Entry<ArmsBuilder> {
    Entry {
        name,
        title,
        formula,
        paper: None,
        params: keys.iter().map(|key| key.0).chain([COUNT]).collect(),
        build: Arc::new(move |section| {
            Ok(parameters(section, keys)?.into_iter().map(law).collect())
        }),
    }
}

const SHAPE: Param = Param::required("shape", "the shape: one value, or one an arm");
const SCALE: Param = Param::optional(
    "scale",
    "1",
    "the scale, not the rate: one value, or one an arm",
);

pub(super) fn gamma() -> Entry<ArmsBuilder> {
    let formula = "A reward has a density in proportion to x^(shape − 1) exp(−x/scale), for x > 0. The mean is shape · scale.";
    let keys = [(SHAPE, SHAPES), (SCALE, SCALES)];
    entry(["gamma", "Gamma", formula], keys, |[shape, scale]| {
        Arm::of(GammaRewards::new(shape, scale))
    })
}

/// Past this shape the variance would be lost to rounding.
const LARGEST_WEIBULL_SHAPE: f64 = 1e3;

pub(super) fn weibull() -> Entry<ArmsBuilder> {
    let formula = "A reward exceeds x with probability exp(−(x/scale)^shape). The mean is scale · Γ(1 + 1/shape).";
    let shapes = Interval::new(SHAPES.lower, LARGEST_WEIBULL_SHAPE);
    let keys = [(SHAPE, shapes), (SCALE, SCALES)];
    entry(["weibull", "Weibull", formula], keys, |[shape, scale]| {
        Arm::from(WeibullRewards::simplest(shape, scale))
    })
}

const MINIMUM: Param =
    Param::optional("minimum", "1", "the least reward: one value, or one an arm");

pub(super) fn pareto() -> Entry<ArmsBuilder> {
    let formula = "A reward exceeds x ≥ minimum with probability (minimum/x)^shape. The mean is minimum · shape/(shape − 1), and is infinite for a shape of 1 or less.";
    let keys = [(SHAPE, SHAPES), (MINIMUM, SCALES)];
    entry(["pareto", "Pareto", formula], keys, |[shape, minimum]| {
        Arm::of(ParetoRewards::new(shape, minimum))
    })
}

pub(super) const DEGREES: Param = Param::required(
    "degrees",
    "the degrees of freedom, whole or not: one value, or one an arm",
);

pub(super) fn chi_square() -> Entry<ArmsBuilder> {
    let formula =
        "A reward is gamma with shape degrees/2 and scale 2. The mean is the degrees of freedom.";
    let keys = [(DEGREES, Interval::new(2.0 * SHAPES.lower, SHAPES.upper))];
    entry(["chi-square", "Chi-square", formula], keys, |[degrees]| {
        Arm::of(GammaRewards::chi_square(degrees))
    })
}

const ALPHA: Param = Param::required("alpha", "the first shape: one value, or one an arm");
const BETA: Param = Param::required("beta", "the second shape: one value, or one an arm");

pub(super) fn beta() -> Entry<ArmsBuilder> {
    let formula = "A reward has a density in proportion to x^(alpha − 1) (1 − x)^(beta − 1), on [0, 1]. The mean is alpha/(alpha + beta).";
    let keys = [(ALPHA, BETA_SHAPES), (BETA, BETA_SHAPES)];
    entry(["beta", "Beta", formula], keys, |[alpha, beta]| {
        Arm::of(BetaRewards::new(alpha, beta))
    })
}

const MU: Param = Param::optional(
    "mu",
    "0",
    "the mean of a reward's logarithm: one value, or one an arm",
);
const SIGMA: Param = Param::optional(
    "sigma",
    "1",
    "the standard deviation of that logarithm: one value, or one an arm",
);

pub(super) fn lognormal() -> Entry<ArmsBuilder> {
    let formula =
        "A reward's logarithm is drawn from N(mu, sigma²). The mean is exp(mu + sigma²/2).";
    let keys = [
        (MU, Interval::new(-50.0, 50.0)),
        (SIGMA, Interval::new(1e-6, 10.0)),
    ];
    entry(["lognormal", "Lognormal", formula], keys, |[mu, sigma]| {
        Arm::of(LogNormalRewards::new(mu, sigma))
    })
}
