//! The arguments that say which experiments, and which folders.

use std::path::{Path, PathBuf};

use input::config::Document;
use input::{Error, Result};
use kinds::kind::{HORIZON, RUNS, SEED};

use super::home::Home;
use super::keys::scalar;
use crate::Experiment;
use crate::experiment::is_figure_file;
use crate::registry::Registry;
use crate::report::Folder;

/// The keys of a config that an option can replace.
pub(super) const REPLACEABLE: [&str; 3] = [RUNS.name, HORIZON.name, SEED.name];

#[derive(clap::Args, Default)]
#[group(skip)]
pub(super) struct Options {
    /// The folder for the results; several configs each get a folder inside it [default: results/CONFIG]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the config's number of runs
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    runs: Option<String>,
    /// Replace the config's horizon
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    horizon: Option<String>,
    /// Replace the config's seed
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<String>,
}

/// A checked config, and where its results go.
pub(super) struct Task {
    pub document: Document,
    pub experiment: Experiment,
    pub folder: Folder,
    /// How the folder was chosen, unless the user named it.
    pub home: Option<Home>,
}

impl Task {
    /// Makes sure, before any work, that the results can be stored.
    pub fn prepare(&mut self) -> Result<()> {
        self.folder.prepare(self.experiment.outputs())?;
        while let Some(home) = &self.home
            && !home.take(&self.folder, &self.experiment)?
        {
            self.folder = home.find(&self.experiment)?;
            self.folder.prepare(self.experiment.outputs())?;
        }
        Ok(())
    }
}

impl Options {
    /// Those that replace no key, and may name the folder.
    pub fn for_folder(out: Option<&Path>) -> Self {
        let out = out.map(Path::to_owned);
        Self {
            out,
            ..Self::default()
        }
    }

    /// Checks every config, and writes nothing.
    pub fn tasks(&self, configs: &[PathBuf], registry: &Registry) -> Result<Vec<Task>> {
        let mut tasks: Vec<Task> = Vec::new();
        for path in configs {
            let document = self.document(path)?;
            let experiment = Experiment::new(&document, registry)?;
            let (mut folder, home) = self.first_choice(path, configs.len());
            if let Some(home) = &home {
                folder = home.find(&experiment)?;
            }
            if tasks.iter().any(|task| task.folder.path() == folder.path()) {
                return Err(Error::Input(format!(
                    "two configs would both write to {}; rename one, or run them apart with --out",
                    folder.path().display()
                )));
            }
            tasks.push(Task {
                document,
                experiment,
                folder,
                home,
            });
        }
        Ok(tasks)
    }

    /// The folder that the user named, or else the one named after this one of so many `configs`.
    fn first_choice(&self, config: &Path, configs: usize) -> (Folder, Option<Home>) {
        if let (Some(out), 1) = (&self.out, configs) {
            return (Folder::new(out), None);
        }
        let root = self.out.as_deref().unwrap_or(Path::new("results"));
        let plain = root.join(config.file_stem().unwrap_or_default());
        (Folder::new(&plain), Home::new(&plain, config))
    }

    fn document(&self, path: &Path) -> Result<Document> {
        let mut document = Document::read(path)?;
        if is_figure_file(&document) {
            let file = path.display();
            return Err(Error::Input(format!(
                "{file} has [[panel]] tables, so it is a figure file; draw it with `sim plot {file}`"
            )));
        }
        let options = [&self.runs, &self.horizon, &self.seed];
        for (key, text) in REPLACEABLE.into_iter().zip(options) {
            if let Some(text) = text {
                document.set_argument(key, scalar(text));
            }
        }
        Ok(document)
    }
}
