//! What a builder returns, be it for a policy, a best-arm rule or a bound.

use std::fmt::Debug;
use std::sync::Arc;

use crate::family::Assumption;

/// An interpreter that a design calls into.
pub trait Host: Debug + Send + Sync {
    /// Calls `work` once. That is a whole run, throughout which it can hold the interpreter's lock.
    fn run(&self, work: &mut dyn FnMut());
}

/// Something that has been configured, with what a run and a reader of its results should know.
pub struct Blueprint<T> {
    /// What starts it in each run.
    pub design: T,
    /// What it takes for granted, and whether the arms grant it.
    pub assumption: Assumption,
    pub(crate) caveats: Vec<String>,
    pub(crate) repeatable: bool,
    pub(crate) cost: Cost,
    pub(crate) host: Option<Arc<dyn Host>>,
}

/// What is known of a run's cost beforehand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// The most bytes that it keeps, beyond a few hundred for each arm.
    pub kept_bytes: u64,
    /// Whether its rounds never get much cheaper, so that its first rounds foretell its time.
    pub is_steady: bool,
}

impl<T> Blueprint<T> {
    /// A design that assumes nothing about rewards.
    pub fn of(design: T) -> Self {
        Self {
            design,
            assumption: Assumption::NONE,
            caveats: Vec::new(),
            repeatable: true,
            cost: Cost::default(),
            host: None,
        }
    }

    /// The blueprint of something built around this design, of which the rest stays true.
    pub fn map<U>(self, wrap: impl FnOnce(T) -> U) -> Blueprint<U> {
        Blueprint {
            design: wrap(self.design),
            assumption: self.assumption,
            caveats: self.caveats,
            repeatable: self.repeatable,
            cost: self.cost,
            host: self.host,
        }
    }

    /// Has the config refused if the arms break `assumption`, unless it says `misspecified = true`.
    pub fn assuming(mut self, assumption: Assumption) -> Self {
        self.assumption = assumption;
        self
    }

    /// Says that a run keeps up to `bytes` more than a few hundred for each arm. Fewer runs are then
    /// done at once if memory is short, and an experiment in which one would not fit is refused.
    pub fn keeping(mut self, bytes: u64) -> Self {
        self.cost.kept_bytes += bytes;
        self
    }

    /// Says that it plays every round, so that the time of a long run can be told from its start.
    pub fn never_skips(mut self) -> Self {
        self.cost.is_steady = true;
        self
    }

    /// Has its runs never saved or reused, because they depend on more than the program and the
    /// config: on a function written in Python, say, or on a file that the policy reads.
    pub fn never_saved(mut self) -> Self {
        self.repeatable = false;
        self
    }

    /// Has each of its runs done inside `host`.
    pub fn hosted_by(mut self, host: Arc<dyn Host>) -> Self {
        self.host = Some(host);
        self
    }

    /// Takes on the caveats of a `part` of it, and the terms on which that part is run and saved.
    pub(crate) fn relying_on<U>(mut self, part: &Blueprint<U>) -> Self {
        self.caveats.extend_from_slice(&part.caveats);
        self.repeatable &= part.repeatable;
        self.host = self.host.or_else(|| part.host.clone());
        self
    }

    /// Adds a sentence that is printed under the results and kept in the manifest.
    pub fn caveat(mut self, caveat: impl Into<String>) -> Self {
        self.caveats.push(caveat.into());
        self
    }
}
