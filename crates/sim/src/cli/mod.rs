//! The command line. It is the only part of the crate that prints.

mod analysis;
mod check;
mod compare;
mod completions;
mod configs;
mod data_options;
mod detect;
mod home;
mod init;
mod interval;
mod keys;
mod plot;
mod region;
mod run;
mod saving;
mod sbatch;
mod slurm;
mod stdout;
mod table_options;
mod threads;
mod watch;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::registry::Registry;
use stdout::print;

/// Bandit experiments, from a TOML file to tables and figures.
#[derive(Parser)]
#[command(
    name = "sim",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true,
    after_help = "To begin: sim init && sim experiment.toml"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Validate configs, and estimate the time and memory that they need
    Check(check::Arguments),
    /// Print a confidence interval for your own data
    Interval(data_options::Arguments),
    /// Compare each group of your own data with a control
    Compare(data_options::Arguments),
    /// Print the alarms and the estimated change points in your own data
    Detect(detect::Arguments),
    /// List every type, or give one's formula and keys
    List {
        /// The type to describe
        #[arg(value_name = "TYPE")]
        name: Option<String>,
        /// Describe every type, as a Markdown page
        #[arg(long, conflicts_with = "name")]
        markdown: bool,
    },
    /// Write a starter config
    Init(init::Arguments),
    /// Draw saved results in another style, or several experiments as one figure
    Plot(plot::Arguments),
    /// Join the shards of an experiment into its tables and figures
    Merge(saving::MergeArguments),
    /// Write Slurm scripts for a job array of shards and its merge
    Slurm(slurm::Arguments),
    /// Do one share of an experiment that `sim slurm` has queued
    #[command(hide = true)]
    SlurmShard(slurm::ShardArguments),
    /// Submit the jobs that `sim slurm` has written
    #[command(hide = true)]
    SlurmSubmit(sbatch::Arguments),
    /// Remove the saved runs that a config does not use
    Clean(saving::CleanArguments),
    /// Print a script that completes commands and options in your shell
    Completions(completions::Arguments),
}

/// Runs the `sim` command against `registry`, and returns its exit status.
/// `arguments` starts with the program's name.
pub fn run(registry: &Registry, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = || {
        Arguments::command()
            .mut_subcommand("init", |command| init::with_names(command, registry))
            .mut_subcommand("plot", plot::with_keys)
            .mut_subcommand("interval", |command| interval::with_keys(command, registry))
            .mut_subcommand("compare", |command| compare::with_keys(command, registry))
            .mut_subcommand("detect", |command| detect::with_keys(command, registry))
    };
    let parsed = (command().try_get_matches_from(arguments))
        .and_then(|matches| Ok((Arguments::from_arg_matches(&matches)?, matches)));
    let (arguments, matches) = match parsed {
        Ok(parsed) => parsed,
        Err(usage) => {
            // With nowhere to print, the status is all that can be said.
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    let matches = matches.subcommand().map_or(&matches, |(_, own)| own);
    let outcome = match arguments.command {
        None => run::run(&arguments.run, &Arguments::command(), registry),
        Some(Command::Check(arguments)) => check::run(&arguments, registry),
        Some(Command::Interval(arguments)) => interval::run(&arguments, matches, registry),
        Some(Command::Compare(arguments)) => compare::run(&arguments, matches, registry),
        Some(Command::Detect(arguments)) => detect::run(&arguments, matches, registry),
        Some(Command::List { markdown: true, .. }) => print(&registry.markdown()),
        Some(Command::List { name, .. }) => registry
            .listing(name.as_deref())
            .and_then(|text| print(&text)),
        Some(Command::Init(arguments)) => init::run(&arguments, registry),
        Some(Command::Plot(arguments)) => plot::run(&arguments, matches, registry),
        Some(Command::Completions(arguments)) => completions::run(&arguments, command(), registry),
        Some(Command::Merge(arguments)) => saving::merge(&arguments, registry),
        Some(Command::Slurm(arguments)) => slurm::run(&arguments, registry),
        Some(Command::SlurmShard(arguments)) => slurm::shard(&arguments, registry),
        Some(Command::SlurmSubmit(arguments)) => sbatch::submit(&arguments),
        Some(Command::Clean(arguments)) => saving::clean(&arguments, registry),
    };
    outcome.map_or_else(
        |error| {
            let _ = writeln!(io::stderr(), "error: {error}");
            error.exit_status()
        },
        |()| 0,
    )
}
