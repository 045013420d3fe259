//! The folder that a config's results go to when the user names none.
//!
//! It is named after the config's file, and remembers which config that was. Another config of the
//! same name gets another folder.

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::iter::repeat_n;
use std::path::{self, Path, PathBuf};

use input::{Error, Result};

use crate::Experiment;
use crate::report::Folder;
use crate::report::{create_file, entries, replace_file};

/// The file that holds the path of a folder's config.
const OWNER: &str = ".sim-config";

pub(super) struct Home {
    /// The folder that is named after the config alone, such as `results/a`.
    plain: PathBuf,
    /// The name for when that is taken, such as `new-a` for `new/a.toml`.
    longer: String,
    /// The folder that holds `results`. Paths start here, so that they survive a move or a clone.
    base: PathBuf,
    /// The config's path from `base`.
    owner: String,
}

/// Whose a folder is, from the most suitable to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ownership {
    Ours,
    /// Its config is gone, and its results are those of ours.
    Moved,
    Free,
    Taken,
}

impl Home {
    /// For `config`, whose first choice is the folder `plain`. A pipe has no path to remember.
    pub fn new(plain: &Path, config: &Path) -> Option<Self> {
        let root = path::absolute(plain.parent()?).ok()?;
        let base = root.parent().unwrap_or(&root);
        let base = base.canonicalize().unwrap_or_else(|_| base.to_owned());
        let real = config.canonicalize().ok().filter(|real| real.is_file())?;
        let parent = real.parent()?.file_name().unwrap_or_default();
        Some(Self {
            plain: plain.to_owned(),
            longer: format!("{}-{}", parent.display(), plain.file_name()?.display()),
            owner: relative(&base, &real),
            base,
        })
    }

    /// The folder that is the config's already, or else the first that is free. It writes nothing.
    pub fn find(&self, experiment: &Experiment) -> Result<Folder> {
        let mut best = (self.ownership(&self.plain, experiment)?, self.plain.clone());
        let numbered = (2..).map(|number| format!("{}-{number}", self.longer));
        for name in [self.longer.clone()].into_iter().chain(numbered) {
            let path = self.plain.with_file_name(name);
            let ownership = self.ownership(&path, experiment)?;
            if ownership < best.0 {
                best = (ownership, path.clone());
            }
            if best.0 == Ownership::Ours || !path.exists() {
                break;
            }
        }
        Ok(Folder::new(best.1))
    }

    /// Makes `folder` the config's, unless another config has taken it since it was found.
    pub fn take(&self, folder: &Folder, experiment: &Experiment) -> Result<bool> {
        let (file, line) = (folder.path().join(OWNER), format!("{}\n", self.owner));
        match self.ownership(folder.path(), experiment)? {
            Ownership::Ours => Ok(true),
            Ownership::Moved => replace_file(&file, line).map(|()| true),
            Ownership::Free => match create_file(&file, line) {
                Err(_) if file.exists() => self.take(folder, experiment),
                created => created.map(|()| true),
            },
            Ownership::Taken => Ok(false),
        }
    }

    fn ownership(&self, folder: &Path, experiment: &Experiment) -> Result<Ownership> {
        // One that is being taken has only hidden files until it has an owner, so list it first.
        let is_unused =
            entries(folder).is_ok_and(|all| all.keys().all(|name| name.starts_with(".sim-")));
        let file = folder.join(OWNER);
        let has_our_results = || {
            let stored = Folder::new(folder).manifest().ok().flatten();
            stored.is_some_and(|stored| stored.config == *experiment.config())
        };
        Ok(match fs::read_to_string(&file) {
            Ok(line) => match line.trim_end_matches(['\r', '\n']) {
                owner if owner == self.owner => Ownership::Ours,
                owner if !self.base.join(owner).exists() && has_our_results() => Ownership::Moved,
                _ => Ownership::Taken,
            },
            Err(cause) if !matches!(cause.kind(), NotFound | NotADirectory) => {
                return Err(Error::unreadable(&file, cause));
            }
            // Version 0.1.0 used the plain name, and kept no owner.
            Err(_) if is_unused || folder == self.plain => Ownership::Free,
            Err(_) => Ownership::Taken,
        })
    }
}

/// The way from `base` to `file`, spelt alike on every system.
fn relative(base: &Path, file: &Path) -> String {
    let shared = base.iter().zip(file).take_while(|(a, b)| a == b).count();
    let up = repeat_n("..".into(), base.iter().count() - shared);
    let down = file.iter().skip(shared).map(|part| part.to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
