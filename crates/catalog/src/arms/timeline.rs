//! Arms that change during a run.

use input::config::{Param, Section, Table as Settings, Value, items, same_name};
use input::{Result, limits};

use super::data_source::DIGEST;
use super::keys::DISTRIBUTION;
use super::replay::COLUMNS;
use super::{ARMS, Arm, ArmsBuilder, Environment, Footprint, Means, Membership, hull};
use crate::Catalog;

/// The key of the changes' tables.
pub const CHANGE: Param = Param::derived(
    "change",
    "none",
    "a `[[change]]` table for each change: `at`, and the keys of `[arms]` that take new values after that round, or `[[change.arms]]` tables that replace every law",
);
const AT: Param = Param::required("at", "the last round before the change");

/// The changes that the arms go through before the horizon.
pub struct Timeline {
    /// The last round before each change. They rise.
    pub rounds: Vec<u64>,
    /// The arms after each change.
    pub environments: Vec<Environment>,
    /// The size of the first arms and of those after every change that was read.
    pub footprint: Footprint,
}

impl Timeline {
    /// What the [`footprint`](Self::footprint) will be at least, before any change is built.
    pub fn least_footprint(root: &Section, first: &Environment) -> Result<Footprint> {
        let changes = root.count_tables(&CHANGE, most_changes(first))?;
        let mut least = Footprint::of(first.arms());
        least.arms *= 1 + changes;
        Ok(least)
    }

    /// Reads [`CHANGE`] from the top level of a config, whose `[arms]` have been read as `first`.
    pub fn read(
        root: &mut Section,
        catalog: &Catalog<ArmsBuilder>,
        first: &Environment,
        horizon: u64,
    ) -> Result<Self> {
        if let Some(fault) = why_fixed(first).filter(|_| root.has(&CHANGE)) {
            return Err(root.fault(&CHANGE, fault));
        }
        let (count, mut last) = (first.arms().len(), 0);
        let mut keys = only_law(root.resolved()).cloned();
        let mut names = first.names();
        let mut total = Footprint::of(first.arms());
        let mut changes = root.tables(&CHANGE, most_changes(first), |section| {
            let at = section.count(&AT, limits::HORIZON)?;
            if at <= last {
                let fault = format!("must be after {last}, the round of the change before it");
                return Err(section.fault(&AT, fault));
            }
            last = at;
            // Asked first, since the keys that a change inherits say nothing of its file's order.
            let lists_columns = section.has(&COLUMNS);
            let environment = read_arms(section, catalog, first, &mut keys)?;
            if let Some(later) = environment.names() {
                let is_meant = lists_columns || a_law_lists_columns(section.resolved());
                if let Some(earlier) = names.as_ref().filter(|_| !is_meant) {
                    check_order(earlier, &later).map_err(|fault| section.fault_here(fault))?;
                }
                names = Some(later);
            }
            (total.add(environment.arms())).map_err(|fault| section.fault_here(fault))?;
            match environment.arms().len() {
                found if found == count => Ok((at, environment)),
                found => Err(section.fault_here(format!(
                    "the bandit has {count} arms, but this change gives {found}; give a value for each arm"
                ))),
            }
        })?;
        let late = changes.split_off(changes.partition_point(|&(at, _)| at < horizon));
        if let Some((at, _)) = late.first() {
            root.note(format!(
                "the changes: the horizon is {horizon}, so no change from the one at {at} on takes place"
            ));
        }
        let (rounds, mut environments): (_, Vec<_>) = changes.into_iter().unzip();
        let mut before = first;
        for environment in &mut environments {
            environment.keep_samplers(before);
            before = environment;
        }
        Ok(Self {
            rounds,
            environments,
            footprint: total,
        })
    }

    /// Each of the `first` arms, with only those facts that hold of it at all times. A policy's
    /// defaults and assumptions rest on these.
    pub fn lasting_facts(&self, first: &[Arm]) -> Vec<Arm> {
        let mut arms = first.to_vec();
        for environment in &self.environments {
            for (arm, later) in arms.iter_mut().zip(environment.arms()) {
                weaken(arm, later);
            }
        }
        arms
    }
}

/// Why these arms can have no changes, if they cannot.
fn why_fixed(first: &Environment) -> Option<&'static str> {
    let is_random = "needs arms that are the same in each run; give `means`";
    match first.linear() {
        Some(arms) if arms.is_labelled() => Some("a labelled table cannot change"),
        Some(_) => Some("arms with `features` cannot change"),
        None => first.is_random().then_some(is_random),
    }
}

fn most_changes(first: &Environment) -> usize {
    limits::CHANGES.min(limits::CHANGED_ARMS / first.arms().len())
}

/// The keys of the `[arms]` table under `keys`, unless there are several.
fn only_law(keys: &Settings) -> Option<&Settings> {
    match items(keys.get(ARMS.name)?) {
        [law] => law.as_table(),
        _ => None,
    }
}

/// Whether one of the `[[change.arms]]` tables under `keys` gives the order of its columns.
fn a_law_lists_columns(keys: &Settings) -> bool {
    let laws = keys.get(ARMS.name).map(items).unwrap_or_default();
    laws.iter().any(|law| law.get(COLUMNS.name).is_some())
}

/// Refuses a name that has moved to another arm, as when a new file has its columns in another order.
fn check_order(earlier: &[String], later: &[String]) -> Result<(), String> {
    let folded = earlier.iter().map(|name| name.to_lowercase());
    let numbers: foldhash::HashMap<String, usize> = folded.zip(1..).collect();
    for ((before, name), number) in earlier.iter().zip(later).zip(1..) {
        let key = name.to_lowercase();
        if let Some(was) = numbers.get(&key).filter(|_| key != before.to_lowercase()) {
            return Err(format!(
                "{name:?} is arm {was} before this change, and would be arm {number} after it; give the arms in the same order, or list the order that you mean in `columns`"
            ));
        }
    }
    Ok(())
}

/// Reads the arms after one change. `keys` are those of the law before it, and become its own.
fn read_arms(
    section: &mut Section,
    catalog: &Catalog<ArmsBuilder>,
    first: &Environment,
    keys: &mut Option<Settings>,
) -> Result<Environment> {
    if section.has(&ARMS) {
        section.allow([&ARMS])?;
        let environment = first.read_next(section, catalog)?;
        *keys = only_law(section.resolved()).cloned();
        return Ok(environment);
    }
    if section.keys_given() == 1 {
        return Err(section.fault_here("nothing changes here; add the new values, such as `means`"));
    }
    let mut earlier = match keys.take() {
        Some(earlier) => earlier,
        None if section.has(&DISTRIBUTION) => Settings::new(),
        None => {
            let fault =
                "the arms have several laws, so give each again in a `[[change.arms]]` table";
            return Err(section.fault_here(fault));
        }
    };
    if let Some(law) = section.get_if_given::<String>(&DISTRIBUTION)? {
        let before = earlier.get(DISTRIBUTION.name).and_then(Value::as_str);
        if !before.is_some_and(|before| same_name(before, &law)) {
            earlier.clear();
        }
    }
    // It describes the earlier data, which a new `file` or column replaces.
    earlier.remove(DIGEST.name);
    Means::give_way(&mut earlier, section);
    let count = first.arms().len() as i64;
    earlier.insert(super::COUNT.name.to_owned(), count.into());
    section.inherit(earlier);
    let environment = first.read_next(section, catalog)?;
    *keys = Some(section.resolved().clone());
    Ok(environment)
}

/// Drops each fact about `arm` that does not hold of `later` too.
fn weaken(arm: &mut Arm, later: &Arm) {
    arm.support = hull(arm.support, later.support);
    arm.variance = arm.variance.max(later.variance);
    arm.sub_gaussian =
        (arm.sub_gaussian.zip(later.sub_gaussian)).map(|(own, other)| own.max(other));
    let later_family = later.family.as_ref().map(|family| family.name);
    arm.family
        .take_if(|family| Some(family.name) != later_family);
    let lasts = |own: &Membership| {
        later
            .membership(own.family)
            .is_some_and(|other| other.known == own.known)
    };
    arm.memberships.retain(lasts);
}
