//! Any law kept inside a window, with the true moments of what is then drawn.

mod curve;
mod piece;

use std::sync::Arc;

use bounds::Interval;
use policies::{Rewards, Stream};

pub use curve::Curve;

use super::arm::hoeffding_sd;
use super::keys::short;
use super::{Arm, discrete};
use crate::config::{Param, Range, Section};
use crate::{Result, limits};
use piece::Piece;

pub(super) const TRUNCATE: Param = Param::derived(
    "truncate",
    "none",
    "`[low, high]`: the law given that a reward falls in there; an end may be `inf` or `-inf`",
);
pub(super) const CLIP: Param = Param::derived(
    "clip",
    "none",
    "`[low, high]`: a reward outside is moved to the nearer end",
);

/// A Poisson law is listed down to this share of its highest probability, about ten sd out.
const NEGLIGIBLE: f64 = 1e-22;

/// How a law spreads its mass, which is what a window needs to know.
#[derive(Clone, Debug)]
pub enum Density {
    /// Over an interval.
    Continuous(Curve),
    /// Over these pairs of a value and a weight.
    Atoms(Arc<[(f64, f64)]>),
    /// As the Poisson law with this mean.
    Poisson(f64),
}

#[derive(Clone, Copy)]
struct Window {
    ends: Interval,
    clips: bool,
}

/// Reads [`TRUNCATE`] or [`CLIP`], if either is given, and applies it to `arms`.
pub(super) fn apply(section: &mut Section, arms: Vec<Arm>) -> Result<Vec<Arm>> {
    let (key, clips) = match (section.has(&TRUNCATE), section.has(&CLIP)) {
        (false, false) => return Ok(arms),
        (true, false) => (TRUNCATE, false),
        (false, true) => (CLIP, true),
        (true, true) => {
            return Err(section.fault(&CLIP, "cannot be given with `truncate`; keep one of them"));
        }
    };
    let Range(ends) = section.get(&key)?;
    let listed = |arm: &Arm| match arm.density {
        Some(Density::Poisson(mean)) => 20.0 * mean.sqrt(),
        _ => 0.0,
    };
    if arms.iter().map(listed).sum::<f64>() > limits::ATOMS as f64 {
        let fault = format!(
            "these Poisson arms would have over {:e} likely values",
            limits::ATOMS
        );
        return Err(section.fault(&key, fault));
    }
    let window = Window { ends, clips };
    let confine = |(arm, number): (Arm, usize)| {
        let (redraw, support) = (arm.redraw.clone(), arm.support);
        let ceiling = window.variance_ceiling(&arm);
        let confined = window.confine(arm);
        let mut arm = section.check(
            &key,
            confined.map_err(|fault| format!("arm {number}: {fault}")),
        )?;
        if let Some(redraw) = redraw {
            if arm.support != support {
                let by_constant = arm.sub_gaussian.map_or(f64::INFINITY, |sd| sd * sd);
                arm.variance = arm.variance.max(ceiling).min(by_constant);
            }
            arm.redraw = Some(Arc::new(move |rng| window.confine(redraw(rng)?)));
        }
        Ok(arm)
    };
    arms.into_iter().zip(1..).map(confine).collect()
}

impl Window {
    /// What the variance of a random `arm` cannot pass after the cut, at any of its means.
    fn variance_ceiling(self, arm: &Arm) -> f64 {
        // Clipping never raises a variance, nor does truncating one of these laws. Far in its tail,
        // a gamma law of shape k < 1 has 1/k times its own.
        let keeps_variance = self.clips
            || matches!(
                arm.density,
                Some(
                    Density::Poisson(_)
                        | Density::Continuous(
                            Curve::Gaussian { .. }
                                | Curve::Power {
                                    power: 1.0,
                                    decay: 1.0,
                                    ..
                                }
                        )
                )
            );
        if keeps_variance {
            arm.variance
        } else {
            f64::INFINITY
        }
    }

    fn confine(self, arm: Arm) -> std::result::Result<Arm, String> {
        let support = arm.support.intersect(self.ends);
        if support == arm.support {
            return Ok(arm);
        }
        let confined = match arm.density.as_ref().ok_or("this law cannot be cut")? {
            _ if support.is_empty() => None,
            Density::Continuous(_) if support.width() == 0.0 => None,
            Density::Continuous(curve) if self.clips => clipped(&arm, *curve, support),
            Density::Continuous(curve) => truncated(*curve, support),
            Density::Atoms(atoms) => self.discrete(atoms.to_vec()),
            Density::Poisson(mean) => {
                let range = if self.clips { arm.support } else { support };
                self.discrete(poisson_atoms(*mean, range))
            }
        };
        let [low, high] = [self.ends.lower, self.ends.upper].map(short);
        let confined = confined.ok_or(format!("its law has no mass between {low} and {high}"))?;
        // Cutting a Gaussian in either way keeps it within its own constant.
        let hoeffding = hoeffding_sd(support);
        Ok(Arm {
            support,
            sub_gaussian: (arm.sub_gaussian.into_iter().chain(hoeffding)).reduce(f64::min),
            name: arm.name,
            ..confined
        })
    }

    fn discrete(self, mut atoms: Vec<(f64, f64)>) -> Option<Arm> {
        atoms.retain(|&(value, _)| self.clips || self.ends.contains(value));
        for (value, _) in &mut atoms {
            *value = value.clamp(self.ends.lower, self.ends.upper);
        }
        (atoms.iter().any(|&(_, weight)| weight > 0.0)).then(|| discrete::arm(atoms))
    }
}

/// The counts in `range` that matter, with weights relative to the likeliest one's.
fn poisson_atoms(mean: f64, range: Interval) -> Vec<(f64, f64)> {
    let start = mean
        .floor()
        .max(range.lower.ceil())
        .min(range.upper.floor());
    if !range.contains(start) || (mean == 0.0 && start > 0.0) || start + 1.0 == start {
        return Vec::new();
    }
    let outwards = |step: fn(f64, f64) -> (f64, f64)| {
        std::iter::successors(Some((start, 1.0)), move |&(count, weight)| {
            let (next, ratio) = step(count, mean);
            Some((next, weight * ratio))
                .filter(|&(_, weight)| range.contains(next) && weight > NEGLIGIBLE)
        })
    };
    let below = outwards(|count, mean| (count - 1.0, count / mean)).skip(1);
    below
        .chain(outwards(|count, mean| (count + 1.0, mean / (count + 1.0))))
        .collect()
}

fn truncated(curve: Curve, support: Interval) -> Option<Arm> {
    let piece = Piece::new(curve, support)?;
    let (mean, variance) = piece.moments();
    Some(Arm::new(piece, mean, variance, support))
}

/// The clipped law is a mixture of the truncated one and an atom at each end.
fn clipped(arm: &Arm, curve: Curve, support: Interval) -> Option<Arm> {
    let whole = Piece::new(curve, arm.support)?;
    let parts = [
        (
            Interval::new(arm.support.lower, support.lower),
            Some(support.lower),
        ),
        (support, None),
        (
            Interval::new(support.upper, arm.support.upper),
            Some(support.upper),
        ),
    ];
    let measure = |(range, atom): (Interval, Option<f64>)| {
        let piece = Some(range).filter(|range| range.lower < range.upper)?;
        let piece = Piece::new(curve, piece)?;
        let share = Some(piece.share_of(&whole)).filter(|&share| share > 0.0)?;
        Some((share, atom.map_or_else(|| piece.moments(), |at| (at, 0.0))))
    };
    let parts: Vec<(f64, (f64, f64))> = parts.into_iter().filter_map(measure).collect();
    let total: f64 = parts.iter().map(|(share, _)| share).sum();
    let average = |of: &dyn Fn(f64, f64) -> f64| -> f64 {
        (parts
            .iter()
            .map(|&(share, (mean, variance))| share / total * of(mean, variance)))
        .sum()
    };
    let mean = average(&|mean, _| mean).clamp(support.lower, support.upper);
    let variance = if mean.is_finite() {
        average(&|part, variance| variance + (part - mean).powi(2))
    } else {
        mean
    };
    let inner = Arc::clone(&arm.rewards);
    Some(Arm::new(
        Clipped { inner, support },
        mean,
        variance,
        support,
    ))
}

struct Clipped {
    inner: Arc<dyn Rewards + Send + Sync>,
    support: Interval,
}

impl Rewards for Clipped {
    fn fill(&self, rng: &mut Stream, rewards: &mut [f64]) {
        self.inner.fill(rng, rewards);
        for reward in rewards {
            *reward = reward.clamp(self.support.lower, self.support.upper);
        }
    }
}
