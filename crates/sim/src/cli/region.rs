//! `sim interval` for categories and vectors.

use std::cell::{OnceCell, RefCell};

use analyses::region::{KEYS, Query, Sample};
use input::config::Document;
use input::config::Param;
use input::data::{DataFile, Role};
use input::{Error, Result};

use super::analysis::Analysis;
use super::data_options::Arguments;
use super::keys::{as_options, with_options};

pub(super) fn run(arguments: &Arguments, settings: &Document, params: &[Param]) -> Result<()> {
    let query = Query::new(settings).map_err(|error| with_options(error, params))?;
    if arguments.has_records() {
        let fault = "--by and --trials are for one parameter, not for categories or vectors";
        return Err(Error::Input(fault.to_owned()));
    }
    let mut analysis = Analysis::new(&arguments.source, &arguments.plot, params, arguments.path)?;
    let answer = match query.of_counts() {
        Some(answer) => arguments.refuse_data("--counts", true).map(|()| answer)?,
        None => of_table(arguments, &query, &mut analysis)?.finish(),
    };
    let answer = answer.map_err(|error| analysis.with_options(error))?;
    let figure = answer.drawing.map(|drawing| drawing.figure);
    analysis.write(&answer.notes, &answer.table, figure)
}

fn of_table(arguments: &Arguments, query: &Query, analysis: &mut Analysis) -> Result<Sample> {
    const OPENED: &str = "the header has been read";
    let typed = match arguments.source.column.as_deref() {
        Some(list) if !query.is_categorical() => list.split(',').map(str::trim).collect(),
        one => Vec::from_iter(one),
    };
    let (sample, params) = (OnceCell::<RefCell<Sample>>::new(), analysis.params);
    let first = |file: &DataFile| Ok((columns(query, file, &typed)?[0], query.is_categorical()));
    let new_rows = || sample.get().expect(OPENED).borrow_mut().new_rows();
    analysis.read(&typed, &first, &new_rows, &mut |file| {
        let columns = columns(query, file, &typed)?;
        let names = Vec::from_iter(columns.iter().map(|&column| file.address(column)));
        let empty = query.sample(&names, arguments.path);
        let empty = empty.map_err(|error| with_options(error, params))?;
        let sample = sample.get_or_init(|| empty.into());
        match query.is_categorical() {
            true => read_labels(file, columns[0], typed.is_empty(), sample),
            false => read_vectors(file, &columns, sample),
        }
    })?;
    Ok(sample.into_inner().expect(OPENED).into_inner())
}

/// The columns that the user `typed`, or those that can be meant. There is at least one.
fn columns(query: &Query, file: &DataFile, typed: &[&str]) -> Result<Vec<usize>> {
    let columns = match typed {
        [] if query.is_categorical() => {
            file.columns_of(&[Role::Text, Role::Answers, Role::Numbers])
        }
        [] => file.values_beside(&[]),
        _ => file.columns(typed)?,
    };
    if query.is_categorical() && columns.len() != 1 {
        return Err(file.fault("choose the column of categories with --column"));
    } else if columns.is_empty() {
        return Err(file.fault("no column holds numbers; choose one with --column to see why"));
    }
    match (0..columns.len()).find(|&k| columns[..k].contains(&columns[k])) {
        Some(k) => Err(file.fault(format!("--column names {} twice", file.title(columns[k])))),
        None => Ok(columns),
    }
}

fn read_labels(
    file: &mut DataFile,
    column: usize,
    is_guess: bool,
    sample: &RefCell<Sample>,
) -> Result<()> {
    // Above labels, a name looks like one more of them.
    let heading = file
        .heading(column)
        .filter(|_| is_guess && file.width() == 1);
    let heading = heading.map(str::to_owned);
    let doubt =
        |name| format!("took {name:?} as the column's name; if it is a category, add --no-header");
    while file.advance()? {
        let mut sample = sample.borrow_mut();
        (sample.push_label(file.text(column)?))
            .map_err(|fault| file.fault_in_cell(column, as_options(fault, &KEYS)))?;
        if let Some(doubt) = heading.as_ref().filter(|name| sample.has(name)).map(doubt) {
            return Err(file.fault(format!("{doubt}, and if not, name it with --column")));
        }
    }
    heading.iter().for_each(|name| file.note(doubt(name)));
    Ok(())
}

fn read_vectors(file: &mut DataFile, columns: &[usize], sample: &RefCell<Sample>) -> Result<()> {
    let mut vector = vec![0.0; columns.len()];
    while file.advance()? {
        for (x, &column) in vector.iter_mut().zip(columns) {
            *x = file.number(column)?.unwrap_or(f64::NAN);
        }
        (sample.borrow_mut().push_vector(&vector))
            .map_err(|fault| file.fault(format!("row {}: {fault}", file.row())))?;
    }
    Ok(())
}
