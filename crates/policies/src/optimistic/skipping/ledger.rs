//! Whether the engine is beating the plain loop. It does not where an index is cheap and the lead
//! changes in most rounds.
//!
//! Work is counted and not timed, so that a run is the same on every machine. The unit is about the
//! time of the cheapest index.

use bounds::Effort;

/// A plain round, besides its indexes.
const ROUND: u64 = 4;

/// The plain rounds that pay for a lost try, which ended after `rounds` rounds.
pub fn pause(rounds: u64) -> u64 {
    (rounds / 8).max(256)
}

#[derive(Clone, Copy)]
pub struct Ledger {
    index: u64,
    /// A step of the engine, such as a probe or a ceiling, besides any index that it solves for.
    step: u64,
    plain_round: u64,
    first_round: u64,
    /// How many plain rounds the engine may fall behind.
    patience: u64,
    spent: u64,
}

impl Ledger {
    /// Opens after `rounds` rounds.
    pub fn new(arms: usize, effort: Effort, rounds: u64) -> Self {
        let index = match effort {
            Effort::Root => 1,
            Effort::Logarithm => 3,
            Effort::Search => 30,
        };
        let plain_round = ROUND + index * arms as u64;
        Self {
            index,
            step: 4 + u64::from(arms.ilog2()) * 2,
            plain_round,
            first_round: rounds,
            patience: pause(rounds) / 32,
            spent: 0,
        }
    }

    /// Counts one step, which solved for so many `indexes`.
    #[inline]
    pub fn step(&mut self, indexes: u64) {
        self.spent += self.step + indexes * self.index;
    }

    #[inline]
    pub fn is_in_credit(&self, rounds: u64) -> bool {
        let allowed = rounds - self.first_round + self.patience;
        self.spent <= self.plain_round.saturating_mul(allowed)
    }
}
