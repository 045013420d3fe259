//! Everything that a config can name. Names and TOML values stop here.

mod listing;

use std::sync::Arc;

use crate::Result;
use crate::arms::{self, ArmsBuilder};
use crate::bound::{self, BoundBuilder};
use crate::config::{Param, Section, same_name};
use crate::experiment::best_arm::rule::{self, RuleBuilder};
use crate::experiment::{self, Kind};
use crate::family::{self, FamilyBuilder};
use crate::policy::{self, PolicyBuilder};

/// The catalogs that configs are read against. [`Registry::default`] holds the built-in entries.
pub struct Registry {
    /// The values of `experiment`.
    pub experiments: Catalog<dyn Kind>,
    /// The values of `distribution` in `[arms]`.
    pub arms: Catalog<ArmsBuilder>,
    /// The values of `type` in `[[policy]]`.
    pub policies: Catalog<PolicyBuilder>,
    /// The values of `type` in `[[policy]]`, in a best-arm experiment.
    pub rules: Catalog<RuleBuilder>,
    /// The values of `type` in `[[bound]]`, and of `bound` elsewhere.
    pub bounds: Catalog<BoundBuilder>,
    /// The values of `family` in `[[policy]]`.
    pub families: Catalog<FamilyBuilder>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            experiments: Catalog(experiment::built_in()),
            arms: Catalog(arms::built_in()),
            policies: Catalog(policy::built_in()),
            rules: Catalog(rule::built_in()),
            bounds: Catalog(bound::built_in()),
            families: Catalog(family::built_in()),
        }
    }
}

/// One thing that a config can name: its documentation, and its builder `B`.
pub struct Entry<B: ?Sized> {
    /// Its name in a config.
    pub name: &'static str,
    /// Its usual name in print, which starts its default label.
    pub title: &'static str,
    /// Its exact definition, for `sim list` and the manifest.
    pub formula: &'static str,
    /// Where it was published, if it has a source.
    pub paper: Option<&'static str>,
    /// The keys that its builder reads.
    pub params: Vec<Param>,
    /// Makes it from its section of the config.
    pub build: Arc<B>,
}

impl<B: ?Sized> Entry<B> {
    /// Whether `key` is among its keys.
    pub fn takes(&self, key: &str) -> bool {
        self.params.iter().any(|param| param.name == key)
    }
}

/// The entries of one sort, in the order in which they are listed.
pub struct Catalog<B: ?Sized>(Vec<Entry<B>>);

impl<B: ?Sized> Catalog<B> {
    /// Adds an entry.
    ///
    /// # Panics
    /// If the name is taken: a name in a manifest must mean one thing.
    pub fn add(&mut self, entry: Entry<B>) {
        let taken = self.0.iter().any(|old| same_name(old.name, entry.name));
        assert!(!taken, "the registry already holds `{}`", entry.name);
        self.0.push(entry);
    }

    /// Every entry.
    pub fn entries(&self) -> &[Entry<B>] {
        &self.0
    }

    /// The entry that `key` names in `section`. `derived` is as in [`Section::choice`].
    pub fn select(
        &self,
        section: &mut Section,
        key: &Param,
        derived: Option<&str>,
    ) -> Result<&Entry<B>> {
        let options: Vec<_> = self.0.iter().map(|entry| (entry.name, entry)).collect();
        section.choice(key, derived, &options)
    }
}
