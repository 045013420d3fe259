//! What a kind of experiment tells the comparison of its jobs.

use bounds::summary::Tail;
use input::Result;
use output::{Table, Tables};

/// How the jobs of a [`Kind`](crate::kind::Kind) compete. A lower score is better, and none is negative.
#[derive(Clone, Copy, Debug)]
pub struct Contest {
    /// The column of `runs.csv` with each run's score. It is also the score's name in a sentence.
    pub score: &'static str,
    /// What a verdict calls the job with the lower score, and the one with the higher.
    pub words: [&'static str; 2],
    /// Whether the median of the paired differences is taken, in place of their mean.
    pub is_by_median: bool,
    /// A job with an objection takes no part in the race for first place, unless it is this one.
    pub tolerated_objection: Option<&'static str>,
    /// Whether each run has a [curve](crate::job::Simulation::curve) of scores, at the rounds of `curves.csv`.
    pub has_curves: bool,
}

impl Contest {
    /// A contest for the lowest mean of the column `score`, with no curves.
    pub const fn of_mean(score: &'static str) -> Self {
        Self {
            score,
            words: ["better", "worse"],
            is_by_median: false,
            tolerated_objection: None,
            has_curves: false,
        }
    }

    pub(super) fn centre(self) -> &'static str {
        if self.is_by_median { "median" } else { "mean" }
    }
}

/// The table of what is known of the runs that were not seen. Each job of a contest by means adds
/// its rows, and the comparison takes the table out of the report.
pub(super) const RISKS: &str = "risks";

/// A job's rows of [`RISKS`], from the upper tail of its score at each point of its curve, or else
/// at the end.
pub(super) fn risks(tails: impl IntoIterator<Item = Tail>) -> Table {
    let rows = tails
        .into_iter()
        .map(|tail| [tail.limit, tail.outlier_chance]);
    Table::new(RISKS).with_rows(["limit", "chance"], &Vec::from_iter(rows))
}

/// What each of so many `jobs` gave to [`risks`].
pub(super) fn tails(tables: &Tables, jobs: usize) -> Result<Vec<Vec<Tail>>> {
    let table = tables.get(RISKS)?;
    let rows = table.reals("limit")?.iter().zip(table.reals("chance")?);
    let tails: Vec<_> = rows
        .map(|(&limit, &outlier_chance)| Tail {
            limit,
            outlier_chance,
        })
        .collect();
    Ok(tails.chunks(tails.len() / jobs).map(Vec::from).collect())
}
