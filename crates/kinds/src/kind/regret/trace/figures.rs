//! The figures of a traced run: a panel for each policy, and a line for each arm.

use std::ops::Range;

use figure::{Axis, Estimate, Figure, Mark, Panel, Plot, Series};
use input::Result;
use output::{Table, Tables, rising_order};

use super::TRACE;
use crate::kind::Figures;

pub(in crate::kind::regret) const NAMES: [&str; 2] = ["trace", "trace_pulls"];

/// The bands of more arms than this hide one another.
const MOST_ARMS: usize = 5;

/// An arm's style and name, and its rows of the table.
type Line = (Series, Range<usize>);

/// The figures, if a run was traced.
pub(in crate::kind::regret) fn draw(tables: &Tables) -> Result<Figures> {
    let Some(table) = tables.find(TRACE.name) else {
        return Ok(Vec::new());
    };
    let axis = mean_axis(table)?;
    let mut figures = [Figure::default(), Figure::default()];
    for (label, rows) in table.groups("policy")? {
        let (lines, arms) = best_arms(table, rows.clone())?;
        let mut title = format!("Run {}", table.counts("run")?[rows.start]);
        if arms > lines.len() {
            title += &format!(": the best {} of {arms} arms", lines.len());
        }
        let panels = [means(table, &lines, axis.clone())?, pulls(table, &lines)?];
        for (figure, panel) in figures.iter_mut().zip(panels) {
            figure.title.clone_from(&title);
            let title = label.to_owned();
            figure.panels.push(Panel { title, ..panel });
        }
    }
    Ok(NAMES.map(str::to_owned).into_iter().zip(figures).collect())
}

/// The arms to draw among one policy's `rows`, and the number of all its arms.
fn best_arms(table: &Table, rows: Range<usize>) -> Result<(Vec<Line>, usize)> {
    let (numbers, true_means) = (table.counts("arm")?, table.reals("true_mean")?);
    let (mut arms, mut start) = (Vec::new(), rows.start);
    for own in numbers[rows].chunk_by(|a, b| a == b) {
        arms.push(start..start + own.len());
        start += own.len();
    }
    let means = Vec::from_iter(arms.iter().map(|rows| -true_means[rows.start]));
    let best = rising_order(&means).into_iter().take(MOST_ARMS).enumerate();
    let lines = best.map(|(index, arm)| {
        let name = format!("Arm {}", numbers[arms[arm].start]);
        (Series::new(index, name), arms[arm].clone())
    });
    Ok((lines.collect(), arms.len()))
}

fn means(table: &Table, lines: &[Line], y: Axis) -> Result<Panel> {
    let rounds = table.counts("t")?;
    let [means, lower, upper, truths] =
        table.each_reals(["mean", "lower", "upper", "true_mean"])?;
    let at = |row: usize| Estimate::new(rounds[row] as f64, means[row], (lower[row], upper[row]));
    let mut marks = Vec::new();
    for (series, rows) in lines {
        let [band, curve] = Mark::banded(series.clone(), &Vec::from_iter(rows.clone().map(at)));
        let last = rows.end - 1;
        marks.extend((!upper[last].is_nan()).then_some(band));
        marks.push(curve);
        marks.push(Mark::Level {
            label: "True means".to_owned(),
            y: truths[last],
        });
    }
    Ok(Panel::new(Axis::log("Round"), y, Plot::Marks(marks)))
}

/// One axis for all the panels, fitted to where the drawn arms end up. The first intervals are so
/// wide that fitting them too would flatten the rest of the run.
fn mean_axis(table: &Table) -> Result<Axis> {
    let (mut finals, mut all) = (Vec::new(), Vec::new());
    for (_, rows) in table.groups("policy")? {
        for (_, rows) in best_arms(table, rows)?.0 {
            for name in ["true_mean", "mean", "lower", "upper"] {
                let values = &table.reals(name)?[rows.clone()];
                finals.extend(values.last());
                all.extend(values);
            }
        }
    }
    let extent = |values: Vec<f64>| {
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        Some((finite().reduce(f64::min)?, finite().reduce(f64::max)?))
    };
    let mut axis = Axis::linear("Paid mean");
    if let Some(((least, most), (floor, ceiling))) = extent(finals).zip(extent(all))
        && least < most
    {
        let margin = 0.5 * (most - least);
        axis.min = Some(floor.max(least - margin));
        axis.max = Some(ceiling.min(most + margin));
    }
    Ok(axis)
}

fn pulls(table: &Table, lines: &[Line]) -> Result<Panel> {
    let (rounds, pulls) = (table.counts("t")?, table.counts("pulls")?);
    let curve = |(series, rows): &Line| {
        let rows = rows.clone().filter(|&row| pulls[row] > 0);
        let points = rows.map(|row| (rounds[row] as f64, pulls[row] as f64));
        let (series, points) = (series.clone(), points.collect());
        Mark::Curve { series, points }
    };
    let marks = Plot::Marks(lines.iter().map(curve).collect());
    Ok(Panel::new(Axis::log("Round"), Axis::log("Pulls"), marks))
}
