//! One bound's rows of the tables.

use bounds::Interval;
use bounds::summary::{ErrorBars, QuantileCurves, median_error, quantiles};
use catalog::bound::{UNPROVEN, when};
use output::{Table, Tables, Texts};

use super::scenario::{PATHS, Subject};
use crate::job::{Layout, Pulse, Summariser};
use crate::kind::curves::Curves;

pub(super) const PATHS_TABLE: &str = "paths";
/// How the column `valid` says so.
pub(super) const YES: &str = "yes";
const MEDIAN: [f64; 1] = [0.5];
const WIDTH_LEVELS: [f64; 3] = [0.05, 0.5, 0.95];

pub(super) struct Summary {
    subject: Subject,
    lower: QuantileCurves<1>,
    upper: QuantileCurves<1>,
    widths: QuantileCurves<3>,
    /// One for each checkpoint.
    counts: Vec<Counts>,
    /// Each run's last interval.
    lasts: Vec<Interval>,
    /// Each run's size at its first miss.
    first_misses: Vec<f64>,
    paths: Vec<f64>,
}

/// How many runs are in each state, at one size.
#[derive(Clone, Copy, Default)]
struct Counts {
    /// At this size or any before it.
    missed: u64,
    missing: u64,
    unbounded: u64,
    empty: u64,
}

impl Summary {
    pub fn new(subject: Subject, runs: u64) -> Self {
        let points = subject.scenario.checkpoints.len();
        Self {
            lower: QuantileCurves::new(MEDIAN, points, runs),
            upper: QuantileCurves::new(MEDIAN, points, runs),
            widths: QuantileCurves::new(WIDTH_LEVELS, points, runs),
            counts: vec![Counts::default(); points],
            lasts: Vec::new(),
            first_misses: Vec::new(),
            paths: Vec::new(),
            subject,
        }
    }
}

impl Subject {
    /// A one-sided interval is measured from the truth, since its other end says nothing.
    fn width_of(&self, interval: Interval) -> f64 {
        match self.scenario.side {
            None => interval.width(),
            Some(side) => ((interval.end(side) - self.truth) * side.sign()).max(0.0),
        }
    }
}

impl Summariser for Summary {
    fn add(&mut self, record: &[f64]) {
        let (subject, checkpoints) = (&self.subject, &self.subject.scenario.checkpoints);
        let record = subject.scenario.read(record);
        let first_miss = record.first_miss[0];
        let at =
            |checkpoint: usize| Interval::new(record.lower[checkpoint], record.upper[checkpoint]);
        let widths: Vec<f64> = (0..checkpoints.len())
            .map(|checkpoint| subject.width_of(at(checkpoint)))
            .collect();
        for (checkpoint, counts) in self.counts.iter_mut().enumerate() {
            counts.missed += u64::from(first_miss <= checkpoints[checkpoint] as f64);
            counts.missing += u64::from(!at(checkpoint).contains(subject.truth));
            counts.unbounded += u64::from(widths[checkpoint].is_infinite());
            counts.empty += u64::from(at(checkpoint).is_empty());
        }
        self.lower.add(record.lower);
        self.upper.add(record.upper);
        self.widths.add(&widths);
        if (self.lasts.len() as u64) < PATHS {
            self.paths.extend(record.estimate);
        }
        self.lasts.push(at(checkpoints.len() - 1));
        self.first_misses.push(first_miss);
    }

    fn finish(self: Box<Self>, _: &mut Pulse) -> Tables {
        let (subject, checkpoints) = (&self.subject, &self.subject.scenario.checkpoints);
        let each = |value: &dyn Fn(Interval) -> f64| -> Vec<f64> {
            self.lasts.iter().copied().map(value).collect()
        };
        let (lowers, uppers) = (each(&|last| last.lower), each(&|last| last.upper));
        let widths = each(&|last| subject.width_of(last));

        let ([mut lower], [mut upper]) = (self.lower.finish(), self.upper.finish());
        let last = checkpoints.len() - 1;
        let [mut q05, mut width, mut q95] = self.widths.finish();
        // Every last interval is kept, so the last point is exact for any number of runs.
        [lower[last]] = quantiles(lowers.iter().copied(), MEDIAN);
        [upper[last]] = quantiles(uppers.iter().copied(), MEDIAN);
        [q05[last], width[last], q95[last]] = quantiles(widths.iter().copied(), WIDTH_LEVELS);

        let mut rows = Curves::new("n", checkpoints, self.lasts.len());
        let text = |text: &str| Texts::repeated(text, 1);
        rows.summary = (rows.summary)
            .with("holds", text(subject.holds.map_or(UNPROVEN, when)))
            .with("valid", text(if subject.is_valid { YES } else { "no" }))
            .with("parameter", text(subject.parameter))
            .with("truth", vec![subject.truth])
            .with("n", vec![subject.scenario.horizon]);
        rows.push("lower", lower);
        rows.push("upper", upper);
        rows.push("width", width);
        rows.push("width_q05", q05);
        rows.push("width_q95", q95);
        let bars = ErrorBars::new(self.lasts.len() as u64);
        let share = |count: u64| count as f64 / bars.runs();
        let missed = Vec::from_iter(self.counts.iter().map(|counts| {
            let missed = share(counts.missed);
            let (lower, upper) = bars.of_share(missed);
            [missed, bars.error_of_share(missed), lower, upper]
        }));
        rows.push_rows(
            ["missed", "missed_se", "missed_lower", "missed_upper"],
            &missed,
        );
        let others = |own: &Counts| [own.missing, own.unbounded, own.empty].map(share);
        let others = Vec::from_iter(self.counts.iter().map(others));
        rows.push_rows(["missing", "unbounded", "empty"], &others);
        let errors = [&lowers, &uppers, &widths].map(|values| median_error(values.clone()));
        rows.summary = (rows.summary).with_rows(["lower_se", "upper_se", "width_se"], &[errors]);
        rows.runs.push("lower", lowers);
        rows.runs.push("upper", uppers);
        rows.runs.push("first_miss", self.first_misses);
        rows.runs.push("width", widths);

        let (points, kept) = (checkpoints.len(), self.paths.len());
        let runs = (0..kept).map(|row| (row / points + 1) as u64);
        let paths = Table::new(PATHS_TABLE)
            .with("run", Vec::from_iter(runs))
            .with("n", checkpoints.repeat(kept / points))
            .with("estimate", self.paths);
        rows.and([paths])
    }
}
