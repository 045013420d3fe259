//! One run of one bound. Its record is the size at its first miss, then the lower ends, the upper
//! ends and the estimates at the marks.

use std::sync::Arc;

use bounds::validity::Holds;
use bounds::{Interval, Side, Tally};

use super::summary::Summary;
use crate::arms::Environment;
use crate::bound::sequence::Sequence;
use crate::experiment::{Simulation, Summariser};
use crate::runner::Pulse;
use crate::{Error, Result};

/// The runs whose estimates are kept, to be drawn as grey paths.
pub(super) const PATHS: u64 = 30;
/// Draws made at once, and between two pulses.
const BATCH: usize = 64;

/// What all the bounds face.
pub(super) struct Source {
    pub environment: Environment,
    pub horizon: u64,
    pub marks: Vec<u64>,
    pub side: Option<Side>,
}

impl Source {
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

/// One bound on the source.
#[derive(Clone)]
pub(super) struct Entrant {
    pub source: Arc<Source>,
    pub label: String,
    pub sequence: Sequence,
    pub parameter: &'static str,
    pub truth: f64,
    /// If the bound is misspecified, the range that it assumes, to which draws are clipped.
    pub clip: Option<Interval>,
}

impl Entrant {
    /// Whether a theorem says that it ever misses with probability at most δ.
    pub fn is_valid(&self) -> bool {
        self.sequence.stream.holds() == Holds::AtAllTimes && self.clip.is_none()
    }
}

impl Simulation for Entrant {
    fn width(&self) -> usize {
        1 + 3 * self.source.marks.len()
    }

    fn run(&self, run: u64, record: &mut [f64], pulse: &mut Pulse) -> Result<()> {
        let Source { horizon, marks, .. } = &*self.source;
        let (method, mut stream) = (&self.sequence.method, self.sequence.stream.clone());
        let clip = self.clip.unwrap_or(Interval::REAL);
        let (mut first_miss, mut tally, mut mark) = (None, Tally::default(), 0);
        for (n, draw) in (1..=*horizon).zip(self.source.sample(run)) {
            let draw = draw.clamp(clip.lower, clip.upper);
            stream.update(draw).map_err(|cause| {
                let (label, run) = (&self.label, run + 1);
                Error::Input(format!(
                    "{label} cannot take draw {n} of run {run}: {cause}"
                ))
            })?;
            if first_miss.is_none() && !stream.contains(self.truth) {
                first_miss = Some(n as f64);
            }
            if run < PATHS {
                tally.push(method.statistic(draw));
            }
            if n == marks[mark] {
                let Interval { lower, upper } = stream.interval();
                let estimate = if run < PATHS {
                    method.estimate(&tally)
                } else {
                    0.0
                };
                for (curve, value) in [lower, upper, estimate].into_iter().enumerate() {
                    record[1 + curve * marks.len() + mark] = value;
                }
                mark += 1;
            }
            if n % BATCH as u64 == 0 && pulse.beat(n as f64 / *horizon as f64).is_break() {
                break;
            }
        }
        record[0] = first_miss.unwrap_or(f64::INFINITY);
        Ok(())
    }

    fn summariser(&self, runs: u64) -> Box<dyn Summariser> {
        Box::new(Summary::new(self.clone(), runs))
    }
}
