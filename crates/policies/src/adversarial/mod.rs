//! Policies whose guarantees hold for any sequence of bounded rewards.

mod exp3;
mod series;
mod tsallis;

pub use exp3::Exp3;
pub use tsallis::{Estimator, TsallisInf};

use bounds::Interval;

/// Where `reward` lies in `range`, from 0 to 1.
#[inline]
fn rescaled(reward: f64, range: Interval) -> f64 {
    (reward - range.lower) / range.width()
}
