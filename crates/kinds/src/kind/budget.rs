//! The limits on products of sizes, such as arms times cells.

use catalog::arms::Footprint;
use input::config::{Param, Section};
use input::{Result, limits};

use super::{RUNS, SWEEP};
use crate::job::{Identity, Labels, Simulation};

/// What one table of a config is called, and how to do its runs.
pub type PlannedJob = (Identity, Box<dyn Simulation>);

/// Refuses an experiment that would be too large if each of its cells were like the one being read.
/// So it is refused at its first large cell, and not once it has filled the memory.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    runs: u64,
    cells: u64,
    is_swept: bool,
}

impl Budget {
    /// For so many `runs` in each of the `swept` cells, or in the one cell of a config with no sweep.
    pub fn new(runs: u64, swept: Option<usize>) -> Self {
        Self {
            runs,
            cells: swept.unwrap_or(1) as u64,
            is_swept: swept.is_some(),
        }
    }

    /// Checks the arms that the jobs keep. `root` is the top level of the config.
    pub fn check_arms(self, root: &Section, Footprint { arms, values }: Footprint) -> Result<()> {
        self.check(root, &SWEEP, arms as u64, limits::SWEPT_ARMS, "arms")?;
        let (values, limit) = (values as u64, limits::SWEPT_VALUES);
        self.check(root, &SWEEP, values, limit, "values of arms")
    }

    /// Reads a job from each table under `subject`. The records of a plan's jobs are of one size,
    /// so the first job settles the limits before the others are built.
    pub fn read_jobs(
        self,
        root: &mut Section,
        subject: &Param,
        read: &mut dyn FnMut(&mut Section, &mut Labels) -> Result<PlannedJob>,
    ) -> Result<Vec<PlannedJob>> {
        let jobs = root.count_tables(subject, limits::POLICIES)? as u64;
        let top = Section::root(root.document());
        let widest = if self.is_swept { &SWEEP } else { subject };
        let check = |key, size, limit, what| self.check(&top, key, size, limit, what);
        check(&RUNS, self.runs * jobs, limits::RUNS, "runs")?;
        let mut labels = Labels::default();
        root.tables(subject, limits::POLICIES, |section| {
            let (identity, simulation) = read(section, &mut labels)?;
            let points = jobs * simulation.points() as u64;
            let recorded = self.runs * jobs * simulation.width() as u64;
            check(widest, points, limits::POINTS, "points of curves and arms")?;
            check(&SWEEP, jobs, limits::SWEPT_JOBS, "policies or bounds")?;
            check(&RUNS, recorded, limits::RECORDED, "recorded numbers")?;
            Ok((identity, simulation))
        })
    }

    fn check(self, root: &Section, key: &Param, size: u64, limit: u64, what: &str) -> Result<()> {
        let total = size.saturating_mul(self.cells);
        if total <= limit {
            return Ok(());
        }
        let basis = match self.cells {
            1 => String::new(),
            cells => format!(" ({cells} cells of up to {size})"),
        };
        Err(root.fault(key, format!(
            "makes {total} {what} in all{basis}, and the limit is {limit:e}; split the experiment up"
        )))
    }
}
