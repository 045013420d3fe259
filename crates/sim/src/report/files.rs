//! Writing files so that they appear whole or not at all, and listing and removing them.

use std::collections::BTreeMap;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use input::{Error, Result};
use tempfile::{Builder, TempPath};

const PREFIX: &str = ".sim-";
const SUFFIX: &str = ".tmp";
const RANDOM_CHARS: usize = 16;
/// Staging takes seconds, and no clock is wrong by this much.
const ABANDONED_AFTER: Duration = Duration::from_hours(24);

/// Writes a file, in place of any that is at `path`.
pub(crate) fn replace_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let write = || Ok(stage(path, bytes.as_ref())?.persist(path)?);
    write().map_err(|cause| Error::unwritable(path, cause))
}

/// Writes a file, unless one is at `path`.
pub(crate) fn create_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let write = || Ok(stage(path, bytes.as_ref())?.persist_noclobber(path)?);
    let taken = || format!("{} exists already; choose another name", path.display());
    write().map_err(|cause: io::Error| match cause.kind() {
        ErrorKind::AlreadyExists => Error::Input(taken()),
        _ => Error::unwritable(path, cause),
    })
}

/// Copies the file at `original` to `path`, with its permissions.
pub(crate) fn copy_file(original: &Path, path: &Path) -> Result<()> {
    let copy = || {
        let staged = stage(path, &fs::read(original)?)?;
        fs::set_permissions(&staged, original.metadata()?.permissions())?;
        Ok(staged.persist(path)?)
    };
    copy().map_err(|cause| Error::unwritable(path, cause))
}

/// Puts `bytes` on the disk, under a temporary name next to `path`.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(path);
    // `create_new` gives the permissions of an ordinary file, unlike tempfile's own.
    let mut file = temporary_names().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file.into_temp_path())
}

/// Makes temporary names that no other process has.
pub(super) fn temporary_names() -> Builder<'static, 'static> {
    let mut names = Builder::new();
    names.prefix(PREFIX).suffix(SUFFIX).rand_bytes(RANDOM_CHARS);
    names
}

/// Whether `name` is that of a staged file.
pub(super) fn is_temporary(name: &str) -> bool {
    let middle = name
        .strip_prefix(PREFIX)
        .and_then(|rest| rest.strip_suffix(SUFFIX));
    middle.is_some_and(|middle| {
        middle.len() == RANDOM_CHARS && middle.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// The name and the path of everything in `folder`, in order. A missing folder holds nothing.
pub(crate) fn entries(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let named = |entry: DirEntry| (entry.file_name().display().to_string(), entry.path());
    match fs::read_dir(folder).and_then(|all| all.map(|entry| entry.map(named)).collect()) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(BTreeMap::new()),
        listed => listed.map_err(|cause| Error::unreadable(folder, cause)),
    }
}

/// Removes, as far as it can, what killed processes staged in `folder` long ago.
pub(crate) fn remove_leftovers(folder: &Path) {
    for (name, path) in entries(folder).unwrap_or_default() {
        let written = || path.symlink_metadata()?.modified();
        let age = || written().ok()?.elapsed().ok();
        if is_temporary(&name) && age() > Some(ABANDONED_AFTER) {
            // It goes in one step, so that an owner who wakes up cannot find half of it.
            let bin = temporary_names().tempdir_in(folder);
            let _ = bin.and_then(|bin| fs::rename(path, bin.path().join("leftover")));
        }
    }
}

pub(crate) fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path)
        .map_err(|cause| Error::Failure(format!("cannot remove {}: {cause}", path.display())))
}
