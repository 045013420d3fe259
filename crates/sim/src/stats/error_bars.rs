//! The 95% confidence intervals of what is averaged over runs.

use std::cell::RefCell;
use std::collections::BTreeMap;

use bounds::{Bound, ClopperPearson, Delta, Interval, Student, Tally};

/// The 95% intervals of means and shares that come from one number of runs.
#[derive(Debug)]
pub struct ErrorBars {
    runs: f64,
    /// Half the width of a mean's interval, in standard errors.
    radius: f64,
    /// Each interval of a share costs two solves, and a curve of shares has few distinct values.
    by_count: RefCell<BTreeMap<u64, Interval>>,
}

impl ErrorBars {
    /// For `runs` runs.
    pub fn new(runs: u64) -> Self {
        let runs = runs as f64;
        let with_unit_error = Tally::new(runs, 0.0).with_scatter(runs * (runs - 1.0));
        Self {
            runs,
            radius: Student.interval(&with_unit_error, doubt()).upper,
            by_count: RefCell::default(),
        }
    }

    /// The number of runs.
    pub fn runs(&self) -> f64 {
        self.runs
    }

    /// Student's interval for a `mean` with the standard error `se`.
    pub fn of_mean(&self, mean: f64, se: f64) -> (f64, f64) {
        (mean - self.radius * se, mean + self.radius * se)
    }

    /// Clopper and Pearson's exact interval for a probability, of which `share` was seen.
    /// It has a width even when the share is 0. A missing share has a missing interval.
    pub fn of_share(&self, share: f64) -> (f64, f64) {
        if !(0.0..=1.0).contains(&share) {
            return (f64::NAN, f64::NAN);
        }
        let count = (share * self.runs).round();
        let exact = || ClopperPearson.interval(&Tally::new(self.runs, count), doubt());
        let mut known = self.by_count.borrow_mut();
        let interval = known.entry(count as u64).or_insert_with(exact);
        (interval.lower, interval.upper)
    }

    /// The standard error of a `share`.
    pub fn error_of_share(&self, share: f64) -> f64 {
        (share * (1.0 - share) / self.runs).sqrt()
    }
}

fn doubt() -> Delta {
    Delta::new(0.05).expect("it is between 0 and 1")
}
