//! From each job's tables to the report.

use input::Result;
use kinds::kind::paired;
use output::{Tables, Texts};

use super::figures::draws_cells;
use super::pairing::Pairing;
use super::present::present;
use super::{Experiment, published};
use crate::report::{Definition, Manifest, Report};

/// A report in the making. Each cell joins it as soon as its jobs and the cells before it are
/// done, so that a sweep's rows are never in memory twice.
pub(crate) struct Assembly<'a> {
    experiment: &'a Experiment,
    /// The tables of the finished jobs that some cell still needs.
    waiting: Vec<Option<Tables>>,
    /// For each job, the last cell that needs it.
    last_cells: Vec<usize>,
    cells_done: usize,
    pairing: Pairing,
    tables: Tables,
}

impl<'a> Assembly<'a> {
    pub fn new(experiment: &'a Experiment) -> Self {
        let mut last_cells = vec![0; experiment.jobs().len()];
        for (position, cell) in experiment.cells.each.iter().enumerate() {
            cell.jobs.iter().for_each(|&job| last_cells[job] = position);
        }
        Self {
            experiment,
            waiting: vec![None; last_cells.len()],
            last_cells,
            cells_done: 0,
            pairing: Pairing::new(&experiment.links()),
            tables: Tables::default(),
        }
    }

    /// Takes in the next records of some jobs, each with its job's position. They must come here
    /// before their job's tables do.
    pub fn pair<'r>(&mut self, batches: impl Iterator<Item = (usize, &'r [f64])>) {
        for (job, records) in batches {
            let simulation = &self.experiment.jobs()[job].simulation;
            let records = records.chunks(simulation.width());
            self.pairing
                .hold(job, records.map(|record| simulation.curve(record)));
        }
        self.pairing.advance();
    }

    /// Takes in what the summarisers of some jobs returned, each with its job's position.
    pub fn add(&mut self, finished: Vec<(usize, Tables)>) -> Result<()> {
        for (job, tables) in finished {
            self.waiting[job] = Some(tables);
        }
        while let Some(cell) = self.experiment.cells.each.get(self.cells_done)
            && cell.jobs.iter().all(|&job| self.waiting[job].is_some())
        {
            self.add_cell(self.cells_done)?;
            self.cells_done += 1;
        }
        Ok(())
    }

    fn add_cell(&mut self, cell: usize) -> Result<()> {
        let experiment = self.experiment;
        let (kind, sweep, cells) = (&*experiment.kind, &experiment.sweep, &experiment.cells);
        let (jobs, labels) = (&cells.each[cell].jobs, Vec::from_iter(cells.labels()));
        let mut own = Tables::default();
        for (&job, label) in jobs.iter().zip(&labels) {
            let tables = match self.last_cells[job] == cell {
                true => self.waiting[job].take(),
                false => self.waiting[job].clone(),
            };
            for mut table in tables.into_iter().flatten() {
                if draws_cells(sweep) || !kind.profile().illustrations.contains(&table.name()) {
                    let column = Texts::repeated(label, table.rows());
                    table.insert(0, cells.subject, column.into());
                    own.stack(table);
                }
            }
        }
        own.extend((cells.each[cell].facts)());
        let (names, baseline) = ((cells.subject, &labels[..]), experiment.baseline);
        let curve = |&job| self.pairing.differences([job, jobs[baseline]]);
        let curves = Vec::from_iter(jobs.iter().map(curve));
        if curves.iter().any(|curve| !curve.is_empty()) {
            own.stack(paired::over_time(&own, names, baseline, &curves)?);
        }
        kind.compare(&mut own)?;
        paired::compare(kind, &mut own, names, baseline)?;
        let claims = Vec::from_iter(experiment.claims.iter().filter(|claim| claim.cell == cell));
        if !claims.is_empty() {
            let (runs, replaced) = (experiment.runs(), experiment.horizon_replaced);
            own.stack(published::judge(&claims, &own, names.0, runs, replaced)?);
        }
        (self.tables).extend(own.into_iter().map(|table| sweep.tag(table, cell)));
        Ok(())
    }

    /// The report, once every job has been added.
    pub fn finish(self) -> Result<Report> {
        let (config, cells) = (&self.experiment.config, &self.experiment.cells);
        let identities = || cells.identities.iter().map(|identity| &**identity);
        let definitions = identities().map(|identity| Definition {
            label: identity.label.clone(),
            formula: identity.formula.clone(),
            paper: identity.paper.map(str::to_owned),
            caveats: identity.caveats.clone(),
        });
        let manifest = Manifest::new(config, cells.notation, definitions.collect(), &self.tables);
        let mut report = present(
            &*self.experiment.kind,
            config.clone().into(),
            manifest,
            self.tables,
        )?;
        report.text += &cells.notes.concat();
        for identity in identities() {
            for caveat in &identity.caveats {
                report.text += &format!("Note on {}: {caveat}\n", identity.label);
            }
        }
        Ok(report)
    }
}
