//! The figures of a bounds experiment, from its tables alone.

use bounds::{Interval, Side};
use figure::{Axis, Mark, Panel, Plot, Series, Span};
use input::Result;
use output::text::flagged;
use output::{Table, Tables};

use super::comparison::objections;
use super::regions;
use super::summary::PATHS_TABLE;
use super::terms::{Terms, estimated};
use crate::kind::Figures;
use crate::kind::drawing::one_panel_each;
use crate::kind::drawing::span;

pub(super) const NAMES: [&str; 4] = ["envelopes", "width", "ratio", "missed"];
const SIZE: &str = "Observations";

pub(super) fn draw(tables: &Tables, terms: &Terms) -> Result<Figures> {
    let (parameter, truth) = estimated(tables)?;
    let level = |label: String, y| Mark::Level { label, y };
    let lines = |column| {
        each_bound(tables, [column; 2], None, |series, spans| {
            let points = spans.iter().map(|span| (span.x, span.lower)).collect();
            Mark::Curve { series, points }
        })
    };

    let envelope = |series, spans| Mark::Envelope { series, spans };
    let mut envelopes = paths(tables.get(PATHS_TABLE)?)?;
    envelopes.extend(each_bound(
        tables,
        ["lower", "upper"],
        terms.side,
        envelope,
    )?);
    envelopes.push(level(format!("True {parameter}"), truth));

    let band = |series, spans| Mark::Band { series, spans };
    let mut missed = each_bound(tables, ["missed_lower", "missed_upper"], None, band)?;
    missed.extend(lines("missed")?);
    missed.push(level(format!("δ = {}", terms.delta), terms.delta));

    let width = terms
        .side
        .map_or("width", |_| "distance of the end from the truth");
    let interval = Axis::linear(format!("Median interval for the {parameter}"));
    let ratio = Axis::linear(format!("Median {width}, over the best valid bound's"));
    let ratio = ratio.capped_at(ratio_ceiling(tables)?);
    let chance = Axis::linear("Probability of a miss so far, with its 95% interval");
    let width = Axis::log(format!("Median {width}"));
    let panels = [
        (Axis::linear(SIZE), interval, envelopes),
        (Axis::log(SIZE), width, lines("width")?),
        (Axis::log(SIZE), ratio, lines("ratio")?),
        (Axis::log(SIZE), chance, missed),
    ];
    let panels = panels.map(|(x, y, marks)| Some(Panel::new(x, y, Plot::Marks(marks))));
    let mut named = Vec::from_iter(NAMES.into_iter().zip(panels));
    named.push((regions::NAME, regions::panel(tables)?));
    Ok(one_panel_each(named))
}

/// A top for the ratios' axis, if a passing spike would flatten the rest.
fn ratio_ceiling(tables: &Tables) -> Result<Option<f64>> {
    let highest = |table| -> Result<f64> {
        let ratios = tables.get(table)?.reals("ratio")?.iter().copied();
        Ok(ratios.filter(|ratio| ratio.is_finite()).fold(1.0, f64::max))
    };
    let ceiling = 2.0 * highest("summary")?;
    Ok((highest("curves")? > ceiling).then_some(ceiling))
}

/// A `mark` for each bound, from the spans between two `columns` of `curves.csv`. A bound that is
/// not valid says so in its name.
fn each_bound(
    tables: &Tables,
    columns: [&str; 2],
    only: Option<Side>,
    mark: fn(Series, Vec<Span>) -> Mark,
) -> Result<Vec<Mark>> {
    let table = tables.get("curves")?;
    let (sizes, [lower, upper]) = (table.counts("n")?, table.each_reals(columns)?);
    let span = |row: usize| span(sizes[row], Interval::new(lower[row], upper[row]), only);
    let mut marks = Vec::new();
    for ((label, rows), objection) in table.groups("bound")?.into_iter().zip(objections(tables)?) {
        let series = Series::new(marks.len(), flagged(label, objection.as_deref()));
        marks.push(mark(series, rows.map(span).collect()));
    }
    Ok(marks)
}

/// The first bound's estimates in each of the first runs.
fn paths(table: &Table) -> Result<Vec<Mark>> {
    let (runs, sizes) = (table.counts("run")?, table.counts("n")?);
    let estimates = table.reals("estimate")?;
    let groups = table.groups("bound")?.into_iter().take(1);
    let rows: Vec<usize> = groups.flat_map(|(_, rows)| rows).collect();
    let path = |rows: &[usize]| Mark::Background {
        points: (rows.iter().map(|&row| (sizes[row] as f64, estimates[row]))).collect(),
    };
    let each_run = rows.chunk_by(|&a, &b| runs[a] == runs[b]);
    Ok(each_run.map(path).collect())
}
