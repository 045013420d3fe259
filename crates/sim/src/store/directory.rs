//! The `batches` folder of a result folder: its files, known by their names.

use std::fs;
use std::path::{Path, PathBuf};

use input::{Error, Result};
use xxhash_rust::xxh3::xxh3_128;

use super::identity::Build;
use super::log::{Log, Writer};
use super::presence::Presence;
use super::shard::Shard;
use crate::report::Folder;
use crate::report::{BATCHES, copy_file, entries, replace_file};

const GITIGNORE: &str = "# Written by sim, so that its saved runs stay out of git.\n\
    .gitignore\n.sim-*.tmp\nsim.ledger\n*.batches\n*.receipt\n*.frozen\n*.data\n*.program\n";

/// What a file is for. A file with any other name is not ours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// With the tag of the process that wrote it.
    Log(Build, u64),
    Receipt(Shard),
    /// A copy of a config, for queued jobs.
    Frozen,
    /// A copy of a data file, for queued jobs and for a merge.
    Data,
    /// A copy of the program, for queued jobs.
    Program(Build),
}

impl Role {
    pub fn of(name: &str) -> Option<Self> {
        let is_hex = |text: &str, digits| {
            text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let number = |text| {
            let number = u64::from_str_radix(text, 16).ok();
            number.filter(|_| is_hex(text, 16))
        };
        match name.split_once('.')? {
            (stem, "batches") => {
                let (build, tag) = stem.split_once('-')?;
                Some(Self::Log(Build(number(build)?), number(tag)?))
            }
            (stem, "receipt") => {
                let shard = stem.strip_prefix("shard-")?.replace("-of-", "/");
                shard.parse().ok().map(Self::Receipt)
            }
            (stem, "frozen") => is_hex(stem, 32).then_some(Self::Frozen),
            (stem, "data") => is_hex(stem, 32).then_some(Self::Data),
            (stem, "program") => number(stem).map(Build).map(Self::Program),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Directory(PathBuf);

impl Directory {
    pub fn of(folder: &Folder) -> Self {
        Self(folder.path().join(BATCHES))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Creates it if need be, and keeps `sim clean` away for as long as the result is held.
    pub fn enter(&self) -> Result<Presence> {
        Folder::new(&self.0).create()?;
        let presence = Presence::to_work(&self.0)?;
        let ignore = self.0.join(".gitignore");
        if ignore.symlink_metadata().is_err() {
            replace_file(&ignore, GITIGNORE)?;
        }
        Ok(presence)
    }

    /// Our files, in order of name. A log in a newer format is refused.
    pub fn files(&self) -> Result<Vec<(Role, PathBuf)>> {
        let mut files = Vec::new();
        for (name, path) in entries(&self.0)? {
            if let Some(role) = Role::of(&name).filter(|_| path.is_file() && !path.is_symlink()) {
                if let Role::Log(..) = role {
                    Log::check_format(&path)?;
                }
                files.push((role, path));
            }
        }
        Ok(files)
    }

    pub fn new_log(&self, tag: u64) -> Result<Writer> {
        let name = format!("{}-{tag:016x}.batches", Build::current());
        Writer::create(self.0.join(name))
    }

    pub fn receipt(&self, shard: Shard) -> PathBuf {
        let shard = shard.to_string().replace('/', "-of-");
        self.0.join(format!("shard-{shard}.receipt"))
    }

    pub fn frozen(&self, hash: u128) -> PathBuf {
        self.0.join(format!("{hash:032x}.frozen"))
    }

    /// Keeps a copy of the data file at `original`, and returns the copy's name.
    pub fn keep_data(&self, original: &Path) -> Result<String> {
        let bytes = fs::read(original).map_err(|cause| Error::unreadable(original, cause))?;
        let name = format!("{:032x}.data", xxh3_128(&bytes));
        let copy = self.0.join(&name);
        if !fs::read(&copy).is_ok_and(|kept| kept == bytes) {
            replace_file(&copy, bytes)?;
        }
        Ok(name)
    }
}

/// Keeps a copy of the running executable, which is at `original`, in `folder`.
pub(crate) fn keep_program(original: &Path, folder: &Folder) -> Result<PathBuf> {
    let directory = Directory::of(folder);
    let _presence = directory.enter()?;
    let copy = directory.0.join(format!("{}.program", Build::current()));
    if !copy.exists() {
        copy_file(original, &copy)?;
    }
    Ok(copy)
}
