//! The settings that figures and text must state.

use catalog::bound::{DELTA, sequence};
use input::config::{Section, Table as Settings};
use input::{Error, Result};
use output::Tables;

/// What a reader of the tables must know of the config.
pub(super) struct Terms {
    pub runs: u64,
    pub delta: f64,
    pub side: Option<bounds::Side>,
}

impl Terms {
    pub fn read(config: &Settings) -> Result<Self> {
        let document = config.clone().into();
        let mut root = Section::root(&document);
        Ok(Self {
            runs: crate::kind::runs_of(config),
            delta: root.get(&DELTA)?,
            side: sequence::side(&mut root)?,
        })
    }
}

/// The name of the parameter that the bounds are for, and its true value.
pub(super) fn estimated(tables: &Tables) -> Result<(&str, f64)> {
    let summary = tables.get("summary")?;
    match (summary.texts("parameter")?, summary.reals("truth")?) {
        (names, [truth, ..]) => Ok((&names[0], *truth)),
        _ => Err(Error::Input("summary.csv has no rows".to_owned())),
    }
}
