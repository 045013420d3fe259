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
/// √(ln t) is taken as a parabola for this share of the rounds played, and a few more.
const WINDOW: u64 = 64;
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
        board.scales[number] = scale;
        let entry = board.update(number, arm.tally.n, arm.tally.sum);
        board.post(entry);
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
    scales: [f64; MOST_ARMS],
    counts: [f64; MOST_ARMS],
    sums: [f64; MOST_ARMS],
    means: [f64; MOST_ARMS],
    widths: [f64; MOST_ARMS],
}

#[derive(Clone, Copy)]
struct Entry {
    arm: usize,
    mean: f64,
    width: f64,
}

impl Board {
    fn new(arms: usize) -> Self {
        let zeros = [0.0; MOST_ARMS];
        Self {
            arms,
            scales: zeros,
            counts: zeros,
            sums: zeros,
            means: [f64::MIN; MOST_ARMS],
            widths: zeros,
        }
    }

    #[inline(always)]
    fn update(&mut self, arm: usize, n: f64, sum: f64) -> Entry {
        let inverse = n.recip();
        (self.counts[arm], self.sums[arm]) = (n, sum);
        Entry {
            arm,
            mean: sum * inverse,
            width: self.scales[arm] * inverse * n.sqrt(),
        }
    }

    #[inline(always)]
    fn post(&mut self, Entry { arm, mean, width }: Entry) {
        (self.means[arm % MOST_ARMS], self.widths[arm % MOST_ARMS]) = (mean, width);
    }

    /// Takes the arm out of [`top_two`](Self::top_two) until it is posted again.
    #[inline(always)]
    fn withdraw(&mut self, arm: usize) -> Entry {
        Entry {
            arm,
            mean: std::mem::replace(&mut self.means[arm], f64::MIN),
            width: self.widths[arm],
        }
    }

    /// Plays on from `t` rounds. Each change of lead earns rounds, but an old burst of them counts
    /// for little.
    fn play(&mut self, mut t: u64, bandit: &mut Bandit, rng: &mut Stream, referee: &mut Referee) {
        let mut credit = CREDIT;
        while bandit.remaining() > 0 && credit > 0 {
            let window = 1 + (t / 8).min(6) + t / WINDOW;
            let rounds = window.min(bandit.remaining()).min(credit);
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
        // From t = 8, √(ln t) is within `error` of its Taylor parabola. It is steepest at the start.
        let root = t.ln().sqrt();
        let slope = 0.5 / (root * t);
        let bend = 0.5 * slope / t * (1.0 + 0.5 / (root * root));
        let error = 0.5 * slope * ((rounds - 1) as f64).powi(3) / (t * t);
        let widest = self.widths[..self.arms].iter().copied().fold(0.0, larger);
        let (rise, slack) = (widest * slope, widest * (error + 2.0 * ROUNDING * root));

        let (start, mut played, mut leads) = (bandit.round(), 0, 0);
        // The last leader is kept off the board, so that the scan need not wait for its new index.
        let mut last = self.withdraw(0);
        while played < rounds && bandit.remaining() > 0 {
            let elapsed = played as i64 as f64;
            let root = root + elapsed * (slope - bend * elapsed);
            let (first, second) = self.top_two(root);
            let own = numbered(last.mean + last.width * root, last.arm as u64);
            let (first, second) = (larger(first, own), larger(second, smaller(first, own)));
            self.post(last);
            let doubt = ROUNDING * (first.abs() + second.abs()) + slack;
            let (mut leader, mut limit) = (first.to_bits() as usize, rounds - played);
            if first - second <= doubt {
                (leader, limit) = (self.break_tie(first - 2.0 * doubt, root, rng, referee), 1);
            }
            let leader = leader % MOST_ARMS;
            self.withdraw(leader);
            let (mut n, mut sum) = (self.counts[leader], self.sums[leader]);
            let reach = (self.scales[leader] * root).powi(2);
            let pivot = second + (doubt - rise * n);
            bandit.pull_while(leader, limit, |reward| {
                (n, sum) = (n + 1.0, sum + reward);
                let shortfall = (pivot + rise * n) * n - sum;
                shortfall * shortfall.abs() < reach * n
            });
            last = self.update(leader, n, sum);
            played = bandit.round() - start;
            leads += 1;
        }
        self.post(last);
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
            same(&self.counts) & same(&self.sums) & same(&self.scales)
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
                let index = numbered(means[lane] + widths[lane] * root, numbers[lane]);
                second[lane] = larger(second[lane], smaller(first[lane], index));
                first[lane] = larger(first[lane], index);
                numbers[lane] += 2;
            }
        }
        let runner_up = larger(smaller(first[0], first[1]), larger(second[0], second[1]));
        (larger(first[0], first[1]), runner_up)
    }
}

#[inline(always)]
fn numbered(index: f64, arm: u64) -> f64 {
    f64::from_bits(index.to_bits() & !(MOST_ARMS as u64 - 1) | arm)
}
