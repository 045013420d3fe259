//! What a kind of experiment must provide.

use std::sync::Arc;

use catalog::Catalog;
use catalog::arms::{ArmsBuilder, Environment};
use catalog::policy::{PolicyLookup, Problem};
use catalog::rule::{BudgetRuleBuilder, RuleBuilder};
use input::Result;
use input::config::{Section, Table as Settings};
use output::{Outputs, Tables};

use super::{Budget, Contest, Figures, PlannedJob, Quantity};

/// A kind of experiment: how to read its config, and how to present its tables.
///
/// Figures and text see only the tables and the resolved config, so saved results can be drawn
/// again without the policies or the data that made them.
pub trait Kind: Send + Sync {
    /// Reads the keys of its [`Entry`](catalog::Entry) from the top level of a config, and
    /// its arms and jobs within `budget`.
    fn plan(
        &self,
        root: &mut Section,
        registry: &dyn Lookup,
        seed: u64,
        budget: Budget,
    ) -> Result<Plan>;

    /// The kind that takes its place for some configs. `has_key` says whether the config gives or
    /// sweeps a top-level key.
    fn variant(&self, _has_key: &dyn Fn(&str) -> bool) -> Option<Arc<dyn Kind>> {
        None
    }

    /// What is true of it whatever the config.
    fn profile(&self) -> &'static Profile;

    /// Completes the jobs' stacked tables with anything that compares one job with another.
    fn compare(&self, _tables: &mut Tables) -> Result<()> {
        Ok(())
    }

    /// What an axis calls the score of its [contest](Profile::contest), if that depends on the config.
    fn score(&self, _config: &Settings) -> Option<String> {
        None
    }

    /// The figures, each with the stem of its files. The first is the main one.
    fn figures(&self, tables: &Tables, config: &Settings) -> Result<Figures>;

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

/// What is true of a [`Kind`] whatever the config.
pub struct Profile {
    /// The numbers that sum up a job, for sweeps, published values and paper tables.
    /// The first is the headline, which every job has once.
    pub quantities: &'static [Quantity],
    /// How its jobs are compared run by run.
    pub contest: Contest,
    /// Its top-level keys that cannot change a run's record. A job's fingerprint leaves them out.
    pub unrecorded_keys: &'static [&'static str],
    /// Its top-level keys that cannot be swept, since they decide which columns the tables have.
    pub unswept_keys: &'static [&'static str],
    /// The jobs' tables that serve only its figures. A sweep too large to draw each cell drops them.
    pub illustrations: &'static [&'static str],
}

impl Profile {
    /// That of a kind with no special keys or tables.
    pub const fn new(quantities: &'static [Quantity], contest: Contest) -> Self {
        Self {
            quantities,
            contest,
            unrecorded_keys: &[],
            unswept_keys: &[],
            illustrations: &[],
        }
    }
}

/// All of the registry that a kind of experiment reads its config against.
pub trait Lookup: PolicyLookup {
    /// The values of `distribution` in `[arms]`.
    fn arms(&self) -> &Catalog<ArmsBuilder>;

    /// The values of `type` in `[[policy]]`, in a best-arm experiment.
    fn rules(&self) -> &Catalog<RuleBuilder>;

    /// The same, if it has a `budget`.
    fn budget_rules(&self) -> &Catalog<BudgetRuleBuilder>;
}

/// What a builder may know of so many rounds on arms that do not change.
pub(super) fn problem<'a>(
    environment: &'a Environment,
    horizon: u64,
    registry: &'a dyn Lookup,
) -> Problem<'a> {
    Problem {
        arms: environment.arms(),
        linear: environment.linear(),
        delta: None,
        horizon,
        changes: &[],
        risk: environment.risk(),
        registry,
    }
}

/// The work that a [`Kind`] found in a config.
pub struct Plan {
    /// The key of the tables that each make a job, such as `policy`. It also heads the label column.
    pub subject: &'static str,
    /// One for each of those tables.
    pub simulations: Vec<PlannedJob>,
    /// How many arms there are.
    pub arms: usize,
    /// Tables that need no run, such as the arms' means.
    pub facts: Facts,
    /// Every table and figure that the report may hold.
    pub outputs: Outputs,
    /// The symbols of the jobs' formulas.
    pub notation: &'static str,
}

/// Makes the tables that need no run. It is called only for a report, so a check pays nothing.
pub type Facts = Box<dyn Fn() -> Tables + Send + Sync>;
