//! A swept key such as `policy.c` is offered to several tables, and one of them must take it.

use input::Result;
use input::config::{Document, Table as Settings, Value, choose};

use super::dimension::SweptKey;
use super::{Dimension, Sweep};

/// The offered keys that no table has taken in any cell so far.
pub(in crate::experiment) struct Unclaimed<'a>(Vec<(&'a Dimension, &'a SweptKey)>);

impl<'a> Unclaimed<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        let keys = (sweep.dimensions().iter())
            .flat_map(|dimension| dimension.keys.iter().map(move |key| (dimension, key)));
        Self(keys.filter(|(_, key)| key.places.len() > 1).collect())
    }

    /// Forgets those that a cell's resolved `config` took.
    pub fn strike_off(&mut self, config: &Settings) {
        self.0
            .retain(|(_, key)| key.places.iter().all(|place| place.find(config).is_none()));
    }

    /// Refuses `document` if any is left, and suggests a key of the resolved `config`.
    pub fn refuse(&self, document: &Document, config: &Settings) -> Result<()> {
        let Some((dimension, SweptKey { key, places })) = self.0.first() else {
            return Ok(());
        };
        let tables = places
            .iter()
            .filter_map(|place| place.parent().find(config));
        let mut names: Vec<_> = (tables.filter_map(Value::as_table))
            .flat_map(|table| table.keys().map(|name| (name.as_str(), name)))
            .collect();
        names.sort_unstable();
        names.dedup();
        let advice = match choose("key", key.last(), names) {
            Ok(name) => format!("did you mean `{name}`?"),
            Err(advice) => advice,
        };
        let fault = format!("no `{}` table takes it: {advice}", key.first());
        Err(document.fault(&dimension.key_path(), fault))
    }
}
