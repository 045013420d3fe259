//! A sample that arrives one observation at a time.

use bounds::{BoxedStream, Model, Tally};

use super::path::{Path, Row};
use super::{Answer, Query, no_numbers};
use crate::Result;

/// A path that is only for a figure has between half this many rows and this many.
const SPACED_ROWS: usize = 512;

/// The sample sizes that get a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    /// The whole sample alone.
    Last,
    /// A few hundred at most, evenly spaced: enough for a figure.
    Spaced,
    /// Every size: the whole path.
    All,
}

/// The observations so far. It keeps only its rows, and what its bound needs.
#[derive(Clone)]
pub struct Sample {
    query: Query,
    stream: BoxedStream,
    tally: Tally,
    rows: Rows,
    /// The distance between the sizes that get a row.
    stride: u64,
    /// The observations since the last row.
    pending: u64,
    path: Path,
}

impl Sample {
    pub(super) fn new(query: &Query, rows: Rows) -> Self {
        Self {
            query: query.clone(),
            stream: query.sequence.stream.clone(),
            tally: Tally::default(),
            rows,
            stride: if rows == Rows::Last { u64::MAX } else { 1 },
            pending: 0,
            path: Path::default(),
        }
    }

    /// Gets ready for up to `more` observations.
    pub(super) fn reserve(&mut self, more: usize) {
        if self.rows == Rows::All {
            self.path.reserve(more);
        }
    }

    /// Adds an observation. One outside the support is refused, and changes nothing.
    #[inline]
    pub fn push(&mut self, observation: f64) -> std::result::Result<(), bounds::Error> {
        self.stream.update(observation)?;
        match self.query.sequence.method.bound() {
            // Its estimate needs only the mean.
            Some(bound) => (self.tally).push_without_scatter(bound.statistic(observation)),
            None => self.tally.push(observation),
        }
        self.pending += 1;
        if self.pending == self.stride {
            self.add_row();
        }
        Ok(())
    }

    fn add_row(&mut self) {
        self.path.push(self.row());
        self.pending = 0;
        if self.rows == Rows::Spaced && self.path.rows().len() == SPACED_ROWS {
            self.stride *= 2;
            self.path = self.path.rows().skip(1).step_by(2).collect();
        }
    }

    /// The rows, the last of which is for the whole sample.
    pub fn finish(mut self) -> Result<Answer> {
        if self.tally.n == 0.0 {
            return Err(no_numbers());
        } else if self.pending > 0 {
            self.path.push(self.row());
        }
        Ok(Answer::new(&self.query, self.path))
    }

    /// The size so far, the estimate and the interval.
    pub fn row(&self) -> Row {
        let estimate = self.query.sequence.method.estimate(&self.tally);
        (self.tally.n as u64, estimate, self.stream.interval())
    }
}
