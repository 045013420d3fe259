//! The joint region as a polygon, for drawing.

use std::f64::consts::PI;

use super::{JointGaussian, Surface};
use crate::solve::crossing;
use crate::{Delta, Error, Evidence, Level, Side, Tally};

impl Surface {
    /// The point (z, w) with z + ρw = `fit` at which the value is `level`.
    fn contour(&self, fit: f64, level: Level) -> (f64, f64) {
        let slack = (level.get() - self.at(fit, 0.0).value).max(0.0);
        let w = 2.0 * slack * (self.n + self.c) / self.n;
        (fit - self.pull * w, w)
    }
}

impl JointGaussian {
    /// The outline of the part of the region with σ ≤ `highest_sd`, as a closed polygon of about
    /// `points` pairs (μ, σ), anticlockwise from the bottom. It is empty if that part is.
    ///
    /// The scatter must be positive, and `highest_sd` finite if the region is unbounded.
    pub fn boundary(
        &self,
        tally: &Tally,
        delta: Delta,
        highest_sd: f64,
        points: usize,
    ) -> Result<Vec<(f64, f64)>, Error> {
        let (scatter, level) = (tally.scatter, delta.level());
        Error::unless(scatter > 0.0, "the scatter", scatter, "positive")?;
        let sds = self.sd_interval(tally, delta);
        let closes = highest_sd > 0.0 && highest_sd.min(sds.upper).is_finite();
        let rule = "positive, and finite if the region is unbounded";
        Error::unless(closes, "the highest sd", highest_sd, rule)?;
        if highest_sd <= sds.lower {
            return Ok(Vec::new());
        }
        let surface = self.surface(tally.n);
        let least_z = scatter / highest_sd / highest_sd;
        let arcs = visible_arcs(&surface, level, least_z);
        let steps = (points / (2 * arcs.len())).max(2);
        let mut half = Vec::new();
        for (from, to) in arcs {
            for step in 0..=steps {
                // The outline turns fastest at an arc's ends, so the points crowd there.
                let along = 0.5 - 0.5 * (PI * step as f64 / steps as f64).cos();
                let (z, w) = surface.contour(from * (1.0 - along) + to * along, level);
                let sd = (scatter / z.max(0.0)).sqrt().min(highest_sd);
                half.push((sd * (w / tally.n).sqrt(), sd));
            }
        }
        let left = half.iter().rev().map(|&(offset, sd)| (-offset, sd));
        let outline = half.iter().copied().chain(left).chain([half[0]]);
        Ok(outline
            .map(|(offset, sd)| (tally.mean() + offset, sd))
            .collect())
    }
}

/// The stretches of z + ρw, from the bottom of the region up, along which its contour has
/// z ≥ `least_z`. There are two when the cut takes off the region's horns and leaves the dip between.
fn visible_arcs(surface: &Surface, level: Level, least_z: f64) -> Vec<(f64, f64)> {
    let on_axis = |side| surface.z_end(|z| surface.at(z, 0.0), side, level);
    let (bottom, top) = (on_axis(Side::Upper), on_axis(Side::Lower));
    // Along the contour z is convex, and least here.
    let tip = top.max(3.0 * surface.pull);
    let z = |fit| surface.contour(fit, level).0;
    if z(tip) >= least_z {
        return vec![(bottom, top)];
    }
    let cut = |end: f64| {
        let rise = |fit| Evidence {
            value: z(fit) / least_z,
            slope: (fit - 3.0 * surface.pull) / (fit + surface.c) * (1.0 + surface.c / surface.n)
                / least_z,
        };
        crossing(rise, Level::new(1.0), tip, end, tip.midpoint(end))
    };
    let mut arcs = vec![(bottom, cut(bottom))];
    if z(top) > least_z {
        arcs.push((cut(top), top));
    }
    arcs
}
