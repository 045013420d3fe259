//! Results against a swept value.

use figure::{Axis, Estimate, Figure, Mark, Panel, Plot, Series};
use kinds::kind::Figures;
use kinds::kind::drawing::axis_top;
use kinds::kind::quantity::{Measure, Quantity, Spread};
use output::plot::{Bands, Looks};
use output::rising_order;

use super::digest::{Digest, Grid};
use super::sweep::Dimension;

/// More panels than this are too small to read.
pub(super) const PANELS: usize = 12;
/// Past this many points, error bars run together and a band reads better.
const MOST_BARS: usize = 30;
/// Results that span this ratio get a log axis.
const LOG_RATIO: f64 = 100.0;

/// The stem of the figure of each of `quantities` that gets one.
pub(super) fn figure_names(quantities: &[Quantity]) -> Vec<String> {
    let drawn = quantities.iter().filter(|quantity| !quantity.per_arm);
    drawn.map(|quantity| stem(quantity, quantities)).collect()
}

fn stem(quantity: &Quantity, all: &[Quantity]) -> String {
    if quantity.name == all[0].name {
        "sweep".to_owned()
    } else {
        format!("sweep_{}", quantity.name)
    }
}

/// A figure of each quantity, with the bands that `looks` ask for.
pub(super) fn figures(digest: &Digest, looks: &Looks) -> Figures {
    let slicing = Slicing::new(digest);
    let figure = |grid: &Grid| {
        let stem = stem(&grid.quantity, digest.kind.profile().quantities);
        let figure = slicing.figure(grid, looks.bands(&stem));
        (stem, figure)
    };
    digest.grids.iter().map(figure).collect()
}

/// Which dimension runs along x, and which cells each line passes through.
struct Slicing<'a> {
    digest: &'a Digest<'a>,
    along: &'a Dimension,
    /// One for each combination of the other dimensions' values: its caption and its cells.
    slices: Vec<(String, Vec<usize>)>,
    left_out: usize,
}

impl<'a> Slicing<'a> {
    fn new(digest: &'a Digest<'a>) -> Self {
        let sweep = digest.sweep;
        let dimensions = sweep.dimensions();
        let suitability = |&at: &usize| {
            let dimension = &dimensions[at];
            let varies = dimension.len() > 1;
            (varies, dimension.numbers().is_some(), dimension.len())
        };
        let along = (0..dimensions.len())
            .rev()
            .max_by_key(suitability)
            .unwrap_or(0);
        let stride = sweep.stride(along);
        let length = dimensions[along].len();
        let starts: Vec<_> = (0..sweep.cells())
            .filter(|&cell| sweep.position(cell, along) == 0)
            .collect();
        let shown = starts.len().min(PANELS);
        let slice = |nth: usize| {
            let start = starts[nth * (starts.len() - 1) / (shown - 1).max(1)];
            let cells = (0..length).map(|step| start + step * stride);
            (sweep.caption(start, Some(along)), cells.collect())
        };
        Self {
            digest,
            along: &dimensions[along],
            slices: (0..shown).map(slice).collect(),
            left_out: starts.len() - shown,
        }
    }

    fn figure(&self, grid: &Grid, bands: Bands) -> Figure {
        let labels = self.digest.labels.iter().enumerate();
        let jobs: Vec<_> = labels.filter(|&(job, _)| grid.covers(job)).collect();
        let line = |series, job: usize, cells: &[usize]| {
            let measures = cells.iter().map(|&cell| grid.at(cell, job));
            (series, measures.collect())
        };
        let panel = |title: &str, lines| Panel {
            title: title.to_owned(),
            ..self.panel(grid, lines, bands)
        };
        let panels = match jobs.as_slice() {
            // With one job, the lines are free to stand for the other dimensions.
            &[(job, label)] if self.slices.len() > 1 => {
                let lines = self.slices.iter().enumerate();
                let lines = lines
                    .map(|(index, (caption, cells))| line(Series::new(index, caption), job, cells));
                vec![panel(label, lines.collect())]
            }
            jobs => {
                let each = self.slices.iter().map(|(caption, cells)| {
                    let lines = (jobs.iter())
                        .map(|&(job, label)| line(Series::new(job, label), job, cells));
                    panel(caption, lines.collect())
                });
                each.collect()
            }
        };
        let mut figure = Figure::new(panels);
        if self.left_out > 0 {
            let all = PANELS + self.left_out;
            figure.title = format!("{PANELS} of the {all} settings of the other keys");
        }
        figure
    }

    fn panel(&self, grid: &Grid, lines: Vec<(Series, Vec<Measure>)>, bands: Bands) -> Panel {
        let title = self.digest.sweep.title(self.along);
        let log = grid.ratio() >= LOG_RATIO;
        let measures = lines.iter().flat_map(|(_, measures)| measures);
        let is_mean = matches!(grid.quantity.spread, Spread::Mean(_));
        let shows_interval = |measure: &&Measure| match bands {
            Bands::Confidence => true,
            Bands::Quantiles => measure.quantiles.is_none(),
            Bands::None => false,
        };
        let estimates = measures.filter(shows_interval);
        let top = axis_top(estimates.map(|measure| (measure.value, measure.interval.1)));
        let y = Axis::linear(grid.quantity.title).log_if(log);
        let y = y.capped_at(top.filter(|_| is_mean && !log));
        let Some(xs) = self.along.numbers() else {
            // Where there are no error bars, a fitted axis would make noise look like a difference.
            let min = (!y.log && grid.ratio() > 0.0).then_some(0.0);
            let plot = categories(self.along, lines, bands);
            return Panel::new(Axis::linear(title), y.starting_at(min), plot);
        };
        let x = Axis::linear(title).log_if(is_log_spaced(&xs));
        let marks = lines.into_iter();
        let marks = marks.flat_map(|(series, measures)| draw(series, &xs, &measures, bands));
        Panel::new(x, y, Plot::Marks(marks.collect()))
    }
}

/// `lines` against values that are not numbers.
fn categories(along: &Dimension, lines: Vec<(Series, Vec<Measure>)>, bands: Bands) -> Plot {
    let line = |(series, measures): (Series, Vec<Measure>)| {
        let values = measures.iter().map(|measure| measure.value).collect();
        let bars = measures.iter().map(|measure| ends(measure, bands));
        (series.with(values), Vec::from_iter(bars))
    };
    let (series, bars) = lines.into_iter().map(line).unzip();
    let names = (0..along.len())
        .map(|at| along.shown(at).to_owned())
        .collect();
    Plot::Categories {
        names,
        series,
        bars,
    }
}

/// The ends of a value's error bar.
fn ends(measure: &Measure, bands: Bands) -> (f64, f64) {
    match (bands, measure.quantiles) {
        (Bands::Quantiles, Some(quantiles)) => quantiles,
        _ => measure.interval,
    }
}

fn draw(series: Series, xs: &[f64], measures: &[Measure], bands: Bands) -> Vec<Mark> {
    let estimate =
        |at: usize| Estimate::new(xs[at], measures[at].value, ends(&measures[at], bands));
    let estimates = Vec::from_iter(rising_order(xs).into_iter().map(estimate));
    match estimates.len() {
        ..=MOST_BARS => vec![Mark::ErrorBars { series, estimates }],
        _ => Mark::banded(series, &estimates).into(),
    }
}

/// Whether a log axis spreads `xs` more evenly than a linear one, over a range that shows it.
fn is_log_spaced(xs: &[f64]) -> bool {
    const LEAST_RATIO: f64 = 8.0;
    let mut xs = xs.to_vec();
    xs.sort_by(f64::total_cmp);
    let (least, most) = (xs[0], xs[xs.len() - 1]);
    let widest_gap = |scale: fn(f64) -> f64| {
        let gaps = xs.windows(2).map(|pair| scale(pair[1]) - scale(pair[0]));
        gaps.fold(0.0, f64::max) / (scale(most) - scale(least))
    };
    // Two values are equally spread on any axis.
    let is_wide_pair = xs.len() == 2 && most >= LOG_RATIO * least;
    let is_more_even = widest_gap(f64::ln) < widest_gap(|x| x);
    least > 0.0 && most >= LEAST_RATIO * least && (is_more_even || is_wide_pair)
}
