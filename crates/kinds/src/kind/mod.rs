//! The kinds of experiment. Each reads its jobs from a config, does their runs, and presents their tables.

mod best_arm;
mod bounds;
mod budget;
mod checkpoints;
mod contest;
mod curves;
pub mod drawing;
mod keys;
pub mod paired;
mod plan;
pub mod quantity;
mod ranking;
mod regret;

pub use budget::{Budget, PlannedJob};
pub use checkpoints::checkpoints;
pub use contest::Contest;
pub use drawing::Figures;
pub use keys::{BASELINE, EXPERIMENT, HORIZON, PUBLISHED, RUNS, SEED, SWEEP, runs_of};
pub use plan::{Facts, Kind, Lookup, Plan, Profile};
pub use quantity::{Quantity, Spread};

use catalog::Entry;

/// The built-in kinds.
pub fn built_in() -> Vec<Entry<dyn Kind>> {
    vec![regret::entry(), bounds::entry(), best_arm::entry()]
}
