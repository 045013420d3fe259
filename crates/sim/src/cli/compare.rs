//! `sim compare`: each group of the user's own data against a control.

use std::cell::RefCell;

use analyses::compare::{self, Query, TEXT_KEYS};
use analyses::interval::Rows;
use clap::{ArgMatches, Command};
use input::Result;

use super::analysis::Analysis;
use super::data_options::Arguments;
use super::keys::{self, with_options};
use crate::registry::Registry;

/// Gives `command` an option for each key that a query may read.
pub(super) fn with_keys(command: Command, registry: &Registry) -> Command {
    keys::with_keys(command, &compare::params(registry), "The comparison")
        .mut_arg("by", |by| by.required(true))
        .mut_args(|option| match option.get_id().as_str() {
            "path" => option.help("Print the comparisons after every row"),
            _ => option,
        })
}

pub(super) fn run(arguments: &Arguments, matches: &ArgMatches, registry: &Registry) -> Result<()> {
    let params = compare::params(registry);
    let as_options = |error| with_options(error, &params);
    let mut settings = keys::settings(matches, &params);
    for key in TEXT_KEYS {
        if let Some(text) = matches.get_one::<String>(key.name) {
            settings.set_argument(key.name, text.as_str().into());
        }
    }
    let query = Query::new(&settings, registry).map_err(as_options)?;
    let mut analysis = Analysis::new(&arguments.source, &arguments.plot, &params, arguments.path)?;
    let columns = arguments.columns();
    let new = |rows| query.samples(columns.trials.is_some(), rows);
    let mut samples = vec![new(arguments.plot.rows(false))?];
    // A path forgets the times that it has printed, so it has samples of its own.
    samples.extend(arguments.path.then(|| new(Rows::All)).transpose()?);
    let samples = RefCell::new(samples);
    let new_rows = || query.new_rows(&mut samples.borrow_mut()[1]);
    let roster = analysis.read_records(columns, &new_rows, |record| {
        for own in samples.borrow_mut().iter_mut() {
            (own.push(record)).map_err(|fault| keys::as_options(fault, &params))?;
        }
        Ok(())
    })?;
    // No groups are known if the table's reader has gone before the end.
    if roster.is_empty() {
        return Ok(());
    }
    let answer = |own| query.answer(own, &roster, Vec::new()).map_err(as_options);
    let samples = samples.into_inner();
    let found = answer(&samples[0])?;
    let table = match samples.get(1) {
        Some(path) => answer(path)?.path()?,
        None => found.table(),
    };
    let notes = [&found.notes[..], std::slice::from_ref(&found.summary)].concat();
    analysis.write(&notes, &table, found.figure())
}
