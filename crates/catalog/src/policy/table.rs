//! Reading a `[[policy]]` table.

use bounds::Interval;
use input::config::{Param, Section};
use input::{Result, limits};

use super::{Design, Problem, Sums, optimistic, switching};
use crate::family::Assumption;
use crate::identity::{Admitted, LABEL, Labels, MISSPECIFIED};

/// The key of the policies' tables.
pub const POLICY: Param = Param::required(
    "policy",
    "a `[[policy]]` table with a `type` for each policy",
);
/// The key that names a policy or a rule.
pub const TYPE: Param = Param::required("type", "the policy's name");
/// The keys that every policy takes.
pub const SHARED: [Param; 3] = [TYPE, LABEL, MISSPECIFIED];
const STREAM: Param = Param::derived(
    "stream",
    "the one that all policies share",
    "a number from 1 that gives the policy other random draws of its own, on the same rewards",
);
/// Those that every policy of a regret experiment takes.
pub const KEYS: [Param; 4] = [TYPE, LABEL, MISSPECIFIED, STREAM];

/// Reads one `[[policy]]` table.
pub fn read(
    section: &mut Section,
    problem: &Problem,
    labels: &mut Labels,
) -> Result<Admitted<Design>> {
    let entry = problem.registry.policies().select(section, &TYPE, None)?;
    let base = switching::base_entry(section, entry, problem)?;
    let entries: Vec<_> = [entry].into_iter().chain(base).collect();
    let own = entries.iter().flat_map(|entry| &entry.params);
    // An entry lists the keys of the built-in bounds, and an outside crate may have added others.
    let takes_a_bound = own.clone().any(|key| key.name == optimistic::BOUND.name);
    let of_bounds = problem.registry.bounds().params().filter(|_| takes_a_bound);
    section.allow(KEYS.iter().chain(own).chain(of_bounds))?;
    section.start_label();
    let mut blueprint = (entry.build)(section, problem)?;
    let design = &mut blueprint.design;
    if section.has(&STREAM) {
        design.stream = section.count(&STREAM, limits::STREAMS)?;
    }
    // A change detector may add a range to the assumption of a base that had none.
    if design.sums == Sums::Centred && blueprint.assumption.support != Interval::REAL {
        design.sums = Sums::Raw;
    }
    // Rescaled rewards are never far from zero.
    if blueprint.assumption.rescaling.is_some() {
        design.sums = Sums::Unknown;
    }
    // No theorem covers a broken assumption, a labelled table or another objective.
    // Each change or restart is a new chance to settle.
    let starts_anew = base.is_some() || !problem.changes.is_empty();
    let is_labelled = problem.linear.is_some_and(|arms| arms.is_labelled());
    if blueprint.assumption.breach.is_some()
        || is_labelled
        || design.seeks != problem.risk
        || (starts_anew && design.settling_chance > 0.0)
    {
        design.settling_chance = 1.0;
    }
    let mut admitted = blueprint.admit(section, &entries, problem.registry, labels)?;
    let is_left = |&support: &Interval| {
        let within = Assumption::rewards_within(support, problem.arms);
        within.breach.is_some()
    };
    admitted.clip = admitted.clip.filter(is_left);
    Ok(admitted)
}
