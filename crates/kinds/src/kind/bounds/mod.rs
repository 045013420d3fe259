//! The bounds experiment: confidence bounds follow the same samples from one law.

mod comparison;
mod figures;
mod ranking;
mod regions;
mod run;
mod scenario;
mod sets;
mod summary;
mod terms;

use std::sync::Arc;

use catalog::arms::{ARMS, Environment, Footprint, magnitude};
use catalog::bound::sequence::{self, INTERSECT, SIDE};
use catalog::bound::{self, Context, DELTA};
use catalog::{Entry, policy};
use input::config::{Section, Table as Settings};
use input::{Result, limits};
use output::{Outputs, Table, Tables};

use super::curves::Curves;
use super::{Budget, Contest, Figures, HORIZON, Kind, Lookup, Plan, Profile, Quantity, Spread};
use regions::REGIONS;
use scenario::{BOUND, Scenario};
use sets::{DIRECTION, SAMPLING};
use terms::Terms;

const PROFILE: Profile = Profile {
    quantities: &[
        Quantity::new("width", "Median width", Spread::Median("width_se")),
        Quantity::new("ratio", "Ratio to the best valid bound", Spread::Unstated),
        Quantity::new("missed", "Probability of a miss", Spread::Share),
        Quantity::new("lower", "Median lower end", Spread::Median("lower_se")),
        Quantity::new("upper", "Median upper end", Spread::Median("upper_se")),
    ],
    contest: Contest {
        words: ["narrower", "wider"],
        is_by_median: true,
        ..Contest::of_mean("width")
    },
    unrecorded_keys: &[REGIONS.name],
    unswept_keys: &[],
    illustrations: &[summary::PATHS_TABLE],
};

pub(super) fn entry() -> Entry<dyn Kind> {
    Entry {
        name: "bounds",
        title: "Bounds",
        formula: "In each run, every bound sees the same T draws from one arm. A bound has missed \
                  once its interval has failed to hold the true parameter, which is checked after \
                  every draw. It is valid if a theorem makes it hold at all times and the arm meets \
                  its assumption. A ratio is a median width over the least of the valid bounds'. \
                  On arms with features, each bound is a set for θ. It has missed once it has lost \
                  θ, and its interval is that for x·θ.",
        paper: None,
        params: vec![
            HORIZON, DELTA, SIDE, INTERSECT, REGIONS, SAMPLING, DIRECTION, ARMS, BOUND,
        ],
        build: Arc::new(Bounds),
    }
}

struct Bounds;

impl Kind for Bounds {
    fn plan(
        &self,
        root: &mut Section,
        registry: &dyn Lookup,
        seed: u64,
        budget: Budget,
    ) -> Result<Plan> {
        let horizon = root.count(&HORIZON, limits::OBSERVATIONS)?;
        let plan = |(simulations, arms), regions: Option<Table>, notation| {
            let extra = regions.as_ref().map(Table::name);
            let tables = Curves::TABLES.into_iter().chain([summary::PATHS_TABLE]);
            Plan {
                subject: BOUND.name,
                simulations,
                arms,
                outputs: Outputs::new(tables.chain(extra), figures::NAMES.into_iter().chain(extra)),
                facts: Box::new(move || regions.iter().cloned().collect()),
                notation,
            }
        };
        if sets::is_asked(root) {
            let sets = sets::read(root, registry, seed, budget, horizon)?;
            return Ok(plan(sets, None, policy::NOTATION));
        }
        let (delta, side) = (root.get(&DELTA)?, sequence::side(root)?);
        let intersect = root.get(&INTERSECT)?;
        let environment = Environment::read_with_any_mean(root, registry.arms(), seed)?;
        if let arms @ 2.. = environment.arms().len() {
            let fault = format!("bounds are compared on one arm, and this gives {arms}");
            return Err(root.fault(&ARMS, fault));
        }
        root.check(&ARMS, magnitude::check_digits(environment.arms(), horizon))?;
        let scenario = Scenario::new(environment, horizon, side);
        let context = Context {
            arms: scenario.environment.arms(),
            horizon: Some(horizon),
            delta,
            side,
            rescales: false,
            registry,
        };
        budget.check_arms(root, Footprint::of(context.arms))?;
        let (shared, mut estimated) = ((&scenario, &context, intersect), None);
        let simulations = budget.read_jobs(root, &BOUND, &mut |section, labels| {
            run::read(section, shared, labels, &mut estimated)
        })?;
        let regions = regions::table(root, &scenario, delta)?;
        Ok(plan((simulations, 1), regions, bound::NOTATION))
    }

    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn compare(&self, tables: &mut Tables) -> Result<()> {
        comparison::add_ratios(tables)
    }

    fn figures(&self, tables: &Tables, config: &Settings) -> Result<Figures> {
        figures::draw(tables, &Terms::read(config)?)
    }

    fn text(&self, tables: &Tables, config: &Settings) -> Result<String> {
        ranking::text(tables, &Terms::read(config)?)
    }

    fn warning(&self, tables: &Tables) -> Result<Option<String>> {
        comparison::warning(tables)
    }

    fn objections(&self, tables: &Tables) -> Result<Vec<(String, String)>> {
        let labels = tables.get("summary")?.texts(BOUND.name)?;
        let each = labels.iter().zip(comparison::objections(tables)?);
        Ok(each
            .filter_map(|(label, objection)| Some((label.to_owned(), objection?)))
            .collect())
    }

    fn starter(&self) -> &'static str {
        include_str!("../../../../../configs/tightness.toml")
    }
}
