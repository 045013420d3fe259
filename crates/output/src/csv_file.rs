//! Tables to CSV and back, with nothing lost.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use input::{Error, Result};
use serde::Serialize;
use toml::Table as Schema;

use super::table::{Column, Table};
use super::texts::Texts;

/// Counts that may be missing, and so are held as reals.
const WHOLE: [&str; 1] = ["runs_needed"];

#[derive(Serialize)]
#[serde(untagged)]
enum Cell<'a> {
    Text(Cow<'a, str>),
    Count(u64),
    Real(f64),
    Missing,
}

impl<'a> Cell<'a> {
    fn at((name, column): &'a (String, Column), row: usize) -> Self {
        match column {
            Column::Text(texts) => Self::Text(match &texts[row] {
                text if looks_like_formula(text) => format!("'{text}").into(),
                text => text.into(),
            }),
            Column::Count(counts) => Self::Count(counts[row]),
            Column::Real(reals) if reals[row].is_nan() => Self::Missing,
            Column::Real(reals) if WHOLE.contains(&&**name) => {
                Self::Text(reals[row].to_string().into())
            }
            Column::Real(reals) => Self::Real(reals[row]),
        }
    }
}

impl Table {
    /// Writes the table as CSV. Numbers have the fewest digits that read back exactly.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::WriterBuilder::new()
            .has_headers(false)
            .buffer_capacity(1 << 16)
            .from_writer(out);
        // csv's own conversion would hide the kind of the error, such as a closed pipe.
        let cause = |error: csv::Error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        };
        let columns = self.columns();
        let names = columns.iter().map(|(name, _)| name);
        writer.write_record(names).map_err(cause)?;
        let mut cells = Vec::new();
        for row in 0..self.rows() {
            cells.clear();
            cells.extend(columns.iter().map(|column| Cell::at(column, row)));
            writer.serialize(&cells).map_err(cause)?;
        }
        writer.flush()
    }

    /// The type of each column, which the manifest keeps: a label may look like a number.
    pub fn schema(&self) -> Schema {
        let typed = self.columns().iter().map(|(name, column)| {
            let kind = match column {
                Column::Text(_) => "text",
                Column::Count(_) => "count",
                Column::Real(_) => "real",
            };
            (name.clone(), kind.into())
        });
        typed.collect()
    }

    /// Reads back the columns of `schema` from a file that [`write_csv`](Self::write_csv) wrote.
    pub fn read_csv(path: &Path, name: &str, schema: &Schema) -> Result<Self> {
        let fault = |cause| Error::unreadable(path, cause);
        let mut reader = csv::Reader::from_path(path).map_err(fault)?;
        let header = reader.headers().map_err(fault)?.clone();
        let mut columns = Vec::new();
        for (name, kind) in schema {
            let position = header.iter().position(|own| own == name);
            let missing = || Error::unreadable(path, format!("it has no column `{name}`"));
            let column = match kind.as_str() {
                Some("count") => Column::Count(Vec::new()),
                Some("real") => Column::Real(Vec::new()),
                _ => Column::Text(Texts::default()),
            };
            columns.push((name, position.ok_or_else(missing)?, column));
        }
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record).map_err(fault)? {
            for (name, position, column) in &mut columns {
                let cell = &record[*position];
                push_cell(column, cell).ok_or_else(|| {
                    let line = record.position().map_or(0, csv::Position::line);
                    let cause = format!("line {line}: `{name}` must be a number, not {cell:?}");
                    Error::unreadable(path, cause)
                })?;
            }
        }
        let add = |table: Self, (name, _, column): (&String, _, Column)| table.with(name, column);
        Ok(columns.into_iter().fold(Self::new(name), add))
    }
}

/// Whether a spreadsheet would run `text`, once it has trimmed it. A leading apostrophe keeps it
/// text; looking past apostrophes here makes that reversible.
fn looks_like_formula(text: &str) -> bool {
    (text.trim_start_matches(['\'', ' '])).starts_with(['=', '+', '-', '@'])
}

fn push_cell(column: &mut Column, cell: &str) -> Option<()> {
    match column {
        Column::Text(texts) => {
            let guarded = cell.strip_prefix('\'');
            let text = guarded
                .filter(|text| looks_like_formula(text))
                .unwrap_or(cell);
            texts.push(text, 1);
        }
        Column::Count(counts) => counts.push(cell.parse().ok()?),
        Column::Real(reals) if cell.is_empty() => reals.push(f64::NAN),
        Column::Real(reals) => reals.push(cell.parse().ok()?),
    }
    Some(())
}
