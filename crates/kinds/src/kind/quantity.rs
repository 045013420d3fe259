//! The numbers that sum up a job, for sweeps, published values and paper tables.

use bounds::summary::ErrorBars;
use input::Result;
use output::{Table, Tables};

/// One number for each job, and where a [`Kind`](super::Kind)'s tables hold it.
#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    /// Its name in a config.
    pub name: &'static str,
    /// Its name on an axis or over a column.
    pub title: &'static str,
    /// The table, whose first column holds the jobs' labels. A report may lack it.
    pub table: &'static str,
    /// The column of values. A report may lack it.
    pub column: &'static str,
    /// How uncertain a value is.
    pub spread: Spread,
    /// Whether a job has a row for each arm, in order, and not just one.
    pub per_arm: bool,
}

/// How uncertain the values of a [`Quantity`] are.
#[derive(Clone, Copy, Debug)]
pub enum Spread {
    /// Each is a mean over the runs, with its standard error in this column. Its 95% interval is in
    /// the columns named as its own with `_lower` and `_upper`, and is Student's if there are none.
    /// Beside a column called `mean`, any `q05` and `q95` are taken as its quantiles.
    Mean(&'static str),
    /// Each is a median over the runs, with its standard error in this column. Only the verdicts on
    /// published values use that.
    Median(&'static str),
    /// Each is a share of the runs.
    Share,
    /// It is exact, or its error is not known.
    Unstated,
}

/// A value of a [`Quantity`].
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// The estimate.
    pub value: f64,
    /// NaN if it is not known.
    pub se: f64,
    /// The 95% confidence interval, which is just the value for a median or an unknown error.
    pub interval: (f64, f64),
    /// The 5% and 95% quantiles of the runs.
    pub quantiles: Option<(f64, f64)>,
}

impl Measure {
    /// That of a job which has no such quantity.
    pub const MISSING: Self = Self {
        value: f64::NAN,
        se: f64::NAN,
        interval: (f64::NAN, f64::NAN),
        quantiles: None,
    };
}

impl Quantity {
    /// The column of `summary.csv` that has its `name`.
    pub const fn new(name: &'static str, title: &'static str, spread: Spread) -> Self {
        Self {
            name,
            title,
            table: "summary",
            column: name,
            spread,
            per_arm: false,
        }
    }

    /// The `mean` of `summary.csv`, with its `se`.
    pub const fn summary(name: &'static str, title: &'static str) -> Self {
        let mut mean = Self::new(name, title, Spread::Mean("se"));
        mean.column = "mean";
        mean
    }

    /// The same columns of `pulls.csv`, which has a row for each arm.
    pub const fn of_each_arm(mut self) -> Self {
        (self.table, self.per_arm) = ("pulls", true);
        self
    }

    /// The table that holds it, if this report has it.
    pub fn source<'a>(&self, tables: &'a Tables) -> Option<&'a Table> {
        let table = tables.find(self.table)?;
        table.reals(self.column).is_ok().then_some(table)
    }

    /// Its value for the job called `label`, and for the arm at `position` if it is per arm.
    /// `tables` are those of one cell, and `subject` heads their label column.
    pub fn measure(
        &self,
        tables: &Tables,
        (subject, label): (&str, &str),
        position: usize,
        bars: &ErrorBars,
    ) -> Result<Measure> {
        let Some(table) = self.source(tables) else {
            return Ok(Measure::MISSING);
        };
        let stretches = table.texts(subject)?.stretches();
        let mut own = stretches
            .filter(|(own, _)| *own == label)
            .flat_map(|(_, rows)| rows);
        let row = own.nth(position);
        row.map_or(Ok(Measure::MISSING), |row| self.in_row(table, row, bars))
    }

    /// Its value in each row of its table, which sums up so many `runs`.
    pub fn in_each_row(&self, table: &Table, runs: u64) -> Result<Vec<Measure>> {
        let (rows, bars) = (0..table.rows(), ErrorBars::new(runs));
        rows.map(|row| self.in_row(table, row, &bars)).collect()
    }

    /// Its value in one row of its table.
    pub(crate) fn in_row(&self, table: &Table, row: usize, bars: &ErrorBars) -> Result<Measure> {
        let value = table.reals(self.column)?[row];
        let se = match self.spread {
            Spread::Mean(column) | Spread::Median(column) => table.reals(column)?[row],
            Spread::Share => bars.error_of_share(value),
            Spread::Unstated => f64::NAN,
        };
        let interval = match self.spread {
            Spread::Share => bars.of_share(value),
            Spread::Mean(errors) if !se.is_nan() => {
                mean_intervals(table, self.column, errors, bars)?(row)
            }
            _ => (value, value),
        };
        let quantile = |name| Some(table.reals(name).ok()?[row]);
        let quantiles = (self.column == "mean").then(|| quantile("q05").zip(quantile("q95")));
        Ok(Measure {
            value,
            se,
            interval,
            quantiles: quantiles.flatten(),
        })
    }
}

/// The 95% interval in each row for the means in `column`, whose standard errors are in `errors`.
/// A table that was saved without the intervals gives Student's.
pub(crate) fn mean_intervals<'a>(
    table: &'a Table,
    column: &str,
    errors: &str,
    bars: &'a ErrorBars,
) -> Result<impl Fn(usize) -> (f64, f64) + use<'a>> {
    let (means, errors) = (table.reals(column)?, table.reals(errors)?);
    let end = |side| table.reals(&format!("{column}_{side}")).ok();
    let saved = end("lower").zip(end("upper"));
    Ok(move |row: usize| match saved {
        Some((lower, upper)) => (lower[row], upper[row]),
        None => bars.symmetric(means[row], errors[row]),
    })
}
