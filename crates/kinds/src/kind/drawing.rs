//! The parts of figures that several kinds of experiment have.

use bounds::{Interval, Side};
use figure::{Axis, Figure, Panel, Plot, Series, SeriesValues, Span};
use input::Result;
use output::{Table, Tables};

/// Figures, each with the stem of its files.
pub type Figures = Vec<(String, Figure)>;

/// An axis reaches at most this many times the largest value, so the values keep two thirds of it.
const MOST_HEADROOM: f64 = 1.5;

/// The top of a linear axis for these values, each with the upper end of its interval, if some
/// interval must leave the frame so as not to flatten them.
pub fn axis_top(estimates: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (value, upper) = estimates.fold((0.0, 0.0), |(value, upper): (f64, f64), own| {
        (value.max(own.0), upper.max(own.1))
    });
    let top = MOST_HEADROOM * value;
    (top > 0.0 && upper > top).then_some(top)
}

/// A figure for each of `panels` that there is, under its stem.
pub fn one_panel_each(panels: Vec<(&str, Option<Panel>)>) -> Figures {
    let figure = |(stem, panel): (&str, _)| Some((stem.to_owned(), Figure::new(vec![panel?])));
    panels.into_iter().filter_map(figure).collect()
}

/// Each policy's stretch of a column. Its place in the table sets its style.
pub(super) fn each_policy(table: &Table, column: &str) -> Result<Vec<SeriesValues>> {
    let values = table.reals(column)?;
    let groups = table.groups("policy")?.into_iter().enumerate();
    let series =
        groups.map(|(nth, (label, rows))| Series::new(nth, label).with(values[rows].into()));
    Ok(series.collect())
}

/// A panel of `series` that have a value for each arm, with the arms from best to worst.
pub(super) fn by_arm(tables: &Tables, mut series: Vec<SeriesValues>, y: Axis) -> Result<Panel> {
    let arms = tables.find("arms");
    let order = match arms {
        Some(arms) => arms.ranked("gap")?,
        // Arms that are new in each run are in order already.
        None => (0..series.first().map_or(0, |own| own.values.len())).collect(),
    };
    for SeriesValues { values, .. } in &mut series {
        let value = |&arm: &usize| values.get(arm).copied().unwrap_or(f64::NAN);
        *values = order.iter().map(value).collect();
    }
    let name = |&arm: &usize| match arms.and_then(|arms| arms.texts("name").ok()) {
        Some(names) => names[arm].to_owned(),
        None => (arm + 1).to_string(),
    };
    let plot = Plot::Categories {
        names: order.iter().map(name).collect(),
        series,
        bars: Vec::new(),
    };
    Ok(Panel::new(Axis::linear("Arm, from best to worst"), y, plot))
}

/// An interval as a figure draws it. An empty one is a gap, and so is the other end of a
/// one-sided one.
pub fn span(n: u64, interval: Interval, only: Option<Side>) -> Span {
    let end = |side| {
        if only.is_none_or(|only| only == side) && !interval.is_empty() {
            interval.end(side)
        } else {
            f64::NAN
        }
    };
    Span {
        x: n as f64,
        lower: end(Side::Lower),
        upper: end(Side::Upper),
    }
}
