//! The samples that every bound faces, and what is recorded of a run on them.

use std::sync::Arc;

use bounds::Side;
use bounds::validity::Holds;
use catalog::arms::Environment;
use input::config::Param;

use crate::job::Layout;
use crate::kind::checkpoints;

pub(super) const BOUND: Param = Param::required(
    "bound",
    "a `[[bound]]` table with a `type` for each bound; it also takes `label`, `intersect` and `misspecified`",
);

/// The runs whose estimates are kept, to be drawn as grey paths.
pub(super) const PATHS: u64 = 30;
/// Draws made at once.
const BATCH: usize = 64;

/// What all the bounds face.
pub(super) struct Scenario {
    pub environment: Environment,
    pub horizon: u64,
    pub checkpoints: Vec<u64>,
    pub side: Option<Side>,
}

impl Scenario {
    pub fn new(environment: Environment, horizon: u64, side: Option<Side>) -> Arc<Self> {
        Arc::new(Self {
            environment,
            horizon,
            checkpoints: checkpoints(horizon),
            side,
        })
    }

    /// The endless sample of a run, which is the same for every bound and every horizon.
    pub fn sample(&self, run: u64) -> impl Iterator<Item = f64> {
        let mut arms = self.environment.rewards(run);
        let (law, mut rng) = arms.next().expect("there is one arm");
        let draw = move || {
            let mut batch = [0.0; BATCH];
            law.fill(&mut rng, &mut batch);
            batch
        };
        std::iter::repeat_with(draw).flatten()
    }
}

/// What is kept of one run.
pub(super) struct Record<F> {
    /// The sample size at the first miss, or +∞.
    pub first_miss: F,
    /// The interval's lower end at each checkpoint.
    pub lower: F,
    pub upper: F,
    /// At each checkpoint, in the first [`PATHS`] runs.
    pub estimate: F,
}

impl Layout for Scenario {
    type Record<F> = Record<F>;

    fn fields<F>(&self, mut field: impl FnMut(usize) -> F) -> Record<F> {
        Record {
            first_miss: field(1),
            lower: field(self.checkpoints.len()),
            upper: field(self.checkpoints.len()),
            estimate: field(self.checkpoints.len()),
        }
    }
}

/// What a summary must know of a bound.
#[derive(Clone)]
pub(super) struct Subject {
    pub scenario: Arc<Scenario>,
    pub parameter: &'static str,
    pub truth: f64,
    pub holds: Option<Holds>,
    /// Whether a theorem says that it ever misses with probability at most δ.
    pub is_valid: bool,
}
