use bounds::Family;
use bounds::family::Bernoulli;

use super::{Allocation, Goal, Law};

/// The fewest draws that a δ-correct rule can take on average.
#[derive(Clone, Debug, PartialEq)]
pub struct LowerBound {
    /// T*: the least characteristic time of a good arm.
    pub time: f64,
    /// The shares of the draws that attain it.
    pub weights: Vec<f64>,
    /// T*·kl((1 − δ)/m, δ) for m good arms, or 0 if (1 − δ)/m ≤ δ. A rule names one of them with
    /// probability at least (1 − δ)/m, and could do so only with probability δ were it not good.
    /// For one good arm this is Garivier and Kaufmann's T*·kl(δ, 1 − δ).
    pub draws: f64,
}

impl LowerBound {
    /// The bound for arms whose statistics have these `means`, of which those listed are `good`.
    /// `None` unless T* is finite and positive.
    pub fn new(laws: &[&dyn Law], means: &[f64], good: &[usize], goal: Goal) -> Option<Self> {
        let mut allocation = Allocation::new(laws, goal.epsilon);
        let times = (good.iter()).filter_map(|&arm| Some((arm, allocation.solve(means, arm)?)));
        let (easiest, _) = times.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let time = allocation.solve(means, easiest)?;
        let delta = goal.delta.get();
        let named = ((1.0 - delta) / good.len() as f64).max(delta);
        Some(Self {
            time,
            weights: allocation.weights().to_vec(),
            draws: time * Bernoulli.kl(named, delta),
        })
    }
}
