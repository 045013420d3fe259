//! A validated config: a list of independent jobs, and the way from their runs to a report.

pub mod best_arm;
mod bounds;
mod cells;
mod digest;
mod job;
mod marks;
mod plot;
mod present;
pub(crate) mod published;
mod quantity;
mod regret;
mod size;
mod sweep;

use std::sync::Arc;

pub use job::{Identity, Job, LABEL, Labels, Simulation, Summariser};
pub use marks::marks;
pub use plot::Bands;
pub(crate) use present::present;
pub use quantity::{Quantity, Spread};

use cells::Cells;
use plot::{Looks, PLOT};
use published::{Claim, PUBLISHED};
use sweep::{SWEEP, Sweep};

use crate::Result;
use crate::arms::Footprint;
use crate::config::{Document, KeyPath, Param, Section, Table as Settings};
use crate::figure::Figure;
use crate::registry::{Entry, Registry};
use crate::report::text::counted;
use crate::report::{Manifest, Outputs, Report, Tables};

pub(crate) fn built_in() -> Vec<Entry<dyn Kind>> {
    vec![regret::entry(), bounds::entry(), best_arm::entry()]
}

/// The key that names the kind of experiment.
pub const EXPERIMENT: Param = Param::optional("experiment", "\"regret\"", "the kind of experiment");
/// The key of the number of runs.
pub const RUNS: Param = Param::optional("runs", "100", "the number of independent runs");
/// The key of the seed.
pub const SEED: Param = Param::optional("seed", "1", "the seed of every random stream");
/// The key of the horizon, which each kind reads for itself.
pub const HORIZON: Param = Param::required("horizon", "the number of rounds in a run");
/// The keys that every kind takes.
pub(crate) const SHARED: [Param; 6] = [EXPERIMENT, RUNS, SEED, SWEEP, PLOT, PUBLISHED];
/// The keys that are about the whole experiment, and that no cell of a sweep sees.
const OVERALL: [&str; 3] = [SWEEP.name, PLOT.name, PUBLISHED.name];

/// A kind of experiment: how to read its config, and how to present its tables.
///
/// Figures and text see only the tables and the resolved config, so saved results can be drawn
/// again without the policies or the data that made them.
pub trait Kind: Send + Sync {
    /// Reads the keys of its [`Entry`] from the top level of a config.
    fn plan(&self, root: &mut Section, registry: &Registry, seed: u64) -> Result<Plan>;

    /// Its top-level keys that cannot change a run's record. [`Job::description`] leaves them out.
    fn unrecorded_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// Completes the jobs' stacked tables with anything that compares one job with another.
    fn compare(&self, tables: Tables) -> Result<Tables> {
        Ok(tables)
    }

    /// The numbers that sum up a job, for sweeps, published values and paper tables.
    /// The first is the headline, which every job has once.
    fn quantities(&self) -> &'static [Quantity];

    /// The figures, each with the stem of its files. The first is the main one.
    fn figures(&self, tables: &Tables, config: &Settings) -> Result<Vec<(String, Figure)>>;

    /// The results in brief, for a terminal.
    fn text(&self, tables: &Tables, config: &Settings) -> Result<String>;

    /// What a reader must not miss, from the tables of every cell. It follows the text, and the
    /// caption of the tables for papers.
    fn warning(&self, _tables: &Tables) -> Result<Option<String>> {
        Ok(None)
    }

    /// Why a job's numbers cannot be set beside the others', in a few words, with its label.
    /// They follow the label in the tables for papers, and in a sweep's figures.
    fn objections(&self, _tables: &Tables) -> Result<Vec<(String, String)>> {
        Ok(Vec::new())
    }

    /// The config that `sim init` writes.
    fn starter(&self) -> &'static str;
}

/// The work that a [`Kind`] found in a config.
pub struct Plan {
    /// The key of the tables that each make a job, such as `policy`. It also heads the label column.
    pub subject: &'static str,
    /// One for each of those tables.
    pub simulations: Vec<(Identity, Box<dyn Simulation>)>,
    /// The size of the arms that they keep.
    pub footprint: Footprint,
    /// Tables that need no run, such as the arms' means.
    pub facts: Tables,
    /// Every table and figure that the report may hold.
    pub outputs: Outputs,
    /// The symbols of the jobs' formulas.
    pub notation: &'static str,
}

/// A config that has passed every check, ready for a [`Runner`](crate::Runner).
pub struct Experiment {
    kind: Arc<dyn Kind>,
    config: Settings,
    sweep: Sweep,
    cells: Cells,
    outputs: Outputs,
    claims: Vec<Claim>,
    horizon_replaced: bool,
}

impl Experiment {
    /// Checks the whole of `document`, and does no run.
    pub fn new(document: &Document, registry: &Registry) -> Result<Self> {
        let mut root = Section::root(document);
        let entry = registry.experiments.select(&mut root, &EXPERIMENT, None)?;
        root.allow(SHARED.iter().chain(&entry.params))?;
        let kind = Arc::clone(&entry.build);
        let fixed = [
            &OVERALL,
            &[EXPERIMENT.name, RUNS.name][..],
            kind.unrecorded_keys(),
        ]
        .concat();
        let sweep = Sweep::read(&mut root, document, &fixed)?;
        let cells = Cells::plan(&document.without(&OVERALL).remembering(), &sweep, registry)?;

        let scope = published::Scope {
            subject: cells.subject,
            labels: cells.labels().collect(),
            quantities: kind.quantities(),
            sweep: &sweep,
        };
        let claims = published::read(&mut root, &scope)?;
        let outputs = present::outputs(cells.outputs.clone(), kind.quantities(), &sweep)
            .and(Outputs::new(claims.first().map(|_| published::TABLE), []));
        Looks::read(&mut root, Some(&outputs.figures().collect::<Vec<_>>()))?;

        let mut config = cells.config.clone();
        config.extend(root.resolved().clone());
        if !sweep.is_empty() {
            config.insert(SWEEP.name.to_owned(), sweep.resolved());
        }
        Ok(Self {
            kind,
            config,
            sweep,
            cells,
            outputs,
            claims,
            horizon_replaced: document.is_set_by_argument(&KeyPath::root().key(HORIZON.name)),
        })
    }

    /// The config, with every default filled in and every value in its one spelling.
    /// A default that differs between the cells of a sweep is left out.
    pub fn config(&self) -> &Settings {
        &self.config
    }

    /// The work. A job that several cells of a sweep have in common is here once.
    pub fn jobs(&self) -> &[Job] {
        &self.cells.jobs
    }

    /// Every table and figure that the report may hold.
    pub fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    /// What would be run, with a line for each label.
    pub fn outline(&self) -> String {
        let line = |label| {
            let runs = counted(self.runs(), "run");
            if self.sweep.is_empty() {
                return format!("  {label}: {runs}\n");
            }
            let own = self.jobs().iter().filter(|job| job.identity.label == label);
            let (own, cells) = (own.count() as u64, self.sweep.cells() as u64);
            let (own, cells) = (counted(own, "setting"), counted(cells, "cell"));
            format!("  {label}: {runs} at {own}, for {cells}\n")
        };
        self.cells
            .labels()
            .map(line)
            .chain(self.cells.notes.clone())
            .collect()
    }

    /// The report, given what each job's [`Summariser`] returned.
    pub fn report(&self, summaries: Vec<Tables>) -> Result<Report> {
        let (
            Cells {
                each,
                subject,
                notation,
                ..
            },
            mut tables,
        ) = (&self.cells, Tables::default());
        for (cell, labelled) in self.cells.distribute(summaries).enumerate() {
            let mut own = self
                .kind
                .compare(labelled.chain(each[cell].facts.clone()).collect())?;
            let claims = self.claims.iter().filter(|claim| claim.cell == cell);
            if let Some(verdicts) =
                published::judge(claims, &own, subject, self.runs(), self.horizon_replaced)?
            {
                own.stack(verdicts);
            }
            for table in own {
                tables.stack(self.sweep.tag(table, cell));
            }
        }
        let identities = self.cells.identities();
        let manifest = Manifest::new(&self.config, notation, identities.iter(), &tables);
        let mut report = present(&*self.kind, &self.config, manifest, tables)?;
        report
            .text
            .extend(self.cells.notes.iter().map(String::as_str));
        for Identity { label, caveats, .. } in identities {
            let notes = caveats
                .iter()
                .map(|caveat| format!("Note on {label}: {caveat}\n"));
            report.text.extend(notes);
        }
        Ok(report)
    }

    fn runs(&self) -> u64 {
        self.jobs()[0].runs
    }
}
