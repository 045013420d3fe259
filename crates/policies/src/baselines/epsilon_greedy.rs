use bounds::{Interval, Model, Tally};
use rand::RngExt;
use rand_distr::Exp1;

use crate::floats::ROUNDING;
use crate::standings::Standings;
use crate::ties::fair_turn;
use crate::{Bandit, Policy, Stream};

/// Plays each arm once. Then, in round t, plays an arm drawn from all the arms with probability
/// ε·min(1, t₀/t), and otherwise the arm with the best sample mean. With ε = 0 it is greedy.
///
/// Auer, Cesa-Bianchi and Fischer (2002), *Finite-time analysis of the multiarmed bandit problem*:
/// their εₙ-greedy has ε = 1 and t₀ = cK/d².
#[derive(Clone, Debug)]
pub struct EpsilonGreedy {
    epsilon: f64,
    decay_from: f64,
    tallies: Vec<Tally>,
    means: Standings,
    rounds: u64,
    /// The rounds that will have been played when the next exploration comes, once that is drawn.
    exploration: Option<u64>,
    /// The chance at which explorations are proposed, and the mean wait that goes with it.
    proposals: (f64, f64),
}

impl EpsilonGreedy {
    /// Takes ε in \[0, 1\], and a positive t₀, which is infinite for a constant rate.
    pub fn new(arms: usize, epsilon: f64, decay_from: f64) -> Self {
        Self {
            epsilon,
            decay_from,
            tallies: vec![Tally::default(); arms],
            means: Standings::new(arms),
            rounds: 0,
            exploration: None,
            proposals: (f64::INFINITY, 0.0),
        }
    }

    /// The chance of exploring once `rounds` are played.
    fn chance(&self, rounds: u64) -> f64 {
        self.epsilon * (self.decay_from / (rounds as f64 + 1.0)).min(1.0)
    }

    /// The greedy rounds before the next exploration. The chance never rises, so geometric waits
    /// at a recent value of it can be thinned.
    fn wait(&mut self, rng: &mut Stream) -> u64 {
        let mut from = self.rounds;
        while self.exploration.is_none() {
            let now = self.chance(from);
            if now < 0.9 * self.proposals.0 {
                self.proposals = (now, -(-now).ln_1p().recip());
            }
            let (chance, mean_wait) = self.proposals;
            let wait = rng.sample::<f64, _>(Exp1) * mean_wait;
            let proposal = from.saturating_add(wait as u64);
            if proposal == u64::MAX || rng.random::<f64>() * chance < self.chance(proposal) {
                self.exploration = Some(proposal);
            }
            from = proposal.saturating_add(1);
        }
        self.exploration.map_or(0, |round| round - self.rounds)
    }

    fn is_opening(&self) -> bool {
        self.rounds < self.tallies.len() as u64
    }

    /// Plays the best arm until it explores or may no longer be the best, if that is any rounds.
    fn exploit(&mut self, bandit: &mut Bandit, rng: &mut Stream) -> bool {
        let wait = self.wait(rng);
        if wait == 0 || self.means.is_tied() {
            return false;
        }
        let leader = self.means.leader();
        let second = self.means.best_but(leader);
        let fence = second + (ROUNDING * second.abs()).max(f64::MIN_POSITIVE);
        if self.means.best() <= fence {
            return false;
        }
        let (start, tally) = (bandit.round(), &mut self.tallies[leader]);
        bandit.pull_above(leader, wait, fence, &AnyReward, tally);
        self.means.set(leader, tally.mean());
        self.rounds += bandit.round() - start;
        true
    }
}

impl Policy for EpsilonGreedy {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        if self.is_opening() {
            self.rounds as usize
        } else if self.wait(rng) == 0 {
            self.exploration = None;
            fair_turn(self.tallies.len(), rng)
        } else {
            self.means.pick(rng)
        }
    }

    fn observe(&mut self, arm: usize, reward: f64) {
        self.tallies[arm].push_plainly(reward);
        self.means.set(arm, self.tallies[arm].mean());
        self.rounds += 1;
    }

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        if self.tallies.len() == 1 {
            bandit.commit(0);
        }
        while bandit.remaining() > 0 {
            if self.is_opening() || !self.exploit(bandit, rng) {
                let arm = self.choose(rng);
                self.observe(arm, bandit.pull(arm));
            }
        }
    }
}

struct AnyReward;

impl Model for AnyReward {
    fn range(&self) -> Interval {
        Interval::REAL
    }
}
