//! `sim detect`: the changes in the user's own data.

use std::cell::RefCell;

use analyses::detect::{self, Alarm, Watch};
use clap::{ArgMatches, Command};
use input::Result;

use super::analysis::Analysis;
use super::data_options::{Plot, Source};
use super::keys::{self, with_options};
use crate::registry::Registry;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    plot: Plot,
}

/// Gives `command` an option for each key that a watch may read.
pub(super) fn with_keys(command: Command, registry: &Registry) -> Command {
    keys::with_keys(command, &detect::params(registry), "The detector")
}

pub(super) fn run(arguments: &Arguments, matches: &ArgMatches, registry: &Registry) -> Result<()> {
    let params = detect::params(registry);
    let as_options = |error| with_options(error, &params);
    let watch = Watch::new(&keys::settings(matches, &params), registry);
    let watch = RefCell::new(watch.map_err(as_options)?);
    let mut analysis = Analysis::new(&arguments.source, &arguments.plot, &params, true)?;
    let new_rows = || watch.borrow_mut().new_alarms().map(Alarm::table);
    analysis.read_numbers(&new_rows, |row, x| watch.borrow_mut().push(row, x))?;
    let rows = new_rows().map_err(as_options)?;
    let findings = watch.borrow().findings().map_err(as_options)?;
    analysis.write(&findings.notes, &rows, Ok(findings.figure))
}
