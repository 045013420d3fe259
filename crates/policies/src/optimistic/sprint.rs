//! A lean loop for the early rounds of an index of the form mean + scale·√(ln t / n).
//!
//! Such an index costs less to compute than a block costs to certify, so while the lead changes
//! every few rounds it is fastest to compare the indexes themselves. Near ties go to the plain
//! loop's own choice.

use bounds::{Bound, Tally};

use super::Optimistic;
use crate::floats::{larger, smaller};
use crate::ties::fair_turn;
use crate::{Bandit, Policy, Schedule, Stream};

/// An arm's number rides in the last bits of its index, so a maximum also names the arm.
const MOST_ARMS: usize = 32;
/// Covers those bits and all rounding, relative to the size of an index's terms.
const ROUNDING: f64 = 256.0 * f64::EPSILON;
/// √(ln t) is taken as a parabola for this share of the rounds played.
const WINDOW: u64 = 32;
/// The sprint ends once a lead lasts this many rounds on average.
const LONG_LEAD: u64 = 64;
/// It also ends after this many rounds with no change of lead.
const CREDIT: u64 = 8192;

/// Plays for as long as that beats the skipping engine, which may be no round at all.
/// Each arm must have been pulled.
pub fn play<B: Bound + PartialEq>(
    policy: &mut Optimistic<'_, B>,
    bandit: &mut Bandit,
    rng: &mut Stream,
) {
    let suits = policy.levels.schedule == Schedule::Time && policy.audit.is_none();
    if !suits || !(2..=MOST_ARMS).contains(&policy.arms.len()) {
        return;
    }
    let mut board = Board::new(policy.arms.len());
    for (number, arm) in policy.arms.iter().enumerate() {
        let Some(scale) = arm.bound.radius_scale() else {
            return;
        };
        board.squared_scales[number] = scale * scale;
        board.update(number, arm.tally.n, arm.tally.sum);
    }
    let hand_back = |policy: &mut Optimistic<'_, B>, board: &Board| {
        for (number, arm) in policy.arms.iter_mut().enumerate() {
            arm.tally = Tally::new(board.counts[number], board.sums[number]);
        }
        policy.rounds = board.counts.iter().sum::<f64>() as u64;
    };
    let first_round = policy.rounds;
    board.play(first_round, bandit, rng, &mut |board, rng| {
        hand_back(policy, board);
        policy.choose(rng)
    });
    hand_back(policy, &board);
}

/// The plain loop's choice in the board's state.
type Referee<'r> = dyn FnMut(&Board, &mut Stream) -> usize + 'r;

/// Each arm's index is mean + width·√(ln t).
struct Board {
    arms: usize,
    squared_scales: [f64; MOST_ARMS],
    counts: [f64; MOST_ARMS],
    sums: [f64; MOST_ARMS],
    means: [f64; MOST_ARMS],
    widths: [f64; MOST_ARMS],
}

impl Board {
    fn new(arms: usize) -> Self {
        let zeros = [0.0; MOST_ARMS];
        Self {
            arms,
            squared_scales: zeros,
            counts: zeros,
            sums: zeros,
            means: [f64::MIN; MOST_ARMS],
            widths: zeros,
        }
    }

    #[inline(always)]
    fn update(&mut self, arm: usize, n: f64, sum: f64) {
        let inverse = n.recip();
        (self.counts[arm], self.sums[arm]) = (n, sum);
        self.means[arm] = sum * inverse;
        self.widths[arm] = (self.squared_scales[arm] * inverse).sqrt();
    }

    /// Plays on from `t` rounds. Each change of lead earns rounds, but an old burst of them counts
    /// for little.
    fn play(&mut self, mut t: u64, bandit: &mut Bandit, rng: &mut Stream, referee: &mut Referee) {
        let mut credit = CREDIT;
        while bandit.remaining() > 0 && credit > 0 {
            let rounds = (1 + t / WINDOW).min(bandit.remaining()).min(credit);
            let changes = self.play_window(t as f64, rounds, bandit, rng, referee);
            credit = (credit - rounds + changes * LONG_LEAD).min(CREDIT);
            t += rounds;
        }
    }

    /// Plays `rounds` rounds, and counts the changes of lead in them.
    #[inline(always)]
    fn play_window(
        &mut self,
        t: f64,
        rounds: u64,
        bandit: &mut Bandit,
        rng: &mut Stream,
        referee: &mut Referee,
    ) -> u64 {
        // √(ln t) is within `error` of its Taylor parabola, and never steeper than at the start.
        let root = t.ln().sqrt();
        let slope = 0.5 / (root * t);
        let bend = 0.5 * slope / t * (1.0 + 0.5 / (root * root));
        let error = 0.5 * slope * ((rounds - 1) as f64).powi(3) / (t * t);
        let widest = self.widths[..self.arms].iter().copied().fold(0.0, larger);
        let (rise, slack) = (widest * slope, widest * (error + 2.0 * ROUNDING * root));

        let (start, mut played, mut leads) = (bandit.round(), 0, 0);
        while played < rounds && bandit.remaining() > 0 {
            let elapsed = played as i64 as f64;
            let root = root + elapsed * (slope - bend * elapsed);
            let (first, second) = self.top_two(root);
            let doubt = ROUNDING * (first.abs() + second.abs()) + slack;
            let (mut leader, mut limit) = (first.to_bits() as usize, rounds - played);
            if first - second <= doubt {
                (leader, limit) = (self.break_tie(first - 2.0 * doubt, root, rng, referee), 1);
            }
            let leader = leader % MOST_ARMS;
            let (mut n, mut sum) = (self.counts[leader], self.sums[leader]);
            let reach = self.squared_scales[leader] * root * root;
            let pivot = second + (doubt - rise * n);
            bandit.pull_while(leader, limit, |reward| {
                (n, sum) = (n + 1.0, sum + reward);
                let shortfall = (pivot + rise * n) * n - sum;
                shortfall * shortfall.abs() < reach * n
            });
            self.update(leader, n, sum);
            played = bandit.round() - start;
            leads += 1;
        }
        leads - 1
    }

    /// The plain loop's choice, given that the best index is at least `floor`.
    #[inline(always)]
    fn break_tie(&self, floor: f64, root: f64, rng: &mut Stream, referee: &mut Referee) -> usize {
        let (mut contenders, mut count) = ([0; MOST_ARMS], 0);
        for arm in 0..self.arms.min(MOST_ARMS) {
            contenders[count % MOST_ARMS] = arm as u8;
            count += usize::from(self.means[arm] + self.widths[arm] * root >= floor);
        }
        let first = usize::from(contenders[0]) % MOST_ARMS;
        let is_twin = |&arm: &u8| {
            let same = |of: &[f64; MOST_ARMS]| of[usize::from(arm) % MOST_ARMS] == of[first];
            same(&self.counts) & same(&self.sums) & same(&self.squared_scales)
        };
        if contenders[1..count].iter().all(is_twin) {
            contenders[fair_turn(count, rng)].into()
        } else {
            referee(self, rng)
        }
    }

    /// The two highest indexes, each with its arm's number in its last bits.
    #[inline(always)]
    fn top_two(&self, root: f64) -> (f64, f64) {
        let (mut first, mut second, mut numbers) = ([f64::MIN; 2], [f64::MIN; 2], [0u64, 1]);
        let pairs = self
            .means
            .as_chunks::<2>()
            .0
            .iter()
            .zip(self.widths.as_chunks::<2>().0);
        for (means, widths) in pairs.take(self.arms.div_ceil(2)) {
            // The compiler makes one vector of the two lanes.
            for lane in 0..2 {
                let index = means[lane] + widths[lane] * root;
                let index =
                    f64::from_bits(index.to_bits() & !(MOST_ARMS as u64 - 1) | numbers[lane]);
                second[lane] = larger(second[lane], smaller(first[lane], index));
                first[lane] = larger(first[lane], index);
                numbers[lane] += 2;
            }
        }
        let runner_up = larger(smaller(first[0], first[1]), larger(second[0], second[1]));
        (larger(first[0], first[1]), runner_up)
    }
}
