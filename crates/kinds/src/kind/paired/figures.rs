//! The figure of the differences from the baseline, from the tables alone.

use std::ops::Range;

use figure::{Axis, Estimate, Mark, Panel, Plot, Series};
use input::Result;
use output::text::sentence_case;
use output::{Table, Tables};

use super::tables::{COMPARISONS, DIFFERENCES, VERSUS};
use crate::kind::contest::Contest;

/// The differences over time, or else at the end, if the `tables` of a cell hold any.
/// `subject` heads their label column, and `names` has each job's name, in order.
pub fn panel(
    (contest, score): (Contest, &str),
    tables: &Tables,
    (subject, names): (&str, &[String]),
) -> Result<Option<Panel>> {
    let Some(table) = tables.find(DIFFERENCES).or(tables.find(COMPARISONS)) else {
        return Ok(None);
    };
    let Some((baseline, rows)) = table.groups(VERSUS)?.into_iter().next() else {
        return Ok(None);
    };
    let [values, lower, upper] = table.each_reals(["difference", "lower", "upper"])?;
    let mut groups = table.groups(subject)?.into_iter();
    let jobs = tables.get("summary")?.texts(subject)?.iter().zip(names);
    // The baseline has no rows.
    let jobs: Vec<_> = jobs
        .map(|(label, name)| (name, (label != baseline).then(|| groups.next()).flatten()))
        .collect();
    let centre = sentence_case(contest.centre());
    let title = format!("{centre} difference in {score} (95% CI)");
    let axis = framing(table, rows, Axis::linear(title))?;
    let Ok(rounds) = table.counts("t") else {
        let rows = jobs.into_iter().enumerate().map(|(nth, (name, own))| {
            match own.map(|own| own.1.start) {
                Some(row) => Series::new(nth, name).with(vec![values[row], lower[row], upper[row]]),
                None => Series::new(nth, format!("{baseline} (baseline)")).with(vec![0.0]),
            }
        });
        let (rows, marks_zero) = (rows.collect(), true);
        let plot = Plot::Estimates { rows, marks_zero };
        return Ok(Some(Panel::new(axis, Axis::default(), plot)));
    };
    let mut marks = vec![Mark::Level {
        label: format!("{baseline} (baseline)"),
        y: 0.0,
    }];
    for (index, (_, own)) in jobs.into_iter().enumerate() {
        let Some((label, rows)) = own else { continue };
        let at = |row| Estimate::new(rounds[row] as f64, values[row], (lower[row], upper[row]));
        let estimates = Vec::from_iter(rows.map(at));
        marks.extend(Mark::banded(Series::new(index, label), &estimates));
    }
    let time = Axis::linear("Round");
    Ok(Some(Panel::new(time, axis, Plot::Marks(marks))))
}

/// `axis`, holding 0 and the differences in these `rows`. An interval that allows for a very bad
/// run leaves the frame, and does not flatten them.
fn framing(table: &Table, rows: Range<usize>, axis: Axis) -> Result<Axis> {
    /// The frame has room for this many standard errors, and then for this share of its height.
    const ERRORS: f64 = 2.0;
    const MOST_ROOM: f64 = 0.4;
    const MARGIN: f64 = 0.04;
    let column = |name| table.reals(name).map(|all| &all[rows.clone()]);
    let usual = column("difference")?.iter().zip(column("se")?);
    let usual = usual.filter(|(value, _)| value.is_finite());
    let (low, high) = usual.fold((0.0, 0.0), |(low, high): (f64, f64), (value, se)| {
        let reach = ERRORS * se.max(0.0);
        (low.min(value - reach), high.max(value + reach))
    });
    if low == high {
        return Ok(axis);
    }
    let (room, margin) = (MOST_ROOM * (high - low), MARGIN * (high - low));
    let lowest = column("lower")?.iter().copied().fold(low, f64::min);
    let highest = column("upper")?.iter().copied().fold(high, f64::max);
    let axis = axis.starting_at((lowest - margin).max(low - room));
    Ok(axis.ending_at((highest + margin).min(high + room)))
}
