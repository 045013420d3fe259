//! The exact chance that n sorted uniforms U₁ ≤ … ≤ Uₙ stay over some line through a given point.

use crate::Interval;
use crate::quadrature::integrate;
use crate::special::{deviance, scaled_gamma};

/// The line through (`rank`, `height`) that rises by `step` from each rank to the next.
#[derive(Clone, Copy)]
pub struct Line {
    pub rank: f64,
    pub height: f64,
    pub step: f64,
}

impl Line {
    fn at(self, rank: usize) -> f64 {
        self.height + self.step * (rank as f64 - self.rank)
    }
}

/// The order statistics of n uniform draws.
pub struct SortedUniforms {
    n: usize,
    ln_scaled_factorials: Vec<f64>,
}

impl SortedUniforms {
    /// Past this size, [`under_every_line`](Self::under_every_line) tries one line alone.
    const EXACT_UP_TO: usize = 1000;

    pub fn new(n: usize) -> Self {
        let ln_scaled_factorials = (0..=n).map(|k| ln_scaled_factorial(k as f64)).collect();
        Self {
            n,
            ln_scaled_factorials,
        }
    }

    /// The chance that some Uᵢ is under a line that is not above 0 at rank 0. This is the sum of
    /// Smirnov and Dempster, over the last rank at which that happens.
    pub fn under(&self, line: Line) -> f64 {
        if line.at(self.n) >= 1.0 {
            return 1.0;
        }
        let ending_at = |j| self.ln_arrived(line, j) + self.ln_clear_after(line, j);
        self.ranks(line).map(|j| ending_at(j).exp()).sum()
    }

    /// The chance that every line through the point of `flattest`, and at least as steep, has some
    /// Uᵢ under it. It is exact up to a size, and an upper bound past it.
    ///
    /// The steps that leave all the Uᵢ above form an interval. So from the chance that one good
    /// step is outside it, take the chance that it starts further up, or ends further down.
    pub fn under_every_line(&self, flattest: Line) -> f64 {
        let (n, v) = (self.n as f64, flattest.height);
        if flattest.rank > n - 1e-9 {
            return v.powf(n);
        }
        // The tangent to a contour of KL(rank/n, height) is nearly the line least often crossed.
        let gap = flattest.rank / n - v;
        let log_odds = (gap / v).ln_1p() - (-gap / (1.0 - v)).ln_1p();
        let good = (v * (1.0 - v) * log_odds / (gap * n)).max(flattest.step);
        let with = |step| Line { step, ..flattest };
        let (crossed, steepest) = (self.under(with(good)), (1.0 - v) / (n - flattest.rank));
        if self.n > Self::EXACT_UP_TO || good >= steepest {
            return crossed;
        }
        let rescued = |from: f64, to: f64, before: bool| {
            let density = |step| (self.touching(with(step), before).ln(), 0.0);
            if from < to && density(good).0.is_finite() {
                integrate(density, Interval::new(from, to), good, good, [1e-6; 2])
                    .ln
                    .exp()
            } else {
                0.0
            }
        };
        crossed - rescued(good, steepest, true) - rescued(flattest.step, good, false)
    }

    /// The density, in the step, of one Uⱼ lying on the line and all others over it, summed over
    /// the ranks j `before` the line's fixed point, or else over those after it.
    fn touching(&self, line: Line, before: bool) -> f64 {
        let (n, split) = (self.n as f64, line.rank.ceil() as usize);
        let ranks = self.ranks(line);
        let ranks = ranks.start..if before { split } else { ranks.end };
        let arrived: Vec<f64> = ranks
            .clone()
            .map(|j| self.ln_arrived(line, j).exp())
            .collect();
        // Borel's law: the chance to be back on the line k ranks later, with no crossing between.
        let rate = n * line.step;
        let decay = deviance(1.0, rate, 1.0 - rate).0;
        let returns: Vec<f64> = (1..arrived.len())
            .map(|k| (-decay * k as f64 - self.ln_scaled_factorials[k]).exp() / (rate * k as f64))
            .rev()
            .collect();
        let mut density = 0.0;
        for (index, j) in ranks.enumerate().filter(|&(_, j)| before || j >= split) {
            let crossed_earlier = dot(&arrived[..index], &returns[returns.len() - index..]);
            let first = arrived[index] * j as f64 / (n * line.at(j)) - crossed_earlier;
            let leverage = (j as f64 - line.rank).abs();
            density += n * leverage * first.max(0.0) * self.ln_clear_after(line, j).exp();
        }
        density
    }

    /// The ranks at which the line is over 0.
    fn ranks(&self, line: Line) -> std::ops::Range<usize> {
        let first = (1..=self.n).find(|&j| line.at(j) > 0.0);
        first.unwrap_or(self.n + 1)..self.n + 1
    }

    /// The draws are a Poisson process of rate n, given n arrivals by time 1. This is the log-chance
    /// of exactly j arrivals by the line's height at j.
    fn ln_arrived(&self, line: Line, j: usize) -> f64 {
        self.ln_poisson(j, self.n as f64 * line.at(j))
    }

    /// The log-chance that the other n − j arrive later and all stay over the line, by the ballot
    /// theorem, over the chance of n arrivals in all.
    fn ln_clear_after(&self, line: Line, j: usize) -> f64 {
        let room = 1.0 - line.at(j);
        let clear = (1.0 - line.at(self.n)) / room;
        if clear > 0.0 && room > 0.0 {
            let rest = self.ln_poisson(self.n - j, self.n as f64 * room);
            rest + clear.ln() + self.ln_scaled_factorials[self.n]
        } else {
            f64::NEG_INFINITY
        }
    }

    fn ln_poisson(&self, count: usize, mean: f64) -> f64 {
        let k = count as f64;
        -deviance(k, mean, k - mean).0 - self.ln_scaled_factorials[count]
    }
}

/// ln(k!·(e/k)ᵏ), which is what is left of ln k! once a deviance has taken its bulk.
fn ln_scaled_factorial(k: f64) -> f64 {
    if k == 0.0 {
        return 0.0;
    }
    let gamma = scaled_gamma(k);
    (k * gamma.factor).ln() + gamma.exponent
}

/// In lanes, so that it vectorises.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let lanes = a.iter().zip(b).fold([0.0; 8], |sums, (a, b)| {
        std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane])
    });
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    lanes.into_iter().chain(rest).sum()
}
