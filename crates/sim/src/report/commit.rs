//! Replacing a folder's files, all or none, and only those that are ours.
//!
//! The manifest keeps a fingerprint of each file that `sim` wrote. A file without a matching
//! fingerprint is someone else's work, and is never replaced or removed.

use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use super::manifest::{self, Ledger, Pending};
use super::staged::{Returns, fingerprint, is_temporary};
use super::{BATCHES, Folder, Manifest, Staged, csv_name, remove, remove_leftovers};
use crate::{Error, Result};

impl Folder {
    /// Waits for the folder's lock, and finishes whatever a killed process left half done.
    /// Some systems cannot lock a folder. There, writers that overlap are not kept apart.
    pub(crate) fn settle(&self) -> Result<Option<File>> {
        let lock = File::open(self.path()).and_then(|folder| folder.lock().map(|()| folder));
        self.finish()?;
        if lock.is_ok() {
            remove_leftovers(self.path());
        }
        Ok(lock.ok())
    }

    /// Puts `files` in place, and removes the earlier files that are neither replaced nor in `kept`.
    ///
    /// Everything is on the disk before anything is replaced, so a full disk loses nothing. Then
    /// one rename decides: it installs a manifest that lists the renames still to do.
    pub(super) fn commit(
        &self,
        manifest: &Manifest,
        mut files: Vec<(String, Staged)>,
        kept: Ledger,
    ) -> Result<()> {
        let (mut both, mut new) = (self.own_files()?, kept);
        self.claim(files.iter().map(|(name, _)| name.clone()), &both)?;
        for (name, file) in &files {
            let fingerprint = file.fingerprint()?;
            let known = both.entry(name.clone()).or_default();
            known.push(fingerprint.clone());
            new.insert(name.clone(), vec![fingerprint]);
        }
        let stage =
            |path: &Path, text: String| Staged::new(path, |out| out.write_all(text.as_bytes()));
        let path = self.path().join(manifest::FILE);
        let after = stage(&path, manifest.text(&new, &Pending::new()))?;
        files.push((manifest::FILE.to_owned(), after));
        let pending = files.iter();
        let pending = pending.map(|(name, file)| (name.clone(), file.temporary_name()));
        let during = stage(&path, manifest.text(&both, &pending.collect()))?;
        if self.path().join(BATCHES).is_dir() {
            let text = toml::to_string(&both).expect("a ledger is plain data");
            stage(&self.spare_ledger(), text)?.replace()?;
        }
        during.replace()?;
        files.into_iter().for_each(|(_, file)| file.leave());
        self.finish()
    }

    /// Does the renames that the manifest lists, its own last. If staged files have been lost, the
    /// folder stays incomplete until the next run.
    fn finish(&self) -> Result<()> {
        let mut pending = (self.manifest()?.as_ref()).map_or_else(Pending::new, Manifest::pending);
        pending.retain(|name, temporary| is_file_name(name) && is_temporary(temporary));
        let at = |name: &str| self.path().join(name);
        let Some(last) = pending.remove(manifest::FILE) else {
            return Ok(());
        };
        let Some(after) = Manifest::read(&at(&last))? else {
            return Ok(());
        };
        let (own, new) = (self.own_files()?, after.ledger());
        let (waiting, moved): (Pending, Pending) =
            (pending.into_iter()).partition(|(_, temporary)| at(temporary).exists());
        if moved.keys().any(|name| own.get(name) != new.get(name)) {
            return Ok(());
        }
        self.claim(waiting.keys().cloned(), &own)?;
        let rename = |from: &str, to: &str| {
            fs::rename(at(from), at(to)).map_err(|cause| Error::unwritable(&at(to), cause))
        };
        (waiting.iter()).try_for_each(|(name, temporary)| rename(temporary, name))?;
        let mut stale = own.keys().filter(|name| !new.contains_key(*name));
        stale.try_for_each(|name| remove(&at(name)))?;
        rename(&last, manifest::FILE)
    }

    /// A copy of the ledger that git ignores. A checkout can change the manifest and leave an
    /// ignored table as it was, which must still be known for ours.
    fn spare_ledger(&self) -> PathBuf {
        self.path().join(BATCHES).join("sim.ledger")
    }

    /// The files that are as `sim` left them, each with its one fingerprint.
    pub(super) fn own_files(&self) -> Result<Ledger> {
        let spare = fs::read(self.spare_ledger()).unwrap_or_default();
        let mut ledger: Ledger = toml::from_slice(&spare).unwrap_or_default();
        for (name, known) in self.manifest()?.iter().flat_map(Manifest::ledger) {
            ledger.entry(name).or_default().extend(known);
        }
        let own = ledger.into_iter().filter_map(|(name, known)| {
            let path = self.path().join(&name);
            let is_plain = is_file_name(&name) && path.symlink_metadata().ok()?.is_file();
            let matching = |returns| {
                fingerprint(&path, returns)
                    .ok()
                    .filter(|actual| known.contains(actual))
            };
            let actual = is_plain
                .then(|| matching(Returns::Counted).or_else(|| matching(Returns::Ignored)))??;
            Some((name, vec![actual]))
        });
        Ok(own.collect())
    }

    /// A table that `sim` wrote, but not in the run that `manifest` describes.
    pub(super) fn table_of_another_run(&self, manifest: &Manifest) -> Result<Option<String>> {
        let (own, listed) = (self.own_files()?, manifest.ledger());
        let mut names = manifest
            .section("tables")?
            .keys()
            .map(|name| csv_name(name));
        Ok(names.find(|name| own.contains_key(name) && own.get(name) != listed.get(name)))
    }

    /// Refuses if any of `names` is here and is not among our `own` files.
    pub(super) fn claim(&self, names: impl Iterator<Item = String>, own: &Ledger) -> Result<()> {
        let exists = |name: &String| self.path().join(name).symlink_metadata().is_ok();
        let foreign: Vec<_> =
            (names.filter(|name| exists(name) && !own.contains_key(name))).collect();
        if foreign.is_empty() {
            return Ok(());
        }
        Err(self.refuse_foreign(&foreign))
    }

    /// The refusal to replace the files called `names`.
    pub(crate) fn refuse_foreign(&self, names: &[String]) -> Error {
        Error::Input(format!(
            "{} holds files that sim did not write, or that were edited since: {}. \
             Move them, or run the experiment into another folder with --out",
            self.path().display(),
            names.join(", "),
        ))
    }
}

/// Whether a name from a manifest stays inside its folder.
pub(super) fn is_file_name(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    matches!(
        (parts.next(), parts.next()),
        (Some(Component::Normal(_)), None)
    )
}
