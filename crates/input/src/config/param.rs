//! The declaration of a key.

use toml::Value;

/// A key of the config, with the default that applies and the text that documents it.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// The key.
    pub name: &'static str,
    /// What applies when the key is absent.
    pub default: Fallback,
    /// What it means, in a phrase.
    pub doc: &'static str,
    /// How a default label writes the key.
    pub symbol: &'static str,
}

/// What applies when a key is absent.
#[derive(Clone, Copy, Debug)]
pub enum Fallback {
    /// Nothing: the key must be given.
    Required,
    /// This value, written in TOML.
    Value(&'static str),
    /// A value that depends on the rest of the config, described in words.
    Derived(&'static str),
}

impl Param {
    /// A key that must be given.
    pub const fn required(name: &'static str, doc: &'static str) -> Self {
        Self::new(name, Fallback::Required, doc)
    }

    /// A key with a fixed default, written in TOML.
    pub const fn optional(name: &'static str, default: &'static str, doc: &'static str) -> Self {
        Self::new(name, Fallback::Value(default), doc)
    }

    /// A key whose default is passed to [`Section::get_or`](super::Section::get_or), and described here in words.
    pub const fn derived(name: &'static str, default: &'static str, doc: &'static str) -> Self {
        Self::new(name, Fallback::Derived(default), doc)
    }

    /// The same key, written as `symbol` in default labels.
    pub const fn shown_as(self, symbol: &'static str) -> Self {
        Self { symbol, ..self }
    }

    const fn new(name: &'static str, default: Fallback, doc: &'static str) -> Self {
        Self {
            name,
            default,
            doc,
            symbol: name,
        }
    }

    pub(super) fn fixed_default(&self) -> Option<Value> {
        match self.default {
            Fallback::Value(toml) => Some(toml.parse().expect("a default is written in TOML")),
            Fallback::Required | Fallback::Derived(_) => None,
        }
    }
}

/// `first`, then each of `more` whose name is new.
pub fn distinct(first: &[Param], more: impl IntoIterator<Item = Param>) -> Vec<Param> {
    let mut params = first.to_vec();
    for param in more {
        if params.iter().all(|known| known.name != param.name) {
            params.push(param);
        }
    }
    params
}
