//! Features or θ from a user's table.

use std::sync::Arc;

use input::config::{Param, Section};
use input::data::{DataFile, OPTIONS, Role};
use input::{Result, limits};
use sha2::{Digest, Sha256};

use crate::arms::data_source::{DIGEST, DataSource, FILE, listed, needed_number};

const COLUMNS: Param = Param::derived(
    "columns",
    "every column of numbers",
    "the columns to read, as a list",
);

/// The rows of the table that `section` names. There is at least one, and none is empty.
pub(super) fn read(section: &mut Section) -> Result<Arc<Vec<Vec<f64>>>> {
    section.allow([FILE, COLUMNS, DIGEST].iter().chain(&OPTIONS))?;
    let (source, typed) = (DataSource::read(section)?, listed(section, &COLUMNS)?);
    let typed = Vec::from_iter(typed.iter().map(String::as_str));
    let loaded = source.load(section, &typed, &typed, |file, hash| {
        let columns = section.check(&COLUMNS, file.columns(&typed))?;
        section.check(&FILE, rows(file, columns, hash).map(Arc::new))
    })?;
    loaded.accept(section)
}

fn rows(file: &mut DataFile, mut columns: Vec<usize>, hash: &mut Sha256) -> Result<Vec<Vec<f64>>> {
    if columns.is_empty() {
        columns = number_columns(file)?;
    }
    let mut rows = Vec::new();
    hash.update((columns.len() as u64).to_le_bytes());
    while file.advance()? {
        if (rows.len() + 1) * columns.len() > limits::FEATURES {
            return Err(file.fault(format!("can have at most {:e} numbers", limits::FEATURES)));
        }
        let row = columns.iter().map(|&column| needed_number(file, column));
        let row = row.collect::<Result<Vec<_>>>()?;
        row.iter().for_each(|x| hash.update(x.to_le_bytes()));
        rows.push(row);
    }
    if rows.is_empty() {
        return Err(file.fault("has no rows of numbers"));
    }
    file.note(format!("read {} × {} numbers", rows.len(), columns.len()));
    Ok(rows)
}

/// Every column of numbers, unless leaving out another could lose a feature unseen. A first column
/// of text names the rows.
fn number_columns(file: &DataFile) -> Result<Vec<usize>> {
    let columns = file.columns_of(&[Role::Numbers]);
    let others = file.columns_of(&[Role::Text, Role::Answers, Role::Unfilled]);
    let unclear = others
        .iter()
        .find(|&&it| it > 0 || file.role(it) != Role::Text);
    let (column, doubt) = match (unclear, columns.iter().find(|&&it| file.may_be_index(it))) {
        (Some(column), _) => (column, "is not all numbers"),
        (_, Some(column)) => (column, "may number or date the rows"),
        _ if columns.is_empty() => return Err(file.fault("no column holds numbers")),
        _ => return Ok(columns),
    };
    Err(file.fault_in_column(
        *column,
        &format!("{doubt}; list those to read in `columns`"),
    ))
}
