//! A sample that arrives one observation at a time.

use bounds::fit::Moments;
use bounds::{BoxedStream, Model, Tally};
use catalog::fault;
use input::{Error, Result};
use output::Table;

use super::path::{Path, Row};
use super::{Answer, Query, feed, no_numbers};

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
    /// Kept only for a bound that data can contradict.
    moments: Moments,
    rows: Rows,
    /// The distance between the sizes that get a row.
    stride: u64,
    /// The observations since the last row.
    pending: u64,
    path: Path,
    /// The first fault of an unproven bound.
    fault: Option<String>,
}

impl Query {
    /// A sample to feed one observation at a time.
    pub fn sample(&self, rows: Rows) -> Result<Sample> {
        if self.sums.is_some() {
            let fault = "give either the observations, or `n` and `sum`, not both";
            return Err(Error::Input(fault.to_owned()));
        }
        Ok(Sample {
            query: self.clone(),
            stream: self.sequence.stream.clone(),
            tally: Tally::default(),
            moments: Moments::default(),
            rows,
            stride: if rows == Rows::Last { u64::MAX } else { 1 },
            pending: 0,
            path: Path::default(),
            fault: None,
        })
    }

    /// The intervals from `values`, in their order. NaN stands for a missing value, which is left
    /// out and counted in the notes.
    pub fn of_values(&self, values: impl IntoIterator<Item = f64>, rows: Rows) -> Result<Answer> {
        let (mut sample, values) = (self.sample(rows)?, values.into_iter());
        if rows == Rows::All {
            sample.path.reserve(values.size_hint().1.unwrap_or(0));
        }
        let note = feed(values, |_, value| sample.push(value))?;
        let mut answer = sample.finish()?;
        answer.notes.splice(..0, note);
        Ok(answer)
    }
}

impl Sample {
    /// Adds an observation. One outside the support is refused, and changes nothing.
    #[inline]
    pub fn push(&mut self, observation: f64) -> Result<(), bounds::Error> {
        if self.query.sequence.holds.is_some() {
            return self.add(observation);
        }
        fault::guard(|| self.add(observation)).unwrap_or_else(|fault| {
            self.fault.get_or_insert_with(|| fault.to_string());
            Ok(())
        })
    }

    #[inline]
    fn add(&mut self, observation: f64) -> Result<(), bounds::Error> {
        self.query.screen.admit(observation)?;
        self.stream.update(observation)?;
        let bound = self.query.sequence.method.bound();
        let statistic = bound.map_or(observation, |bound| bound.statistic(observation));
        match bound {
            // Its estimate needs only the mean.
            Some(_) => self.tally.push_without_scatter(statistic),
            None => self.tally.push(statistic),
        }
        if self.query.premise.is_some() {
            self.moments.push(statistic);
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

    /// The rows since the last call, unless the sample so far is [refused](Self::check_fit). The
    /// answer's table leaves them out.
    pub fn new_rows(&mut self) -> Result<Table> {
        self.check_fit().map(|()| self.path.give_out())
    }

    /// The rows, the last of which is for the whole sample.
    pub fn finish(mut self) -> Result<Answer> {
        if self.tally.n == 0.0 {
            return Err(no_numbers());
        } else if self.pending > 0 {
            self.path.push(self.row());
        }
        self.check_fit()?;
        Ok(Answer::new(&self.query, self.path))
    }

    /// Refuses a sample that so far plainly contradicts its bound, unless `misspecified` is set, and
    /// one for which the user's own bound has failed to give a row.
    pub fn check_fit(&self) -> Result<()> {
        if let Some(fault) = &self.fault {
            return Err(Error::Input(fault.clone()));
        } else if self.query.sequence.holds.is_none() {
            fault::guard(|| self.row())?;
        }
        let guaranteed = match self.query.side {
            None => "`bound` universal-portfolio and `support`",
            Some(_) => "`bound` union, `of` empirical-bernstein, `support` and `side`",
        };
        let advice = format!(
            "For the mean of data of unknown law, use only `bound` asymptotic, which holds in the \
             limit. For a guarantee, if you know their range beforehand, use only {guaranteed}"
        );
        let misfit = (self.query.premise.as_ref()).and_then(|it| it.misfit(&self.moments));
        self.query.screen.judge(misfit, &advice)
    }

    /// The numbers from which a fresh sample can [`resume`](Self::resume). There are none if it
    /// keeps a path, or its bound keeps the observations.
    pub fn saved(&self) -> Option<Vec<f64>> {
        let mut copy = self.clone();
        Some(copy.state()?.into_iter().map(|number| *number).collect())
    }

    /// Goes on from what another sample of the same query [`saved`](Self::saved).
    pub fn resume(&mut self, saved: &[f64]) -> Result<()> {
        let fault = || Error::Input("the saved sample is of another bound or version".to_owned());
        let state = self.state().filter(|state| state.len() == saved.len());
        for (number, saved) in state.ok_or_else(fault)?.into_iter().zip(saved) {
            *number = *saved;
        }
        self.pending = self.tally.n as u64;
        Ok(())
    }

    fn state(&mut self) -> Option<Vec<&mut f64>> {
        let mut state = self.stream.state().filter(|_| self.rows == Rows::Last)?;
        state.extend(self.tally.state().into_iter().chain(self.moments.state()));
        Some(state)
    }

    /// The size so far, the estimate and the interval.
    pub fn row(&self) -> Row {
        let from_tally = || self.query.sequence.method.estimate(&self.tally);
        let estimate = self.stream.estimate().unwrap_or_else(from_tally);
        (self.tally.n as u64, estimate, self.stream.interval())
    }
}
