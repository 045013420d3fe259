//! `sim init`: a config to start from.

use std::fs;
use std::path::PathBuf;

use clap::Command;
use input::config::choose;
use input::{Error, Result};

use super::stdout::print;
use crate::registry::Registry;
use crate::report::create_file;

macro_rules! shipped {
    ($extension:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../../configs/", $name, $extension)))),*]
    };
}

/// The starters beside that of each kind of experiment.
const CONFIGS: &[(&str, &str)] = shipped!(".toml":
    "batch", "bernoulli", "change", "contextual", "delay", "fixed-budget", "gaussian", "linear",
    "logistic", "long-horizon", "plays", "regression-sets", "replay", "risk", "sweep", "tightness"
);
/// The tables that the starters of these names read.
const TABLES: &[(&str, &str)] = shipped!(".csv": "contextual", "replay");

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// The file to create
    #[arg(default_value = "experiment.toml")]
    file: PathBuf,
    #[arg(long, default_value = "regret", value_name = "NAME")]
    experiment: String,
}

fn starters(registry: &Registry) -> impl Iterator<Item = (&str, &str)> {
    let kinds = registry.experiments.entries().iter();
    (kinds.map(|kind| (kind.name, kind.build.starter()))).chain(CONFIGS.iter().copied())
}

/// Lists the starters in the help of `command`.
pub(super) fn with_names(command: Command, registry: &Registry) -> Command {
    let names = Vec::from_iter(starters(registry).map(|starter| starter.0)).join(", ");
    command.mut_arg("experiment", |own| {
        own.help(format!("The starter: {names}"))
    })
}

pub(super) fn run(Arguments { file, experiment }: &Arguments, registry: &Registry) -> Result<()> {
    let starters = starters(registry).map(|starter| (starter.0, starter));
    let (name, config) = choose("experiment", experiment, starters).map_err(Error::Input)?;
    let mut written = file.display().to_string();
    // A file that is in the way stops both from being written.
    if let Some((_, table)) = TABLES.iter().find(|own| own.0 == name && !file.exists()) {
        let path = file.with_file_name(format!("{name}.csv"));
        if !fs::read(&path).is_ok_and(|found| found == table.as_bytes()) {
            create_file(&path, table)?;
            written += &format!(" and {}", path.display());
        }
    }
    create_file(file, config)?;
    print(&format!(
        "Wrote {written}. Run it with: sim {}\n",
        file.display()
    ))
}
