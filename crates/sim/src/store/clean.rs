//! Removing saved runs: those that a config does not use, and those that are damaged.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use input::{Error, Result};

use super::directory::{Directory, Role};
use super::identity::{Build, key, random};
use super::log::{Log, pack};
use super::presence::Presence;
use super::receipt::{Receipt, Signature};
use crate::Experiment;
use crate::report::Folder;
use crate::report::{remove, remove_leftovers};

/// What [`clean`] removed, or would remove.
#[derive(Debug, Default)]
pub struct Cleaning {
    /// The runs that stay.
    pub kept: u64,
    /// The runs that go: those of other settings or builds, and those that are surplus or damaged.
    pub removed: u64,
}

/// Removes from `folder` the saved runs that `experiment` does not use, and whatever only other
/// experiments' shards need. Tables and figures stay. With `dry_run` it only counts.
pub fn clean(folder: &Folder, experiment: &Experiment, dry_run: bool) -> Result<Cleaning> {
    let (directory, mut cleaning) = (Directory::of(folder), Cleaning::default());
    if !directory.path().is_dir() {
        return Ok(cleaning);
    }
    let _presence = Presence::to_clean(directory.path())?;
    let files = directory.files()?;
    let mut unused = unused_by_shards(&files, &Signature::new(experiment))?;
    // For each job, which of its runs no batch has been kept for yet.
    let jobs = experiment.jobs().iter();
    let mut wanted: HashMap<_, _> =
        (jobs.filter_map(|job| Some((key(job)?, vec![true; job.runs as usize])))).collect();
    let mut mixed = Vec::new();
    let logs = files
        .iter()
        .filter(|(role, _)| matches!(role, Role::Log(..)));
    for (_, path) in logs {
        let mut log = Log::open(path)?;
        let mut has_surplus = log.is_damaged;
        for batch in std::mem::take(&mut log.batches) {
            let Range { start, end } = batch.runs;
            let of_job = wanted.get_mut(&batch.key).map_or(&mut [][..], |own| own);
            let [first, last] = [start, end].map(|run| of_job.len().min(run as usize));
            if of_job[first..last].contains(&true) && log.read(&batch)?.is_some() {
                of_job[first..last].fill(false);
                cleaning.kept += end - start;
                log.batches.push(batch);
            } else {
                cleaning.removed += end - start;
                has_surplus = true;
            }
        }
        if log.batches.is_empty() {
            unused.push(path.clone());
        } else if has_surplus {
            mixed.push(log);
        }
    }
    if !dry_run {
        // Removing comes first, to make room on a full disk.
        remove_leftovers(folder.path());
        remove_leftovers(directory.path());
        unused.iter().try_for_each(|path| remove(path))?;
        mixed.iter().try_for_each(|log| rewrite(&directory, log))?;
    }
    Ok(cleaning)
}

/// The receipts, configs, data and programs among `files` that no shard with `signature` needs.
fn unused_by_shards(files: &[(Role, PathBuf)], signature: &Signature) -> Result<Vec<PathBuf>> {
    let (mut unused, mut needed_data) = (Vec::new(), HashSet::new());
    for (role, path) in files {
        match role {
            Role::Receipt(_) | Role::Frozen => match Receipt::read(path)? {
                Some(receipt) if receipt.signature == *signature => {
                    needed_data.extend(receipt.data.values().map(|copy| path.with_file_name(copy)));
                }
                _ => unused.push(path.clone()),
            },
            Role::Program(build) if *build != Build::current() => unused.push(path.clone()),
            _ => {}
        }
    }
    let data = files.iter().filter(|(role, _)| *role == Role::Data);
    unused.extend((data.map(|(_, path)| path.clone())).filter(|path| !needed_data.contains(path)));
    Ok(unused)
}

/// Moves the batches that `log` lists to a new file, and removes the old one.
fn rewrite(directory: &Directory, log: &Log) -> Result<()> {
    let mut writer = directory.new_log(random())?;
    let copied = log.batches.iter().try_for_each(|batch| {
        // It was sound a moment ago, so a failure to read it must not cost the only copy.
        let lost = || Error::unreadable(&log.path, "a batch could not be read again");
        let records = log.records(batch).ok_or_else(lost)?;
        writer.append(&pack(batch.key, batch.runs.start, batch.width, &records))
    });
    match copied.and_then(|()| writer.sync()) {
        Ok(()) => remove(&log.path),
        Err(error) => remove(&writer.path).and(Err(error)),
    }
}
