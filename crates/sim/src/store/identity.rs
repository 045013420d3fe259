//! What saved runs are filed under: the build that made them, and their job.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::time::SystemTime;
use std::{env, fmt, fs};

use kinds::job::Job;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

/// The identity of a linked program. Any change to any crate in it gives another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Build(pub u64);

impl Build {
    /// The build of the [library](set_library) or the executable that holds this code. If that
    /// cannot be told, it is drawn at random, so that nothing is reused.
    pub fn current() -> Self {
        static CURRENT: LazyLock<Build> = LazyLock::new(|| {
            let of_file = |path: &Path| Some(xxh3_64(&fs::read(path).ok()?));
            let known = match LIBRARY.get() {
                // After an upgrade under a running interpreter, the file holds other code than this.
                Some((path, loaded)) => of_file(path).filter(|_| written(path) == *loaded),
                None => (buildid::build_id().map(xxh3_64))
                    .or_else(|| of_file(&env::current_exe().ok()?)),
            };
            Build(known.unwrap_or_else(random))
        });
        *CURRENT
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A hash of everything that determines a job's runs.
pub(super) type Key = u128;

/// The key of `job`, unless it may not be saved.
pub(super) fn key(job: &Job) -> Option<Key> {
    let key = xxh3_128_with_seed(&job.fingerprint.to_le_bytes(), Build::current().0);
    job.identity.repeatable.then_some(key)
}

/// The shared library that holds this code, and when that file was written.
static LIBRARY: OnceLock<(PathBuf, Option<SystemTime>)> = OnceLock::new();

/// Says that this code was just loaded from the shared library at `path`, as a Python module is.
///
/// Saved runs are then filed under that file's contents. A library must call this before it saves
/// any: on macOS and Windows, the only build ID to be had is that of the program that loaded it.
pub fn set_library(path: PathBuf) {
    LIBRARY.get_or_init(|| (path.clone(), written(&path)));
}

/// The shared library that holds this code, unless an executable does.
pub(crate) fn library() -> Option<&'static Path> {
    LIBRARY.get().map(|(path, _)| path.as_path())
}

fn written(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

pub(super) fn random() -> u64 {
    RandomState::new().hash_one(std::process::id())
}
