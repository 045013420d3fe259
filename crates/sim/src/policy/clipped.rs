//! Keeps a misspecified policy's formulas defined, by clipping the rewards that it sees.
//! Regret still counts the arms' true means.

use bounds::Interval;
use policies::{Policy, Stream};

use super::Strategy;
use crate::arms::Arm;
use crate::family::Assumption;

/// `strategy`, shown only rewards in `support`.
pub(super) fn within(
    support: Interval,
    arms: &[Arm],
    strategy: Box<dyn Strategy>,
) -> Box<dyn Strategy> {
    match Assumption::rewards_within(support, arms).breach {
        None => strategy,
        Some(_) => Box::new(Clipped {
            inner: strategy,
            support,
        }),
    }
}

struct Clipped<T> {
    inner: T,
    support: Interval,
}

impl Strategy for Clipped<Box<dyn Strategy>> {
    fn start(&self) -> Box<dyn Policy + '_> {
        Box::new(Clipped {
            inner: self.inner.start(),
            support: self.support,
        })
    }

    fn host(&self, run: &mut dyn FnMut()) {
        self.inner.host(run);
    }
}

impl Policy for Clipped<Box<dyn Policy + '_>> {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        self.inner.choose(rng)
    }

    fn observe(&mut self, arm: usize, reward: f64) {
        let Interval { lower, upper } = self.support;
        self.inner.observe(arm, reward.clamp(lower, upper));
    }

    fn failure(&self) -> Option<&str> {
        self.inner.failure()
    }
}
