//! A user's table that arms are made from: its keys, its digest, and reading it once.

use std::any::Any;
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;

use input::config::{EachArm, Param, Section};
use input::data::{DataFile, Label, Options, Syntax};
use input::{Result, limits};
use sha2::{Digest, Sha256};

pub(super) const FILE: Param = Param::required("file", "the table's path, relative to the config");
pub(super) const DIGEST: Param = Param::derived(
    "digest",
    "that of the data",
    "the SHA-256 of the arms' names and values; if it is given, the data must match it",
);
/// The notes name this many arms, classes or columns, and count the rest.
pub(super) const NOTED: usize = 20;

/// Where a table is, and how to read it.
#[derive(Debug)]
pub(super) struct DataSource {
    path: PathBuf,
    pub options: Options,
}

/// What a table gave.
pub(super) struct Loaded<T> {
    pub value: T,
    pub digest: String,
    notes: Vec<String>,
}

impl DataSource {
    /// Reads [`FILE`] and the table's [`Options`].
    pub fn read(section: &mut Section) -> Result<Self> {
        let name: String = section.get(&FILE)?;
        let options = Options::read(section, Syntax::Config)?;
        Ok(Self {
            path: section.locate(&name),
            options,
        })
    }

    /// What `make` reads from the table, once for all the cells of a sweep. `typed` are the columns
    /// that the config names, and `keys` hold every other setting that `make` depends on.
    ///
    /// It is to hash what it reads and not the bytes, so that saving the table in another way
    /// keeps the digest.
    pub fn load<T: Any + Send + Sync>(
        &self,
        section: &Section,
        typed: &[&str],
        keys: &dyn Debug,
        make: impl FnOnce(&mut DataFile, &mut Sha256) -> Result<T>,
    ) -> Result<Arc<Loaded<T>>> {
        section.once(format!("{self:?} {keys:?}"), || {
            let mut file =
                section.check(&FILE, DataFile::open(&self.path, &self.options, typed))?;
            let mut hash = Sha256::new();
            Ok(Loaded {
                value: make(&mut file, &mut hash)?,
                digest: hash
                    .finalize()
                    .iter()
                    .map(|it| format!("{it:02x}"))
                    .collect(),
                notes: file.notes(),
            })
        })
    }
}

impl<T: Clone> Loaded<T> {
    /// Its value. It records the digest and the notes, and refuses any other digest that is given.
    pub fn accept(&self, section: &mut Section) -> Result<T> {
        let digest = &self.digest;
        if !(section.get_or(&DIGEST, Some(digest.clone()))?).eq_ignore_ascii_case(digest) {
            let fault = format!("the data has changed: its digest is now {digest}");
            return Err(section.fault(&DIGEST, fault));
        }
        self.notes.iter().for_each(|it| section.note(it.clone()));
        Ok(self.value.clone())
    }
}

/// The columns that are listed under `key`, as they were typed.
pub(super) fn listed(section: &mut Section, key: &Param) -> Result<Vec<String>> {
    let labels = section
        .get_if_given(key)?
        .map_or_else(Vec::new, |EachArm(each)| each);
    Ok(labels.into_iter().map(|Label(typed)| typed).collect())
}

/// The number in `column` of the current row, which may not be missing.
pub(super) fn needed_number(file: &mut DataFile, column: usize) -> Result<f64> {
    let fault = match file.number(column)? {
        Some(x) if x.abs() <= limits::MAGNITUDE => return Ok(x),
        Some(_) => format!("needs a number within ±{:e}", limits::MAGNITUDE),
        None => "needs a number, but it is missing; fill it in, or remove its row".to_owned(),
    };
    Err(file.fault_in_cell(column, fault))
}

/// The first [`NOTED`] of `entries`, for a note.
pub(super) fn listing(entries: impl ExactSizeIterator<Item = String>) -> String {
    let rest = (entries.len() > NOTED).then(|| format!("and {} more", entries.len() - NOTED));
    Vec::from_iter(entries.take(NOTED).chain(rest)).join(", ")
}
