//! Changes in the user's own data: the logic of `sim detect`, with no I/O.
//!
//! The settings are the keys of [`params`], in a [`Document`].
//!
//! ```
//! use sim::detect::Watch;
//! use sim::{Document, Registry};
//!
//! let settings = Document::parse("settings", "family = 'bernoulli'")?;
//! let values = [[0.0; 200], [1.0; 200]].into_iter().flatten();
//! let findings = Watch::new(&settings, &Registry::default())?.of_values(values)?;
//! assert_eq!(findings.table().counts("change")?, [200]);
//! # Ok::<(), sim::Error>(())
//! ```

mod findings;
mod setup;

use bounds::fit::Misfit;
use bounds::saved::Saved;
use bounds::{Model, Tally, saved_fields};
use catalog::bound::BoundLookup;
use catalog::family::screen::RESCALE;
use figure::{Axis, Figure, Mark, Panel, Plot, Series};
use input::Result;
use input::config::Document;
use output::text::counted;

use crate::interval::{feed, no_numbers};
use setup::Setup;

pub use findings::{Alarm, Findings};
pub use setup::params;

/// No sum over a stretch of observations, nor its square, can then overflow.
const LARGEST_STATISTIC: f64 = 1e140;
/// A figure shows between half this many blocks of observations and this many.
const BLOCKS: usize = 400;

/// The Bregman detector, fed one observation at a time. It starts afresh after each alarm.
///
/// It can be [`Saved`], and its state grows only with the number of alarms and of missing values.
pub struct Watch {
    setup: Setup,
    count: u64,
    /// The statistics since the last alarm.
    since: Tally,
    /// The observations since the last alarm whose rows do not follow on, with those rows.
    jumps: Vec<[u64; 2]>,
    alarms: Vec<Alarm>,
    /// How many of the alarms have been given as new.
    given: u64,
    /// The statistics of each `block` observations in turn.
    blocks: Vec<Tally>,
    block: u64,
}

impl Watch {
    /// Reads the keys of [`params`].
    pub fn new(settings: &Document, registry: &dyn BoundLookup) -> Result<Self> {
        Ok(Self {
            setup: Setup::read(settings, registry)?,
            count: 0,
            since: Tally::default(),
            jumps: Vec::new(),
            alarms: Vec::new(),
            given: 0,
            blocks: Vec::new(),
            block: 1,
        })
    }

    /// The statistic of an observation, unless [`push`](Self::push) would refuse it.
    #[inline]
    pub fn statistic(&self, observation: f64) -> Result<f64, bounds::Error> {
        self.setup.screen.admit(observation)?;
        self.setup.model.check(observation)?;
        let statistic = self.setup.model.statistic(observation);
        let rule = "small enough for the detector's sums to stay finite";
        let is_moderate = statistic.abs() <= LARGEST_STATISTIC;
        bounds::Error::unless(is_moderate, "an observation", observation, rule)?;
        Ok(statistic)
    }

    /// Adds the observation from `row`. One outside the support is refused, and changes nothing.
    pub fn push(&mut self, row: u64, observation: f64) -> Result<(), bounds::Error> {
        let statistic = self.statistic(observation)?;
        self.add_to_block(statistic);
        self.setup.steps.push(statistic);
        self.count += 1;
        self.since.push_without_scatter(statistic);
        if self.row_of(self.count) != Some(row) {
            self.jumps.push([self.count, row]);
        }
        if self.setup.detector.observe(observation)
            && let Some(change) = self.setup.detector.locate()
        {
            let place = self.count - self.since.n as u64 + change.after_observation;
            self.alarms.push(Alarm {
                at: self.count,
                change: place,
                before: change.before,
                after: change.after,
                row,
                change_row: self.row_of(place).unwrap_or(place),
            });
            self.setup.detector.reset();
            self.jumps.clear();
            self.since = Tally::default();
        }
        Ok(())
    }

    /// The number of observations so far.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Refuses data that so far plainly contradict the family between their changes.
    fn check_fit(&self) -> Result<()> {
        let Some(misfit) = self.setup.steps.misfit() else {
            return Ok(());
        };
        let joint = match misfit {
            Misfit::Dispersion(_) => {
                "For Gaussian data of unknown sd, use `family` gaussian-joint. "
            }
            _ => "",
        };
        (self.setup.screen).judge(Some(misfit), &format!("{joint}{RESCALE}"))
    }

    /// The alarms since the last call that gave any answer, unless the data so far are refused.
    pub fn new_alarms(&mut self) -> Result<&[Alarm]> {
        self.check_fit()?;
        let given = std::mem::replace(&mut self.given, self.alarms.len() as u64);
        Ok(&self.alarms[given as usize..])
    }

    /// All that has been found, unless the data plainly contradict the family between their changes.
    pub fn findings(&self) -> Result<Findings> {
        if self.count == 0 {
            return Err(no_numbers());
        }
        self.check_fit()?;
        let alarms = counted(self.alarms.len() as u64, "alarm");
        let observations = counted(self.count, "observation");
        Ok(Findings {
            alarms: self.alarms.clone(),
            notes: vec![format!("{alarms} in {observations}")],
            figure: self.figure(),
        })
    }

    fn figure(&self) -> Figure {
        let estimate = |tally: &Tally| self.setup.model.parameter(tally.mean());
        let middle = |nth: u64, tally: &Tally| (nth * self.block) as f64 + 0.5 * (tally.n + 1.0);
        let points = (0..)
            .zip(&self.blocks)
            .map(|(nth, it)| (middle(nth, it), estimate(it)));
        let latest = match self.alarms.last() {
            Some(last) if self.count - last.at < last.at - last.change => last.after,
            _ => estimate(&self.since),
        };
        let changes = self.alarms.iter().map(|alarm| alarm.change as f64);
        let starts = [0.0].into_iter().chain(changes).chain([self.count as f64]);
        let levels = self.alarms.iter().map(|it| it.before).chain([latest; 2]);
        let blocks = match self.block {
            1 => "From each observation".to_owned(),
            block => format!("From each {block} observations"),
        };
        let mut marks = vec![
            Mark::Points {
                series: Series::new(0, blocks),
                points: points.collect(),
            },
            Mark::Steps {
                series: Series::new(1, "Between estimated changes"),
                points: starts.zip(levels).collect(),
            },
        ];
        marks.extend(self.alarms.iter().map(|alarm| Mark::Event {
            series: Some(Series::new(2, "Alarm")),
            x: alarm.at as f64,
            note: alarm.at.to_string(),
        }));
        let x = Axis::linear("Observations");
        let y = Axis::linear(format!("Estimate of the {}", self.setup.parameter.name));
        Figure::new(vec![Panel::new(x, y, Plot::Marks(marks))])
    }

    /// What is found in `values`, in their order, whose rows count from 1. NaN stands for a
    /// missing value, which is left out and counted in the notes.
    pub fn of_values(mut self, values: impl IntoIterator<Item = f64>) -> Result<Findings> {
        let note = feed(values, |row, value| self.push(row, value))?;
        let mut findings = self.findings()?;
        findings.notes.splice(..0, note);
        Ok(findings)
    }

    fn row_of(&self, observation: u64) -> Option<u64> {
        let mut jumps = self.jumps.iter().rev();
        let [jump, row] = jumps.find(|&&[jump, _]| jump <= observation)?;
        Some(row + (observation - jump))
    }

    fn add_to_block(&mut self, statistic: f64) {
        if self.count.is_multiple_of(self.block) {
            if self.blocks.len() == BLOCKS {
                let join =
                    |pair: &[Tally]| Tally::new(pair[0].n + pair[1].n, pair[0].sum + pair[1].sum);
                self.blocks = self.blocks.chunks_exact(2).map(join).collect();
                self.block *= 2;
            }
            self.blocks.push(Tally::default());
        }
        if let Some(block) = self.blocks.last_mut() {
            block.push_plainly(statistic);
        }
    }
}

impl Saved for Watch {
    saved_fields!(setup, count, since, jumps, alarms, given, blocks, block);
}
