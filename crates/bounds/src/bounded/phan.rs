use super::minorant::{Line, SortedUniforms};
use crate::solve::{Secant, crossing};
use crate::special::BetaLaw;
use crate::validity::FixedTime;
use crate::{Delta, Error, Evidence, Interval, Level, Side, Stream, Support};

/// The small-sample bound of Phan, Thomas and Learned-Miller, ordered by Anderson's statistic.
///
/// It assumes independent draws from one law on \[a, b\], and holds at one time. For a sorted
/// sample y and levels u, let m(y, u) = b − Σ uᵢ(yᵢ₊₁ − yᵢ), with yₙ₊₁ = b. Anderson's bound is
/// T(y) = m(y, ℓ), where ℓᵢ = max(0, i/n − β) and β is the 1 − δ quantile of the one-sided
/// Kolmogorov-Smirnov statistic. The upper end is the 1 − δ quantile, over sorted uniforms U, of
/// the largest m(y, U) with T(y) ≤ T(x). It is never over Anderson's, and the lower end mirrors it.
///
/// The authors find that quantile by simulation. Here it is computed: the largest mean is set by
/// the convex minorant of the points (ℓᵢ, Uᵢ), whose law is an integral of ballot probabilities.
/// Up to 1,000 observations each end is exact for a δ between 0.01% and 0.1% under the one asked.
/// Past that the minorant is bounded by one line, which is valid and about 4% wider.
///
/// It keeps the sample. An interval takes time of order n² up to 1,000 observations, and n after.
///
/// Phan, Thomas and Learned-Miller, *Towards Practical Mean Bounds for Small Samples*, 2021.
#[derive(Clone, Debug, PartialEq)]
pub struct PhanThomasLearnedMiller {
    support: Support,
    level: Level,
    /// On the scale of \[0, 1\], and sorted but for the latest few.
    sample: Vec<f64>,
    sorted: usize,
}

impl PhanThomasLearnedMiller {
    /// Takes a bounded support.
    pub fn new(support: Support, delta: Delta) -> Result<Self, Error> {
        support.finite_width()?;
        Ok(Self {
            support,
            level: delta.level().split(2.0),
            sample: Vec::new(),
            sorted: 0,
        })
    }

    /// How far the observations are from one end of the support, in falling order.
    fn distances(&self, side: Side) -> Vec<f64> {
        let edge = Interval::UNIT.end(side);
        let mut distances: Vec<f64> = self.sample.iter().map(|x| (x - edge).abs()).collect();
        distances.sort_by(|a, b| b.total_cmp(a));
        distances
    }

    /// Massart's upper bound on β.
    fn rough_beta(&self) -> f64 {
        (0.5 * self.level.get() / self.sample.len() as f64)
            .sqrt()
            .min(1.0)
    }

    fn beta(&self, uniforms: &SortedUniforms) -> f64 {
        let n = self.sample.len() as f64;
        let evidence = |beta: f64| {
            let (rank, height, step) = (n * beta, 0.0, 1.0 / n);
            -uniforms.under(Line { rank, height, step }).ln()
        };
        let guess = 0.99 * self.rough_beta();
        crossing(
            with_secants(evidence, 4.0 * n * guess),
            self.level,
            0.0,
            1.0,
            guess,
        )
    }

    /// The share of the support that is ruled out on one side.
    fn cut(&self, side: Side, uniforms: &SortedUniforms, beta: f64) -> f64 {
        let (n, anderson) = (
            self.sample.len() as f64,
            anderson_cut(&self.distances(side), beta),
        );
        if anderson <= 0.0 {
            return 0.0;
        }
        // Each evaluation is dear, so shrink the evidence until the solver's window at level 0
        // is from 1e-4 to 9e-4 over the level. That margin also covers the quadrature's error.
        let shrink = Level::new(0.0).tolerance() / 1e-3;
        let centre = anderson + beta;
        let excess = |height: f64| {
            let (rank, step) = (n * centre, height / (n * anderson));
            let chance = uniforms.under_every_line(Line { rank, height, step });
            shrink * (-chance.max(0.0).ln() - self.level.get())
        };
        let variance = (centre * (1.0 - centre)).max(self.level.get() / n);
        let radius = (2.0 * self.level.get() * variance / n)
            .sqrt()
            .min(0.98 * beta);
        let excess = with_secants(excess, -shrink * 2.0 * self.level.get() / radius);
        crossing(excess, Level::new(0.0), centre, anderson, centre - radius)
    }
}

/// The share of the support that Anderson's bound rules out: Σ (ℓᵢ − ℓᵢ₋₁)·distanceᵢ.
fn anderson_cut(distances: &[f64], beta: f64) -> f64 {
    let n = distances.len() as f64;
    let weight = |index: usize| (index as f64 + 1.0 - n * beta).clamp(0.0, 1.0);
    distances
        .iter()
        .enumerate()
        .map(|(index, d)| weight(index) * d)
        .sum::<f64>()
        / n
}

/// Gives a function the slope from its last two values, and `first` before it has two.
fn with_secants(function: impl Fn(f64) -> f64, first: f64) -> impl Fn(f64) -> Evidence {
    let secant = Secant::default();
    move |x| {
        let value = function(x);
        let slope = secant.slope(x, value).unwrap_or(first);
        Evidence { value, slope }
    }
}

impl Stream for PhanThomasLearnedMiller {
    type Validity = FixedTime;

    fn update(&mut self, observation: f64) -> Result<(), Error> {
        self.sample.push(self.support.admit(observation)?);
        // A nearly sorted sample makes the sort in each query linear.
        if self.sample.len() > self.sorted + self.sorted / 32 {
            self.sample.sort_by(f64::total_cmp);
            self.sorted = self.sample.len();
        }
        Ok(())
    }

    fn interval(&self) -> Interval {
        if self.sample.is_empty() {
            return self.support.trimmed(0.0, 0.0);
        }
        let uniforms = SortedUniforms::new(self.sample.len());
        let beta = self.beta(&uniforms);
        let cut = |side| self.cut(side, &uniforms, beta);
        self.support.trimmed(cut(Side::Lower), cut(Side::Upper))
    }

    fn contains(&self, mean: f64) -> bool {
        let (n, place) = (self.sample.len() as f64, self.support.place_of(mean));
        if !(n > 0.0 && 0.0 < place && place < 1.0) {
            return self.interval().contains(mean);
        }
        [Side::Lower, Side::Upper].into_iter().all(|side| {
            // The minorant is under the next order statistic, whose law settles most means.
            let (beta, p) = (self.rough_beta(), (place - Interval::UNIT.end(side)).abs());
            let rank = (n * (anderson_cut(&self.distances(side), beta) + beta))
                .ceil()
                .min(n);
            let ln_chance = BetaLaw::new(rank, n - rank + 1.0).tail(Side::Lower, p).ln;
            (p >= 1.0 || -ln_chance < self.level.get()) || {
                let uniforms = SortedUniforms::new(self.sample.len());
                p >= self.cut(side, &uniforms, self.beta(&uniforms))
            }
        })
    }
}
