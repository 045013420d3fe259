//! Comparing an index with a pivot, in one evaluation of the evidence and with no solving.

use bounds::{Bound, Evidence, Level, Model, Side, Tally};

use crate::floats::ROUNDING;

/// A point on the graph of an arm's evidence.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub at: f64,
    pub evidence: Evidence,
}

impl Touch {
    /// The evidence at `at`, if the bound has a formula for it there.
    #[inline(always)]
    pub fn new<B: Bound>(bound: &B, tally: &Tally, at: f64) -> Option<Self> {
        if at * tally.n > tally.sum && at < bound.model().range().upper {
            bound
                .evidence(tally, at)
                .map(|evidence| Self { at, evidence })
        } else {
            None
        }
    }

    /// Close to the index at `level`, if the evidence is close to a parabola about `mean`.
    #[inline]
    pub fn estimate(&self, mean: f64, level: Level) -> f64 {
        let radius = self.at - mean;
        let step = (level.get() - self.evidence.value) / self.evidence.slope;
        mean + (radius * (radius + 2.0 * step)).sqrt()
    }
}

/// What a comparison with a pivot found.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// The index is surely over the pivot. `false` promises nothing.
    pub clears: bool,
    pub finding: Finding,
}

#[derive(Clone, Copy, Debug)]
pub enum Finding {
    Touch(Touch),
    /// The index, solved for at a level just under the one asked.
    Solved(f64),
}

impl Probe {
    pub const UNTRIED: Self = Self {
        clears: false,
        finding: Finding::Solved(f64::NAN),
    };

    /// Compares the index at `level` with `pivot`, allowing for the solver's tolerance.
    #[inline(always)]
    pub fn new<B: Bound>(bound: &B, tally: &Tally, level: Level, pivot: f64) -> Self {
        let lowered = level.get() - Level::TOLERANCE;
        match Touch::new(bound, tally, pivot + ROUNDING * pivot.abs()) {
            Some(touch) => Self {
                clears: touch.evidence.value < lowered,
                finding: Finding::Touch(touch),
            },
            None => {
                let index = bound.end(Side::Upper, tally, Level::new(lowered));
                Self {
                    clears: index > pivot,
                    finding: Finding::Solved(index),
                }
            }
        }
    }

    /// Close to the index. Only guesses rest on this.
    #[inline]
    pub fn estimate(&self, mean: f64, level: Level) -> f64 {
        match self.finding {
            Finding::Touch(touch) => touch.estimate(mean, level),
            Finding::Solved(index) => index,
        }
    }
}
