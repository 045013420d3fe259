use bounds::Interval;
use rand::RngExt;

use super::rescaled;
use super::series::Series;
use crate::floats::smaller;
use crate::{Bandit, Policy, Stream, play_plain};

/// Newton's method stops once the chances sum to within this of 1.
const TOLERANCE: f64 = 1e-10;
/// With fewer arms, passes over all of them are quicker than a [`Series`].
const MANY_ARMS: usize = 12;
/// Before this round x moves too fast for a series to last.
const STEADY_FROM: f64 = 32.0;

/// How Tsallis-INF estimates each arm's loss ℓ from that of the arm played, whose chance was w.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Estimator {
    /// ℓ/w for the arm played and 0 for the others, with η = 2/√t.
    ImportanceWeighted,
    /// (ℓ − B)/w + B for the arm played and B for the others, with η = 4/√t. An arm's B is ½ if its
    /// chance is at least η², and otherwise 0.
    ReducedVariance,
}

/// In round t, plays arm i with probability 4/(η(Lᵢ − x))², where Lᵢ is its estimated total loss
/// and x makes the probabilities sum to 1. A loss is 1 less the reward rescaled to \[0, 1\].
///
/// Zimmert and Seldin (2021), *Tsallis-INF: an optimal algorithm for stochastic and adversarial
/// bandits*, with α = ½.
#[derive(Clone, Debug)]
pub struct TsallisInf {
    estimator: Estimator,
    range: Interval,
    /// Less the least of them, which keeps x well resolved in a long run.
    losses: Vec<f64>,
    chances: Vec<f64>,
    rounds: f64,
    /// −ηx/2, which changes little from round to round.
    depth: f64,
}

impl TsallisInf {
    /// Takes the rewards' range.
    pub fn new(arms: usize, estimator: Estimator, range: Interval) -> Self {
        Self {
            estimator,
            range,
            losses: vec![0.0; arms],
            chances: vec![0.0; arms],
            rounds: 0.0,
            depth: (arms as f64).sqrt(),
        }
    }

    /// Each arm's chance in the last call of [`choose`](Policy::choose).
    pub fn chances(&self) -> &[f64] {
        &self.chances
    }

    fn learning_rate(&self) -> f64 {
        let scale = match self.estimator {
            Estimator::ImportanceWeighted => 2.0,
            Estimator::ReducedVariance => 4.0,
        };
        scale / (self.rounds + 1.0).sqrt()
    }

    /// Sets the chances, and returns their sum. Newton's method runs on that sum to the power −½,
    /// which is concave and close to linear in the depth, so it converges from any depth of 1 or more.
    fn normalise(&mut self) -> f64 {
        let half_rate = 0.5 * self.learning_rate();
        loop {
            let (mut total, mut cubes) = (0.0, 0.0);
            for (chance, loss) in self.chances.iter_mut().zip(&self.losses) {
                let root = (self.depth + half_rate * loss).recip();
                *chance = root * root;
                total += *chance;
                cubes += *chance * root;
            }
            let step = total * (total.sqrt() - 1.0) / cubes;
            if (total - 1.0).abs() <= TOLERANCE || step.is_nan() {
                return total;
            }
            self.depth = (self.depth + step).max(1.0);
        }
    }

    fn subtract_least_loss(&mut self) {
        let least = self.losses.iter().copied().fold(f64::INFINITY, smaller);
        if least != 0.0 {
            self.losses.iter_mut().for_each(|loss| *loss -= least);
        }
    }

    /// Plays for as long as one series holds.
    fn play_series(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        let mut series = Series::new(&self.losses, 2.0 * self.depth / self.learning_rate());
        while bandit.remaining() > 0
            && let Some((arm, chance)) = series.draw(&self.losses, self.learning_rate(), rng)
        {
            let before = self.losses[arm];
            self.losses[arm] += (1.0 - rescaled(bandit.pull(arm), self.range)) / chance;
            series.replace(arm, before, self.losses[arm]);
            self.rounds += 1.0;
        }
        self.subtract_least_loss();
    }
}

impl Policy for TsallisInf {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        let total = self.normalise();
        let (target, mut sum) = (rng.random::<f64>() * total, 0.0);
        let is_passed = |chance: &&f64| {
            sum += **chance;
            sum <= target
        };
        let but_last = &self.chances[..self.chances.len() - 1];
        but_last.iter().filter(is_passed).count()
    }

    fn observe(&mut self, arm: usize, reward: f64) {
        let mut loss = 1.0 - rescaled(reward, self.range);
        if self.estimator == Estimator::ReducedVariance {
            let threshold = self.learning_rate().powi(2);
            let baseline = |chance: f64| if chance >= threshold { 0.5 } else { 0.0 };
            for (total, &chance) in self.losses.iter_mut().zip(&self.chances) {
                *total += baseline(chance);
            }
            loss -= baseline(self.chances[arm]);
        }
        self.losses[arm] += loss / self.chances[arm];
        self.subtract_least_loss();
        self.rounds += 1.0;
    }

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        // The reduced-variance estimator moves many losses in each round.
        if self.losses.len() < MANY_ARMS || self.estimator == Estimator::ReducedVariance {
            return play_plain(self, bandit, rng);
        }
        while bandit.remaining() > 0 {
            let arm = self.choose(rng);
            self.observe(arm, bandit.pull(arm));
            if self.rounds >= STEADY_FROM {
                self.play_series(bandit, rng);
            }
        }
    }
}
