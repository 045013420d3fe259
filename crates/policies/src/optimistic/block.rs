//! Playing the leader for many rounds at once.
//!
//! A block is a number of rounds and a barrier under the leader's sample mean. Within it, a monotone
//! index is at its lowest with the most pulls, the mean on the barrier and the least level. If that
//! is still over every rival's ceiling at the block's end, the leader is played in each of its
//! rounds, until its mean crosses the barrier.

use bounds::{Bound, Level, Model, Tally};

use super::comparison::Comparison;
use super::rivals::Rivals;
use crate::Bandit;
use crate::engine::kinetic::Top;
use crate::engine::tolerance::below;

// These size the first guess at a block, which is halved if it fails. They were set by hand.
// Scaling either share by 2/3 or 3/2 cost 7% to 43% more instructions on a typical job.
/// The share of the leader's margin that goes to the drift of the indexes.
const DRIFT_SHARE: f64 = 0.33;
/// The share that goes to a fall in its sample mean. The rest absorbs the error of the guess.
const FALL_SHARE: f64 = 0.6;
/// A shorter block saves less than its proof costs.
const SHORTEST_BLOCK: f64 = 3.0;

#[derive(Clone, Copy, Default)]
pub struct Block {
    /// Its rounds.
    pub limit: u64,
    pub barrier: f64,
    /// About n times the square of the leader's radius, which changes little within the block.
    spread: f64,
}

impl<B: Bound> Rivals<'_, '_, B> {
    /// Plays a block on `arm`, if it can prove one from a guess at the `radius` of its index. Returns
    /// the next guess.
    #[inline]
    pub fn play_block(
        &mut self,
        arm: usize,
        radius: f64,
        rival: Top,
        bandit: &mut Bandit,
    ) -> Option<f64> {
        let Block {
            limit,
            barrier,
            spread,
        } = self.prove_block(arm, radius, rival)?;
        let leader = &mut self.policy.arms[arm];
        if leader.bound.uses_scatter() {
            bandit.pull_while(arm, limit, |reward| {
                leader.push(reward);
                leader.tally.sum >= barrier * leader.tally.n
            });
        } else {
            bandit.pull_above(arm, limit, barrier, leader.bound.model(), &mut leader.tally);
        }
        Some((spread / leader.tally.n).sqrt())
    }

    /// That block, without playing it.
    #[inline(always)]
    pub fn prove_block(&self, arm: usize, radius: f64, rival: Top) -> Option<Block> {
        let leader = &self.policy.arms[arm];
        let (bound, tally, level) = (leader.bound, leader.tally, leader.level(self.clock));
        if tally.n < leader.hints().monotone_from {
            return None;
        }
        // Under an audit, the index must also be shown to stay over the true mean.
        let truth = self.policy.audit.and_then(|audit| audit.watched_mean(arm));
        let truth = truth.unwrap_or(f64::NEG_INFINITY);
        let (mean, tick, range) = (tally.mean(), self.tick(), bound.model().range());
        let index = mean + radius;
        let margin = match rival.height.max(truth) {
            // A lone arm has no rival, and any margin will do.
            f64::NEG_INFINITY => 1.0 + mean.abs(),
            pivot => index - pivot,
        };
        // In a round, a radius like 1/√n shrinks by 1/(2n) of itself, and the rival's ceiling rises.
        let drift = radius / (2.0 * tally.n) + self.ceilings.line(rival.arm).rate * tick;
        if DRIFT_SHARE * margin < SHORTEST_BLOCK * drift || drift.is_nan() {
            return None;
        }
        let mut rounds = (DRIFT_SHARE * margin / drift).min(tally.n);
        if self.next_expiry < f64::INFINITY {
            rounds = rounds.min((self.next_expiry - self.clock) / tick);
        }
        let mut fall = (FALL_SHARE * margin).min(0.5 * (mean - range.lower));
        while rounds >= SHORTEST_BLOCK {
            let limit = rounds as i64;
            let (extra, barrier) = ((limit - 1) as f64, mean - fall);
            let n = tally.n + extra;
            let worst = Tally {
                n,
                sum: n * below(barrier),
                ..tally
            };
            let last_rival = self.ceilings.top_later(self.clock + extra * tick);
            let pivot = last_rival.height.max(truth);
            let least = self.least_level(level, n, extra);
            if pivot < range.upper
                && let corner @ Comparison { is_over: true, .. } =
                    Comparison::new(bound, &worst, least, pivot)
            {
                let spread = n * corner.radius(barrier, least).powi(2);
                return Some(Block {
                    limit: limit as u64,
                    barrier,
                    spread,
                });
            }
            rounds *= 0.5;
            fall *= 0.5;
        }
        None
    }

    /// The leader's least level in the `extra` rounds that take it from `level` to `n` pulls.
    #[inline]
    fn least_level(&self, level: Level, n: f64, extra: f64) -> Level {
        let levels = &self.policy.levels;
        if levels.schedule.depends_on_pulls() {
            levels.least(self.policy.rounds as f64, n - extra, extra)
        } else {
            level
        }
    }
}
