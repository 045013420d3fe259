//! Work on saved runs: what every such command tells the user, and `merge` and `clean`.

use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanCount;
use input::{Error, Result};
use output::text::counted;

use super::configs::{Options, REPLACEABLE, Task};
use super::stdout::{print, warn};
use super::threads::Threads;
use super::watch::watched;
use crate::registry::Registry;
use crate::report::{Folder, Report};
use crate::runner::Watcher;
use crate::store::{self, Merge};
use crate::{Runner, Store};

/// Says which runs will be reused.
pub(super) fn announce(store: &Store) {
    // A failure to print is reported with the results, and must not cost them.
    let _ = store.announcement().map(|line| print(&line));
}

/// Does `work` and closes `store`. It reports damage, and on a failure says what is safe.
pub(super) fn with_store<T>(
    store: Store,
    work: impl FnOnce(&Store, &mut Watcher) -> Result<T>,
) -> Result<T> {
    let outcome = watched(|watcher| work(&store, watcher));
    store.conclude(outcome, |damage| warn([damage]))
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct MergeArguments {
    /// The folders that the shards wrote to
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the results [default: the first DIR]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn merge(arguments: &MergeArguments, registry: &Registry) -> Result<()> {
    let start = Instant::now();
    let folders: Vec<_> = arguments.folders.iter().map(Folder::new).collect();
    let merge = Merge::gather(&folders, registry)?;
    let out = Folder::new(arguments.out.as_ref().unwrap_or(&arguments.folders[0]));
    out.prepare(merge.experiment().outputs())?;
    let (runner, store) = (arguments.threads.runner()?, merge.store(&out)?);
    let shards = counted(merge.shards().into(), "shard");
    let joined = format!("Joined {} from {shards}.\n", counted(store.wanted(), "run"));
    let mut report = with_store(store, |store, watcher| runner.resume(store, watcher))?;
    report.text.insert_str(0, &joined);
    let mismatch = deliver(&runner, &report, &out, start)?;
    mismatch.map(Error::Failure).map_or(Ok(()), Err)
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct CleanArguments {
    /// The experiments whose runs are to stay
    #[arg(required = true, value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Only say what would be removed
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn clean(arguments: &CleanArguments, registry: &Registry) -> Result<()> {
    if let Some(folder) = arguments.configs.iter().find(|path| path.is_dir()) {
        return Err(Error::Input(format!(
            "{0} is a folder; name the config whose runs are to stay: sim clean CONFIG --out {0}",
            folder.display()
        )));
    }
    let (remove, keep) = if arguments.dry_run {
        ("Would remove", "keep")
    } else {
        ("Removed", "kept")
    };
    let tasks = arguments.options.tasks(&arguments.configs, registry)?;
    tasks.iter().try_for_each(check_arguments)?;
    for task in tasks {
        let cleaning = store::clean(&task.folder, &task.experiment, arguments.dry_run)?;
        let removed = counted(cleaning.removed, "saved run");
        let kept = HumanCount(cleaning.kept);
        let place = task.folder.path().display();
        print(&format!(
            "{remove} {removed} from {place}, and {keep} {kept}.\n"
        ))?;
    }
    Ok(())
}

/// Refuses to clean if an argument of the last run may have been forgotten, which would cost the
/// runs behind the folder's tables.
fn check_arguments(task: &Task) -> Result<()> {
    let Some(stored) = task.folder.manifest()? else {
        return Ok(());
    };
    for key in REPLACEABLE {
        if let Some((theirs, ours)) = stored
            .config
            .get(key)
            .zip(task.experiment.config().get(key))
            && theirs != ours
            && !task.document.has_argument(key)
        {
            return Err(Error::Input(format!(
                "the results in {} have {key} = {theirs}, and the config has {ours}; \
                 say whose runs are to stay, with --{key} {theirs} or --{key} {ours}",
                task.folder.path().display()
            )));
        }
    }
    Ok(())
}

/// Prints and stores `report`, and says how it differs from published values, if it does.
pub(super) fn deliver(
    runner: &Runner,
    report: &Report,
    folder: &Folder,
    start: Instant,
) -> Result<Option<String>> {
    // Neither a failure to print nor a failure to store may cost the other.
    let printed = print(&report.text);
    runner.install(|| folder.store(report)).and(printed)?;
    warn(report.warnings());
    let (place, seconds) = (folder.path().display(), start.elapsed().as_secs_f64());
    print(&format!(
        "Tables and figures are in {place} ({seconds:.1} s)\n"
    ))?;
    let mismatch = report.check_published().err();
    Ok(mismatch.map(|error| format!("{error} in {place}")))
}
