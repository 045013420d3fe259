//! `sim interval`: a confidence interval for the user's own data.

use std::cell::RefCell;

use analyses::interval::{self, Answer, Query};
use analyses::region;
use clap::{ArgMatches, Command};
use input::Result;

use super::analysis::Analysis;
use super::data_options::Arguments;
use super::keys::{self, with_options};
use crate::registry::Registry;

/// Gives `command` an option for each key that a query may read.
pub(super) fn with_keys(command: Command, registry: &Registry) -> Command {
    let params = interval::params(registry);
    let command = keys::with_keys(command, &params, "The bound and its keys");
    keys::with_keys(command, &region::KEYS, "Categories and vectors")
}

pub(super) fn run(arguments: &Arguments, matches: &ArgMatches, registry: &Registry) -> Result<()> {
    let params = [&interval::params(registry)[..], &region::KEYS].concat();
    let as_options = |error| with_options(error, &params);
    let settings = keys::settings(matches, &params);
    if region::is_asked(&settings) {
        return super::region::run(arguments, &settings, &params);
    }
    let query = Query::new(&settings, registry).map_err(as_options)?;
    let mut analysis = Analysis::new(&arguments.source, &arguments.plot, &params, arguments.path)?;
    analysis.caveat = query.caveat(true);
    let mut answer = match query.of_sums() {
        Some(answer) => arguments
            .refuse_data("--n and --sum", false)
            .map(|()| answer)?,
        None if arguments.has_records() => return of_records(arguments, &query, analysis),
        None => of_numbers(arguments, &query, &mut analysis)?,
    };
    let (notes, figure) = (std::mem::take(&mut answer.notes), answer.figure());
    let table = match arguments.path {
        true => answer.into_table(),
        false => answer.last_row(),
    };
    analysis.write(&notes, &table, Ok(figure))
}

fn of_numbers(arguments: &Arguments, query: &Query, analysis: &mut Analysis) -> Result<Answer> {
    let sample = RefCell::new(query.sample(arguments.plot.rows(arguments.path))?);
    let new_rows = || sample.borrow_mut().new_rows();
    analysis.advice = "name a FILE, pipe one in, or give --n and --sum";
    analysis.read_numbers(&new_rows, |_, value| sample.borrow_mut().push(value))?;
    (sample.into_inner().finish()).map_err(|error| analysis.with_options(error))
}

fn of_records(arguments: &Arguments, query: &Query, mut analysis: Analysis) -> Result<()> {
    let (columns, rows) = (arguments.columns(), arguments.plot.rows(arguments.path));
    let samples = query.samples(columns.by.is_some(), columns.trials.is_some(), rows)?;
    let samples = RefCell::new(samples);
    let new_rows = || samples.borrow_mut().new_rows();
    let roster = analysis.read_records(columns, &new_rows, |it| samples.borrow_mut().push(it))?;
    let found = samples.into_inner().finish(roster, Vec::new());
    let mut found = found.map_err(|error| analysis.with_options(error))?;
    found.notes.extend(found.summary);
    analysis.write(&found.notes, &found.table, found.figure)
}
