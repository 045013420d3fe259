//! Policies that measure each arm by its divergence from the best sample mean.

mod dmed;
mod imed;
mod lead;

pub use dmed::Dmed;
pub use imed::Imed;

use bounds::{Family, Tally};

use crate::standings::Standings;

/// The arms' families and samples. Their statistics' means are on one scale.
#[derive(Clone, Debug)]
struct Samples<'a, F> {
    families: &'a [F],
    tallies: Vec<Tally>,
    means: Standings,
    /// ln n for each arm.
    log_pulls: Vec<f64>,
    rounds: u64,
}

impl<'a, F: Family> Samples<'a, F> {
    fn new(families: &'a [F]) -> Self {
        let arms = families.len();
        Self {
            families,
            tallies: vec![Tally::default(); arms],
            means: Standings::new(arms),
            log_pulls: vec![0.0; arms],
            rounds: 0,
        }
    }

    fn len(&self) -> usize {
        self.tallies.len()
    }

    fn is_opening(&self) -> bool {
        self.rounds < self.len() as u64
    }

    /// n·KL(the arm's sample mean, `mean`).
    #[inline]
    fn divergence(&self, arm: usize, mean: f64) -> f64 {
        self.tallies[arm].n * self.families[arm].kl(self.means.score(arm), mean)
    }

    #[inline]
    fn push(&mut self, arm: usize, reward: f64) {
        self.tallies[arm].push_plainly(self.families[arm].statistic(reward));
        self.refresh(arm, 1);
    }

    /// Takes note that the arm's tally has grown by `rounds`.
    #[inline]
    fn refresh(&mut self, arm: usize, rounds: u64) {
        self.means.set(arm, self.tallies[arm].mean());
        self.log_pulls[arm] = self.tallies[arm].n.ln();
        self.rounds += rounds;
    }
}
