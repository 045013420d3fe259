//! A config that has passed every check.

use std::sync::Arc;

use input::config::{Document, Section, Table as Settings};
use input::{Result, limits};
use kinds::job::Job;
use kinds::kind::{BASELINE, EXPERIMENT, HORIZON, Kind, PUBLISHED, RUNS, SWEEP, paired};
use output::Outputs;
use output::plot::{Known, Looks, PLOT, keys::position_of};
use output::text::counted;

use super::cells::Cells;
use super::figures::draws_cells;
use super::pairing::Link;
use super::present;
use super::published::{self, Claim};
use super::sweep::Sweep;
use super::top_level::{OVERALL, select_kind};
use crate::registry::Registry;

/// A config that has passed every check, ready for a [`Runner`](crate::Runner).
pub struct Experiment {
    pub(super) kind: Arc<dyn Kind>,
    pub(super) config: Settings,
    pub(super) sweep: Sweep,
    pub(super) cells: Cells,
    /// The position of the baseline among the labels.
    pub(super) baseline: usize,
    pub(super) outputs: Outputs,
    pub(super) claims: Vec<Claim>,
    pub(super) horizon_replaced: bool,
}

impl Experiment {
    /// Checks the whole of `document`, and does no run.
    pub fn new(document: &Document, registry: &Registry) -> Result<Self> {
        let document = &document.with_names_as_tables(&["policy", "bound"]);
        let mut root = Section::root(document);
        let kind = select_kind(&mut root, registry)?;
        let (profile, shared) = (kind.profile(), [EXPERIMENT.name, RUNS.name]);
        let fixed = [
            &OVERALL,
            &shared[..],
            profile.unrecorded_keys,
            profile.unswept_keys,
        ]
        .concat();
        let sweep = Sweep::read(&mut root, document, &fixed)?;
        // These are read against the cells, which may be slow to plan.
        root.count_tables(&PLOT, limits::PLOTS)?;
        root.count_tables(&PUBLISHED, limits::PUBLISHED)?;
        let cells = Cells::plan(&document.without(&OVERALL).cached(), &sweep, registry)?;

        let scope = published::Scope {
            cells: &cells,
            quantities: profile.quantities,
            sweep: &sweep,
        };
        let claims = published::read(&mut root, &scope)?;
        let labels = Vec::from_iter(cells.labels());
        let typed = root.get_if_given::<String>(&BASELINE)?;
        let baseline = typed.map_or(Ok(0), |typed| position_of(&typed, &labels));
        let baseline = root.check(&BASELINE, baseline)?;
        let mut outputs = present::outputs(cells.outputs.clone(), profile.quantities, &sweep)
            .and(Outputs::new(claims.first().map(|_| published::TABLE), []));
        if labels.len() > 1 {
            outputs = outputs.and(paired::outputs(profile.contest, draws_cells(&sweep)));
        }
        let known = Known {
            stems: Some(&Vec::from_iter(outputs.figures())),
            labels: Some(&labels),
        };
        Looks::read(&mut root, known)?;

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
            baseline,
            outputs,
            claims,
            horizon_replaced: document.has_argument(HORIZON.name),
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

    /// The label of each policy or bound.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.cells.labels()
    }

    /// Every table and figure that the report may hold.
    pub fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    /// What would be run, with a line for each label.
    pub fn outline(&self) -> String {
        let line = |(position, label)| {
            let runs = counted(self.runs(), "run");
            if self.sweep.is_empty() {
                return format!("  {label}: {runs}\n");
            }
            let own = self.jobs().iter().filter(|job| job.position == position);
            let (own, cells) = (own.count() as u64, self.sweep.cells() as u64);
            let (own, cells) = (counted(own, "setting"), counted(cells, "cell"));
            format!("  {label}: {runs} at {own}, for {cells}\n")
        };
        let lines = self.labels().enumerate().map(line);
        lines.chain(self.cells.notes.clone()).collect()
    }

    /// Each job whose curves are set against a baseline's, with that baseline, cell by cell.
    pub(crate) fn links(&self) -> Vec<Link> {
        let has_curves = self.kind.profile().contest.has_curves && draws_cells(&self.sweep);
        let cells = self.cells.each.iter().filter(|_| has_curves);
        let links =
            cells.flat_map(|cell| cell.jobs.iter().map(|&job| [job, cell.jobs[self.baseline]]));
        links.filter(|[job, baseline]| job != baseline).collect()
    }

    /// The rows of `comparisons.csv`.
    pub(crate) fn pairs(&self) -> usize {
        let labels = self.labels().count();
        self.sweep.cells() * labels * (labels - 1) / 2
    }

    pub(super) fn runs(&self) -> u64 {
        self.jobs()[0].runs
    }
}
