//! `manifest.toml`: what was run, by what, and which files hold the results.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use input::{Error, Result};
use output::{Tables, csv_name};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::{Table as Settings, Value};

use super::ledger::Ledger;

/// The manifest's name in a result folder.
pub(super) const FILE: &str = "manifest.toml";
/// The version of the result folder's layout.
pub const FORMAT: i64 = 1;
const PROGRAM: &str = "sim";

/// The description of a set of results. docs/results.md lists its keys.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Manifest {
    program: String,
    version: String,
    format: i64,
    seed: Option<Value>,
    pub(crate) notation: String,
    /// Version 0.1.0 wrote `false` while it was replacing files...
    pub(super) complete: bool,
    pub(crate) config: Settings,
    pub(crate) job: Vec<Definition>,
    /// The type of each column of each table.
    pub(super) tables: Settings,
    /// ...and listed here the temporary name of each.
    #[serde(default, skip_serializing)]
    pub(super) pending: BTreeMap<String, String>,
    pub(super) files: Option<Ledger>,
}

/// What a label stands for.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Definition {
    pub label: String,
    pub formula: String,
    pub paper: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
}

impl Manifest {
    pub(crate) fn new(
        config: &Settings,
        notation: &str,
        job: Vec<Definition>,
        tables: &Tables,
    ) -> Self {
        let schemas = tables.all().iter();
        let schemas = schemas.map(|table| (table.name().to_owned(), table.schema().into()));
        Self {
            program: PROGRAM.to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            format: FORMAT,
            seed: config.get("seed").cloned(),
            notation: notation.to_owned(),
            complete: true,
            config: config.clone(),
            job,
            tables: schemas.collect(),
            pending: BTreeMap::new(),
            files: None,
        }
    }

    /// Everything in it.
    pub fn values(&self) -> Settings {
        Settings::try_from(self).expect("a manifest is plain data")
    }

    /// Each job's label.
    pub(crate) fn labels(&self) -> Vec<&str> {
        self.job.iter().map(|job| job.label.as_str()).collect()
    }

    /// Whether the file called `name` is one of those that it describes.
    pub(crate) fn lists(&self, name: &str) -> bool {
        self.ledger().0.contains_key(name)
    }

    /// The files of its tables that are not among `tables`.
    pub(crate) fn absent_from(&self, tables: &Tables) -> impl Iterator<Item = String> {
        let absent = self
            .tables
            .keys()
            .filter(|name| tables.find(name).is_none());
        absent.map(|name| csv_name(name))
    }

    pub(super) fn text(&self) -> String {
        self.values().to_string()
    }

    /// The manifest at `path`, if there is one. A file of that name from elsewhere is an error.
    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        let bytes = match std::fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|cause| Error::unreadable(path, cause))?,
        };
        match read_toml::<Self>(path, &bytes)? {
            Some(manifest) if manifest.program == PROGRAM => Ok(Some(manifest)),
            _ => Err(Error::Input(format!(
                "{} was not written by sim, or is damaged; move it, or choose another folder",
                path.display()
            ))),
        }
    }

    pub(super) fn ledger(&self) -> Ledger {
        self.files.clone().unwrap_or_default()
    }
}

impl TryFrom<Settings> for Manifest {
    type Error = Error;

    /// The inverse of [`Manifest::values`].
    fn try_from(values: Settings) -> Result<Self> {
        let fault = |cause| Error::Input(format!("the manifest is damaged: {cause}"));
        values.try_into().map_err(fault)
    }
}

/// What the `bytes` of the file at `path` stand for, unless they are damaged. A newer format is
/// refused, whatever its other keys.
pub(crate) fn read_toml<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<Option<T>> {
    let values: Settings = toml::from_slice(bytes).unwrap_or_default();
    match values.get("format").and_then(Value::as_integer) {
        Some(format) if format > FORMAT => Err(newer_format(path, format)),
        _ => Ok(values.try_into().ok()),
    }
}

/// The refusal of a file that a later version wrote.
pub(crate) fn newer_format(path: &Path, format: i64) -> Error {
    Error::Input(format!(
        "{} is in format {format}, and this sim knows only format {FORMAT}; use a newer sim",
        path.display()
    ))
}
