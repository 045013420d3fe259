//! The columns that the rankings of several kinds of experiment have, for a terminal.

use bounds::summary::ErrorBars;
use input::Result;
use output::Table;
use output::text::{Rounding, TextTable};

use super::paired::Standing;
use super::quantity::mean_intervals;

/// Adds the labels under `subject`, each with the mark of its standing.
pub(super) fn push_labels(shown: &mut TextTable, summary: &Table, subject: &str) -> Result<()> {
    let labels = summary.texts(subject)?;
    shown.push(
        subject,
        &|row| match Standing::in_row(summary, row).emphasis() {
            Some(mark) => format!("{} {}", &labels[row], mark.sign()),
            None => labels[row].to_owned(),
        },
    );
    Ok(())
}

/// Adds the mean over so many `runs`, its interval and the quantiles, and returns their rounding.
pub(super) fn push_means(
    shown: &mut TextTable,
    summary: &Table,
    runs: u64,
    is_too_low: &dyn Fn(usize) -> bool,
) -> Result<Rounding> {
    let (means, bars) = (summary.reals("mean")?, ErrorBars::new(runs));
    let interval = mean_intervals(summary, "mean", "se", &bars)?;
    let rounding = Rounding::suited_to(means);
    let sign = |row| if is_too_low(row) { "≥ " } else { "" };
    shown.push("mean", &|row| {
        sign(row).to_owned() + &rounding.show(means[row])
    });
    shown.push("95% interval", &|row| rounding.interval(interval(row)));
    for (column, heading) in [("q05", "5%"), ("median", "median"), ("q95", "95%")] {
        shown.push_reals(heading, summary.reals(column)?, rounding);
    }
    Ok(rounding)
}
