//! What a best-arm rule's entry is made of.

use input::Result;
use input::config::{Param, Section};
use policies::best_arm::{Goal, Rule};

use crate::arms::LinearArms;
use crate::identity::{Admitted, Labels};
use crate::policy::{Problem, SHARED, TYPE};
use crate::{Catalog, blueprint};

/// Makes a rule's blueprint from its `[[policy]]` table, for the δ and ε of the goal.
pub type RuleBuilder = dyn Fn(&mut Section, &Problem, Goal) -> Result<Blueprint> + Send + Sync;

/// A configured rule.
pub type Blueprint = blueprint::Blueprint<Box<dyn Design>>;

/// The unchanging part of a rule, which starts a fresh state for each run.
pub trait Design: Send + Sync {
    /// The rule before its first draw. `linear` has the run's features and θ, if its arms have any.
    fn start(&self, linear: Option<&LinearArms>) -> Box<dyn Rule + '_>;
}

/// The value of `threshold` that asks for Garivier and Kaufmann's, and what must then be said.
pub(super) const HEURISTIC: &str = "heuristic";
const NO_GUARANTEE: &str = "The threshold ln((ln t + 1)/δ) is the heuristic of Garivier and \
    Kaufmann's experiments. No theorem keeps its error rate under δ.";

/// Whether `key` asks for the heuristic threshold, in place of the `proven` one.
pub(super) fn is_heuristic(section: &mut Section, key: &Param, proven: &str) -> Result<bool> {
    section.choice(key, None, &[(proven, false), (HEURISTIC, true)])
}

/// `blueprint`, with what must be said of it if its threshold is the `heuristic` one.
pub(super) fn with_caveat(blueprint: Blueprint, heuristic: bool) -> Blueprint {
    if heuristic {
        return blueprint.caveat(NO_GUARANTEE);
    }
    blueprint
}

/// Reads one `[[policy]]` table.
pub fn read(
    section: &mut Section,
    rules: &Catalog<RuleBuilder>,
    problem: &Problem,
    goal: Goal,
    labels: &mut Labels,
) -> Result<Admitted<Box<dyn Design>>> {
    let entry = rules.select(section, &TYPE, None)?;
    // An entry lists the keys of the built-in bounds, and others may have been added.
    let of_bounds = problem
        .registry
        .bounds()
        .params()
        .filter(|_| entry.takes("bound"));
    section.allow(SHARED.iter().chain(&entry.params).chain(of_bounds))?;
    section.start_label();
    (entry.build)(section, problem, goal)?.admit(section, &[entry], problem.registry, labels)
}
