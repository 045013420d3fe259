//! The intervals that a query found, as a table and as a figure.

use bounds::{Bound, Interval, Side};
use figure::{Axis, Figure, Mark, Panel, Plot, Series, SeriesValues};
use kinds::kind::drawing::span;
use output::Table;

use super::Query;
use super::path::{Path, Row};

const TOO_SKEWED: &str = "it rules nothing out until the values differ and n is at least 100 + 50 g², where g is their skewness";

/// What a [`Query`] found.
#[derive(Clone, Debug)]
pub struct Answer {
    /// What the user should know, a sentence each.
    pub notes: Vec<String>,
    /// At least one row.
    path: Path,
    first_empty: Option<u64>,
    legend: String,
    parameter: String,
    side: Option<Side>,
}

impl Query {
    /// The interval from the keys [`SUMS`](super::SUMS), or `None` if they were not given.
    pub fn of_sums(&self) -> Option<Answer> {
        let (tally, method) = (self.sums?, &self.sequence.method);
        let interval = method.bound()?.interval(&tally, self.delta);
        let row = (tally.n as u64, method.estimate(&tally), interval);
        Some(Answer::new(self, [row].into_iter().collect()))
    }
}

impl Answer {
    pub(super) fn new(query: &Query, path: Path) -> Self {
        let mut notes = Vec::from_iter(query.caveat(path.rows().len() > 1));
        let (n, _, last) = path.rows().next_back().expect("there is a row");
        notes.extend(match query.burn_in {
            Some(size) => (n < size)
                .then(|| format!("it rules nothing out until its burn-in ends, at n = {size}")),
            None => (last == query.sequence.stream.interval()).then(|| TOO_SKEWED.to_owned()),
        });
        let first_empty = path.rows().find(|row| row.2.is_empty()).map(|row| row.0);
        if let Some(n) = first_empty {
            notes.push(format!(
                "by n = {n} the interval is empty, so its lower end is over its upper; that has a \
                 probability of at most δ if the bound's assumption holds, so suspect drift or sorted data"
            ));
        }
        Self {
            notes,
            path,
            first_empty,
            legend: format!("{}, δ = {}", query.label, query.delta.get()),
            parameter: query.parameter.clone(),
            side: query.side,
        }
    }

    /// The columns `n`, `estimate`, `lower` and `upper`. An empty interval has crossed ends.
    pub fn table(&self) -> Table {
        self.path.clone().into_table()
    }

    /// The same, without a copy.
    pub fn into_table(self) -> Table {
        self.path.into_table()
    }

    /// The same, for the whole sample alone.
    pub fn last_row(&self) -> Table {
        Path::from_iter([self.last()]).into_table()
    }

    pub(super) fn last(&self) -> Row {
        self.path.rows().next_back().expect("there is a row")
    }

    /// The estimate and the interval against the sample size.
    pub fn figure(&self) -> Figure {
        let mut figure = Self::joint_figure(&[(&self.legend, self)]);
        if let Plot::Marks(marks) = &mut figure.panels[0].plot {
            let points = thinned(self.path.rows())
                .map(|row| (row.0 as f64, row.1))
                .collect();
            let label = "Estimate".to_owned();
            marks.insert(1, Mark::Reference { label, points });
        }
        figure
    }

    /// The intervals of one or more named groups under one query. Those of a single size get a row each.
    pub(super) fn joint_figure(groups: &[(&str, &Self)]) -> Figure {
        let axis = Axis::linear(format!("Interval for the {}", groups[0].1.parameter));
        let each = (groups.iter().enumerate()).map(|(k, &(name, own))| (Series::new(k, name), own));
        let panel = if groups.iter().all(|own| own.1.path.rows().len() == 1) {
            let row = |(series, own): (_, &Self)| estimate_row(series, own.last().1, own.last().2);
            let (rows, marks_zero) = (each.map(row).collect(), false);
            Panel::new(axis, Axis::default(), Plot::Estimates { rows, marks_zero })
        } else {
            let marks = each.flat_map(|(series, own)| own.marks(series)).collect();
            Panel::new(Axis::linear("Observations"), axis, Plot::Marks(marks))
        };
        Figure::new(vec![panel])
    }

    fn marks(&self, series: Series) -> Vec<Mark> {
        let spans = thinned(self.path.rows())
            .map(|row| span(row.0, row.2, self.side))
            .collect();
        let mut marks = vec![Mark::Envelope { series, spans }];
        marks.extend(self.first_empty.map(|n| Mark::Event {
            series: None,
            x: n as f64,
            note: "empty".to_owned(),
        }));
        marks
    }
}

/// Evenly spaced `rows` of a path, few enough for a figure. The last is among them.
pub(crate) fn thinned<I: DoubleEndedIterator + ExactSizeIterator>(
    rows: I,
) -> impl Iterator<Item = I::Item> {
    const MOST_POINTS: usize = 2000;
    let stride = rows.len().div_ceil(MOST_POINTS);
    rows.rev().step_by(stride).rev()
}

/// One row of a plot of estimates.
pub(crate) fn estimate_row(series: Series, estimate: f64, interval: Interval) -> SeriesValues {
    let values = vec![estimate, interval.lower, interval.upper];
    SeriesValues { series, values }
}
