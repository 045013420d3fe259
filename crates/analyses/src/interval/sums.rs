//! A sample given by its size and its sums.

use bounds::{Bound, Model, Tally};
use catalog::bound::sequence::{INTERSECT, Sequence};
use input::config::{Param, Section};
use input::data::Summands;
use input::{Result, limits};

const N: Param = Param::required("n", "the number of observations");
const SUM: Param = Param::required(
    "sum",
    "the sum of their statistics: x, or x^shape for weibull, ln(x/minimum) for pareto, ln(x/2) for chi-square, (x − mean)² for gaussian-sd",
);
const SQUARES: Param = Param::required(
    "sum_of_squares",
    "the sum of x², for a bound that estimates the variance",
);
/// The keys that stand in for the observations.
pub const SUMS: [Param; 3] = [N, SUM, SQUARES];

/// Reads [`SUMS`], if any of them is given.
pub(super) fn read(section: &mut Section, sequence: &Sequence) -> Result<Option<Tally>> {
    if !SUMS.iter().any(|key| section.has(key)) {
        return Ok(None);
    }
    let Some(bound) = sequence.method.bound() else {
        return Err(section.fault_here("this bound needs the observations, not only their sum"));
    };
    if sequence.is_intersected {
        return Err(section.fault(&INTERSECT, "needs the observations, not only their sum"));
    }
    let n = section.count(&N, limits::SAMPLE)? as f64;
    let sum: f64 = section.get(&SUM)?;
    let range = bound.range();
    let summands = Summands::new(range, |observation| bound.check(observation).is_ok());
    section.check(&SUM, summands.check(n, sum))?;
    let tally = Tally::new(n, sum);
    if !bound.uses_scatter() {
        return Ok(Some(tally));
    }
    let squares: f64 = section.get(&SQUARES)?;
    let (least, rounding) = (sum * (sum / n), 4.0 * f64::EPSILON * squares);
    let most = n * (range.upper - sum / n) * (sum / n - range.lower);
    let fault = match squares - least {
        scatter if scatter < -rounding => {
            format!("must be at least sum²/n = {least}, not {squares}")
        }
        scatter if scatter > most + rounding || (n == 1.0 && scatter > rounding) => {
            format!("is more than {n} observations with this sum can have")
        }
        // Equal observations are taken at their word.
        scatter if scatter == 0.0 || n == 1.0 => return Ok(Some(tally)),
        scatter if scatter < 1e4 * rounding => {
            "is so near sum²/n that the variance is lost to rounding; give the observations"
                .to_owned()
        }
        scatter => return Ok(Some(tally.with_scatter(scatter))),
    };
    Err(section.fault(&SQUARES, fault))
}
