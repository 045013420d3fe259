use rand::RngExt;

use crate::ties::{Queue, fair_turn};
use crate::{Policy, Stream};

/// From this many pulls the leader's history outgrows the cache, and duels are worth counting ahead.
const LONG_HISTORY: usize = 1 << 15;
/// They are counted about this many times while the leader's pulls double.
const COUNT_EVERY: usize = 64;

/// The sub-sampling duelling algorithm with random blocks.
///
/// The leader is the arm with the most pulls, and among those the best mean. In each pass, an arm
/// with n pulls, fewer than the leader's, wins its duel if its mean is at least that of n
/// consecutive rewards of the leader, from a random start. The winners are each played once, in a
/// random order, or the leader if there are none. It keeps 8 bytes for each round.
///
/// Baudry, Kaufmann and Maillard (2020), *Sub-sampling for efficient non-parametric bandit
/// exploration*. The paper prints a strict inequality, under which a coin that first pays 0 is never
/// played again. As in the authors' experiments, a tie goes to the challenger.
#[derive(Clone, Debug)]
pub struct RbSda {
    /// For each arm, the sums of its first 0, 1, 2, … rewards, each less the origin.
    prefixes: Vec<Vec<f64>>,
    /// Each arm's pulls, and the last of those sums.
    standings: Vec<(usize, f64)>,
    /// The first reward seen. It keeps the sums small if the rewards are far from 0.
    origin: Option<f64>,
    /// The arms of the best standing.
    best: Vec<usize>,
    leader: Option<usize>,
    /// For each arm that has not been played since the last count.
    counts: Vec<Option<Count>>,
    next_count: f64,
    passes: f64,
    /// A challenger with fewer pulls wins without a duel.
    quota: usize,
    /// The quota rises after this pass.
    quota_until: f64,
    winners: Queue,
}

/// A challenger beats `wins` of the leader's first so many `blocks`.
#[derive(Clone, Copy, Debug, Default)]
struct Count {
    blocks: usize,
    wins: usize,
}

/// Whether a challenger of this standing beats the block between two of the leader's sums.
#[inline]
fn beats((pulls, sum): (usize, f64), before: f64, after: f64) -> bool {
    // Rounding in the sums must not take a tie from the challenger.
    let rounding = pulls as i64 as f64 * f64::EPSILON * (before.abs() + after.abs());
    sum + rounding >= after - before
}

impl RbSda {
    /// If `forced`, a challenger with fewer than √(ln r) pulls in pass r wins without a duel.
    pub fn new(arms: usize, forced: bool) -> Self {
        Self {
            prefixes: vec![vec![0.0]; arms],
            standings: vec![(0, 0.0); arms],
            origin: None,
            best: (0..arms).collect(),
            leader: None,
            counts: vec![None; arms],
            next_count: 0.0,
            passes: 0.0,
            quota: 0,
            quota_until: if forced { 1.0 } else { f64::INFINITY },
            winners: Queue::opening(arms),
        }
    }

    /// A full tie goes to the last leader if it can, and is otherwise broken at random.
    #[inline]
    fn elect(&self, rng: &mut Stream) -> usize {
        let incumbent = self.leader.filter(|leader| self.best.contains(leader));
        incumbent.unwrap_or_else(|| self.best[fair_turn(self.best.len(), rng)])
    }

    /// Reading the history in order is many times quicker than reading it at random.
    #[cold]
    fn count_wins(&mut self, leader: usize) {
        let history = &self.prefixes[leader];
        for (count, &standing) in self.counts.iter_mut().zip(&self.standings) {
            if let Some(Count { blocks, wins }) = count {
                let sums = history[*blocks..]
                    .iter()
                    .zip(&history[*blocks + standing.0..]);
                *blocks += sums.len();
                *wins += sums
                    .filter(|&(&before, &after)| beats(standing, before, after))
                    .count();
            }
            count.get_or_insert_default();
        }
        self.next_count = self.passes + (history.len() / COUNT_EVERY) as f64;
    }

    #[inline]
    fn duel(&mut self, rng: &mut Stream) {
        let leader = self.elect(rng);
        if self.leader.replace(leader) != Some(leader) {
            self.counts.fill(None);
        }
        self.passes += 1.0;
        while self.passes > self.quota_until {
            self.quota += 1;
            self.quota_until = (self.quota.pow(2) as f64).exp();
        }
        let lead = self.standings[leader].0;
        if lead >= LONG_HISTORY && self.passes >= self.next_count {
            self.count_wins(leader);
        }
        // A copy of the stream stays in registers.
        let (history, mut local) = (&self.prefixes[leader][..], rng.clone());
        for (arm, (&standing, count)) in self.standings.iter().zip(&self.counts).enumerate() {
            let pulls = standing.0;
            if pulls < lead {
                let start = local.random_range(0..=lead - pulls);
                let wins = match count {
                    // The counted blocks may as well be in another order, with the wins first.
                    Some(count) if start < count.blocks => start < count.wins,
                    _ => beats(standing, history[start], history[start + pulls]),
                };
                if wins || pulls < self.quota {
                    self.winners.push(arm);
                }
            }
        }
        *rng = local;
        if self.winners.is_empty() {
            self.winners.push(leader);
        }
        self.winners.shuffle(rng);
    }
}

impl Policy for RbSda {
    #[inline]
    fn choose(&mut self, rng: &mut Stream) -> usize {
        if self.winners.is_empty() {
            self.duel(rng);
        }
        self.winners.pop().expect("a pass has a winner")
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64) {
        let origin = *self.origin.get_or_insert(reward);
        let ((pulls, sum), best) = (self.standings[arm], self.standings[self.best[0]]);
        let standing = (pulls + 1, sum + (reward - origin));
        (self.standings[arm], self.counts[arm]) = (standing, None);
        self.prefixes[arm].push(standing.1);
        if standing > best {
            self.best.clear();
        }
        if standing >= best {
            self.best.push(arm);
        }
    }
}
