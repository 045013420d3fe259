//! `sim CONFIG...`: the main job.

use std::path::{Path, PathBuf};
use std::time::Instant;

use input::config::nearest;
use input::{Error, Result};
use output::text::counted;

use super::configs::{Options, Task};
use super::saving::{announce, deliver, with_store};
use super::stdout::print;
use super::threads::Threads;
use super::watch::watched;
use crate::registry::Registry;
use crate::store::Shard;
use crate::{Runner, Store};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// The experiments to run
    #[arg(required = true, value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    threads: Threads,
    /// Do only share I of N, counting from 1, for `sim merge` to join
    #[arg(long, value_name = "I/N", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Neither save runs nor reuse saved ones
    #[arg(long, conflicts_with = "shard")]
    no_save: bool,
}

/// Checks every config and every folder, and only then starts to work.
pub(super) fn run(arguments: &Arguments, sim: &clap::Command, registry: &Registry) -> Result<()> {
    if let Some(first) = arguments.configs.first() {
        refuse_stray_word(first, sim)?;
    }
    let mut tasks = arguments.options.tasks(&arguments.configs, registry)?;
    let runner = arguments.threads.runner()?;
    (tasks.iter()).try_for_each(|task| runner.admit(&task.experiment).map(drop))?;
    tasks.iter_mut().try_for_each(Task::prepare)?;
    if let Some(shard) = arguments.shard {
        return (tasks.iter()).try_for_each(|task| run_shard(&runner, task, shard));
    }
    let mut mismatches = Vec::new();
    for task in &tasks {
        let (experiment, folder, start) = (&task.experiment, &task.folder, Instant::now());
        let report = if arguments.no_save {
            watched(|watcher| runner.run(experiment, watcher))?
        } else {
            let store = Store::open(folder, experiment)?;
            announce(&store);
            with_store(store, |store, watcher| runner.resume(store, watcher))?
        };
        mismatches.extend(deliver(&runner, &report, folder, start)?);
    }
    if mismatches.is_empty() {
        return Ok(());
    }
    Err(Error::Failure(mismatches.join("\n       ")))
}

/// Any first word that is not a command is taken for a config, so a slip needs its own message.
fn refuse_stray_word(first: &Path, sim: &clap::Command) -> Result<()> {
    let is_word = |word: &&str| {
        word.chars()
            .all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    let Some(word) = first.to_str().filter(is_word).filter(|_| !first.exists()) else {
        return Ok(());
    };
    let commands = sim
        .get_subcommands()
        .filter(|command| !command.is_hide_set());
    let advice = match nearest(word, commands.map(|command| command.get_name())) {
        _ if first.with_extension("toml").exists() => format!("did you mean `{word}.toml`?"),
        Some(command) if command == word => "a command goes before any option".to_owned(),
        Some(command) => format!("did you mean `sim {command}`?"),
        None => "run a config with `sim CONFIG`, or see `sim --help`".to_owned(),
    };
    Err(Error::Input(format!(
        "there is no config called `{word}`; {advice}"
    )))
}

pub(super) fn run_shard(runner: &Runner, task: &Task, shard: Shard) -> Result<()> {
    let store = Store::open_shard(&task.folder, &task.experiment, &task.document, shard)?;
    announce(&store);
    let (runs, place) = (counted(store.wanted(), "run"), task.folder.path().display());
    with_store(store, |store, watcher| runner.fill(store, watcher))?;
    print(&format!(
        "Shard {shard} is done, with {runs} saved in {place}. Join the shards with `sim merge`.\n"
    ))
}
