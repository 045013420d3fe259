//! The normal law.

use std::sync::Arc;

use bounds::family::Gaussian;
use bounds::{Family, Interval};
use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::affine::Affine;
use crate::density::{Curve, Density};
use crate::law::{Law, Membership, OwnFamily, shared};
use crate::rewards::{Block, Corridor, Rewards, SHORTEST_BLOCK, Walk, rounds_short_of};
use crate::stream::Stream;

/// Gaussian rewards.
///
/// Their running sum is a Brownian motion seen at whole times, so a block of any length costs a few
/// draws: its end, whether the bridge to that end touches the barrier, and if so when.
#[derive(Clone, Copy, Debug)]
pub struct GaussianRewards {
    mean: f64,
    sd: f64,
}

impl GaussianRewards {
    /// The law with this mean and standard deviation.
    ///
    /// # Panics
    ///
    /// Unless `mean` is finite, and `sd` finite and positive.
    pub fn new(mean: f64, sd: f64) -> Self {
        assert!(
            mean.is_finite() && sd.is_finite() && sd > 0.0,
            "N({mean}, {sd}²) is no law"
        );
        Self { mean, sd }
    }
}

impl Rewards for GaussianRewards {
    fn fill(&self, rng: &mut Stream, rewards: &mut [f64]) {
        // The iterator gets its own copy of the sampler, which is then inlined. A local stream stays
        // in registers.
        let mut local = rng.clone();
        let normals = (&mut local).sample_iter::<f64, _>(StandardNormal);
        for (reward, normal) in rewards.iter_mut().zip(normals) {
            *reward = self.mean + self.sd * normal;
        }
        *rng = local;
    }

    fn draw_block(&self, rng: &mut Stream, walk: Walk) -> Block {
        let Walk { barrier, limit, .. } = walk;
        // Heights are in standard deviations.
        let (start, drift) = (walk.start / self.sd, (self.mean - barrier) / self.sd);
        let (mut height, mut rounds) = (start, 0);
        while height > 0.0 && limit - rounds >= SHORTEST_BLOCK {
            let span = (limit - rounds) as f64;
            let end = height + drift * span + span.sqrt() * normal(rng);
            if rng.sample::<f64, _>(Exp1) < 2.0 * height * end / span {
                (height, rounds) = (end, limit);
            } else {
                // The walk starts afresh from the touch, so the end just drawn is forgotten.
                let touch = first_touch(height, end, span, rng);
                // `ceil` is a call to the C library.
                let whole = ((touch as i64 + 1) as f64).min(span);
                let rest = (whole - touch).max(0.0);
                height = drift * rest + rest.sqrt() * normal(rng);
                rounds += whole as u64;
            }
        }
        let sum = (height - start) * self.sd + barrier * rounds as f64;
        Block { rounds, sum }
    }

    /// Each step watches the nearer barrier exactly, and ends before the other comes within reach.
    fn draw_block_within(&self, rng: &mut Stream, corridor: Corridor) -> Block {
        let mut total = Block::default();
        while corridor.holds(total) {
            let Corridor {
                lower,
                upper,
                limit,
            } = corridor.after(total);
            let down = rounds_short_of(-lower.0, lower.1 - self.mean, self.sd);
            let up = rounds_short_of(upper.0, self.mean - upper.1, self.sd);
            let rounds = limit.min(down.max(up));
            if rounds < SHORTEST_BLOCK {
                break;
            }
            if rounds <= down.min(up) {
                let span = rounds as f64;
                let sum = self.mean * span + self.sd * span.sqrt() * normal(rng);
                total += Block { rounds, sum };
                continue;
            }
            let (sign, (height, rise)) = if down < up {
                (1.0, lower)
            } else {
                (-1.0, upper)
            };
            let walk = Walk {
                start: -sign * height,
                barrier: sign * rise,
                limit: rounds,
            };
            let mirrored = Self {
                mean: sign * self.mean,
                ..*self
            };
            let Block { rounds, sum } = mirrored.draw_block(rng, walk);
            if rounds == 0 {
                break;
            }
            total += Block {
                rounds,
                sum: sign * sum,
            };
        }
        total
    }
}

impl Law for GaussianRewards {
    fn mean(&self) -> f64 {
        self.mean
    }

    fn variance(&self) -> f64 {
        self.sd * self.sd
    }

    fn support(&self) -> Interval {
        Interval::REAL
    }

    fn cdf(&self, x: f64) -> f64 {
        // That of `statrs` has only ten digits.
        xsf::ndtr((x - self.mean) / self.sd)
    }

    fn inverse_cdf(&self, level: f64) -> f64 {
        self.mean + self.sd * Normal::standard().inverse_cdf(level)
    }

    fn sub_gaussian(&self) -> Option<f64> {
        Some(self.sd)
    }

    fn family(&self) -> Option<OwnFamily> {
        let (family, mean) = (
            Gaussian::new(self.sd).expect("the sd is positive"),
            self.mean,
        );
        Some(OwnFamily::new("gaussian", move |other| {
            family.kl(mean, other)
        }))
    }

    fn memberships(&self) -> Vec<Membership> {
        vec![
            Membership::new("gaussian", self.mean, Some(self.sd)),
            Membership::new("gaussian-sd", self.sd, Some(self.mean)),
            Membership::new("gaussian-joint", self.mean, None),
        ]
    }

    fn mapped(&self, map: Affine) -> Option<Arc<dyn Law>> {
        Some(shared(Self::new(
            map.at(self.mean),
            map.factor.abs() * self.sd,
        )))
    }

    fn density(&self) -> Option<Density> {
        let Self { mean, sd } = *self;
        Some(Density::Continuous(Curve::Gaussian { mean, sd }))
    }
}

#[inline]
fn normal(rng: &mut Stream) -> f64 {
    rng.sample(StandardNormal)
}

/// When a Brownian bridge from `start` to `end` over `span` first touches zero, given that it does.
fn first_touch(start: f64, end: f64, span: f64, rng: &mut Stream) -> f64 {
    // touch/(span − touch) is inverse Gaussian, with mean 1/ratio and shape start²/span. This is
    // the method of Michael, Schucany and Haas, arranged so that it does not cancel.
    let ratio = end.abs() / start;
    let spread = normal(rng).powi(2) * span / (2.0 * start * start);
    let root = ratio + spread + (spread * (2.0 * ratio + spread)).sqrt();
    let early = rng.random::<f64>() * (root + ratio) <= root;
    span / (1.0 + if early { root } else { ratio * ratio / root })
}
