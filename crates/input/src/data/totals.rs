//! Numbers that are totals over several observations.

use bounds::Interval;

use crate::limits;

/// Refuses a number of `trials` that is no count.
pub fn check_trials(trials: f64) -> Result<(), String> {
    let most = limits::SAMPLE as f64;
    let is_count = (0.0..=most).contains(&trials) && trials.fract() == 0.0;
    let fault = || format!("the trials must be a whole number from 0 to {most:e}, not {trials}");
    is_count.then_some(()).ok_or_else(fault)
}

/// What the sum of some observations can be.
#[derive(Clone, Copy, Debug)]
pub struct Summands {
    range: Interval,
    are_whole: bool,
}

impl Summands {
    /// Observations of 0 or 1.
    pub const COINS: Self = Self {
        range: Interval::UNIT,
        are_whole: true,
    };

    /// Observations in `range`, of which a bound `takes` some or all.
    pub fn new(range: Interval, takes: impl Fn(f64) -> bool) -> Self {
        let are_whole = takes(0.0) && takes(1.0) && !takes(0.5);
        Self { range, are_whole }
    }

    /// Refuses a `sum` that `n` of them cannot have, with a phrase that follows its name.
    pub fn check(self, n: f64, sum: f64) -> Result<(), String> {
        let (least, most) = (n * self.range.lower, n * self.range.upper);
        if n == 0.0 && sum != 0.0 {
            Err(format!("must be 0 for n = 0, not {sum}"))
        } else if n > 0.0 && !(self.range.contains(sum / n) && sum.is_finite()) {
            Err(format!(
                "must be from {least} to {most} for n = {n}, not {sum}"
            ))
        } else if self.are_whole && sum.fract() != 0.0 {
            Err(format!(
                "must be a whole number, as the observations are, not {sum}"
            ))
        } else {
            Ok(())
        }
    }

    /// As [`check`](Self::check), for a row's `total` over its `trials`, with a whole sentence.
    pub fn check_total(self, trials: f64, total: f64) -> Result<(), String> {
        (self.check(trials, total)).map_err(|fault| format!("the total {fault}"))
    }
}
