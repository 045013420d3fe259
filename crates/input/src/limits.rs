//! The largest inputs that are accepted. Each is checked before any work, and listed in docs/config.md.

/// Bytes in a config file.
pub const CONFIG_BYTES: u64 = 2 << 20;
/// Bytes in a table of data.
pub const DATA_BYTES: u64 = 4 << 30;
/// Bytes in one row of it.
pub const DATA_ROW_BYTES: usize = 1 << 20;
/// Bytes in an .xlsx workbook, which is read whole.
pub const WORKBOOK_BYTES: u64 = 64 << 20;
/// Rounds in a run, and its pulls if a round plays several arms.
pub const HORIZON: u64 = 1_000_000_000_000;
/// Rewards that a run holds back at once. Random delays count by their mean.
pub const PENDING: u64 = 10_000_000;
/// Batches of a named grid.
pub const GRID_BATCHES: u64 = 1000;
/// Observations in a run of a bounds experiment, each of which is drawn and checked.
pub const OBSERVATIONS: u64 = 1_000_000_000;
/// Observations that `sim interval` takes as a count and a sum.
pub const SAMPLE: u64 = 1_000_000_000_000_000;
/// Observations behind a joint region, which is traced when the config is checked.
pub const REGION_SIZE: u64 = 1_000_000;
/// Categories, or coordinates of a vector, in `sim interval`.
pub const COORDINATES: usize = 200;
/// Groups in `sim compare` and `sim interval`.
pub const GROUPS: usize = 10_000;
/// Groups in one of their figures, or in the path of a comparison.
pub const FOLLOWED_GROUPS: usize = 12;
/// Arms in a bandit.
pub const ARMS: usize = 100_000;
/// Features of an arm.
pub const DIMENSION: usize = 1000;
/// Features of all the arms together.
pub const FEATURES: usize = 10_000_000;
/// Classes of a labelled table.
pub const CLASSES: usize = 1000;
/// Features of all its rows together.
pub const LABELLED_FEATURES: usize = 50_000_000;
/// Rounds in a run of LinPHE on fresh arms, which refits every round so far.
pub const FRESH_PHE_HORIZON: u64 = 100_000;
/// Draws from the posterior in each round of IDS.
pub const POSTERIOR_DRAWS: u64 = 1_000_000;
/// Values of the discrete and replayed arms of a bandit, over all its changes.
pub const ATOMS: usize = 10_000_000;
/// Rounds in a run that is recorded in every round.
pub const RECORDED_ROUNDS: u64 = 5000;
/// Rounds in a run of CVaR-UCB that keeps every reward.
pub const CVAR_UCB_HORIZON: u64 = 10_000_000;
/// Laws in a mixture.
pub const COMPONENTS: usize = 100;
/// Arms in a traced run: each has a row of `trace.csv` for each recorded round and policy.
pub const TRACED_ARMS: usize = 1000;
/// `[[change]]` tables in a config.
pub const CHANGES: usize = 1000;
/// Arms times changes.
pub const CHANGED_ARMS: usize = 1_000_000;
/// Rounds in a sliding window that is shorter than the horizon.
pub const WINDOW: u64 = 10_000_000;
/// Policies in a config.
pub const POLICIES: usize = 100;
/// The number of a policy's own stream.
pub const STREAMS: u64 = 1_000_000;
/// Runs of all the jobs together: each keeps a row of `runs.csv` in memory.
pub const RUNS: u64 = 20_000_000;
/// Cells in a sweep's grid.
pub const CELLS: usize = 10_000;
/// `[[sweep]]` tables in a config.
pub const SWEPT_KEYS: usize = 16;
/// Places in a config that its sweeps set.
pub const SWEPT_PLACES: usize = 2000;
/// Policies or bounds, times cells: each is built when the config is checked.
pub const SWEPT_JOBS: u64 = 100_000;
/// Arms times cells, likewise. An arm counts again after each change.
pub const SWEPT_ARMS: u64 = 2_000_000;
/// Values of discrete and replayed arms, times cells.
pub const SWEPT_VALUES: u64 = 50_000_000;
/// Points of curves, arms and traces over all the jobs and cells: their rows are in memory.
pub const POINTS: u64 = 20_000_000;
/// Numbers that all the runs record together: they are saved on the disk.
pub const RECORDED: u64 = 100_000_000_000;
/// `[[plot]]` tables in a config, and `[[panel]]` tables in a figure file.
pub const PLOTS: usize = 100;
/// `style` tables in a `[plot]`.
pub const STYLES: usize = 1000;
/// Sources of published values, and values from one source.
pub const PUBLISHED: usize = 1000;
/// Characters in a label.
pub const LABEL_CHARS: usize = 200;
/// Size of a mean or a scale, so that sums of squares over the longest horizon stay finite.
pub const MAGNITUDE: f64 = 1e50;
/// Rounds in a run of RB-SDA, LB-SDA or SSMC, which keep every reward.
pub const SDA_HORIZON: u64 = 10_000_000;
/// Rounds in a run of NPTS on arms other than coins, which keeps every reward.
pub const NPTS_HORIZON: u64 = 1_000_000;
/// Rounds in a run of Dirichlet sampling on arms with many values, whose close duels weigh them all.
pub const DIRICHLET_HORIZON: u64 = 1_000_000;
/// Rounds in a run of Giro on arms with many values, each of which resamples them all.
pub const GIRO_HORIZON: u64 = 100_000;
/// Pseudo-rewards for each reward in PHE and Giro, so that their count stays exact in a float.
pub const PSEUDO_REWARDS: f64 = 100.0;
/// Rounds in a run of a policy that uses Kinf, which keeps 8 bytes for each.
pub const KINF_HORIZON: u64 = 10_000_000;
/// The same on arms with few values. It keeps only their counts, but still draws every reward.
pub const COUNTED_KINF_HORIZON: u64 = 1_000_000_000;
/// Shards of an experiment.
pub const SHARDS: u32 = 10_000;
/// Worker threads.
pub const THREADS: u16 = 1024;
