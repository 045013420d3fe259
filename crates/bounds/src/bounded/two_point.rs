//! Bentkus's bound on the tail of a sum, through the binomial law that dominates it.

use crate::special::BetaLaw;
use crate::{Evidence, Level, Side};

/// The sum G of n terms that are B with probability A²/(A² + B²), and otherwise −A²/B.
///
/// Any sum of n independent centred terms of variance at most A² and value at most B reaches u,
/// then or earlier, with probability at most E(G − x)₊²/(u − x)² for every cut x < u. So an
/// imprecise cut can only widen a bound.
pub struct TwoPointSum {
    n: f64,
    /// The chance of a term at B. The count of those terms is binomial.
    p: f64,
    /// What one more term at B adds to G.
    step: f64,
}

/// The count's law from k up, with values measured from the count's mean.
#[derive(Clone, Copy)]
struct Tail {
    ln_mass: f64,
    mean: f64,
    variance: f64,
}

impl Tail {
    /// ln E(count − cut)₊², for a cut that keeps just this tail.
    fn ln_moment(self, cut: f64) -> f64 {
        self.ln_mass + ((self.mean - cut).powi(2) + self.variance).ln()
    }
}

impl TwoPointSum {
    /// Takes a whole `n`, A and B.
    pub fn new(n: f64, sd: f64, most: f64) -> Self {
        let odds = (sd / most).powi(2);
        let p = (odds / (1.0 + odds)).min(1f64.next_down());
        Self {
            n,
            p,
            step: most * (1.0 + odds),
        }
    }

    /// The least u whose bound is at most exp(−`level`).
    pub fn quantile(&self, level: Level) -> f64 {
        let (n, p, level) = (self.n, self.p, level.get());
        let top = self.excess(n);
        if level == 0.0 {
            return 0.0;
        } else if level >= -n * p.ln() {
            return top * self.step;
        }
        let start = ((2.0 * level).sqrt() - 1.5) * self.spread();
        let (tail, cut) = self.best_cut(start, |tail| {
            let surplus = (tail.ln_mass + level).exp_m1();
            (surplus > 0.0).then(|| tail.mean - (tail.variance / surplus).sqrt())
        });
        (cut + (0.5 * (tail.ln_moment(cut) + level)).exp()).min(top) * self.step
    }

    /// −ln of the bound at a positive `sum`.
    pub fn evidence(&self, sum: f64) -> Evidence {
        let reached = sum / self.step;
        if reached >= self.excess(self.n) {
            let (value, slope) = (f64::INFINITY, f64::INFINITY);
            return Evidence { value, slope };
        }
        let start = reached - 1.5 * self.spread();
        let (tail, cut) = self.best_cut(start, |tail| {
            (reached > tail.mean).then(|| tail.mean - tail.variance / (reached - tail.mean))
        });
        Evidence {
            value: 2.0 * (reached - cut).ln() - tail.ln_moment(cut),
            slope: 2.0 / ((reached - cut) * self.step),
        }
    }

    /// How far `count` is over the count's mean.
    fn excess(&self, count: f64) -> f64 {
        self.n.mul_add(-self.p, count)
    }

    fn spread(&self) -> f64 {
        (self.n * self.p * (1.0 - self.p)).sqrt()
    }

    fn tail(&self, k: f64) -> Tail {
        let (p, whole) = (self.p, self.spread().powi(2));
        let (ln_mass, mean) = if k > 0.0 {
            // The count reaches k if the k-th of n uniforms is under p. Summing by parts gives both
            // moments from the hazard of that.
            let tail = BetaLaw::new(k, self.n - k + 1.0).tail(Side::Lower, p);
            (tail.ln, tail.hazard)
        } else {
            (0.0, 0.0)
        };
        let variance = (whole - mean * (mean - self.excess(k) + p)).max(0.0);
        Tail {
            ln_mass,
            mean,
            variance,
        }
    }

    /// Finds the k for which the cut that is `best` for the tail from k lies between k − 1 and k.
    /// `best` is `None` if the tail starts too far out. Following it is Newton's method.
    fn best_cut(&self, start: f64, best: impl Fn(Tail) -> Option<f64>) -> (Tail, f64) {
        let centre = -self.excess(0.0);
        let (mut low, mut high) = (0.0, self.n - 1.0);
        let mut k = (centre + start).ceil().clamp(low, high);
        for step in 0.. {
            let (tail, ceiling) = (self.tail(k), self.excess(k));
            let floor = if k > 0.0 { ceiling - 1.0 } else { -1e150 };
            let cut = best(tail).unwrap_or(f64::NEG_INFINITY);
            if cut < floor && k > low {
                high = k - 1.0;
            } else if cut > ceiling && k < high {
                low = k + 1.0;
            } else {
                return (tail, cut.clamp(floor, ceiling));
            }
            let newton = (centre + cut).ceil();
            k = if step < 8 && newton.is_finite() {
                newton.clamp(low, high)
            } else {
                low.midpoint(high).floor()
            };
        }
        unreachable!("each step narrows the bracket")
    }
}
