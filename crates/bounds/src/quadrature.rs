//! Integrals of densities that are given by their logarithm, and fall away from one peak.

use crate::Interval;

/// What [`log_concave`] finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Integral {
    /// The logarithm of the density's integral.
    pub ln: f64,
    /// The mean of the weight under the normalised density.
    pub mean: f64,
}

/// The tail is dropped where the density is between e⁻²⁸ and e⁻⁵⁶ of its peak.
const DEPTH: f64 = 28.0;
/// Rounding noise in a density would otherwise have its panels split for ever.
const MOST_PANELS: usize = 80;

/// Integrates a log-concave density over `domain`, to about 1e-10 of the result.
///
/// `density` gives the density's logarithm, and a weight to average: the point itself, say. It is
/// asked only for points strictly inside the domain, and for `peak`, which is the mode or a point
/// of nearly the same height, and may be on an edge. A `spread` near the standard deviation saves
/// work, but any positive one will do.
///
/// ```
/// use bounds::{Interval, quadrature::log_concave};
///
/// // ∫ x⁴ e⁻ˣ dx = 4!, and the mean of that gamma law is 5.
/// let integral = log_concave(|x| (4.0 * x.ln() - x, x), Interval::POSITIVE, 4.0, 2.0);
/// assert!((integral.ln - 24f64.ln()).abs() < 1e-10 && (integral.mean - 5.0).abs() < 1e-9);
/// ```
pub fn log_concave(
    density: impl Fn(f64) -> (f64, f64),
    domain: Interval,
    peak: f64,
    spread: f64,
) -> Integral {
    // An edge may be a singularity, at which the two rules err alike.
    integrate(density, domain, peak, spread, [1e-6, 1e-10])
}

/// [`log_concave`], trusting a whole side of the peak if the two rules agree there to `tolerance`,
/// or to `at_edge` if it reaches the domain's edge. For a density without kinks or singularities
/// loose ones lose nothing.
pub(crate) fn integrate(
    density: impl Fn(f64) -> (f64, f64),
    domain: Interval,
    peak: f64,
    spread: f64,
    [tolerance, at_edge]: [f64; 2],
) -> Integral {
    let (top, weight_at_peak) = density(peak);
    let relative = |x: f64| {
        let (ln, weight) = if domain.lower < x && x < domain.upper {
            density(x)
        } else {
            (f64::NEG_INFINITY, 0.0)
        };
        (ln - top, weight)
    };
    let mut panels = Vec::with_capacity(8);
    for edge in [domain.lower, domain.upper] {
        if edge != peak {
            let mut end = tail_end(|x| -relative(x).0, peak, edge, spread);
            let reaches_edge = (end - peak).abs() > 0.999 * (edge - peak).abs();
            let tolerance = if reaches_edge { at_edge } else { tolerance };
            // One panel over a long tail would have no node on the bend at the peak.
            for _ in 0..4 {
                if (end - peak).abs() > 16.0 * spread {
                    let inner = peak + (end - peak) / 16.0;
                    panels.push(Panel::new(&relative, inner, end, tolerance));
                    end = inner;
                }
            }
            panels.push(Panel::new(&relative, peak, end, tolerance));
        }
    }
    loop {
        let mass: f64 = panels.iter().map(|panel| panel.mass).sum();
        let worst = (0..panels.len())
            .filter(|&index| panels[index].is_rough(mass))
            .max_by(|&a, &b| panels[a].error.total_cmp(&panels[b].error));
        let Some(worst) = worst.filter(|_| panels.len() < MOST_PANELS) else {
            let moment: f64 = panels.iter().map(|panel| panel.moment).sum();
            return Integral {
                ln: top + mass.ln(),
                mean: if mass > 0.0 {
                    moment / mass
                } else {
                    weight_at_peak
                },
            };
        };
        let Panel {
            from,
            to,
            tolerance,
            ..
        } = panels.swap_remove(worst);
        // Short panels are held to more, as they lie at singularities, where the two rules err alike.
        let (middle, tolerance) = (from.midpoint(to), (0.25 * tolerance).max(1e-11));
        panels.extend([from, to].map(|end| Panel::new(&relative, middle, end, tolerance)));
    }
}

/// A point between `peak` and `edge` past which the density, `drop` under its top, is negligible.
fn tail_end(drop: impl Fn(f64) -> f64, peak: f64, edge: f64, spread: f64) -> f64 {
    let (sign, room) = ((edge - peak).signum(), (edge - peak).abs().min(1e300));
    let (mut near, mut far) = (0.0, room);
    let mut distance = (8.0 * spread).min(0.999 * room);
    let mut leap = 2.0_f64;
    for _ in 0..60 {
        let fall = drop(peak + sign * distance);
        if fall < DEPTH {
            near = distance;
        } else {
            far = distance;
        }
        if (DEPTH..=2.0 * DEPTH).contains(&fall) || near >= 0.998 * far {
            break;
        }
        distance = if near == 0.0 {
            (far / leap).max(f64::MIN_POSITIVE)
        } else if far == room {
            (near * leap).min(0.999 * room)
        } else {
            near.sqrt() * far.sqrt()
        };
        leap = (leap * leap).min(1e30);
    }
    peak + sign * far
}

/// One stretch of the integral, by the 21-point Gauss-Kronrod rule.
struct Panel {
    from: f64,
    to: f64,
    /// The share of the whole integral that `error` may be.
    tolerance: f64,
    mass: f64,
    moment: f64,
    /// The error of the embedded Gauss rule, which is far over the Kronrod rule's own.
    error: f64,
}

/// Each node on (0, 1), with its Kronrod weight and its Gauss weight.
const NODES: [(f64, f64, f64); 10] = [
    (0.9956571630258081, 0.011694638867371874, 0.0),
    (
        0.9739065285171717,
        0.032558162307964725,
        0.06667134430868814,
    ),
    (0.9301574913557082, 0.054755896574351995, 0.0),
    (0.8650633666889845, 0.07503967481091996, 0.1494513491505806),
    (0.7808177265864169, 0.0931254545836976, 0.0),
    (0.6794095682990244, 0.10938715880229764, 0.21908636251598204),
    (0.5627571346686047, 0.12349197626206584, 0.0),
    (0.4333953941292472, 0.13470921731147334, 0.26926671930999635),
    (0.2943928627014602, 0.14277593857706009, 0.0),
    (
        0.14887433898163122,
        0.14773910490133849,
        0.29552422471475287,
    ),
];
const CENTRE_WEIGHT: f64 = 0.1494455540029169;

impl Panel {
    fn new(density: &impl Fn(f64) -> (f64, f64), from: f64, to: f64, tolerance: f64) -> Self {
        let (middle, radius) = (from.midpoint(to), 0.5 * (to - from).abs());
        let (mut mass, mut moment, mut gauss) = (0.0, 0.0, 0.0);
        let mut add = |node: f64, kronrod_weight: f64, gauss_weight: f64| {
            let (ln, weight) = density(middle + radius * node);
            // A density that overflows to NaN far out counts as nothing there.
            if ln > -700.0 {
                let height = radius * ln.exp();
                mass += kronrod_weight * height;
                moment += kronrod_weight * height * weight;
                gauss += gauss_weight * height;
            }
        };
        add(0.0, CENTRE_WEIGHT, 0.0);
        for (node, kronrod_weight, gauss_weight) in NODES {
            add(-node, kronrod_weight, gauss_weight);
            add(node, kronrod_weight, gauss_weight);
        }
        Self {
            from,
            to,
            tolerance,
            mass,
            moment,
            error: (mass - gauss).abs(),
        }
    }

    fn is_rough(&self, total: f64) -> bool {
        self.error > total * self.tolerance
    }
}
