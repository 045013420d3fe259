//! What the policies for bounded rewards share.

use std::slice;

use input::Result;
use input::config::{Param, Range, Section};

use super::Problem;
use crate::arms::{Arm, Footprint};
use crate::family::{Assumption, joint_range, rescaled, whole_range};

/// The key that [`assume`] reads.
pub const SUPPORT: Param = Param::derived(
    "support",
    "[0, 1], or the least range that holds the arms if they are bounded and leave that or span under 0.001",
    "[least, greatest]: the range that rewards are known to lie in",
);

/// Reads [`SUPPORT`].
pub fn assume(section: &mut Section, arms: &[Arm]) -> Result<Assumption> {
    let support = rescaled::finite_support(section, &SUPPORT, joint_range(arms))?;
    Ok(Assumption::rewards_within(support, arms))
}

/// The key that [`assume_a_top`] reads.
pub const UP_TO_A_TOP: Param = Param::derived(
    "support",
    "[0, 1], or the least range that holds the arms if they leave that",
    "[least, greatest]: the range that rewards are known to lie in; the least may be -inf",
);

/// Reads [`UP_TO_A_TOP`].
pub fn assume_a_top(section: &mut Section, arms: &[Arm]) -> Result<Assumption> {
    let default = Some(whole_range(arms)).filter(|range| range.upper.is_finite());
    let default = default.unwrap_or_else(|| joint_range(arms));
    let Range(support) = section.get_or(&UP_TO_A_TOP, Some(Range(default)))?;
    if support.upper.is_infinite() {
        return Err(section.fault(&UP_TO_A_TOP, "must have a finite top"));
    }
    Ok(Assumption::rewards_within(support, arms))
}

/// Whether every arm is bounded above.
pub fn have_a_top(arms: &[Arm]) -> bool {
    arms.iter().all(|arm| arm.support.upper.is_finite())
}

/// Whether no arm ever pays more than `most` distinct values, so that their counts can be kept.
pub fn are_counted(problem: &Problem, most: usize) -> bool {
    let is_counted = |arm| (1..=most).contains(&Footprint::of(slice::from_ref(arm)).values);
    let is_coin = |arm| are_coins(slice::from_ref(arm));
    (problem.arms.iter()).all(|arm| is_coin(arm) || (problem.changes.is_empty() && is_counted(arm)))
}

/// The horizon, if it is within the `limit` of a policy that does `verb` to every reward.
pub fn check_horizon(section: &Section, problem: &Problem, verb: &str, limit: u64) -> Result<u64> {
    if problem.horizon <= limit {
        return Ok(problem.horizon);
    }
    Err(section.fault_here(format!(
        "this policy {verb} every reward, so its horizon can be at most {limit:e}, not {}",
        problem.horizon
    )))
}

/// Whether every reward is 0 or 1.
pub fn are_coins(arms: &[Arm]) -> bool {
    arms.iter().all(|arm| arm.membership("bernoulli").is_some())
}
