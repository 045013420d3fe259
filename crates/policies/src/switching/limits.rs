//! Bounds on an index that hold over all the states that its arm may soon reach.

use bounds::{Evidence, Level, Tally};

use super::{Forgetful, Memory};

/// Covers the solver's error in the evidence, even for a bound that solves another at a raised level.
const SLACK: f64 = 4.0 * Level::TOLERANCE;
/// Covers the rounding in an index or a sample mean, relative to its size.
const ROUNDING: f64 = 1e-12;
/// Covers what rounding adds to a mean whose count and sum decay together, relative to its size.
const DRIFT: f64 = 1e-10;
/// A finding that would hold for fewer rounds is not worth another evaluation.
const SHORTEST: f64 = 3.0;
/// The share of an arm's spare evidence that goes to lower its ceiling. The rest makes it last.
const LOWER_SHARE: f64 = 0.5;

/// An idle arm's index is at most `height` while it has this count or more, and these rounds or fewer.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    height: f64,
    n: f64,
    rounds: f64,
}

/// The arm's index is over the pivot in all these states.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    pub arm: usize,
    least_n: f64,
    most_n: f64,
    least_mean: f64,
    least_scatter: f64,
    least_rounds: f64,
}

/// Evidence within this of the level does not tell which side of `pivot` the solved index is on.
#[inline]
pub fn doubt(pivot: f64, slope: f64) -> f64 {
    SLACK + ROUNDING * (pivot * slope).abs()
}

impl Ceiling {
    pub const NONE: Self = Self {
        height: f64::INFINITY,
        n: f64::INFINITY,
        rounds: 0.0,
    };

    /// For an arm whose index has just been solved for.
    #[inline]
    pub fn solved(index: f64, memory: &impl Memory, arm: usize) -> Self {
        Self {
            height: index,
            n: memory.tally(arm).n,
            rounds: memory.rounds(arm),
        }
    }

    /// Whether it shows that the index is strictly under `pivot`.
    #[inline]
    pub fn is_under(&self, pivot: f64, memory: &impl Memory, arm: usize) -> bool {
        (self.height < pivot)
            & (memory.tally(arm).n >= self.n)
            & (memory.rounds(arm) <= self.rounds)
    }

    /// For an arm whose `evidence` at `pivot` is over its level, with `room` to spare.
    #[inline]
    pub fn stretched(
        policy: &Forgetful<impl Memory>,
        arm: usize,
        pivot: f64,
        evidence: Evidence,
        room: f64,
    ) -> Self {
        let (bound, memory) = (policy.bounds[arm], &policy.memory);
        let (tally, rounds, decay) = (memory.tally(arm), memory.rounds(arm), memory.decay());
        // Convex evidence lies over its tangent, so some of the room can buy a lower ceiling.
        let mut height = pivot.next_down();
        if pivot < bound.convex_limit(&tally) {
            height -= (LOWER_SHARE * room / evidence.slope).min(0.5 * (pivot - tally.mean()));
        }
        let room = (1.0 - LOWER_SHARE) * room;
        // The level rises no faster than the logarithm of the rounds.
        let ceiling = |n, room: f64| Self {
            height,
            n,
            rounds: rounds * (1.0 + 0.99 * room),
        };
        if decay == 1.0 || !bound.is_monotone_from(tally.n) {
            return ceiling(tally.n, room);
        }
        // Evidence is roughly in proportion to the count.
        let loss = 0.6 * room / evidence.value;
        let n = tally.n * (1.0 - loss);
        if loss > SHORTEST * (1.0 - decay) && bound.is_monotone_from(n) {
            let stretched = ceiling(n, 0.1 * room);
            let mean = tally.mean() + DRIFT * tally.mean().abs();
            let corner = Tally::new(n, n * mean).with_scatter(tally.scatter);
            let level = policy.levels.at(stretched.rounds, n);
            let is_clear = |Evidence { value, slope }| value - level.get() > doubt(height, slope);
            if bound.evidence_over(&corner, height).is_some_and(is_clear) {
                return stretched;
            }
        }
        ceiling(tally.n, room)
    }
}

impl Floor {
    #[inline]
    pub fn holds(&self, memory: &impl Memory) -> bool {
        let Tally {
            n, sum, scatter, ..
        } = memory.tally(self.arm);
        (self.least_n..=self.most_n).contains(&n)
            && sum >= self.least_mean * n
            && scatter >= self.least_scatter
            && memory.rounds(self.arm) >= self.least_rounds
    }

    /// For an arm whose index is about `guess`, if it is still over `pivot` at the worst corner.
    pub fn stretched(
        policy: &Forgetful<impl Memory>,
        arm: usize,
        pivot: f64,
        guess: f64,
    ) -> Option<Self> {
        let (bound, tally) = (policy.bounds[arm], policy.memory.tally(arm));
        let (mean, margin) = (tally.mean(), guess - pivot);
        // The radius shrinks as 1/√n.
        let growth = (0.5 * margin / (guess - mean)).min(1.0);
        if !(growth * tally.n >= SHORTEST && bound.is_monotone_from(tally.n)) {
            return None;
        }
        let least_n = 0.5 * tally.n;
        let floor = Self {
            arm,
            least_n: if bound.is_monotone_from(least_n) {
                least_n
            } else {
                tally.n
            },
            most_n: tally.n * (1.0 + growth),
            least_mean: mean - (0.6 * margin).min(0.5 * (mean - bound.least_mean())),
            least_scatter: if bound.reads_scatter() {
                tally.scatter * (1.0 - 0.2 * growth)
            } else {
                0.0
            },
            least_rounds: policy.memory.rounds(arm),
        };
        let worst = floor.least_mean - ROUNDING * floor.least_mean.abs();
        let corner =
            Tally::new(floor.most_n, floor.most_n * worst).with_scatter(floor.least_scatter);
        let level = policy.levels.at(floor.least_rounds, floor.most_n);
        let clears = match bound.evidence_over(&corner, pivot) {
            Some(Evidence { value, slope }) => level.get() - value > doubt(pivot, slope),
            None => {
                let lowered = Level::new(level.get() - SLACK);
                bound.upper(&corner, lowered) > pivot + ROUNDING * pivot.abs()
            }
        };
        clears.then_some(floor)
    }
}
