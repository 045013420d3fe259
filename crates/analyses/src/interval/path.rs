//! Intervals at several sample sizes.

use bounds::Interval;
use output::Table;

/// Of the rows that have been given out, about this many are kept for a figure.
const KEPT_ROWS: usize = 2000;

/// A sample size, the estimate there, and the interval.
pub(super) type Row = (u64, f64, Interval);

/// Rows, held by column so that a long path becomes a table without a copy.
#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    n: Vec<u64>,
    estimate: Vec<f64>,
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// How many of the first rows have been given out.
    given: usize,
}

impl Path {
    /// Makes room for `rows` more, if there is that much. Growing by steps would copy them.
    pub fn reserve(&mut self, rows: usize) {
        let _ = self.n.try_reserve(rows);
        for column in [&mut self.estimate, &mut self.lower, &mut self.upper] {
            let _ = column.try_reserve(rows);
        }
    }

    #[inline]
    pub fn push(&mut self, (n, estimate, interval): Row) {
        self.n.push(n);
        self.estimate.push(estimate);
        self.lower.push(interval.lower);
        self.upper.push(interval.upper);
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row> + ExactSizeIterator {
        (0..self.n.len()).map(|row| {
            let (lower, upper) = (self.lower[row], self.upper[row]);
            (self.n[row], self.estimate[row], Interval { lower, upper })
        })
    }

    /// The rows since the last call. The older ones are thinned, so that a path can grow for ever.
    pub fn give_out(&mut self) -> Table {
        let new = Self::from_iter(self.rows().skip(self.given));
        if self.n.len() > 4 * KEPT_ROWS {
            let last = self.n[self.n.len() - 1];
            let stride = (last / KEPT_ROWS as u64).next_power_of_two();
            let first_empty = self.rows().find(|row| row.2.is_empty()).map(|row| row.0);
            let is_kept = |&(n, ..): &Row| n % stride == 0 || n == last || Some(n) == first_empty;
            *self = self.rows().filter(is_kept).collect();
        }
        self.given = self.n.len();
        new.into_table()
    }

    /// The rows that have not been given out.
    pub fn into_table(mut self) -> Table {
        if self.given > 0 {
            return self.give_out();
        }
        Table::new("interval")
            .with("n", self.n)
            .with("estimate", self.estimate)
            .with("lower", self.lower)
            .with("upper", self.upper)
    }
}

impl FromIterator<Row> for Path {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut path = Self::default();
        rows.into_iter().for_each(|row| path.push(row));
        path
    }
}
