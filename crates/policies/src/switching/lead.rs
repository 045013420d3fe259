//! The fast loop of [`Forgetful`]. It plays the plain loop's arms, and seldom solves for an index.
//!
//! It looks for a pivot that one index is over and all the others are under, at one evaluation of the
//! evidence for each. Each finding is then stretched over the states that the arm may soon reach.

use std::cmp::Ordering;

use bounds::{Effort, Level};

use super::limits::{Ceiling, Floor, doubt};
use super::{Forgetful, Memory};
use crate::Stream;
use crate::ties::fair_turn;

/// The pivots to try in a round, before solving for the indexes.
const TRIES: usize = 3;
/// The most credit that is kept.
const FULL_CREDIT: f64 = 25.0;
/// What a round earns: a plain round's time, less that of looking over the ceilings.
const ROUND_CREDIT: f64 = 0.8;
/// What a round of a pause earns, and so the most by which this loop loses to the plain one.
const PAUSE_CREDIT: f64 = 0.04;

/// Rough times, in plain rounds.
struct Costs {
    compare: f64,
    solve: f64,
    /// The credit at which a pause ends, which is enough to find all the ceilings anew.
    resume: f64,
}

/// What is known of the indexes.
pub struct Lead {
    pivot: f64,
    floor: Option<Floor>,
    ceilings: Vec<Ceiling>,
    /// Each arm's index when it was last looked at, roughly. Only the choice of pivots rests on these.
    guesses: Vec<f64>,
    /// Starts with the arms that no ceiling puts under the pivot.
    open: Vec<usize>,
    /// The arms whose indexes were last solved for and found highest.
    tied: Vec<usize>,
    /// The last rounds that a level was asked for, and the schedule's clock then.
    clock: (f64, f64),
    costs: Costs,
    /// The time saved of late, in plain rounds. When it runs out, the plain loop takes over for a while.
    credit: f64,
    is_paused: bool,
}

impl Lead {
    pub fn new(arms: usize, effort: Effort) -> Self {
        let (compare, solve) = match effort {
            Effort::Root => (4.0, 3.0),
            Effort::Logarithm => (2.0, 1.6),
            Effort::Search => (0.3, 1.2),
        };
        let resume = 3.0 * compare + 1.0;
        let [compare, solve] = [compare, solve].map(|cost| cost / arms as f64);
        // Early rounds are close, and a quick index is best just computed.
        let is_paused = effort < Effort::Search;
        Self {
            pivot: f64::NEG_INFINITY,
            floor: None,
            ceilings: vec![Ceiling::NONE; arms],
            guesses: vec![f64::NEG_INFINITY; arms],
            open: vec![0; arms],
            tied: Vec::new(),
            clock: (f64::NAN, f64::NAN),
            costs: Costs {
                compare,
                solve,
                resume,
            },
            credit: if is_paused { 0.0 } else { 2.0 * resume },
            is_paused,
        }
    }

    /// Call it when the arm is played.
    #[inline]
    pub fn forget(&mut self, arm: usize) {
        self.ceilings[arm] = Ceiling::NONE;
    }

    /// The plain loop's choice, unless an arm is forgotten, an index is not a number, or that loop is quicker.
    #[inline]
    pub fn choose(&mut self, policy: &Forgetful<impl Memory>, rng: &mut Stream) -> Option<usize> {
        if self.is_paused || self.credit < 0.0 {
            self.credit += PAUSE_CREDIT;
            self.is_paused = self.credit < self.costs.resume;
            return None;
        }
        let open = self.list_open_arms(&policy.memory)?;
        if self.credit < FULL_CREDIT {
            self.credit += ROUND_CREDIT;
        }
        match &self.floor {
            Some(floor) if !floor.holds(&policy.memory) => self.floor = None,
            Some(floor) if open == 1 => return Some(floor.arm),
            _ => {}
        }
        self.search(policy, open, rng)
    }

    /// Returns their number, unless an arm is forgotten.
    #[inline]
    fn list_open_arms(&mut self, memory: &impl Memory) -> Option<usize> {
        let (open, pivot, mut count) = (&mut self.open[..], self.pivot, 0);
        for (arm, ceiling) in self.ceilings.iter().enumerate() {
            if memory.tally(arm).n == 0.0 {
                return None;
            }
            open[count] = arm;
            count += usize::from(!ceiling.is_under(pivot, memory, arm));
        }
        Some(count)
    }

    fn search(
        &mut self,
        policy: &Forgetful<impl Memory>,
        mut open: usize,
        rng: &mut Stream,
    ) -> Option<usize> {
        // No pivot parts equal indexes, and one tie often follows another.
        let tries = if self.tied.len() > 1 { 0 } else { TRIES };
        for _ in 0..tries {
            if let Some(arm) = self.only_arm_over_pivot(policy, open) {
                if self.floor.is_none() {
                    self.floor = Floor::stretched(policy, arm, self.pivot, self.guesses[arm]);
                }
                return Some(arm);
            }
            self.move_pivot();
            open = self.list_open_arms(&policy.memory)?;
        }
        self.solve(policy)?;
        Some(self.tied[fair_turn(self.tied.len(), rng)])
    }

    #[inline]
    fn only_arm_over_pivot(
        &mut self,
        policy: &Forgetful<impl Memory>,
        open: usize,
    ) -> Option<usize> {
        let (mut over, mut under) = (None, 0);
        for place in 0..open {
            let arm = self.open[place];
            let is_floored = self.floor.as_ref().is_some_and(|floor| floor.arm == arm);
            let side = if is_floored {
                Some(Ordering::Greater)
            } else {
                self.weigh(policy, arm)
            };
            match side.or_else(|| self.index(policy, arm).partial_cmp(&self.pivot)) {
                Some(Ordering::Greater) => over = Some(arm),
                Some(Ordering::Less) => under += 1,
                _ => {}
            }
        }
        over.filter(|_| under + 1 == open)
    }

    /// Lists the arms of the highest index, solving only for those that may have it.
    fn solve(&mut self, policy: &Forgetful<impl Memory>) -> Option<()> {
        let (arms, mut best) = (self.ceilings.len(), f64::NEG_INFINITY);
        let first = self.two_highest().0;
        (self.pivot, self.floor) = (best, None);
        self.tied.clear();
        for arm in (first..arms).chain(0..first) {
            if self.ceilings[arm].is_under(best, &policy.memory, arm)
                || self.weigh(policy, arm) == Some(Ordering::Less)
            {
                continue;
            }
            let index = self.index(policy, arm);
            if index > best {
                // Evidence has no value at the top of the range, where indexes often tie.
                (best, self.pivot) = (index, index - 1e-9 * index.abs());
                self.tied.clear();
            }
            if index == best {
                self.tied.push(arm);
            } else if index.is_nan() {
                return None;
            }
        }
        self.tied.sort_unstable();
        Some(())
    }

    /// Compares the arm's index with the pivot, if the evidence there can tell.
    #[inline]
    fn weigh(&mut self, policy: &Forgetful<impl Memory>, arm: usize) -> Option<Ordering> {
        let (tally, pivot) = (policy.memory.tally(arm), self.pivot);
        let evidence = policy.bounds[arm].evidence_over(&tally, pivot)?;
        self.credit -= self.costs.compare;
        let excess = evidence.value - self.level(policy, arm).get();
        let doubt = doubt(pivot, evidence.slope);
        if excess > doubt {
            self.guesses[arm] = pivot - excess / evidence.slope;
            self.ceilings[arm] = Ceiling::stretched(policy, arm, pivot, evidence, excess - doubt);
            return Some(Ordering::Less);
        }
        // As if the evidence were a parabola about the sample mean.
        let radius = pivot - tally.mean();
        self.guesses[arm] =
            pivot - radius + (radius * (radius - 2.0 * excess / evidence.slope)).sqrt();
        (excess < -doubt).then_some(Ordering::Greater)
    }

    /// The number that the plain loop compares.
    #[inline]
    fn index(&mut self, policy: &Forgetful<impl Memory>, arm: usize) -> f64 {
        let (tally, level) = (policy.memory.tally(arm), self.level(policy, arm));
        let index = policy.bounds[arm].upper(&tally, level);
        self.guesses[arm] = index;
        self.ceilings[arm] = Ceiling::solved(index, &policy.memory, arm);
        self.credit -= self.costs.solve;
        index
    }

    #[inline]
    fn level(
        &mut self,
        Forgetful { levels, memory, .. }: &Forgetful<impl Memory>,
        arm: usize,
    ) -> Level {
        let rounds = memory.rounds(arm);
        if rounds != self.clock.0 {
            self.clock = (rounds, levels.clock(rounds));
        }
        Level::new(self.clock.1 + levels.offset(memory.tally(arm).n))
    }

    /// Puts the pivot between the two highest guesses.
    fn move_pivot(&mut self) {
        let (first, second) = self.two_highest();
        (self.pivot, self.floor) = (0.6 * second + 0.4 * self.guesses[first], None);
    }

    /// The arm of the highest guess, and the next highest guess.
    fn two_highest(&self) -> (usize, f64) {
        let (mut first, mut best, mut second) = (0, f64::NEG_INFINITY, f64::NEG_INFINITY);
        for (arm, &guess) in self.guesses.iter().enumerate() {
            if guess > best {
                (first, best, second) = (arm, guess, best);
            } else if guess > second {
                second = guess;
            }
        }
        (first, second)
    }
}
