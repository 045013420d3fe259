//! What a shard leaves beside its runs: which experiment it is of, and how to make that again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use input::config::Document;
use input::config::Table as Settings;
use input::{Error, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::directory::{Directory, Role};
use super::identity::{Build, key};
use crate::Experiment;
use crate::report::Folder;
use crate::report::{FORMAT, read_toml, replace_file};

/// The contents of a `.receipt` or a `.frozen` file, which is TOML.
#[derive(Debug, Deserialize, Serialize)]
pub(super) struct Receipt {
    format: i64,
    /// When the shard started, in seconds since 1970.
    pub started: f64,
    /// The config's file, as it was named.
    pub file: String,
    /// The config's text.
    text: String,
    /// Top-level values that replaced the text's.
    replaced: Settings,
    /// For each data file that the config names, the name of its copy.
    pub data: BTreeMap<String, String>,
    pub signature: Signature,
}

/// It is equal for the shards of one experiment. Its parts are apart so that a refusal can say
/// what differs.
#[derive(Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub(super) struct Signature {
    pub build: String,
    /// A hash of the jobs' keys.
    jobs: String,
    /// A hash of each top-level value of the resolved config.
    config: BTreeMap<String, String>,
}

impl Signature {
    pub fn new(experiment: &Experiment) -> Self {
        let hash = |bytes: &[u8]| format!("{:016x}", xxh3_64(bytes));
        let keys = experiment.jobs().iter().filter_map(key);
        let config = experiment.config().iter();
        let config = config.map(|(key, value)| (key.clone(), hash(value.to_string().as_bytes())));
        Self {
            build: Build::current().to_string(),
            jobs: hash(&keys.flat_map(u128::to_le_bytes).collect::<Vec<_>>()),
            config: config.collect(),
        }
    }

    /// How it differs from `other`, in a phrase.
    pub fn difference(&self, other: &Self) -> String {
        let only_other = (other.config.keys()).filter(|key| !self.config.contains_key(*key));
        let keys = self.config.keys().chain(only_other);
        let keys = keys.filter(|key| self.config.get(*key) != other.config.get(*key));
        match keys.map(|key| format!("`{key}`")).collect::<Vec<_>>() {
            keys if !keys.is_empty() => format!("its config differs in {}", keys.join(", ")),
            _ if self.build != other.build => "another build of sim ran it".to_owned(),
            _ => "its data differ".to_owned(),
        }
    }
}

impl Receipt {
    /// The receipt of `experiment`, which was made from `document`. It copies the data to `directory`.
    pub fn new(
        directory: &Directory,
        experiment: &Experiment,
        document: &Document,
    ) -> Result<Self> {
        let values = document.values();
        let text = (document.text()).map_or_else(|| values.to_string(), str::to_owned);
        let written: Settings = text.parse().unwrap_or_default();
        let mut replaced = values.clone();
        replaced.retain(|key, value| written.get(key) != Some(value) || document.has_argument(key));
        let data = document.data_files().clone().into_iter();
        let data = data.map(|(name, path)| Ok((name, directory.keep_data(&path)?)));
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let file = document.path().unwrap_or(Path::new("config"));
        Ok(Self {
            format: FORMAT,
            started: since_1970.as_secs_f64(),
            file: file.display().to_string(),
            text,
            replaced,
            data: data.collect::<Result<_>>()?,
            signature: Signature::new(experiment),
        })
    }

    /// Writes it at `path`, in place of any earlier one.
    pub fn write(&self, path: &Path) -> Result<()> {
        let text = toml::to_string(self).expect("a receipt is plain data");
        replace_file(path, text)
    }

    /// The receipt at `path`, unless it is damaged. A newer format is refused.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let bytes = fs::read(path).map_err(|cause| Error::unreadable(path, cause))?;
        Ok(read_toml(path, &bytes)?.filter(|receipt: &Self| {
            (receipt.data.values()).all(|copy| Role::of(copy) == Some(Role::Data))
        }))
    }

    /// The shard's config, reading its data from the copies in `directory`.
    pub fn document(&self, directory: &Path) -> Result<Document> {
        let copies = self.data.iter();
        let copies = copies.map(|(name, copy)| (name.clone(), directory.join(copy)));
        let mut document = Document::parse(&self.file, &self.text)?;
        document.data_files().extend(copies);
        for (key, value) in &self.replaced {
            document.set_argument(key, value.clone());
        }
        Ok(document)
    }
}

/// Keeps in `folder` a copy of an experiment's config and data, for shards that are to start later.
/// Its name depends on the experiment, so an edit cannot reach the shards that are waiting.
pub(crate) fn freeze(
    folder: &Folder,
    experiment: &Experiment,
    document: &Document,
) -> Result<PathBuf> {
    let directory = Directory::of(folder);
    let _presence = directory.enter()?;
    let receipt = Receipt::new(&directory, experiment, document)?;
    let signature = toml::to_string(&receipt.signature).expect("a signature is plain data");
    let path = directory.frozen(xxh3_128(signature.as_bytes()));
    receipt.write(&path).map(|()| path)
}

/// The config that [`freeze`] kept at `path`.
pub(crate) fn thaw(path: &Path) -> Result<Document> {
    let damaged = || Error::unreadable(path, "it is damaged; run `sim slurm` again");
    let receipt = Receipt::read(path)?.ok_or_else(damaged)?;
    receipt.document(path.parent().unwrap_or(path))
}
