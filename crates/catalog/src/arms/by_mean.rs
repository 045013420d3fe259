//! Laws that a config gives by their means.

use std::sync::Arc;

use bounds::Interval;
use input::config::{Param, Positive};
use laws::{BernoulliRewards, GammaRewards, GaussianRewards, PoissonRewards, StudentRewards};

use super::by_shape::DEGREES;
use super::keys::{SCALES, SHAPES, within};
use super::{Arm, ArmsBuilder, Means, per_arm};
use crate::Entry;

pub(super) fn bernoulli() -> Entry<ArmsBuilder> {
    Entry {
        name: "bernoulli",
        title: "Bernoulli",
        formula: "A reward is 1 with a probability equal to the arm's mean, and otherwise 0.",
        paper: None,
        params: Means::params(&[]),
        build: Arc::new(|section| {
            Means::read(section)?.arms(section, "a Bernoulli", Interval::UNIT, |_, mean| {
                Arm::of(BernoulliRewards::new(mean))
            })
        }),
    }
}

const SD: Param = Param::optional(
    "sd",
    "1",
    "the standard deviation: one value, or one an arm",
);

pub(super) fn gaussian() -> Entry<ArmsBuilder> {
    Entry {
        name: "gaussian",
        title: "Gaussian",
        formula: "A reward is drawn from N(mean, sd²).",
        paper: None,
        params: Means::params(&[SD]),
        build: Arc::new(|section| {
            let means = Means::read(section)?;
            let sds: Vec<Positive> = per_arm(section, &SD, means.count())?;
            means.arms(section, "a Gaussian", Interval::REAL, move |index, mean| {
                Arm::of(GaussianRewards::new(mean, sds[index].0))
            })
        }),
    }
}

const POISSON_MEANS: Interval = Interval::new(0.0, 1e9);

pub(super) fn poisson() -> Entry<ArmsBuilder> {
    Entry {
        name: "poisson",
        title: "Poisson",
        formula: "A reward is k with probability exp(−mean) meanᵏ / k!.",
        paper: None,
        params: Means::params(&[]),
        build: Arc::new(|section| {
            Means::read(section)?.arms(section, "a Poisson", POISSON_MEANS, |_, mean| {
                Arm::of(PoissonRewards::new(mean))
            })
        }),
    }
}

pub(super) fn exponential() -> Entry<ArmsBuilder> {
    Entry {
        name: "exponential",
        title: "Exponential",
        formula: "A reward has the density exp(−x/mean) / mean, for x > 0.",
        paper: None,
        params: Means::params(&[]),
        build: Arc::new(|section| {
            Means::read(section)?.arms(section, "an exponential", SCALES, |_, mean| {
                Arm::of(GammaRewards::exponential(mean))
            })
        }),
    }
}

const SCALE: Param = Param::optional(
    "scale",
    "1",
    "the scale, which is under the standard deviation: one value, or one an arm",
);

pub(super) fn student() -> Entry<ArmsBuilder> {
    Entry {
        name: "student",
        title: "Student",
        formula: "A reward is mean + scale · T, where T has Student's law. The variance is scale² · degrees/(degrees − 2), and is infinite for 2 degrees or fewer. With 1 or fewer there is no mean, and `means` gives the median.",
        paper: None,
        params: Means::params(&[DEGREES, SCALE]),
        build: Arc::new(|section| {
            let means = Means::read(section)?;
            let degrees: Vec<f64> = per_arm(section, &DEGREES, means.count())?;
            for &degrees in &degrees {
                section.check(&DEGREES, within(SHAPES, degrees))?;
            }
            let scales: Vec<Positive> = per_arm(section, &SCALE, means.count())?;
            means.arms(section, "a Student", Interval::REAL, move |index, mean| {
                Arm::of(StudentRewards::new(mean, scales[index].0, degrees[index]))
            })
        }),
    }
}
