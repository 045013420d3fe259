//! The columns of realised regret and of simple regret, which are recorded on request.

use bounds::Interval;
use bounds::summary::{ErrorBars, Moments, Tail};

use super::scenario::Record;
use crate::kind::curves::Curves;
use crate::kind::{Quantity, Spread};

/// Each has a figure of the same name.
pub(super) const REALISED: Quantity =
    Quantity::new("realised", "Realised regret", Spread::Mean("realised_se"));
pub(super) const SIMPLE: Quantity = Quantity::new(
    "simple_regret",
    "Simple regret",
    Spread::Mean("simple_regret_se"),
);

/// Each curve's moments, and its last value in each run.
pub(super) struct OtherRegrets([(Moments, Vec<f64>); 2]);

impl OtherRegrets {
    pub fn new(lengths: &Record<usize>) -> Self {
        let lengths = [lengths.realised, lengths.simple_regret];
        Self(lengths.map(|length| (Moments::new(length), Vec::new())))
    }

    pub fn add(&mut self, record: &Record<&[f64]>) {
        let curves = [record.realised, record.simple_regret];
        for ((moments, finals), curve) in self.0.iter_mut().zip(curves) {
            moments.add(curve);
            finals.extend(curve.last());
        }
    }

    /// Adds its columns to one policy's tables. `tails` are the upper ones of its pseudo-regret.
    pub fn extend(self, tables: &mut Curves, tails: &[Tail], widest_gap: f64) {
        let unbounded = Tail {
            limit: f64::NEG_INFINITY,
            outlier_chance: 0.0,
        };
        let of_realised = tails.iter().map(|&upper| [unbounded, upper]).collect();
        // A wrong recommendation may be rare, and costly, whatever the policy.
        let of_simple = vec![Tail::both(Interval::new(0.0, widest_gap), 1.0); tails.len()];
        let kinds = [(REALISED.name, of_realised), (SIMPLE.name, of_simple)];
        for ((moments, finals), (name, tails)) in self.0.into_iter().zip(kinds) {
            if finals.is_empty() {
                continue;
            }
            let bars = ErrorBars::new(finals.len() as u64);
            let rows = Vec::from_iter(moments.shapes().iter().zip(tails).map(|(shape, tails)| {
                let (lower, upper) = bars.of_mean(shape, tails);
                [shape.mean(), shape.standard_error(), lower, upper]
            }));
            let names = ["", "_se", "_lower", "_upper"].map(|ending| format!("{name}{ending}"));
            tables.push_rows(names.each_ref().map(String::as_str), &rows);
            tables.runs.push(name, finals);
        }
    }
}
