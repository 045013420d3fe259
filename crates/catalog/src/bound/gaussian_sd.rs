//! Bounds for a Gaussian's sd, when its mean is unknown.

use std::sync::Arc;

use bounds::fit::Premise;
use bounds::validity::{Anytime, Holds};
use bounds::{
    Bound, Bregman, ChiSquareQuantile, Delta, Interval, JointGaussian, Stream, Tallied, UnknownMean,
};
use input::Result;

use super::keys::{C, TARGET, regulariser};
use super::{Blueprint, BoundBuilder, Context, Method, assume, bregman};
use crate::Entry;
use crate::family::Parameter;

pub(super) fn bregman_sd() -> Entry<BoundBuilder> {
    Entry {
        name: "bregman-sd",
        title: "Bregman, mean unknown",
        formula: "For the sd, and both ends together: the Bregman set of the family gaussian-sd, on Helmert's residuals (xₙ − x̄ₙ₋₁) √((n − 1)/n), which are independent draws of N(0, sd²).",
        paper: Some(bregman::PAPER),
        params: vec![C, TARGET],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "Gaussian draws",
            read: |section, context| {
                let c = regulariser(section, context)?;
                on_gaussian_sd(context, move |delta| {
                    UnknownMean::new(|family| Bregman::new(family, c), delta)
                })
            },
        }),
    }
}

pub(super) fn joint_sd() -> Entry<BoundBuilder> {
    Entry {
        name: "joint-sd",
        title: "Bregman, joint region",
        formula: "For the sd, and both ends together: the sds in the joint region for a Gaussian's mean and sd. It holds together with the means of bregman's family gaussian-joint, at one δ.",
        paper: Some(bregman::PAPER),
        params: vec![C, TARGET],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "Gaussian draws",
            read: |section, context| {
                let c = regulariser(section, context)?;
                let joint = section.check(&C, JointGaussian::new(c))?;
                on_gaussian_sd(context, move |delta| {
                    Ok(Projection(joint.stream(delta), delta))
                })
            },
        }),
    }
}

#[derive(Clone)]
struct Projection(Tallied<JointGaussian>, Delta);

impl Stream for Projection {
    type Validity = Anytime;

    fn update(&mut self, observation: f64) -> std::result::Result<(), bounds::Error> {
        self.0.update(observation)
    }

    fn interval(&self) -> Interval {
        self.0.bound().sd_interval(self.0.tally(), self.1)
    }

    fn state(&mut self) -> Option<Vec<&mut f64>> {
        self.0.state()
    }
}

pub(super) fn chi_square_sd() -> Entry<BoundBuilder> {
    Entry {
        name: "chi-square-sd",
        title: "Chi-square quantiles, mean unknown",
        formula: "For the sd: the upper end is √(Σ(x − x̄)²/q), where q is the δ quantile of χ²(n − 1), and the lower end takes the 1 − δ quantile.",
        paper: Some("Casella and Berger, Statistical inference (2002), section 9.2"),
        params: Vec::new(),
        build: Arc::new(BoundBuilder {
            holds: Holds::AtOneTime,
            assumes: "Gaussian draws",
            read: |_, context| {
                on_gaussian_sd(context, |delta| {
                    UnknownMean::new(|family| Ok(ChiSquareQuantile::new(family)), delta)
                })
            },
        }),
    }
}

/// A bound for the sd of a Gaussian whose mean is unknown.
fn on_gaussian_sd<S: Stream + Clone + Send + Sync + 'static>(
    context: &Context,
    start: impl Fn(Delta) -> std::result::Result<S, bounds::Error> + Send + Sync + 'static,
) -> Result<Blueprint> {
    let method = Method::sequential(|tally| (tally.scatter / tally.n).sqrt(), start);
    let mut assumed = assume::members(method, "gaussian-sd", Interval::REAL, context);
    assumed.parameter = Parameter::SD;
    assumed.resting_on(Premise::gaussian_sd()).bound(Ok)
}
