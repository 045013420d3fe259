//! A sample that arrives as totals over several observations.

use bounds::validity::Asymptotic;
use bounds::{AnyBound, Bound, Interval, Model, Tally};
use catalog::fault;
use input::Result;
use input::data::Summands;
use input::records::not_from_totals;

use super::path::{Path, Row};
use super::{Answer, Query, Rows};

#[derive(Clone)]
pub(super) struct Totals<'a> {
    query: &'a Query,
    bound: &'a AnyBound,
    summands: Summands,
    keeps_path: bool,
    tally: Tally,
    /// What no earlier interval has rejected, if the query asks for that.
    kept: Interval,
    path: Path,
}

impl<'a> Totals<'a> {
    pub fn new(query: &'a Query, rows: Rows) -> Result<Self> {
        let needs_only_sums = |bound: &&AnyBound| {
            bound.promising::<Asymptotic, true>().is_some() && !bound.uses_scatter()
        };
        let bound = query.sequence.method.bound().filter(needs_only_sums);
        let bound = bound.ok_or_else(not_from_totals)?;
        let takes = |x| query.screen.admit(x).and(bound.check(x)).is_ok();
        Ok(Self {
            query,
            bound,
            summands: Summands::new(bound.range(), takes),
            keeps_path: rows != Rows::Last,
            tally: Tally::default(),
            kept: Interval::REAL,
            path: Path::default(),
        })
    }

    /// Adds a total, and gives the new row if one was needed. No trials make no row.
    pub fn push(&mut self, trials: f64, total: f64) -> Result<Option<Row>, String> {
        self.summands.check_total(trials, total)?;
        self.tally = Tally::new(self.tally.n + trials, self.tally.sum + total);
        if !self.tally.sum.is_finite() {
            return Err(format!("{total:e} is too large for the sum to stay finite"));
        } else if trials == 0.0 || !(self.keeps_path || self.query.sequence.is_intersected) {
            return Ok(None);
        }
        let row = self.row().map_err(|fault| fault.to_string())?;
        if self.query.sequence.is_intersected {
            self.kept = row.2;
        }
        if self.keeps_path {
            self.path.push(row);
        }
        Ok(Some(row))
    }

    fn row(&self) -> Result<Row> {
        let interval = fault::guard(|| self.bound.interval(&self.tally, self.query.delta))?;
        let estimate = self.bound.parameter(self.tally.mean());
        Ok((self.tally.n as u64, estimate, self.kept.intersect(interval)))
    }

    pub fn finish(mut self) -> Result<Answer> {
        if !self.keeps_path {
            self.path.push(self.row()?);
        }
        Ok(Answer::new(self.query, self.path))
    }
}
