//! One job's rows of the tables of an experiment that follows curves over time.

use output::{Column, Table, Tables};

/// `summary.csv` has the end of each curve of `curves.csv`, and `runs.csv` has a row for each run.
pub(super) struct Curves {
    pub summary: Table,
    pub curves: Table,
    pub runs: Table,
}

impl Curves {
    pub const TABLES: [&str; 3] = ["summary", "curves", "runs"];

    /// For so many `runs`, at `checkpoints` whose column is called `time`.
    pub fn new(time: &str, checkpoints: &[u64], runs: usize) -> Self {
        let [summary, curves, each] = Self::TABLES.map(Table::new);
        Self {
            summary,
            curves: curves.with(time, checkpoints.to_vec()),
            runs: each.with("run", Column::numbering(runs)),
        }
    }

    /// Adds a `curve`, and its last value to the summary.
    pub fn push(&mut self, name: &str, curve: Vec<f64>) {
        self.summary.push(name, vec![curve[curve.len() - 1]]);
        self.curves.push(name, curve);
    }

    /// The same for each of `names`, from `rows` that hold a value for each.
    pub fn push_rows<const N: usize>(&mut self, names: [&str; N], rows: &[[f64; N]]) {
        for (nth, name) in names.into_iter().enumerate() {
            self.push(name, rows.iter().map(|row| row[nth]).collect());
        }
    }

    /// Its tables, and then `more`.
    pub fn and(self, more: impl IntoIterator<Item = Table>) -> Tables {
        let own = [self.summary, self.curves, self.runs];
        own.into_iter().chain(more).collect()
    }
}
