use std::f64::consts::E;

use bounds::Interval;
use rand::RngExt;

use super::rescaled;
use crate::ties::fair_turn;
use crate::weights::Weights;
use crate::{Policy, Stream};

/// Past this logarithm of a weight, all are scaled down.
const HEAVIEST: f64 = 300.0;
/// A weight that passes its cap gets a new one this much higher, which lasts for many pulls.
const HEADROOM: f64 = 1.05;

/// Plays arm i with probability pᵢ = (1 − γ) wᵢ/Σw + γ/K, and multiplies its weight by
/// exp(γx/(K pᵢ)), where x is the reward rescaled to \[0, 1\].
///
/// Auer, Cesa-Bianchi, Freund and Schapire (2002), *The nonstochastic multiarmed bandit problem*.
#[derive(Clone, Debug)]
pub struct Exp3 {
    gamma: f64,
    range: Interval,
    /// Kept apart from the weights, so that an arm can come back from any distance.
    log_weights: Vec<f64>,
    weights: Vec<f64>,
    total: f64,
    /// An arm is proposed by its cap, and kept in the ratio of its weight to that.
    caps: Vec<f64>,
    proposals: Weights,
}

impl Exp3 {
    /// Takes γ in \[0, 1\], and the rewards' range.
    pub fn new(arms: usize, gamma: f64, range: Interval) -> Self {
        Self {
            gamma,
            range,
            log_weights: vec![0.0; arms],
            weights: vec![1.0; arms],
            total: arms as f64,
            caps: vec![1.0; arms],
            proposals: Weights::new((0..arms).map(|_| 1.0)),
        }
    }

    /// The γ of the paper's Corollary 3.2: min(1, √(K ln K/((e − 1) T))).
    pub fn tuned_gamma(arms: usize, horizon: u64) -> f64 {
        let arms = arms as f64;
        let square = arms * arms.ln() / ((E - 1.0) * horizon as f64);
        square.sqrt().min(1.0)
    }

    /// The chance that `arm` is played next.
    pub fn chance(&self, arm: usize) -> f64 {
        (1.0 - self.gamma) * self.weights[arm] / self.total + self.gamma / self.weights.len() as f64
    }

    #[cold]
    fn scale_down(&mut self, log_factor: f64) {
        for (log, weight) in self.log_weights.iter_mut().zip(&mut self.weights) {
            *log -= log_factor;
            *weight = log.exp();
        }
        self.total = self.weights.iter().sum();
        self.caps.clone_from(&self.weights);
        self.proposals = Weights::new(self.caps.iter().copied());
    }
}

impl Policy for Exp3 {
    #[inline]
    fn choose(&mut self, rng: &mut Stream) -> usize {
        if rng.random::<f64>() < self.gamma {
            return fair_turn(self.weights.len(), rng);
        }
        loop {
            let arm = self.proposals.draw(rng);
            if rng.random::<f64>() * self.caps[arm] < self.weights[arm] {
                return arm;
            }
        }
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64) {
        let estimate = rescaled(reward, self.range) / self.chance(arm);
        if estimate == 0.0 {
            return;
        }
        self.log_weights[arm] += self.gamma * estimate / self.weights.len() as f64;
        let log_weight = self.log_weights[arm];
        let weight = log_weight.exp();
        self.total += weight - std::mem::replace(&mut self.weights[arm], weight);
        if log_weight > HEAVIEST {
            self.scale_down(log_weight);
        } else if weight > self.caps[arm] {
            self.caps[arm] = HEADROOM * weight;
            self.proposals.set(arm, self.caps[arm]);
        }
    }
}
