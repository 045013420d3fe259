//! Which of a folder's files are ours.
//!
//! The manifest keeps a checksum of each file that `sim` wrote. A file without a matching
//! checksum is someone else's work, and is never replaced or removed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path};

use input::{Error, Result};
use serde::{Deserialize, Serialize};

use super::files::replace_file;

/// The folder, inside a result folder, that holds what git should not: saved runs above all.
pub(crate) const BATCHES: &str = "batches";
/// A copy of the ledger that git ignores. A checkout can change the manifest and leave an ignored
/// table as it was, which must still be known for ours.
const SPARE: &str = "sim.ledger";

/// For each file that `sim` wrote, the checksums that it may have.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Ledger(pub BTreeMap<String, Vec<String>>);

impl Ledger {
    /// The checksums of both.
    pub fn and(mut self, more: Self) -> Self {
        for (name, known) in more.0 {
            self.0.entry(name).or_default().extend(known);
        }
        self
    }

    /// The files in `folder` that match this or the spare ledger, each with its one checksum.
    pub fn found_in(self, folder: &Path) -> Self {
        let spare = fs::read(folder.join(BATCHES).join(SPARE)).unwrap_or_default();
        let all = self.and(toml::from_slice(&spare).unwrap_or_default());
        let found = all.0.into_iter().filter_map(|(name, known)| {
            let path = folder.join(&name);
            let is_plain = is_file_name(&name) && path.symlink_metadata().ok()?.is_file();
            let matching = |line_ends| {
                let actual = checksum(&path, line_ends).ok();
                actual.filter(|actual| known.contains(actual))
            };
            let actual = is_plain.then(|| {
                matching(LineEnds::Exact).or_else(|| matching(LineEnds::WithoutReturns))
            })??;
            Some((name, vec![actual]))
        });
        Self(found.collect())
    }

    /// Makes this the spare ledger of `folder`, if that has saved runs.
    pub fn keep_spare(&self, folder: &Path) -> Result<()> {
        let batches = folder.join(BATCHES);
        if !batches.is_dir() {
            return Ok(());
        }
        let text = toml::to_string(self).expect("a ledger is plain data");
        replace_file(&batches.join(SPARE), text)
    }

    /// Whether both list the file called `name`, and differently.
    pub fn contradicts(&self, other: &Self, name: &str) -> bool {
        (self.0.get(name).zip(other.0.get(name))).is_some_and(|(ours, theirs)| ours != theirs)
    }

    /// Whether `folder` has a file called `name` that is not listed here.
    pub fn is_foreign(&self, folder: &Path, name: &str) -> bool {
        !self.0.contains_key(name) && folder.join(name).symlink_metadata().is_ok()
    }
}

/// Refuses to replace the files called `names`, if there are any.
pub(crate) fn refuse_foreign(folder: &Path, names: impl Iterator<Item: ToString>) -> Result<()> {
    let names: Vec<_> = names.map(|name| name.to_string()).collect();
    if names.is_empty() {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{} holds files that sim did not write, or that were edited since: {}. \
         Move them, or run the experiment into another folder with --out",
        folder.display(),
        names.join(", "),
    )))
}

/// Whether a name from a manifest stays inside its folder.
pub(super) fn is_file_name(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    matches!(
        (parts.next(), parts.next()),
        (Some(Component::Normal(_)), None)
    )
}

/// What a checksum makes of carriage returns.
#[derive(Clone, Copy)]
pub(super) enum LineEnds {
    Exact,
    /// Git for Windows adds them to the text files of a checkout, which is no edit.
    WithoutReturns,
}

/// A file's length and CRC-32: enough to tell that someone has edited it.
pub(super) fn checksum(path: &Path, line_ends: LineEnds) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    let (mut hasher, mut length) = (crc32fast::Hasher::new(), 0);
    while let chunk @ [_, ..] = reader.fill_buf()? {
        let size = chunk.len();
        let mut take = |bytes: &[u8]| {
            hasher.update(bytes);
            length += bytes.len();
        };
        match line_ends {
            LineEnds::Exact => take(chunk),
            LineEnds::WithoutReturns => chunk.split(|&byte| byte == b'\r').for_each(take),
        }
        reader.consume(size);
    }
    Ok(format!("{length}:{:08x}", hasher.finalize()))
}
