//! The things of one sort that a config can name, each with its documentation and its builder.

use std::sync::Arc;

use input::Result;
use input::config::{Param, Section, same_name};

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
    /// A catalog of these `entries`, whose names must differ.
    pub fn new(entries: Vec<Entry<B>>) -> Self {
        Self(entries)
    }

    /// Adds an entry.
    ///
    /// # Panics
    /// If the name is taken: a name in a manifest must mean one thing.
    pub fn add(&mut self, entry: Entry<B>) {
        assert!(
            !self.holds(entry.name),
            "the registry already holds `{}`",
            entry.name
        );
        self.0.push(entry);
    }

    /// Every entry.
    pub fn entries(&self) -> &[Entry<B>] {
        &self.0
    }

    /// Whether some entry has this name, however it is `typed`.
    pub fn holds(&self, typed: &str) -> bool {
        self.0.iter().any(|entry| same_name(entry.name, typed))
    }

    /// The entry of exactly this name.
    pub fn find(&self, name: &str) -> Option<&Entry<B>> {
        self.0.iter().find(|entry| entry.name == name)
    }

    /// The keys of every entry.
    pub fn params(&self) -> impl Iterator<Item = &Param> {
        self.0.iter().flat_map(|entry| &entry.params)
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
