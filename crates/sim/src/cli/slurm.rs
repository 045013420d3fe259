//! `sim slurm`: a job array of shards, and the merge that waits for it.

use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, slice};

use input::{Error, Result, limits};

use super::configs::{Options, Task};
use super::run::run_shard;
use super::sbatch::{self, LONGEST_ARRAY};
use super::stdout::print;
use super::threads::{Threads, thread_count};
use crate::Experiment;
use crate::registry::Registry;
use crate::report::Folder;
use crate::report::{refuse_foreign, replace_file};
use crate::store::{Shard, check_shardable, freeze, keep_program, library, thaw};

const SUBMIT: &str = "submit.sh";
/// A script's last line is this and the checksum of the rest.
const CHECKSUM: &str = "# sim replaces this file only while it is unedited: ";

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// The experiment
    #[arg(value_name = "CONFIG")]
    config: PathBuf,
    /// The number of jobs to share it among
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::SHARDS)))]
    shards: u32,
    #[command(flatten)]
    options: Options,
    /// The number of CPUs, and so of threads, for each shard
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: u16,
    /// Submit the jobs, as well as writing their scripts
    #[arg(long)]
    submit: bool,
    /// Options for sbatch, such as --time=2:00:00 --partition=long
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    sbatch: Vec<String>,
}

pub(super) fn run(arguments: &Arguments, registry: &Registry) -> Result<()> {
    let configs = slice::from_ref(&arguments.config);
    let mut task = arguments.options.tasks(configs, registry)?.remove(0);
    check_shardable(&task.experiment)?;
    sbatch::Options::sort(&arguments.sbatch, arguments.shards)?;
    task.prepare()?;
    let place = Folder::new(task.folder.path().join("slurm"));
    place.create()?;
    let frozen = freeze(&task.folder, &task.experiment, &task.document)?;
    let scripts = arguments.scripts(&program(&task.folder)?, &frozen, &task.folder, &place)?;
    write(&place, &scripts)?;
    let (submit, place) = (place.path().join(SUBMIT), place.path().display());
    print(&format!(
        "Wrote the scripts in {place}, where the jobs' logs will go.\n"
    ))?;
    if !arguments.submit {
        return print(&format!(
            "Submit the jobs with: sh {}\n",
            quoted_path(&submit)?
        ));
    }
    sbatch::output_of(
        Command::new("sh")
            .arg("--")
            .arg(&submit)
            .stdout(Stdio::inherit()),
    )
    .map(drop)
}

/// What each job of the array is started with.
#[derive(clap::Args)]
#[group(skip)]
pub(super) struct ShardArguments {
    /// The copy of the config that `sim slurm` kept
    frozen: PathBuf,
    /// Its share, as I/N
    shard: Shard,
    /// The folder for the results
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn shard(arguments: &ShardArguments, registry: &Registry) -> Result<()> {
    let document = thaw(&arguments.frozen)?;
    let task = Task {
        experiment: Experiment::new(&document, registry)?,
        document,
        folder: Folder::new(&arguments.out),
        home: None,
    };
    run_shard(&arguments.threads.runner()?, &task, arguments.shard)
}

impl Arguments {
    /// No path stands in an `#SBATCH` line, whose quoting is not the shell's.
    fn scripts(
        &self,
        program: &Path,
        frozen: &Path,
        out: &Folder,
        place: &Folder,
    ) -> Result<[(&'static str, String); 3]> {
        let (shards, threads) = (self.shards, self.threads);
        let absolute_place = absolute(place.path())?;
        let [program, frozen, out, place] =
            [program, frozen, out.path(), place.path()].map(quoted_path);
        let (program, frozen, out, place) = (program?, frozen?, out?, place?);
        // Slurm reads a log's whole path as a pattern, unless that holds a backslash.
        let logs = if absolute_place.contains('\\') {
            absolute_place.replace('\\', r"\\")
        } else {
            absolute_place.replace('%', "%%")
        };
        let logs = quoted(&logs);
        let options: Vec<_> = self.sbatch.iter().map(|option| quoted(option)).collect();
        let options = options.join(" ");
        let first_array = LONGEST_ARRAY.min(shards);
        let array = format!(
            r#"#!/bin/sh
#SBATCH --job-name=sim-shard
#SBATCH --array=1-{first_array}
#SBATCH --cpus-per-task={threads}
#SBATCH --open-mode=append
#SBATCH --requeue
# A shard that is requeued or submitted again computes only the runs that it has not saved.
# An argument gives the number of shards in earlier arrays.
exec {program} slurm-shard {frozen} "$((${{1:-0}} + SLURM_ARRAY_TASK_ID))/{shards}" {out} --threads {threads}
"#
        );
        let merge = format!(
            r#"#!/bin/sh
#SBATCH --job-name=sim-merge
#SBATCH --open-mode=append
#SBATCH --requeue
exec {program} merge {out} --threads 1
"#
        );
        let submit = format!(
            r#"#!/bin/sh
# Submits the shards, and a merge that waits for them all to succeed. Any arguments are for sbatch.
exec {program} slurm-submit {place} {logs} {shards} -- {options} "$@"
"#
        );
        Ok([
            ("shards.sbatch", array),
            ("merge.sbatch", merge),
            (SUBMIT, submit),
        ])
    }
}

/// What the jobs are to run: a copy of this executable, so that a rebuild cannot come between
/// them. If an interpreter has loaded this code, it is the script that was started.
fn program(folder: &Folder) -> Result<PathBuf> {
    let fault = |cause| Error::Failure(format!("cannot find the running program: {cause}"));
    let executable = env::current_exe().map_err(fault)?;
    match library().and(env::args_os().nth(1)) {
        Some(script) => Ok(script.into()),
        None => keep_program(&executable, folder),
    }
}

/// Writes all of `scripts`, or none if one would replace a file that is not as `sim` left it.
fn write(place: &Folder, scripts: &[(&str, String)]) -> Result<()> {
    let with_checksum =
        |text: &str| format!("{text}{CHECKSUM}{:08x}\n", crc32fast::hash(text.as_bytes()));
    let is_ours = |path: &Path| {
        let text = fs::read_to_string(path).unwrap_or_default();
        (text.rsplit_once(CHECKSUM)).is_some_and(|(script, _)| with_checksum(script) == text)
    };
    let is_foreign = |name: &&str| {
        let path = place.path().join(name);
        (path.symlink_metadata()).is_ok_and(|about| !(about.is_file() && is_ours(&path)))
    };
    let names = scripts.iter().map(|(name, _)| *name);
    refuse_foreign(place.path(), names.filter(is_foreign))?;
    (scripts.iter())
        .try_for_each(|(name, text)| replace_file(&place.path().join(name), with_checksum(text)))
}

/// `text` as one word of the shell, in which nothing is special.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn quoted_path(path: &Path) -> Result<String> {
    Ok(quoted(&absolute(path)?))
}

fn absolute(path: &Path) -> Result<String> {
    let path = path::absolute(path).map_err(|cause| Error::unreadable(path, cause))?;
    let fault = || Error::Input(format!("{} is not UTF-8; rename it", path.display()));
    path.to_str().map(str::to_owned).ok_or_else(fault)
}
