//! The figures of a regret experiment, from its tables alone.

use bounds::summary::ErrorBars;
use figure::{Axis, Estimate, Mark, Panel, Plot, Series};
use input::Result;
use input::config::Table as Settings;
use output::plot::Bands;
use output::{Table, Tables};

use super::other_regrets::{REALISED, SIMPLE};
use super::{lower_bound, objective, rounds, segments};
use crate::kind::drawing::{axis_top, by_arm, each_policy};
use crate::kind::quantity::mean_intervals;
use crate::kind::runs_of;

pub(super) const NAMES: [&str; 7] = [
    "regret",
    "regret_log",
    "final_regret",
    "pulls",
    "optimal",
    rounds::REWARD,
    rounds::OPTIMAL,
];

/// Past this, all the learning is in the first sliver of a linear axis.
const LONG_HORIZON: u64 = 100_000;

/// Each figure's stem, with its panel if the tables have its values.
type Panels = Vec<(&'static str, Option<Panel>)>;

pub(super) fn panels(tables: &Tables, config: &Settings) -> Result<Panels> {
    let (bars, name) = (
        ErrorBars::new(runs_of(config)),
        objective::regret_in(config),
    );
    let against = |time, stem| regret(tables, &bars, time, &name, Bands::of(config, stem)?);
    let finals = tables.find("runs").map(|runs| each_policy(runs, "regret"));
    let finals = finals.transpose()?.map(|finals| {
        let x = Axis::linear(format!("Final {name}"));
        Panel::new(x, Axis::default(), Plot::Distributions(finals))
    });
    let usual = [
        Some(against(Axis::linear("Round"), NAMES[0])?),
        Some(against(Axis::log("Round"), NAMES[1])?),
        finals,
        Some(pulls(tables)?),
        Some(optimal(tables, &bars)?),
    ];
    let usual = NAMES.into_iter().zip(usual);
    Ok(usual.chain(further_curves(tables, &bars)?).collect())
}

/// The mean regret, which is called `name`, against `time`.
fn regret(
    tables: &Tables,
    bars: &ErrorBars,
    time: Axis,
    name: &str,
    bands: Bands,
) -> Result<Panel> {
    let table = tables.get("curves")?;
    let interval = mean_intervals(table, "mean", "se", bars)?;
    let [means, q05, q95] = table.each_reals(["mean", "q05", "q95"])?;
    let mut marks = banded(table, "mean", &|row| match bands {
        Bands::Quantiles => (q05[row], q95[row]),
        _ => within(interval(row), f64::INFINITY),
    })?;
    marks.extend(segments::events(tables)?);
    for (name, label) in lower_bound::LINES {
        if let Some(line) = tables.find(name) {
            let points = line.counts("t")?.iter().zip(line.reals("regret")?);
            marks.push(Mark::Reference {
                label: label.to_owned(),
                points: points.map(|(&t, &y)| (t as f64, y)).collect(),
            });
        }
    }
    let y = match bands {
        Bands::Confidence => {
            let top = axis_top((0..means.len()).map(|row| (means[row], interval(row).1)));
            Axis::linear(format!("Mean {name}, with 95% confidence interval")).capped_at(top)
        }
        Bands::Quantiles => Axis::linear(format!("Mean {name}, with 5% to 95% of runs")),
        Bands::None => Axis::linear(format!("Mean {name}")),
    };
    Ok(Panel::new(time, y.starting_at(0.0), Plot::Marks(marks)))
}

/// A panel for each further column of `curves.csv` that has values. Older results lack them all.
fn further_curves(tables: &Tables, bars: &ErrorBars) -> Result<Panels> {
    let (table, mut panels) = (tables.get("curves")?, Vec::new());
    let is_long = table.largest("t")? > LONG_HORIZON;
    for (column, y) in [
        (rounds::REWARD, Axis::linear("Mean reward in each round")),
        (rounds::OPTIMAL, share("in each round")),
        (REALISED.name, Axis::linear("Mean realised regret")),
        (
            SIMPLE.name,
            Axis::linear("Mean simple regret").starting_at(0.0),
        ),
    ] {
        if (table.reals(column)).is_ok_and(|values| values.iter().all(|value| value.is_finite())) {
            let time = Axis::linear("Round").log_if(column == SIMPLE.name || is_long);
            panels.push((column, Some(curves(tables, bars, column, time, y)?)));
        }
    }
    Ok(panels)
}

fn share(when: &str) -> Axis {
    let axis = Axis::linear(format!("Share of optimal pulls {when}"));
    axis.starting_at(0.0).ending_at(1.0)
}

/// The means in a `column` of `curves.csv`, in their intervals. Those stay within any top of `y`.
fn curves(tables: &Tables, bars: &ErrorBars, column: &str, time: Axis, y: Axis) -> Result<Panel> {
    let table = tables.get("curves")?;
    let interval = mean_intervals(table, column, &format!("{column}_se"), bars)?;
    let band = |row| (y.max).map_or(interval(row), |max| within(interval(row), max));
    let marks = [banded(table, column, &band)?, segments::events(tables)?].concat();
    Ok(Panel::new(time, y, Plot::Marks(marks)))
}

/// Each policy's curve of `column`, in the band that `band` gives for each row.
/// A policy that has no values is left out.
pub(super) fn banded(
    table: &Table,
    column: &str,
    band: &dyn Fn(usize) -> (f64, f64),
) -> Result<Vec<Mark>> {
    let (rounds, values) = (table.counts("t")?, table.reals(column)?);
    let at = |row| Estimate::new(rounds[row] as f64, values[row], band(row));
    let mut marks = Vec::new();
    for (index, (label, rows)) in table.groups("policy")?.into_iter().enumerate() {
        if !values[rows.start].is_nan() {
            let estimates = Vec::from_iter(rows.map(at));
            marks.extend(Mark::banded(Series::new(index, label), &estimates));
        }
    }
    Ok(marks)
}

/// The part of an interval that lies from 0 to `most`.
fn within((lower, upper): (f64, f64), most: f64) -> (f64, f64) {
    (lower.clamp(0.0, most), upper.clamp(0.0, most))
}

fn optimal(tables: &Tables, bars: &ErrorBars) -> Result<Panel> {
    // A log axis would squeeze all but the first segment.
    let log = segments::changes(tables)?.is_empty();
    // Before each arm has had its turn, the share shows only the order of the arms.
    let arms = tables.get("arms")?.rows() as u64;
    let start = (log && arms < tables.get("curves")?.largest("t")?).then_some(arms as f64);
    let time = Axis::linear("Round").log_if(log).starting_at(start);
    curves(tables, bars, "optimal", time, share("so far"))
}

fn pulls(tables: &Tables) -> Result<Panel> {
    let series = each_policy(tables.get("pulls")?, "mean")?;
    let mut panel = by_arm(tables, series, Axis::log("Mean pulls"))?;
    if tables.find(segments::TABLE).is_some() {
        panel.x.label += " on average";
    }
    Ok(panel)
}
