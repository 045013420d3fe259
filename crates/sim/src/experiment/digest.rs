//! Each job's quantities in each cell, gathered from a report's tables.

use catalog::bound::UNPROVEN;
use input::Result;
use input::config::Document;
use kinds::kind::paired::Standing;
use kinds::kind::quantity::Measure;
use kinds::kind::{Kind, Quantity, Spread, runs_of};
use output::text::{Rounding, flagged, sentence_case};
use output::{PaperCell, PaperTable, Table, Tables, rising_order};

use super::sweep::Sweep;

/// A sweep's table with more policies than this is too wide to read.
const MOST_COLUMNS: usize = 12;
/// A cell with a longer caption is headed by its number.
const LONGEST_HEADING: usize = 30;

/// The results in brief, with all that they are presented from.
pub(super) struct Digest<'a> {
    pub kind: &'a dyn Kind,
    /// With every default.
    pub config: &'a Document,
    pub tables: &'a Tables,
    pub runs: u64,
    pub sweep: &'a Sweep,
    /// The name of the label column.
    pub subject: &'a str,
    /// Each job's label, with any objection to it.
    pub labels: Vec<String>,
    /// The same without them.
    pub bare_labels: Vec<&'a str>,
    /// The headline, then each other quantity that the tables hold once for a job.
    pub grids: Vec<Grid>,
}

/// One quantity, for each job and cell.
pub(super) struct Grid {
    pub quantity: Quantity,
    /// Only the headline has standings.
    by_job: Vec<Vec<(Measure, Standing)>>,
}

impl<'a> Digest<'a> {
    pub fn new(
        kind: &'a dyn Kind,
        config: &'a Document,
        sweep: &'a Sweep,
        tables: &'a Tables,
    ) -> Result<Self> {
        let (quantities, objections) = (kind.profile().quantities, kind.objections(tables)?);
        let headline = tables.get(quantities[0].table)?;
        let columns = headline.columns().get(sweep.tag_columns());
        let subject = columns.map_or("", |(name, _)| name);
        let mut bare_labels = Vec::new();
        for label in headline.texts(subject)?.iter() {
            bare_labels.extend((!bare_labels.contains(&label)).then_some(label));
        }
        let flag = |label: &&str| {
            let objection = objections.iter().find(|(own, _)| own == label);
            flagged(label, objection.map(|(_, why)| why.as_str()))
        };
        let mut digest = Self {
            kind,
            config,
            tables,
            runs: runs_of(config.values()),
            sweep,
            subject,
            labels: bare_labels.iter().map(flag).collect(),
            bare_labels,
            grids: Vec::new(),
        };
        for &quantity in quantities.iter().filter(|quantity| !quantity.per_arm) {
            if let Some(table) = quantity.source(tables) {
                digest.grids.push(digest.grid(quantity, table)?);
            }
        }
        Ok(digest)
    }

    /// The next grid, of a `quantity` that is in `table`.
    fn grid(&self, quantity: Quantity, table: &Table) -> Result<Grid> {
        let (labels, cells) = (table.texts(self.subject)?, self.sweep.cells());
        let mut by_job = vec![vec![(Measure::MISSING, Standing::None); cells]; self.labels.len()];
        for (row, measure) in quantity
            .in_each_row(table, self.runs)?
            .into_iter()
            .enumerate()
        {
            let label = &labels[row];
            let job = self.bare_labels.iter().position(|&own| own == label);
            let cell = self.sweep.cell_of(table, row)?;
            if let Some(slot) = job.and_then(|job| by_job[job].get_mut(cell)) {
                let is_headline = self.grids.is_empty();
                let standing = is_headline.then(|| Standing::in_row(table, row));
                *slot = (measure, standing.unwrap_or_default());
            }
        }
        Ok(Grid { quantity, by_job })
    }

    /// The jobs by rising headline in the first cell, and last those that have an objection.
    pub fn ranking(&self) -> Vec<usize> {
        let value = |job| self.grids.first().map_or(0.0, |grid| grid.at(0, job).value);
        let jobs = rising_order(&Vec::from_iter((0..self.labels.len()).map(value)));
        let is_sound = |&job: &usize| self.labels[job] == self.bare_labels[job];
        let (sound, others): (Vec<_>, _) = jobs.into_iter().partition(is_sound);
        [sound, others].concat()
    }

    /// For a sweep, the headline with a row for each cell and a column for each job.
    /// Many jobs in few cells go the other way. Otherwise every quantity, with a row for each job.
    pub fn table(&self) -> PaperTable {
        if !self.has_a_row_for_each_job() {
            return self.by_cell();
        }
        let mut table = PaperTable::default();
        table.push_texts(&sentence_case(self.subject), self.labels.iter().cloned());
        let mut push = |heading: &str, grid: &Grid, cell| {
            table.push(
                heading,
                grid.typeset((0..self.labels.len()).map(|job| (cell, job))),
            );
        };
        if self.sweep.is_empty() {
            (self.grids.iter()).for_each(|grid| push(grid.quantity.title, grid, 0));
        } else if let Some(headline) = self.grids.first() {
            (0..self.sweep.cells()).for_each(|cell| push(&self.heading(cell), headline, cell));
        }
        table
    }

    fn by_cell(&self) -> PaperTable {
        let (mut table, cells) = (PaperTable::default(), 0..self.sweep.cells());
        for (at, dimension) in self.sweep.dimensions().iter().enumerate() {
            let set = match dimension.numbers() {
                Some(_) => PaperCell::Number,
                None => PaperCell::Text,
            };
            let shown = |cell| set(dimension.shown(self.sweep.position(cell, at)).to_owned());
            table.push(
                self.sweep.title(dimension),
                cells.clone().map(shown).collect(),
            );
        }
        let misses = (self.grids.iter()).find(|grid| matches!(grid.quantity.spread, Spread::Share));
        for (job, label) in self.labels.iter().enumerate() {
            let column = |grid: &Grid| grid.typeset(cells.clone().map(|cell| (cell, job)));
            if let Some(headline) = self.grids.first() {
                table.push(label, column(headline));
            }
            // Nothing else says what the width of an unproven bound is worth.
            if let Some(misses) = misses.filter(|_| label.contains(UNPROVEN)) {
                table.push(misses.quantity.title, column(misses));
            }
        }
        table
    }

    /// An unproven bound needs a second column in a sweep, for its misses.
    pub fn has_a_row_for_each_job(&self) -> bool {
        let is_proven = |label: &String| !label.contains(UNPROVEN);
        let is_tall = self.labels.len() > MOST_COLUMNS && self.sweep.cells() <= MOST_COLUMNS / 2;
        self.sweep.is_empty() || (is_tall && self.labels.iter().all(is_proven))
    }

    fn heading(&self, cell: usize) -> String {
        let caption = self.sweep.caption(cell, None);
        match caption.chars().count() {
            ..=LONGEST_HEADING => caption,
            _ => format!("Cell {}", cell + 1),
        }
    }
}

impl Grid {
    pub fn at(&self, cell: usize, job: usize) -> Measure {
        self.by_job[job][cell].0
    }

    /// Whether `job` has a value in any cell.
    pub fn covers(&self, job: usize) -> bool {
        self.by_job[job].iter().any(|each| !each.0.value.is_nan())
    }

    /// The largest finite value over the smallest, or 0 unless they are all positive.
    pub fn ratio(&self) -> f64 {
        let values = self.by_job.iter().flatten().map(|each| each.0.value);
        let values = values.filter(|value| value.is_finite());
        match values.clone().fold(f64::INFINITY, f64::min) {
            least if least > 0.0 => values.fold(0.0, f64::max) / least,
            _ => 0.0,
        }
    }

    /// Its values at these `places`, which are each a cell and a job. All its values are rounded alike.
    fn typeset(&self, places: impl Iterator<Item = (usize, usize)>) -> Vec<PaperCell> {
        let all = self.by_job.iter().flatten().map(|(measure, _)| measure);
        let rounding = match self.quantity.spread {
            Spread::Share => Rounding::for_shares(&Vec::from_iter(all.map(|own| own.interval.1))),
            _ => Rounding::suited_to(&Vec::from_iter(all.map(|own| own.value))),
        };
        let typeset = |(cell, job): (usize, usize)| {
            let (measure, standing) = self.by_job[job][cell];
            let mut shown = rounding.show(measure.value);
            if !matches!(self.quantity.spread, Spread::Median(_)) && !measure.se.is_nan() {
                shown = format!("{shown} {}", rounding.interval(measure.interval));
            }
            match standing.emphasis() {
                _ if measure.value.is_nan() => PaperCell::Missing,
                Some(emphasis) => PaperCell::Marked(shown, emphasis),
                None => PaperCell::Number(shown),
            }
        };
        places.map(typeset).collect()
    }
}
