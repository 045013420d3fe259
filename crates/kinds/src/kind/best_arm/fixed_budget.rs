//! The best-arm experiment with a fixed budget: each rule spends it, and then names an arm.

use std::sync::Arc;

use catalog::arms::{Footprint, magnitude};
use catalog::policy::{self, POLICY, SHARED, Sums, TYPE};
use catalog::rule;
use input::config::{Param, Section, Table as Settings, Value};
use input::{Result, limits};
use output::{Outputs, Tables};

use super::run::{Rule, RuleSimulation};
use super::scenario::{DELTA, Scenario};
use super::summary::{self, ERROR, ERROR_RATE, PULLS, SHARE, SIMPLE_REGRET};
use super::{facts, figures, ranking};
use crate::job::Labels;
use crate::kind::plan::problem;
use crate::kind::{Budget, Contest, Figures, HORIZON, Kind, Lookup, Plan, PlannedJob, Profile};

pub(super) const BUDGET: Param = Param::derived(
    "budget",
    "none",
    "T, in place of `delta`: the draws after which each of the fixed-budget rules names an arm",
);

const PROFILE: Profile = Profile::new(
    &[ERROR_RATE, SIMPLE_REGRET, PULLS, SHARE],
    Contest::of_mean(ERROR),
);

pub(super) struct FixedBudget;

impl Kind for FixedBudget {
    fn plan(
        &self,
        root: &mut Section,
        registry: &dyn Lookup,
        seed: u64,
        size: Budget,
    ) -> Result<Plan> {
        let draws = read_budget(root)?;
        let scenario = Arc::new(Scenario::read(root, registry, seed, draws)?);
        size.check_arms(root, Footprint::of(scenario.environment.arms()))?;
        let simulations = size.read_jobs(root, &POLICY, &mut |section, labels| {
            read_rule(section, registry, &scenario, labels)
        })?;
        let tables = summary::TABLES.into_iter().chain([facts::ARMS]);
        Ok(Plan {
            subject: POLICY.name,
            simulations,
            arms: scenario.environment.arms().len(),
            facts: Box::new(move || facts::arms(&scenario).into_iter().collect()),
            outputs: Outputs::new(tables, figures::ON_A_BUDGET),
            notation: rule::BUDGET_NOTATION,
        })
    }

    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn figures(&self, tables: &Tables, _config: &Settings) -> Result<Figures> {
        figures::on_a_budget(tables)
    }

    fn text(&self, tables: &Tables, _config: &Settings) -> Result<String> {
        ranking::on_a_budget(tables)
    }

    fn starter(&self) -> &'static str {
        include_str!("../../../../../configs/fixed-budget.toml")
    }
}

/// Reads [`BUDGET`]. The argument `--horizon` shortens this experiment as it does any other.
fn read_budget(root: &mut Section) -> Result<u64> {
    let given = root.document().values().get(BUDGET.name);
    if root.has(&DELTA) {
        let fault =
            "cannot go with `budget`: fix the error rate or the draws, and the other is measured";
        return Err(root.fault(&DELTA, fault));
    } else if given.is_some_and(Value::is_array) {
        let fault = "must be one number; for several, add `[[sweep]]` with `key = \"budget\"` and their `values`";
        return Err(root.fault(&BUDGET, fault));
    }
    let budget = root.count(&BUDGET, limits::HORIZON)?;
    if !root.document().has_argument(HORIZON.name) {
        return Ok(budget);
    }
    let cap = root.count(&HORIZON, limits::HORIZON)?;
    if cap < budget {
        root.note(format!("the budget: the horizon cuts it to {cap}."));
    }
    Ok(budget.min(cap))
}

/// Reads one `[[policy]]` table, which names a fixed-budget rule or a regret policy.
fn read_rule(
    section: &mut Section,
    registry: &dyn Lookup,
    scenario: &Arc<Scenario>,
    labels: &mut Labels,
) -> Result<PlannedJob> {
    let name = section.get::<String>(&TYPE)?;
    let problem = &problem(&scenario.environment, scenario.cap, registry);
    let (mut sums, mut flips, mut stream) = (Sums::Centred, false, 0);
    let admitted = if registry.policies().holds(&name) && !registry.budget_rules().holds(&name) {
        let policy = policy::read(section, problem, labels)?;
        let design = &policy.design;
        if design.strategy.linear().is_some() {
            return Err(section.fault(&TYPE, "reads features, and so cannot be run on a `budget`"));
        }
        (sums, flips, stream) = (design.sums, design.flips, design.stream);
        policy.map(rule::most_played)
    } else if registry.rules().holds(&name) && !registry.budget_rules().holds(&name) {
        let fault = "stops once it is sure enough, so it needs `delta` in place of `budget`";
        return Err(section.fault(&TYPE, fault));
    } else {
        let entry = registry.budget_rules().select(section, &TYPE, None)?;
        section.allow(SHARED.iter().chain(&entry.params))?;
        section.start_label();
        let blueprint = (entry.build)(section, problem, scenario.epsilon)?;
        blueprint.admit(section, &[entry], problem.registry, labels)?
    };
    let mut feedback = admitted.feedback();
    feedback.flips = flips;
    if sums == Sums::Centred {
        feedback.origin = magnitude::origin(problem.arms);
    }
    if sums != Sums::Unknown {
        magnitude::check_sums(problem.arms, feedback.origin, problem.horizon)
            .map_err(|fault| section.fault_here(format!("{} {fault}", admitted.identity.label)))?;
    }
    let simulation = RuleSimulation {
        scenario: Arc::clone(scenario),
        rule: Rule::Spending(admitted.design, stream),
        feedback,
    };
    Ok((admitted.identity, Box::new(simulation)))
}
