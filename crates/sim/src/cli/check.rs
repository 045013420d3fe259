//! `sim check CONFIG...`: what a config would run, and at what cost.

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use figure::lettering_warning;
use input::Result;
use input::config::Document;

use super::stdout::{print, warn};
use super::threads::Threads;
use crate::Experiment;
use crate::registry::Registry;

/// The pilot ends by itself before this, unless it is held up inside one round.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// The configs
    #[arg(required = true, value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(arguments: &Arguments, registry: &Registry) -> Result<()> {
    for path in &arguments.configs {
        let experiment = Experiment::new(&Document::read(path)?, registry)?;
        let runner = arguments.threads.runner()?;
        let untimed = runner.admit(&experiment)?;
        let (file, outline) = (path.display(), experiment.outline());
        warn(lettering_warning(experiment.labels()));
        print(&format!("{file} is valid. It would run:\n{outline}"))?;
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(runner.estimate(&experiment)));
        let estimate = receiver.recv_timeout(PATIENCE).unwrap_or(Ok(untimed))?;
        print(&format!("{estimate}\n"))?;
    }
    Ok(())
}
