//! The regret experiment: policies race on the same arms up to a horizon.

mod arms;
mod audit;
mod earnings;
mod figures;
mod in_step;
mod linear;
mod lower_bound;
mod objective;
mod other_regrets;
mod player;
mod protocol;
mod ranking;
mod read;
mod recorder;
mod requests;
mod rounds;
mod run;
mod scenario;
mod segments;
mod summary;
mod trace;

use std::sync::Arc;

use catalog::Entry;
use catalog::arms::{ARMS, CHANGE};
use catalog::policy::{self, POLICY};
use input::Result;
use input::config::{Section, Table as Settings};
use output::{Outputs, Tables};

use super::curves::Curves;
use super::{Budget, Contest, Figures, HORIZON, Kind, Lookup, Plan, Profile, Quantity, Spread};
use audit::{AUDIT, MISSED};
use lower_bound::LowerBound;
use objective::OBJECTIVE;
use other_regrets::SIMPLE;
use protocol::{BATCH, DELAY, PLAYS};
use read::ENGINE;
use requests::{EVERY_ROUND, REALISED, RECOMMENDATION};
use scenario::Scenario;
use trace::TRACE;

const QUANTITIES: [Quantity; 7] = [
    Quantity::summary("regret", "Final regret"),
    Quantity::new(
        "optimal",
        "Share of optimal pulls",
        Spread::Mean("optimal_se"),
    ),
    Quantity::new(rounds::RUN_REWARD, "Mean reward", Spread::Mean("reward_se")),
    other_regrets::REALISED,
    SIMPLE,
    Quantity::new(MISSED, "Share of runs with a miss", Spread::Share),
    Quantity::summary("pulls", "Pulls").of_each_arm(),
];

const PROFILE: Profile = Profile {
    quantities: &QUANTITIES,
    contest: Contest {
        has_curves: true,
        ..Contest::of_mean("regret")
    },
    unrecorded_keys: &[TRACE.name],
    unswept_keys: &[AUDIT.name, EVERY_ROUND.name, REALISED.name],
    illustrations: &[],
};

pub(super) fn entry() -> Entry<dyn Kind> {
    Entry {
        name: "regret",
        title: "Regret",
        formula: "Each policy plays the arms for T rounds, in each run. Regret is pseudo-regret: \
                  the sum, over the rounds, of the best mean at the time less the mean of the arm played.",
        paper: None,
        params: vec![
            HORIZON,
            ENGINE,
            DELAY,
            BATCH,
            PLAYS,
            OBJECTIVE,
            EVERY_ROUND,
            REALISED,
            RECOMMENDATION,
            AUDIT,
            TRACE,
            ARMS,
            CHANGE,
            POLICY,
        ],
        build: Arc::new(Regret),
    }
}

struct Regret;

impl Kind for Regret {
    fn plan(
        &self,
        root: &mut Section,
        registry: &dyn Lookup,
        seed: u64,
        budget: Budget,
    ) -> Result<Plan> {
        let scenario = Arc::new(read::scenario(root, registry, seed, budget)?);
        let simulations = read::players(root, registry, &scenario, budget)?;
        Ok(Plan {
            subject: POLICY.name,
            simulations,
            arms: scenario.environment.arms().len(),
            outputs: outputs(&scenario),
            facts: Box::new(move || facts(&scenario)),
            notation: policy::NOTATION,
        })
    }

    fn compare(&self, tables: &mut Tables) -> Result<()> {
        tables.get_mut(arms::TABLE).map(arms::once)
    }

    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn figures(&self, tables: &Tables, config: &Settings) -> Result<Figures> {
        let mut panels = figures::panels(tables, config)?;
        panels.push((MISSED, audit::panel(tables)?));
        let means = segments::panel(tables, objective::of(config))?;
        panels.push((segments::FIGURE, means));
        let mut figures = super::drawing::one_panel_each(panels);
        figures.extend(trace::draw(tables)?);
        Ok(figures)
    }

    fn text(&self, tables: &Tables, config: &Settings) -> Result<String> {
        let (runs, risk) = (super::runs_of(config), objective::of(config));
        Ok(ranking::text(tables, runs, risk)? + &audit::text(tables)?)
    }

    fn score(&self, config: &Settings) -> Option<String> {
        Some(objective::regret_in(config))
    }

    fn starter(&self) -> &'static str {
        include_str!("../../../../../configs/bernoulli.toml")
    }
}

fn outputs(scenario: &Scenario) -> Outputs {
    let mut tables = [&Curves::TABLES[..], &[summary::PULLS, arms::TABLE]].concat();
    tables.extend(LowerBound::of(scenario).map(|bound| bound.name));
    let (mut figures, requests) = (figures::NAMES.to_vec(), scenario.requests);
    figures.extend(requests.realised.then_some(other_regrets::REALISED.name));
    figures.extend(requests.recommendation.map(|_| SIMPLE.name));
    figures.extend(scenario.is_audited.then_some(MISSED));
    if scenario.has_changes() {
        tables.push(segments::TABLE);
        figures.push(segments::FIGURE);
    }
    if scenario.traced.is_some() {
        tables.push(TRACE.name);
        figures.extend(trace::FIGURES);
    }
    Outputs::new(tables, figures)
}

/// The arms if they are the same in each run, any segments, and any lower bound.
fn facts(scenario: &Scenario) -> Tables {
    let environment = &scenario.environment;
    let means = segments::average(scenario, |own| {
        own.arms().iter().map(|arm| arm.mean).collect()
    });
    let values = segments::average(scenario, |own| own.values().collect());
    let arms = (!environment.is_random()).then(|| arms::table(scenario, means, values));
    let segments = scenario.has_changes().then(|| segments::table(scenario));
    let line = LowerBound::of(scenario).and_then(|bound| bound.table(&scenario.checkpoints));
    [arms, segments, line].into_iter().flatten().collect()
}
