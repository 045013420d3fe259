//! Laws whose sums have no simple form, so that each round is drawn by itself.

use rand::RngExt;
use rand_distr::{Exp1, Gamma};

use super::{Rewards, positive};
use crate::Stream;

/// Weibull rewards: `scale`·E^(1/`shape`), where E is a standard exponential.
#[derive(Clone, Copy, Debug)]
pub struct WeibullRewards {
    power: f64,
    scale: f64,
}

impl WeibullRewards {
    /// The law with this shape and scale.
    ///
    /// # Panics
    ///
    /// Unless both are finite and positive.
    pub fn new(shape: f64, scale: f64) -> Self {
        Self {
            power: positive(shape).recip(),
            scale: positive(scale),
        }
    }
}

impl Rewards for WeibullRewards {
    fn fill(&self, rng: &mut Stream, rewards: &mut [f64]) {
        rewards.fill_with(|| (self.scale * exponential(rng).powf(self.power)).min(f64::MAX));
    }
}

/// Pareto rewards: `minimum`·exp(E/`shape`), where E is a standard exponential.
#[derive(Clone, Copy, Debug)]
pub struct ParetoRewards {
    log_mean: f64,
    minimum: f64,
}

impl ParetoRewards {
    /// The law with this shape and least value.
    ///
    /// # Panics
    ///
    /// Unless both are finite and positive.
    pub fn new(shape: f64, minimum: f64) -> Self {
        Self {
            log_mean: positive(shape).recip(),
            minimum: positive(minimum),
        }
    }
}

impl Rewards for ParetoRewards {
    fn fill(&self, rng: &mut Stream, rewards: &mut [f64]) {
        let mut growth = || (exponential(rng) * self.log_mean).exp();
        rewards.fill_with(|| (self.minimum * growth()).min(f64::MAX));
    }
}

/// Beta rewards, on \[0, 1\]: X/(X + Y) for two gamma draws, in a third of the time of `rand_distr`'s.
///
/// A gamma draw of shape k < 1 is one of shape k + 1 times exp(−E/k). Only the ratio of the two
/// factors is formed, since both may underflow.
#[derive(Clone, Copy, Debug)]
pub struct BetaRewards {
    gammas: [Gamma<f64>; 2],
    /// 1/k for a shape under 1, and otherwise 0.
    shrinks: [f64; 2],
}

impl BetaRewards {
    /// The law with mean `alpha`/(`alpha` + `beta`).
    ///
    /// # Panics
    ///
    /// Unless both are finite and positive.
    pub fn new(alpha: f64, beta: f64) -> Self {
        let shapes = [alpha, beta].map(positive);
        let raised = shapes.map(|shape| if shape < 1.0 { shape + 1.0 } else { shape });
        Self {
            gammas: raised.map(|shape| Gamma::new(shape, 1.0).expect("it is positive")),
            shrinks: shapes.map(|shape| if shape < 1.0 { shape.recip() } else { 0.0 }),
        }
    }
}

impl Rewards for BetaRewards {
    fn fill(&self, rng: &mut Stream, rewards: &mut [f64]) {
        let ([first, second], [own, other]) = (&self.gammas, self.shrinks);
        rewards.fill_with(|| {
            // The floor keeps 0/0 out.
            let x = rng.sample(first).max(f64::MIN_POSITIVE);
            let mut y = rng.sample(second).max(f64::MIN_POSITIVE);
            if own + other > 0.0 {
                y *= (own * exponential(rng) - other * exponential(rng)).exp();
            }
            x / (x + y)
        });
    }
}

/// Rewards spread evenly over an interval.
#[derive(Clone, Copy, Debug)]
pub struct UniformRewards {
    low: f64,
    high: f64,
}

impl UniformRewards {
    /// The law on \[`low`, `high`\].
    ///
    /// # Panics
    ///
    /// Unless the width is finite and positive.
    pub fn new(low: f64, high: f64) -> Self {
        positive(high - low);
        Self { low, high }
    }
}

impl Rewards for UniformRewards {
    fn fill(&self, rng: &mut Stream, rewards: &mut [f64]) {
        let Self { low, high } = *self;
        rewards.fill_with(|| (low + (high - low) * rng.random::<f64>()).min(high));
    }
}

fn exponential(rng: &mut Stream) -> f64 {
    rng.sample(Exp1)
}
