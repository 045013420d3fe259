use std::num::NonZeroU64;

use super::path::Path;
use super::{Change, Detector};
use crate::Delta;
use crate::family::Bernoulli;

/// The Bernoulli generalised likelihood ratio test, for observations in \[0, 1\].
///
/// After n observations with mean m, it raises the alarm if some split into s with mean m₁ and
/// n − s with mean m₂ has s·kl(m₁, m) + (n − s)·kl(m₂, m) > ln(n^1.5/δ). That is the threshold of
/// its authors' experiments. Their proof that false alarms are rarer than δ needs a larger one.
///
/// The maximum over all splits takes about 2 ln n evaluations, at the corners of a convex hull,
/// and is found only when it may have reached the threshold.
///
/// Besson, Kaufmann, Maillard and Seznec (2022), *Efficient Change-Point Detection for Tackling
/// Piecewise-Stationary Bandits*.
#[derive(Clone, Debug)]
pub struct BernoulliGlr {
    level: f64,
    path: Path,
    lull: Lull,
}

/// A stretch in which there can be no alarm. An observation never raises the likelihood of a
/// change, so the ratio gains at most what it costs the last estimate under no change.
#[derive(Clone, Copy, Debug)]
struct Lull {
    /// How far the ratio is still sure to be under the threshold.
    margin: f64,
    /// Minus the logarithms of that estimate's chances of a 0 and of a 1.
    costs: [f64; 2],
}

impl Lull {
    const OVER: Self = Self {
        margin: 0.0,
        costs: [0.0; 2],
    };
}

impl BernoulliGlr {
    /// Tries every split whose s is a multiple of `stride`.
    pub fn new(delta: Delta, stride: NonZeroU64) -> Self {
        Self {
            level: delta.level().get(),
            path: Path::new(stride.get()),
            lull: Lull::OVER,
        }
    }
}

impl Detector for BernoulliGlr {
    fn push(&mut self, observation: f64) {
        self.path.push(&Bernoulli, observation);
        let [zero, one] = self.lull.costs;
        self.lull.margin -= (1.0 - observation) * zero + observation * one;
    }

    fn is_alarmed(&mut self) -> bool {
        if self.lull.margin > 1e-6 {
            return false;
        }
        let (n, ratio) = (
            self.path.len(),
            self.locate().map_or(0.0, |change| change.log_ratio),
        );
        let chance = self.path.mean();
        self.lull = Lull {
            margin: self.level + 1.5 * n.ln() - ratio,
            // A finite cost stays a number when no observation pays it.
            costs: [1.0 - chance, chance].map(|chance| (-chance.ln()).min(1e300)),
        };
        n > 1.0 && self.lull.margin < 0.0
    }

    fn locate(&self) -> Option<Change> {
        self.path.likeliest(&Bernoulli)
    }

    fn reset(&mut self) {
        self.path.clear();
        self.lull = Lull::OVER;
    }
}
