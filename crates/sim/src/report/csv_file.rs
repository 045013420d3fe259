//! Tables to CSV and back, with nothing lost.

use std::io::{self, Write};
use std::path::Path;

use super::{Column, Table, Texts};
use crate::config::Table as Schema;
use crate::{Error, Result};

impl Table {
    /// Writes the table as CSV. Numbers have the fewest digits that read back exactly.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::WriterBuilder::new()
            .buffer_capacity(1 << 16)
            .from_writer(out);
        writer.write_record(self.columns().iter().map(|(name, _)| name))?;
        // csv writes a whole record several times faster than its fields one by one.
        let mut record = csv::ByteRecord::new();
        let (mut whole, mut real) = (itoa::Buffer::new(), zmij::Buffer::new());
        for row in 0..self.rows() {
            record.clear();
            for (_, column) in self.columns() {
                let field = match column {
                    Column::Text(texts) => match &texts[row] {
                        text if looks_like_formula(text) => &format!("'{text}"),
                        text => text,
                    },
                    Column::Count(counts) => whole.format(counts[row]),
                    Column::Real(reals) if reals[row].is_nan() => "",
                    Column::Real(reals) => real.format(reals[row]),
                };
                record.push_field(field.as_bytes());
            }
            writer.write_byte_record(&record)?;
        }
        writer.flush()
    }

    /// The type of each column, which the manifest keeps: a label may look like a number.
    pub(super) fn schema(&self) -> Schema {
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
    pub(super) fn read_csv(path: &Path, name: &str, schema: &Schema) -> Result<Self> {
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
