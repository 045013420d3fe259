//! Replacing a folder's files, all or none, with no lock and no process to wait for.
//!
//! A writer stages its files in `TAG/TAG/`, where `TAG` is a name of its own, and renames the outer
//! folder to [`PENDING`]. A folder cannot be renamed onto one that holds anything, so at most one
//! update is pending. Every process that finds one finishes it, so a kill holds nobody up.
//!
//! Each step of finishing is a rename out of or into `PENDING/TAG/`, which is gone before the next
//! update can start. So a process that falls behind cannot touch the files of a later update.

use std::fs::{self, File};
use std::io::ErrorKind::{AlreadyExists, DirectoryNotEmpty};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use input::{Error, Result};
use tempfile::TempDir;

use super::files::{entries, is_temporary, temporary_names};
use super::ledger::{Ledger, LineEnds, checksum, is_file_name, refuse_foreign};
use super::manifest::{FILE, Manifest};

const PENDING: &str = ".sim-pending";
/// Together these outlast the minute for which NFS may remember what a folder held.
const ATTEMPTS: u32 = 4000;
const PAUSE: Duration = Duration::from_millis(20);

/// New files for a folder, on the disk but not yet in place. Dropping it removes them.
pub(super) struct Update<'a> {
    folder: &'a Path,
    outer: TempDir,
    inner: PathBuf,
}

impl<'a> Update<'a> {
    pub fn begin(folder: &'a Path) -> Result<Self> {
        let begin = || {
            let outer = temporary_names().tempdir_in(folder)?;
            let inner = (outer.path()).join(outer.path().file_name().unwrap_or_default());
            fs::create_dir(&inner)?;
            fs::write(inner.join(".gitignore"), "*\n")?;
            Ok(Self {
                folder,
                outer,
                inner,
            })
        };
        begin().map_err(|cause| Error::unwritable(&folder.join(FILE), cause))
    }

    /// Has `write` fill the file called `name`.
    pub fn stage(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.inner.join(name);
        let staged = File::create(&path).and_then(|mut file| {
            write(&mut file)?;
            file.sync_data()
        });
        staged.map_err(|cause| Error::unwritable(&self.folder.join(name), cause))
    }

    /// Puts the staged files in place, and removes our earlier ones that `files` does not list.
    pub fn commit(mut self, manifest: &Manifest, mut files: Ledger) -> Result<()> {
        let (folder, mut manifest) = (self.folder, manifest.clone());
        let mut staged = entries(&self.inner)?;
        staged.remove(".gitignore");
        for (name, path) in &staged {
            let own = checksum(path, LineEnds::Exact);
            let own = own.map_err(|cause| Error::unwritable(path, cause))?;
            files.0.insert(name.clone(), vec![own]);
        }
        manifest.files = Some(files.clone());
        self.stage(FILE, |out| out.write_all(manifest.text().as_bytes()))?;
        let (names, pending) = (Vec::from_iter(staged.into_keys()), folder.join(PENDING));
        let is_taken = |kind| matches!(kind, DirectoryNotEmpty | AlreadyExists) || pending.exists();
        retry(folder, || {
            claim(folder, &names)?
                .and(files.clone())
                .keep_spare(folder)?;
            match fs::rename(self.outer.path(), &pending) {
                Ok(()) => Ok(Some(())),
                Err(cause) if is_taken(cause.kind()) => Ok(None),
                Err(cause) => Err(Error::unwritable(&pending, cause)),
            }
        })?;
        self.outer.disable_cleanup(true);
        finish_pending(folder)
    }
}

/// Our files in `folder`. It refuses if any of `names` is there and is someone else's.
pub(super) fn claim(folder: &Path, names: &[String]) -> Result<Ledger> {
    between_updates(folder, |manifest| {
        let listed = manifest.as_ref().map(Manifest::ledger);
        let own = listed.unwrap_or_default().found_in(folder);
        let foreign = names.iter().filter(|name| own.is_foreign(folder, name));
        refuse_foreign(folder, foreign).map(|()| own)
    })
}

/// What `read` makes of `folder` and its manifest. It is called again if an update overlapped it.
pub(super) fn between_updates<T>(
    folder: &Path,
    read: impl Fn(Option<Manifest>) -> Result<T>,
) -> Result<T> {
    let path = folder.join(FILE);
    let snapshot = || {
        let written = fs::metadata(&path).and_then(|about| about.modified());
        (fs::read(&path).ok(), written.ok())
    };
    retry(folder, || {
        finish_pending(folder)?;
        let before = snapshot();
        let outcome = Manifest::read(&path).and_then(&read);
        let is_unchanged = pending_in(folder).is_empty() && snapshot() == before;
        is_unchanged.then_some(outcome).transpose()
    })
}

fn retry<T>(folder: &Path, attempt: impl Fn() -> Result<Option<T>>) -> Result<T> {
    for _ in 0..ATTEMPTS {
        match attempt()? {
            Some(outcome) => return Ok(outcome),
            None => sleep(PAUSE),
        }
    }
    Err(Error::Failure(format!(
        "cannot clear {}; if no sim is at work there, remove it",
        folder.join(PENDING).display()
    )))
}

fn pending_in(folder: &Path) -> Vec<PathBuf> {
    let updates = entries(&folder.join(PENDING)).unwrap_or_default();
    updates.into_values().collect()
}

/// Finishes the pending update, whether its writer is alive or not.
fn finish_pending(folder: &Path) -> Result<()> {
    for update in pending_in(folder) {
        finish(folder, |name| update.join(name), &update.join(".removed"))?;
        // Without its manifest, what is left of an update is only litter.
        let _ = fs::remove_file(update.join(FILE));
        let _ = fs::remove_dir_all(update);
    }
    let _ = fs::remove_dir(folder.join(PENDING));

    // Version 0.1.0 staged its files beside their places, and listed them in the manifest.
    let Some(Manifest { pending, .. }) = Manifest::read(&folder.join(FILE))? else {
        return Ok(());
    };
    let staged = |name: &str| match pending.get(name) {
        Some(temporary) if is_temporary(temporary) => folder.join(temporary),
        _ => PathBuf::new(),
    };
    finish(folder, staged, &staged(FILE).with_extension("removed"))
}

/// Moves each file from where it is `staged`, the manifest last. Stale files leave through `bin`.
fn finish(folder: &Path, staged: impl Fn(&str) -> PathBuf, bin: &Path) -> Result<()> {
    let rename = |from: &Path, to: &Path| match fs::rename(from, to) {
        Err(cause) if from.exists() => Err(Error::unwritable(to, cause)),
        _ => Ok(()),
    };
    let steps = || {
        let Some(after) = Manifest::read(&staged(FILE))? else {
            return Ok(());
        };
        let new = after.ledger();
        let names = new.0.keys().filter(|name| is_file_name(name));
        let (waiting, placed): (Vec<_>, Vec<_>) = names.partition(|name| staged(name).exists());
        let before = Manifest::read(&folder.join(FILE))?;
        let old = before.as_ref().map(Manifest::ledger).unwrap_or_default();
        let own = old.and(new.clone()).found_in(folder);
        // Figures whose tables have been replaced since they were drawn are dropped.
        if placed.iter().any(|name| own.contradicts(&new, name)) {
            return Ok(());
        }
        let in_the_way = waiting.iter().filter(|name| own.is_foreign(folder, name));
        // One that is no longer staged has just been put there by another process.
        refuse_foreign(folder, in_the_way.filter(|name| staged(name).exists()))?;
        for name in own.0.keys().filter(|name| !new.0.contains_key(*name)) {
            rename(&folder.join(name), bin)?;
        }
        let _ = fs::remove_file(bin);
        let mut names = waiting.into_iter().map(String::as_str).chain([FILE]);
        names.try_for_each(|name| rename(&staged(name), &folder.join(name)))
    };
    // A step fails harmlessly if another process has finished the update meanwhile.
    match steps() {
        Err(_) if !staged(FILE).exists() => Ok(()),
        outcome => outcome,
    }
}
