//! Thompson sampling, written once over any conjugate family.

mod belief;
mod binarised;
mod chi_square;
mod envelope;
mod epoch;
mod skipping;

pub use belief::{Belief, BetaBelief, GammaBelief, GaussianBelief, LogDensity};
pub use binarised::Binarised;
pub use chi_square::ChiSquareBelief;

use bounds::family::{self, Bernoulli, Gaussian, Poisson};
use bounds::{Family, Tally};

use crate::policy::play_rounds;
use crate::{Bandit, Policy, Stream, fair_argmax};

/// A family whose posterior depends on the data through a [`Tally`] alone.
pub trait Conjugate: Family {
    /// The posterior's type.
    type Belief: Belief;

    /// Whether the prior is improper, so that each arm must first be played once.
    const NEEDS_A_PULL: bool;

    /// The posterior of a score that rises with the mean reward, on one scale for all arms.
    fn belief(&self, tally: &Tally) -> Self::Belief;
}

/// The uniform prior, Beta(1, 1).
impl Conjugate for Bernoulli {
    type Belief = BetaBelief;
    const NEEDS_A_PULL: bool = false;

    #[inline]
    fn belief(&self, tally: &Tally) -> BetaBelief {
        BetaBelief::new(1.0 + tally.sum, 1.0 + (tally.n - tally.sum))
    }
}

/// The flat prior, which gives N(sample mean, σ²/n).
impl Conjugate for Gaussian {
    type Belief = GaussianBelief;
    const NEEDS_A_PULL: bool = true;

    #[inline]
    fn belief(&self, tally: &Tally) -> GaussianBelief {
        GaussianBelief::new(tally.mean(), self.sd() / tally.n.sqrt())
    }
}

/// The flat prior on the mean, which gives Gamma(1 + S, rate n).
impl Conjugate for Poisson {
    type Belief = GammaBelief;
    const NEEDS_A_PULL: bool = true;

    #[inline]
    fn belief(&self, tally: &Tally) -> GammaBelief {
        GammaBelief::new(1.0 + tally.sum, tally.n.recip())
    }
}

macro_rules! conjugate_gamma_kernels {
    ($($kernel:ident),*) => {$(
        /// Jeffreys's prior: see [`GammaBelief::of_kernel`].
        impl Conjugate for family::$kernel {
            type Belief = GammaBelief;
            const NEEDS_A_PULL: bool = true;

            #[inline]
            fn belief(&self, tally: &Tally) -> GammaBelief {
                GammaBelief::of_kernel(self, tally)
            }
        }
    )*};
}

conjugate_gamma_kernels!(Exponential, Gamma, Weibull, Pareto);

/// Draws a mean from each arm's posterior, and plays the highest.
///
/// Thompson (1933), *On the likelihood that one unknown probability exceeds another in view of the
/// evidence of two samples*.
#[derive(Clone, Debug)]
pub struct Thompson<'a, F: Conjugate> {
    families: &'a [F],
    tallies: Vec<Tally>,
    /// Shorter than the tallies only during the opening pulls.
    beliefs: Vec<F::Belief>,
    draws: Vec<f64>,
}

impl<'a, F: Conjugate> Thompson<'a, F> {
    /// Takes one family for each arm.
    pub fn new(families: &'a [F]) -> Self {
        let prior = |family: &F| family.belief(&Tally::default());
        Self {
            families,
            tallies: vec![Tally::default(); families.len()],
            beliefs: if F::NEEDS_A_PULL {
                Vec::new()
            } else {
                families.iter().map(prior).collect()
            },
            draws: vec![0.0; families.len()],
        }
    }

    fn is_opening(&self) -> bool {
        self.beliefs.len() < self.families.len()
    }

    /// The arm's posterior, even if the skipping has left its entry in `beliefs` behind.
    #[inline]
    fn latest_belief(&self, arm: usize) -> F::Belief {
        self.families[arm].belief(&self.tallies[arm])
    }
}

impl<F: Conjugate> Policy for Thompson<'_, F> {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        if self.is_opening() {
            return self.beliefs.len();
        }
        for (draw, belief) in self.draws.iter_mut().zip(&self.beliefs) {
            *draw = belief.sample(rng);
        }
        fair_argmax(&self.draws, rng)
    }

    fn observe(&mut self, arm: usize, reward: f64) {
        self.tallies[arm].push_plainly(self.families[arm].statistic(reward));
        let belief = self.latest_belief(arm);
        match self.beliefs.get_mut(arm) {
            Some(old) => *old = belief,
            None => self.beliefs.push(belief),
        }
    }

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        let unplayed = self.families.len() - self.beliefs.len();
        play_rounds(self, unplayed as u64, bandit, rng);
        skipping::play(self, bandit, rng);
    }
}
