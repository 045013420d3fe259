//! Policies for arms that change. Each is built around a base policy, whose keys it shares.

mod fading;
mod oracle;
mod restarting;

pub(super) use fading::{discounted, sliding_window};
pub(super) use oracle::oracle;
pub(super) use restarting::{bregman_restart, glr_restart};

use input::Result;
use input::config::{Param, Section};
use policies::AnyPolicy;
use policies::switching::{Forgetful, Memory};

use super::strategy::Borrowing;
use super::{Blueprint, PolicyBuilder, Problem};
use crate::Entry;

const BASE: Param = Param::optional(
    "base",
    "\"kl-ucb\"",
    "the `type` of the policy that it is built around, whose own keys go in this table too",
);

/// The base's entry, if `entry` is built around one. It may not be built around one itself.
pub(super) fn base_entry<'r>(
    section: &mut Section,
    entry: &Entry<PolicyBuilder>,
    problem: &Problem<'r>,
) -> Result<Option<&'r Entry<PolicyBuilder>>> {
    let has_base = |entry: &Entry<PolicyBuilder>| entry.takes(BASE.name);
    if !has_base(entry) {
        return Ok(None);
    }
    match problem.registry.policies().select(section, &BASE, None)? {
        base if has_base(base) => {
            Err(section.fault(&BASE, format!("{} needs a base itself", base.name)))
        }
        base => Ok(Some(base)),
    }
}

fn read_base(section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let entry = problem.registry.policies().select(section, &BASE, None)?;
    let base = (entry.build)(section, problem)?;
    if base.design.strategy.linear().is_some() {
        return Err(section.fault(&BASE, "cannot be a policy for arms with features"));
    }
    Ok(base)
}

/// The base, which must have an index for a [`Memory`] to feed.
fn index_base(section: &mut Section, problem: &Problem) -> Result<Blueprint> {
    let base = read_base(section, problem)?;
    if base.design.strategy.optimist().is_none() {
        let fault =
            "must be a policy whose index is a confidence bound, such as `kl-ucb` or `bregman-ucb`";
        return Err(section.fault(&BASE, fault));
    }
    Ok(base)
}

/// The index of `base`, on the tallies that a fresh `memory` keeps.
fn forgetting<M: Memory + 'static>(
    mut base: Blueprint,
    problem: &Problem,
    memory: impl Fn() -> M + Send + Sync + 'static,
) -> Blueprint {
    let optimist = base
        .design
        .strategy
        .optimist()
        .expect("the base was checked");
    let (bounds, schedule) = optimist.indexes();
    let parts = (bounds, schedule, problem.horizon, memory);
    base.design.strategy = Box::new(Borrowing(parts, |(bounds, schedule, horizon, memory)| {
        AnyPolicy::accelerated(Forgetful::new(bounds, schedule.get(), *horizon, memory()))
    }));
    // A memory reaches counts that no examination of a bound has covered.
    base.design.may_skip &= base.design.is_proven;
    base.never_skips()
}
