//! The figures of a best-arm experiment, from its tables alone.

use figure::{Axis, Mark, Panel, Plot, Series};
use input::Result;
use output::{Table, Tables};

use super::summary::{ERROR_RATE, SIMPLE_REGRET};
use crate::kind::drawing::{by_arm, each_policy, one_panel_each};
use crate::kind::{Figures, Quantity};

pub(super) const NAMES: [&str; 3] = ["stopped", "draws", "shares"];
pub(super) const ON_A_BUDGET: [&str; 3] = ["errors", "simple_regret", "shares"];

/// The most steps in one rule's curve.
const STEPS: usize = 500;

pub(super) fn draw(tables: &Tables) -> Result<Figures> {
    let [stopped, draws] = match tables.find("runs") {
        Some(runs) => stopping_times(tables, runs)?.map(Some),
        None => [None, None],
    };
    let panels = [stopped, draws, Some(shares(tables)?)];
    Ok(one_panel_each(NAMES.into_iter().zip(panels).collect()))
}

pub(super) fn on_a_budget(tables: &Tables) -> Result<Figures> {
    let summary = tables.get("summary")?;
    let by_rule = |quantity: Quantity| -> Result<Panel> {
        let measures = quantity.in_each_row(summary, summary.largest("runs")?)?;
        let values = measures.iter().map(|own| own.value).collect();
        let plot = Plot::Categories {
            names: summary.texts("policy")?.iter().map(str::to_owned).collect(),
            series: vec![Series::new(0, "With its 95% interval").with(values)],
            bars: vec![measures.iter().map(|own| own.interval).collect()],
        };
        let y = Axis::linear(quantity.title).starting_at(0.0);
        Ok(Panel::new(Axis::linear("Rule"), y, plot))
    };
    let panels = [
        by_rule(ERROR_RATE)?,
        by_rule(SIMPLE_REGRET)?,
        shares(tables)?,
    ];
    let named = ON_A_BUDGET.into_iter().zip(panels.map(Some));
    Ok(one_panel_each(named.collect()))
}

/// The share of the `runs` that have stopped, against the draws, and the law of their draws.
fn stopping_times(tables: &Tables, runs: &Table) -> Result<[Panel; 2]> {
    let (draws, named) = (runs.counts("draws")?, runs.counts("named")?);
    let last = runs.largest("draws")?;
    let (mut marks, mut samples) = (Vec::new(), Vec::new());
    for (index, (label, rows)) in runs.groups("policy")?.into_iter().enumerate() {
        let stopped = rows.clone().filter(|&row| named[row] > 0);
        let stops: Vec<u64> = stopped.map(|row| draws[row]).collect();
        let label = match rows.len() - stops.len() {
            0 => label.to_owned(),
            capped => format!("{label}: {capped} capped"),
        };
        let series = Series::new(index, label);
        marks.push(Mark::Steps {
            series: series.clone(),
            points: steps(stops, rows.len(), last),
        });
        samples.push(series.with(draws[rows].iter().map(|&draws| draws as f64).collect()));
    }
    let bounds = tables.get("lower_bound")?.reals("draws")?.iter();
    let bound = bounds.copied().find(|&bound| bound >= 1.0);
    let first = draws.iter().copied().fold(last, u64::min) as f64;
    // A line on the frame would not be seen.
    let time = Axis::log("Draws").starting_at(0.8 * bound.map_or(first, |bound| bound.min(first)));
    marks.extend(bound.map(|x| Mark::Reference {
        label: "Lower bound on the mean".to_owned(),
        points: vec![(x, 0.0), (x, 1.0)],
    }));
    let share = Axis::linear("Share of runs stopped").starting_at(0.0);
    let draws = Axis::linear("Draws to stop");
    Ok([
        Panel::new(time, share, Plot::Marks(marks)),
        Panel::new(draws, Axis::default(), Plot::Distributions(samples)),
    ])
}

/// The share of `runs` that have stopped by each number of draws, up to `last`.
fn steps(mut stops: Vec<u64>, runs: usize, last: u64) -> Vec<(f64, f64)> {
    stops.sort_unstable();
    let point = |draws: u64| {
        let stopped = stops.partition_point(|&own| own <= draws);
        (draws as f64, stopped as f64 / runs as f64)
    };
    let kept = stops.iter().step_by(stops.len().div_ceil(STEPS).max(1));
    let start = (stops.first().map_or(1.0, |&first| first as f64), 0.0);
    let points = kept.chain(stops.last()).chain([&last]).copied().map(point);
    [start].into_iter().chain(points).collect()
}

fn shares(tables: &Tables) -> Result<Panel> {
    let mut series = each_policy(tables.get("pulls")?, "share")?;
    let optimal = tables
        .find("arms")
        .and_then(|arms| arms.reals("optimal_share").ok());
    if let Some(optimal) = optimal.filter(|own| own.iter().all(|share| share.is_finite())) {
        series.push(Series::new(series.len(), "Optimal").with(optimal.to_vec()));
    }
    let y = Axis::linear("Mean share of the draws").starting_at(0.0);
    by_arm(tables, series, y)
}
