//! The top level of a config: its kind of experiment, and the keys that it may hold.

use std::sync::Arc;

use catalog::Entry;
use catalog::policy::POLICY;
use input::Result;
use input::config::{Param, Section, Table as Settings, Value, items};
use kinds::kind::{BASELINE, EXPERIMENT, Kind, PUBLISHED, RUNS, SEED, SWEEP};
use output::plot::PLOT;

use crate::registry::Registry;

/// The keys that every kind takes.
pub(crate) const SHARED: [Param; 7] = [EXPERIMENT, RUNS, SEED, BASELINE, SWEEP, PLOT, PUBLISHED];
/// The keys that are about the whole experiment, and that no cell of a sweep sees.
pub(super) const OVERALL: [&str; 4] = [BASELINE.name, SWEEP.name, PLOT.name, PUBLISHED.name];

/// The kind that the top level of a config names. Any key that it does not take is refused.
pub(super) fn select_kind(root: &mut Section, registry: &Registry) -> Result<Arc<dyn Kind>> {
    let entry = registry.experiments.select(root, &EXPERIMENT, None)?;
    let place = |key: &str| place_of(key, entry, registry);
    root.allow_or_place(SHARED.iter().chain(&entry.params), place)?;
    Ok(kind_for(entry, root.document().values()))
}

/// The kind of `entry`, or the variant of it that `config` asks for.
pub(super) fn kind_for(entry: &Entry<dyn Kind>, config: &Settings) -> Arc<dyn Kind> {
    let sweeps = config.get(SWEEP.name).map_or(&[][..], items);
    let swept = sweeps
        .iter()
        .filter_map(|sweep| sweep.get("key"))
        .flat_map(items);
    let swept = Vec::from_iter(swept.filter_map(Value::as_str).map(str::trim));
    let has_key = |key: &str| config.contains_key(key) || swept.contains(&key);
    (entry.build.variant(&has_key)).unwrap_or_else(|| Arc::clone(&entry.build))
}

/// Where `key` belongs, if it is a key of other kinds than `own`.
fn place_of(key: &str, own: &Entry<dyn Kind>, registry: &Registry) -> Option<String> {
    let kinds = registry.experiments.entries().iter();
    let kinds: Vec<_> = (kinds.filter(|kind| kind.takes(key)))
        .map(|kind| format!("`experiment = \"{}\"`", kind.name))
        .collect();
    let mut place = format!(
        "it is for {}, and this is a {} experiment",
        kinds.join(" or "),
        own.name
    );
    let mut policies = registry.policies.entries().iter();
    if own.takes(POLICY.name) && policies.any(|policy| policy.takes(key)) {
        place += &format!(
            ". A policy's `{key}` goes in its [[policy]] table, and is swept as \"policy.{key}\""
        );
    }
    (!kinds.is_empty()).then_some(place)
}
