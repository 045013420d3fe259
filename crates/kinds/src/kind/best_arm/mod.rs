//! The best-arm experiment: each rule draws until it can name a good arm with confidence 1 − δ.
//! With a `budget`, [`fixed_budget`] takes its place.

mod facts;
mod figures;
mod fixed_budget;
mod ranking;
mod run;
mod scenario;
mod summary;

use std::sync::Arc;

use catalog::arms::{ARMS, Arm, Footprint};
use catalog::policy::{POLICY, TYPE};
use catalog::{Entry, rule};
use input::config::{Param, Section, Table as Settings};
use input::{Result, limits};
use output::{Outputs, Tables};
use policies::best_arm::Goal;

use super::plan::problem;
use super::{Budget, Contest, Figures, HORIZON, Kind, Lookup, Plan, Profile};
use fixed_budget::{BUDGET, FixedBudget};
use run::{Rule, RuleSimulation};
use scenario::{DELTA, EPSILON, Scenario};
use summary::{CAPPED_RATE, DRAWS, ERROR_RATE, PULLS, SHARE};

const CAP: Param = Param::optional(
    HORIZON.name,
    "1e7",
    "the cap on a run's draws; a run that reaches it names no arm, and is counted as capped",
);

const PROFILE: Profile = Profile::new(
    &[DRAWS, ERROR_RATE, CAPPED_RATE, PULLS, SHARE],
    Contest {
        tolerated_objection: Some(ranking::CAPPED),
        ..Contest::of_mean(DRAWS.name)
    },
);

pub(super) fn entry() -> Entry<dyn Kind> {
    Entry {
        name: "best-arm",
        title: "Best arm",
        formula: "Each policy, which is one of the best-arm rules, draws from the arms until it \
                  names one. A run is an error if that arm's mean is more than ε under the best. \
                  With a `budget`, the policies are the fixed-budget rules.",
        paper: None,
        params: vec![DELTA, BUDGET, EPSILON, CAP, ARMS, POLICY],
        build: Arc::new(BestArm),
    }
}

struct BestArm;

impl Kind for BestArm {
    fn variant(&self, has_key: &dyn Fn(&str) -> bool) -> Option<Arc<dyn Kind>> {
        has_key(BUDGET.name).then(|| Arc::new(FixedBudget) as _)
    }

    fn plan(
        &self,
        root: &mut Section,
        registry: &dyn Lookup,
        seed: u64,
        budget: Budget,
    ) -> Result<Plan> {
        let (delta, cap) = (root.get(&DELTA)?, root.count(&CAP, limits::HORIZON)?);
        let scenario = Arc::new(Scenario::read(root, registry, seed, cap)?);
        let first = scenario.environment.instance(0)?;
        root.check(&ARMS, check_ties(&scenario, first.arms()))?;
        let problem = problem(&scenario.environment, cap, registry);
        let epsilon = scenario.epsilon;
        let (arms, goal) = (problem.arms, Goal { delta, epsilon });
        budget.check_arms(root, Footprint::of(arms))?;
        let simulations = budget.read_jobs(root, &POLICY, &mut |section, labels| {
            let name = section.get::<String>(&TYPE)?;
            if registry.budget_rules().holds(&name) && !registry.rules().holds(&name) {
                let fault = "spends a fixed number of draws, and cannot promise an error rate; give `budget` in place of `delta`";
                return Err(section.fault(&TYPE, fault));
            }
            let admitted = rule::read(section, registry.rules(), &problem, goal, labels)?;
            let simulation = RuleSimulation {
                scenario: Arc::clone(&scenario),
                feedback: admitted.feedback(),
                rule: Rule::Stopping(admitted.design),
            };
            Ok((admitted.identity, Box::new(simulation)))
        })?;
        let tables = summary::TABLES.into_iter().chain(facts::TABLES);
        Ok(Plan {
            subject: POLICY.name,
            simulations,
            arms: arms.len(),
            facts: facts::prepare(Arc::clone(&scenario), goal, registry),
            outputs: Outputs::new(tables, figures::NAMES),
            notation: rule::NOTATION,
        })
    }

    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn figures(&self, tables: &Tables, _config: &Settings) -> Result<Figures> {
        figures::draw(tables)
    }

    fn text(&self, tables: &Tables, _config: &Settings) -> Result<String> {
        ranking::text(tables)
    }

    fn warning(&self, tables: &Tables) -> Result<Option<String>> {
        ranking::capped(tables)
    }

    fn objections(&self, tables: &Tables) -> Result<Vec<(String, String)>> {
        ranking::objections(tables)
    }

    fn starter(&self) -> &'static str {
        include_str!("../../../../../configs/best-arm.toml")
    }
}

/// Refuses arms among which no rule could choose.
fn check_ties(scenario: &Scenario, arms: &[Arm]) -> Result<(), String> {
    match scenario.good_arms(arms)[..] {
        [first, second, ..] if scenario.epsilon == 0.0 => Err(format!(
            "arms {} and {} tie for the best mean, {}, so no rule could stop; set `epsilon` above 0 to accept either",
            first + 1,
            second + 1,
            arms[first].mean
        )),
        _ => Ok(()),
    }
}
