//! The `batches` folder of a result folder: its files, known by their names, and its lock.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use super::Shard;
use super::identity::{Build, random};
use super::log::{Log, Writer};
use crate::report::{BATCHES, Staged};
use crate::{Error, Folder, Result};

const LOCK: &str = "sim.lock";
const GITIGNORE: &str = "# Written by sim, so that its saved runs stay out of git.\n\
    .gitignore\n.sim-*.tmp\nsim.lock\nsim.ledger\n*.batches\n*.receipt\n*.frozen\n*.data\n*.program\n";

/// What a file is for. A file with any other name is not ours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Log(Build),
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
        let build = |text| {
            let number = u64::from_str_radix(text, 16).ok();
            number.filter(|_| is_hex(text, 16)).map(Build)
        };
        match name.split_once('.')? {
            (stem, "batches") => {
                let (own, _) = stem.split_once('-').filter(|(_, tag)| is_hex(tag, 16))?;
                build(own).map(Self::Log)
            }
            (stem, "receipt") => {
                let shard = stem.strip_prefix("shard-")?.replace("-of-", "/");
                shard.parse().ok().map(Self::Receipt)
            }
            (stem, "frozen") => is_hex(stem, 32).then_some(Self::Frozen),
            (stem, "data") => is_hex(stem, 32).then_some(Self::Data),
            (stem, "program") => build(stem).map(Self::Program),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Directory(PathBuf);

/// A hold on a [`Directory`]. Whoever adds files shares it; whoever removes any has it alone.
#[derive(Debug)]
pub(super) struct Lock(File);

impl Drop for Lock {
    /// Closing is not enough: a process that was forked meanwhile would go on holding it.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Directory {
    pub fn of(folder: &Folder) -> Self {
        Self(folder.path().join(BATCHES))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Creates it if need be, makes sure that it can be written, and takes a share of its lock.
    pub fn enter(&self) -> Result<Lock> {
        Folder::new(&self.0).create()?;
        let lock = self.lock()?;
        // Some systems have no locks. There, only `clean` is unsafe beside a run.
        let _ = lock.0.lock_shared();
        let ignore = self.0.join(".gitignore");
        if ignore.symlink_metadata().is_err() {
            Staged::new(&ignore, |out| out.write_all(GITIGNORE.as_bytes()))?.replace()?;
        }
        Staged::new(&self.0.join(LOCK), |_| Ok(()))?;
        Ok(lock)
    }

    /// The whole lock, unless a process is at work here.
    pub fn take_over(&self) -> Result<Option<Lock>> {
        let lock = self.lock()?;
        let is_busy = matches!(lock.0.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_busy).then_some(lock))
    }

    fn lock(&self) -> Result<Lock> {
        let path = self.0.join(LOCK);
        let mut options = OpenOptions::new();
        let file = options.read(true).append(true).create(true).open(&path);
        (file.map(Lock)).map_err(|cause| Error::unwritable(&path, cause))
    }

    /// Our files, in order of name. A log in a newer format is refused.
    pub fn files(&self) -> Result<Vec<(Role, PathBuf)>> {
        let mut files = match self.list() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            listed => listed.map_err(|cause| Error::unreadable(&self.0, cause))?,
        };
        files.sort_by(|(_, a), (_, b)| a.cmp(b));
        for (role, path) in &files {
            if let Role::Log(_) = role {
                Log::check_format(path)?;
            }
        }
        Ok(files)
    }

    fn list(&self) -> io::Result<Vec<(Role, PathBuf)>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.0)? {
            let entry = entry?;
            if let Some(role) = entry.file_name().to_str().and_then(Role::of)
                && entry.file_type()?.is_file()
            {
                files.push((role, entry.path()));
            }
        }
        Ok(files)
    }

    pub fn new_log(&self) -> Result<Writer> {
        let name = format!("{}-{:016x}.batches", Build::current(), random());
        Writer::create(self.0.join(name))
    }

    pub fn receipt(&self, shard: Shard) -> PathBuf {
        let (number, count) = (shard.number(), shard.count());
        self.0.join(format!("shard-{number}-of-{count}.receipt"))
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
            Staged::new(&copy, |out| out.write_all(&bytes))?.replace()?;
        }
        Ok(name)
    }
}

/// Keeps a copy of the running executable, which is at `original`, in `folder`.
pub(crate) fn keep_program(original: &Path, folder: &Folder) -> Result<PathBuf> {
    let directory = Directory::of(folder);
    let _lock = directory.enter()?;
    let copy = directory.0.join(format!("{}.program", Build::current()));
    if !copy.exists() {
        Staged::copy_of(original, &copy)?.replace()?;
    }
    Ok(copy)
}
