//! A config's values, and where each came from.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use toml::{Table, Value};

use super::path::{KeyPath, Step};
use super::setting::items_mut;
use super::source::Source;
use crate::{Error, Result, limits};

/// A config that is valid TOML and has had no other check.
///
/// Clone it and [`set`](Self::set) keys to make variants. One made from a [`Table`] has no file,
/// so its faults name only the key.
#[derive(Clone, Debug, Default)]
pub struct Document {
    values: Table,
    source: Option<Arc<Source>>,
    overrides: Vec<(KeyPath, Origin)>,
    /// Where each data file that it names was found. Its variants share the list.
    data_files: Arc<Mutex<BTreeMap<String, PathBuf>>>,
    /// What has been made of those files, if it is [cached](Self::cached).
    cache: Option<Arc<Cache>>,
}

type Cache = Mutex<Vec<(String, Arc<dyn Any + Send + Sync>)>>;

/// Where to point when a value that was [`set`](Document::set) is at fault.
#[derive(Clone, Debug)]
pub enum Origin {
    /// An argument, such as `--runs`.
    Argument(String),
    /// A sweep in the same file. Default labels leave its values out.
    Sweep {
        /// Where it names the key.
        key: KeyPath,
        /// Where it gives the value.
        value: KeyPath,
        /// Whether a table that has no use for the key may ignore it.
        optional: bool,
    },
}

impl Document {
    /// Reads a UTF-8 file of at most [`limits::CONFIG_BYTES`].
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::CONFIG_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::unreadable(path, cause))?;
        if bytes.len() as u64 > limits::CONFIG_BYTES {
            let limit = limits::CONFIG_BYTES >> 20;
            let cause = format!("a config can be at most {limit} MiB");
            return Err(Error::unreadable(path, cause));
        }
        let text = String::from_utf8(bytes)
            .map_err(|_| Error::unreadable(path, "it is not UTF-8 text; save it as UTF-8"))?;
        Self::parse(path, &text)
    }

    /// Parses `text`. Faults will name `path` as its file.
    pub fn parse(path: impl Into<PathBuf>, text: &str) -> Result<Self> {
        let source = Source::new(path.into(), text);
        let values = source.parse()?;
        Ok(Self {
            source: Some(Arc::new(source)),
            ..values.into()
        })
    }

    /// The values, with any overrides.
    pub fn values(&self) -> &Table {
        &self.values
    }

    /// The file that it was read from, if any.
    pub fn path(&self) -> Option<&Path> {
        self.source.as_ref().map(|source| source.path.as_path())
    }

    /// The text that it was parsed from, if any.
    pub fn text(&self) -> Option<&str> {
        self.source.as_ref().map(|source| source.text.as_str())
    }

    /// Where the data file that the config calls `name` is: a relative name starts from the
    /// config's folder. Every reader asks here, so that a shard can keep a copy for its merge.
    pub fn locate(&self, name: &str) -> PathBuf {
        let folder = self.path().and_then(Path::parent);
        let beside = || folder.unwrap_or(Path::new("")).join(name);
        let mut files = self.data_files();
        files.entry(name.to_owned()).or_insert_with(beside).clone()
    }

    /// Every answer that [`locate`](Self::locate) has given, or is to give.
    pub fn data_files(&self) -> MutexGuard<'_, BTreeMap<String, PathBuf>> {
        (self.data_files.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// The same config, whose variants read each data file once between them. It is for one check:
    /// a later one must see what the files then hold.
    pub fn cached(self) -> Self {
        let cache = Some(Arc::default());
        Self { cache, ..self }
    }

    /// What `make` returns, or returned for an earlier variant under the same `key`.
    pub(super) fn once<T: Any + Send + Sync>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let Some(cache) = &self.cache else {
            return make().map(Arc::new);
        };
        let cache = || cache.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cache()
            .iter()
            .find(|own| own.0 == key)
            .map(|own| own.1.clone());
        if let Some(known) = known.and_then(|known| known.downcast().ok()) {
            return Ok(known);
        }
        let made = Arc::new(make()?);
        cache().push((key, made.clone()));
        Ok(made)
    }

    /// Adds or replaces the value at `path`. The table or list that is to hold it must exist.
    pub fn set(&mut self, path: &KeyPath, value: Value, origin: Origin) -> Result<()> {
        self.overrides.push((path.clone(), origin));
        let mut root = Value::Table(std::mem::take(&mut self.values));
        let placed = place(&mut root, &path.0, value);
        if let Value::Table(values) = root {
            self.values = values;
        }
        placed.ok_or_else(|| self.fault(path, format!("the config has no place for `{path}`")))
    }

    /// Adds `value` to the top-level list under `key`. A lone table counts as a list of one.
    pub fn append(&mut self, key: &str, value: Value, origin: Origin) {
        let mut items = match self.values.get(key).cloned() {
            Some(Value::Array(items)) => items,
            lone => Vec::from_iter(lone),
        };
        (self.overrides).push((KeyPath::root().key(key).index(items.len()), origin));
        items.push(value);
        self.values.insert(key.to_owned(), Value::Array(items));
    }

    /// Adds or replaces a top-level value, as the option named after its `key` does.
    pub fn set_argument(&mut self, key: &str, value: Value) {
        let origin = Origin::Argument(format!("--{}", key.replace('_', "-")));
        self.overrides.push((KeyPath::root().key(key), origin));
        self.values.insert(key.to_owned(), value);
    }

    /// Whether an argument has replaced the top-level value under `key`.
    pub fn has_argument(&self, key: &str) -> bool {
        self.is_set_by_argument(&KeyPath::root().key(key))
    }

    /// Whether an argument has replaced the value at `path`.
    pub fn is_set_by_argument(&self, path: &KeyPath) -> bool {
        matches!(self.origin(path), Some(Origin::Argument(_)))
    }

    /// How the file spells the value at `path`.
    pub(super) fn spelling(&self, path: &KeyPath) -> Option<&str> {
        self.source.as_ref()?.spelling(path)
    }

    /// An error about the value at `path`, which names its file, line and key.
    pub fn fault(&self, path: &KeyPath, message: impl Display) -> Error {
        match self.origin(path) {
            Some(Origin::Argument(name)) => Error::Input(format!("{name}: {message}")),
            Some(Origin::Sweep { value, .. }) => self.fault_on_line(value, path, message),
            None => self.fault_on_line(path, path, message),
        }
    }

    /// An error about the key at `path`, whatever its value.
    pub(super) fn key_fault(&self, path: &KeyPath, message: impl Display) -> Error {
        match self.origin(path) {
            Some(Origin::Sweep { key, .. }) => self.fault_on_line(key, path, message),
            _ => self.fault(path, message),
        }
    }

    /// What set the value at `path`, if the file did not.
    pub(super) fn origin(&self, path: &KeyPath) -> Option<&Origin> {
        let mut overrides = self.overrides.iter().rev();
        Some(&overrides.find(|(set, _)| path.0.starts_with(&set.0))?.1)
    }

    /// The document without these top-level keys. Faults can still point at their lines.
    pub fn without(&self, keys: &[&str]) -> Self {
        let mut document = self.clone();
        document.values.retain(|key, _| !keys.contains(&key));
        document
    }

    /// The document with each bare name under these top-level `keys` made a table of that `type`.
    pub fn with_names_as_tables(&self, keys: &[&str]) -> Self {
        let mut document = self.clone();
        let values = (document.values.iter_mut()).filter(|(key, _)| keys.contains(&key.as_str()));
        for item in values.flat_map(|(_, value)| items_mut(value)) {
            if item.is_str() {
                *item = Table::from_iter([("type".to_owned(), item.clone())]).into();
            }
        }
        document
    }

    fn fault_on_line(&self, line_of: &KeyPath, path: &KeyPath, message: impl Display) -> Error {
        let message = match path.0.as_slice() {
            [] => message.to_string(),
            _ => format!("{path}: {message}"),
        };
        match &self.source {
            Some(source) => source.fault(source.offset(line_of), &message),
            None => Error::Input(message),
        }
    }
}

impl From<Table> for Document {
    fn from(values: Table) -> Self {
        Self {
            values,
            ..Self::default()
        }
    }
}

fn place(within: &mut Value, steps: &[Step], value: Value) -> Option<()> {
    match steps {
        [] => None,
        [Step::Key(key)] => {
            within.as_table_mut()?.insert(key.clone(), value);
            Some(())
        }
        [Step::Index(index)] => within.get_mut(index).map(|item| *item = value),
        [Step::Key(key), rest @ ..] => place(within.get_mut(key)?, rest, value),
        [Step::Index(index), rest @ ..] => place(within.get_mut(index)?, rest, value),
    }
}
