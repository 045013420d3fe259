//! The top-level keys that all kinds of experiment share.

use input::config::{Param, Setting, Table as Settings};

/// The key that names the kind of experiment.
pub const EXPERIMENT: Param = Param::optional("experiment", "\"regret\"", "the kind of experiment");
/// The key of the number of runs.
pub const RUNS: Param = Param::optional("runs", "100", "the number of independent runs");
/// The key of the seed.
pub const SEED: Param = Param::optional("seed", "1", "the seed of every random stream");
/// The key of the horizon, which each kind reads for itself.
pub const HORIZON: Param = Param::required("horizon", "the number of rounds in a run");
/// The key of the job that the others are set against.
pub const BASELINE: Param = Param::derived(
    "baseline",
    "the first",
    "the label of the policy or bound that the others are set against, as in the figure `difference`",
);
/// The key of the sweeps' tables.
pub const SWEEP: Param = Param::derived(
    "sweep",
    "none",
    "a `[[sweep]]` table for each key to vary, with its `key` and `values`; see docs/sweeps.md",
);
/// The key of the published values.
pub const PUBLISHED: Param = Param::derived(
    "published",
    "none",
    "a `[[published]]` table for each source of values to compare with; see docs/papers.md",
);

/// The number of runs in a resolved `config`. Ask this and not `runs.csv`, which a saved result may lack.
pub fn runs_of(config: &Settings) -> u64 {
    let runs = config.get(RUNS.name).and_then(|runs| u64::read(runs).ok());
    runs.unwrap_or(1)
}
