//! What is known without a run: the arms, and the lower bound on the draws.

use std::sync::Arc;

use bounds::Model;
use catalog::arms::Arm;
use catalog::rule::comparable::{Laws, check_comparable};
use catalog::{family, with_families};
use input::config::{Document, Section, Table as Settings};
use output::{Column, Table, Tables};
use policies::best_arm::{Goal, LowerBound};

use super::scenario::Scenario;
use crate::kind::{Facts, Lookup};

pub(super) const ARMS: &str = "arms";
pub(super) const TABLES: [&str; 2] = [ARMS, "lower_bound"];

/// The bound takes a time that grows as the arms times the good arms. Past this it is left out.
const MOST_PAIRS: usize = 1_000_000;

/// The lower bound can take longer than all the checks of a config, so it waits for the report.
pub(super) fn prepare(scenario: Arc<Scenario>, goal: Goal, registry: &dyn Lookup) -> Facts {
    // A rule that reads the arms' features can beat the bound for unrelated arms.
    let own_family = match scenario.environment.linear() {
        None => own_family(scenario.environment.arms(), registry),
        Some(_) => None,
    };
    Box::new(move || tables(&scenario, goal, own_family.as_ref()))
}

/// Arms that are new in each run have no table, and no bound.
fn tables(scenario: &Scenario, goal: Goal, own_family: Option<&(Laws, Vec<f64>)>) -> Tables {
    let [_, limit] = TABLES.map(Table::new);
    let environment = &scenario.environment;
    let count = environment.arms().len();
    let good = (!environment.is_random()).then(|| scenario.good_arms(environment.arms()));
    let bound = (own_family.zip(good.as_ref()))
        .filter(|(_, good)| count * good.len() <= MOST_PAIRS)
        .and_then(|((laws, means), good)| LowerBound::new(&laws.each(), means, good, goal));
    let (time, draws, weights) = match bound {
        Some(bound) => (bound.time, bound.draws, bound.weights),
        None => (f64::NAN, f64::NAN, vec![f64::NAN; count]),
    };
    let good = good.map_or(f64::NAN, |good| good.len() as f64);
    let limit = limit
        .with_rows(["delta", "epsilon"], &[[goal.delta.get(), goal.epsilon]])
        .with("good_arms", vec![good])
        .with_rows(["characteristic_time", "draws"], &[[time, draws]]);
    let arms = arms(scenario).map(|arms| arms.with("optimal_share", weights));
    arms.into_iter().chain([limit]).collect()
}

/// The table of the arms, unless they are new in each run.
pub(super) fn arms(scenario: &Scenario) -> Option<Table> {
    let environment = Some(&scenario.environment).filter(|own| !own.is_random())?;
    let count = environment.arms().len();
    let good = scenario.good_arms(environment.arms());
    let numbers = || (1..=count).map(|number| number.to_string()).collect();
    let names = environment.names().unwrap_or_else(numbers);
    let means: Vec<_> = environment.arms().iter().map(|arm| arm.mean).collect();
    let good = (0..count).map(|arm| u64::from(good.binary_search(&arm).is_ok()));
    let table = Table::new(ARMS)
        .with("arm", Column::numbering(count))
        .with("name", Column::Text(names.iter().collect()))
        .with("mean", means)
        .with("gap", environment.gaps())
        .with("good", good.collect::<Vec<_>>());
    Some(table)
}

/// The arms' laws and means in their own family, if they are all in one. The lower bound is for
/// rules that are δ-correct on it.
fn own_family(arms: &[Arm], registry: &dyn Lookup) -> Option<(Laws, Vec<f64>)> {
    let name = family::default_family(arms)?;
    let parameters = arms.iter().map(|arm| Some(arm.membership(name)?.parameter));
    let parameters: Vec<f64> = parameters.collect::<Option<_>>()?;
    let no_keys = Document::from(Settings::new());
    let (families, _) = family::assume(&mut Section::root(&no_keys), registry, arms).ok()?;
    check_comparable(&families).ok()?;
    let means: Vec<f64> = with_families!(&families, |each| {
        let pairs = each.iter().zip(parameters);
        pairs.map(|(family, own)| family.mean(own)).collect()
    });
    // The regulariser plays no part in KL.
    Some((Laws::new(&families, 1.0)?.ok()?, means))
}
