//! What saved runs are filed under: the build that made them, and their job.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{fmt, fs};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::experiment::{Experiment, Job};

/// The identity of a linked program. Any change to any crate in it gives another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Build(pub u64);

impl Build {
    /// The build of the executable, or of the shared library such as a Python module, that holds
    /// this code. It comes from the linker's build ID, or else from the file's bytes. Failing both
    /// it is drawn at random, so that nothing is reused.
    pub fn current() -> Self {
        static CURRENT: LazyLock<Build> = LazyLock::new(|| {
            let of_file = || Some(xxh3_64(&fs::read(code_file()?).ok()?));
            let known = buildid::build_id().map(xxh3_64).or_else(of_file);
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

/// The key of each job, or none for one that may not be saved.
pub(super) fn keys(experiment: &Experiment) -> Vec<Option<Key>> {
    let key = |job: &Job| xxh3_128_with_seed(&job.fingerprint.to_le_bytes(), Build::current().0);
    let jobs = experiment.jobs().iter();
    jobs.map(|job| job.identity.repeatable.then(|| key(job)))
        .collect()
}

/// The file that this code was loaded from, on systems that list a process's mappings.
pub(crate) fn code_file() -> Option<PathBuf> {
    let here = code_file as fn() -> Option<PathBuf> as usize;
    let address = |hex| usize::from_str_radix(hex, 16).ok();
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    maps.lines().find_map(|line| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        let file = &line[line.find('/')?..];
        ((address(start)?..address(end)?).contains(&here)).then(|| file.into())
    })
}

pub(super) fn random() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn the_code_of_an_executable_is_found_in_it() {
        assert_eq!(super::code_file(), std::env::current_exe().ok());
    }
}
