//! The table of arms. Random arms are new in each run, so they are described by rank: arm 1 is
//! each run's best.

use catalog::arms::Environment;
use output::{Column, Table};

use super::objective::OBJECTIVE;
use super::scenario::{Record, Scenario};

pub(super) const TABLE: &str = "arms";

/// The column `arm`, and `name` if the user's data names the arms.
pub(super) fn keyed(table: Table, environment: &Environment) -> Table {
    let table = table.with("arm", Column::numbering(environment.arms().len()));
    match environment.names() {
        Some(names) => table.with("name", Column::Text(names.iter().collect())),
        None => table,
    }
}

/// The table for arms with these `means`, which are ranked by these `values`.
pub(super) fn table(scenario: &Scenario, means: Vec<f64>, values: Vec<f64>) -> Table {
    let table = keyed(Table::new(TABLE), &scenario.environment)
        .with("mean", means)
        .with("gap", catalog::arms::gaps(values.iter().copied(), 0.0));
    with_objective(table, scenario, values)
}

/// Adds the column of what the arms are ranked by, if the config names that.
pub(super) fn with_objective(table: Table, scenario: &Scenario, values: Vec<f64>) -> Table {
    match scenario.has_objective {
        true => table.with(OBJECTIVE.name, values),
        false => table,
    }
}

/// Puts a run's pulls in the order of the arms' values, and fills in the means and values in that order.
pub(super) fn rank(instance: &Environment, record: &mut Record<&mut [f64]>) {
    let arms = instance.values().zip(instance.arms()).zip(&*record.pulls);
    let mut ranked = Vec::from_iter(arms.map(|((value, arm), &pulls)| [value, arm.mean, pulls]));
    ranked.sort_by(|a, b| b[0].total_cmp(&a[0]));
    let fields = [&mut record.values, &mut record.means, &mut record.pulls];
    for (place, field) in fields.into_iter().enumerate() {
        field
            .iter_mut()
            .zip(&ranked)
            .for_each(|(slot, arm)| *slot = arm[place]);
    }
}

/// Each policy reports the same random arms, so one copy of their rows is kept, without its label.
pub(super) fn once(table: &mut Table) {
    if let Ok([(_, rows), ..]) = table.groups("policy").as_deref() {
        *table = table.part(rows.clone(), 1);
    }
}
