//! An open table: its columns, and one row at a time.

mod advance;
mod cells;
mod columns;

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::ByteRecord;

use super::cell::quoted;
use super::footer::Suspects;
use super::layout::Layout;
use super::options::Options;
use super::role::Role;
use super::rows::{self, Rows};
use super::source::Text;
use crate::error::counted;
use crate::{Error, Result, limits};

/// A user's table. Columns are counted from 0 here, and from 1 in what users read and type.
///
/// After each [`advance`](Self::advance), any column of the row can be read as a
/// [`number`](Self::number) or as [`text`](Self::text).
pub struct DataFile<'a> {
    name: String,
    options: Options,
    layout: Layout,
    rows: Rows<'a>,
    /// The row on which the totals and footnotes start.
    footer: Option<u64>,
    suspects: Suspects,
    /// The latest row of data, and its cells once the reader has moved on.
    last_data: (u64, ByteRecord),
    /// How many subtotals, and comments that hold values, have been passed over.
    left_out: [u64; 2],
    /// What the caller has to say of the table.
    remarks: Vec<String>,
}

impl<'a> DataFile<'a> {
    /// Opens the file at `path`. The rest is as for [`new`](Self::new).
    pub fn open(path: &Path, options: &Options, typed: &[&str]) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, cause))?;
        if (file.metadata()).is_ok_and(|facts| facts.len() > limits::DATA_BYTES) {
            return Err(Error::unreadable(path, rows::too_large()));
        }
        Self::new(path.display().to_string(), file, options, typed)
    }

    /// Starts to read `input`, which messages call `name`. `typed` are the columns that the user
    /// has asked for: a name among them shows which row is the header.
    pub fn new(
        name: impl Into<String>,
        input: impl Read + 'a,
        options: &Options,
        typed: &[&str],
    ) -> Result<Self> {
        let name = name.into();
        let text =
            Text::open(input, options).map_err(|cause| Error::unreadable(name.as_ref(), cause))?;
        Self::of_text(name, text, options, typed)
    }

    pub(super) fn of_text(
        name: String,
        text: Text<'a>,
        options: &Options,
        typed: &[&str],
    ) -> Result<Self> {
        let layout = Layout::of(&text, options, typed);
        let layout = layout.map_err(|fault| Error::Input(format!("{name}, {fault}")))?;
        let mut file = Self {
            name,
            options: options.clone(),
            rows: Rows::new(text.into_reader(), layout.separator, options),
            footer: None,
            suspects: Suspects::default(),
            last_data: (0, ByteRecord::new()),
            left_out: [0; 2],
            remarks: Vec::new(),
            layout,
        };
        if file.layout.columns.is_empty() {
            file.advance()?;
            return Err(file.fault("the table is empty"));
        }
        Ok(file)
    }

    /// Adds a sentence to the end of the [`notes`](Self::notes).
    pub fn note(&mut self, note: String) {
        self.remarks.push(note);
    }

    /// What has been passed over or noted so far, as sentences for the user.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.layout.titles > 0 {
            let titles = counted(self.layout.titles as u64, "row");
            notes.push(format!("skipped {titles} of titles above the data"));
        }
        for column in self.columns_of(&[Role::Index]) {
            notes.push(format!(
                "took column {} for a row index",
                self.title(column)
            ));
        }
        for (count, what) in self.left_out.into_iter().zip(["subtotal", "commented row"]) {
            if count > 0 {
                notes.push(format!("left out {}", counted(count, what)));
            }
        }
        if let Some(row) = self.footer {
            notes.push(format!(
                "left out the totals or footnotes from row {row} on"
            ));
        }
        let notes = notes.iter().chain(&self.remarks);
        notes.map(|note| format!("{}: {note}", self.name)).collect()
    }

    /// The current row's number, as an editor shows it.
    #[inline]
    pub fn row(&self) -> u64 {
        self.rows.row
    }

    /// An error about the whole table.
    pub fn fault(&self, message: impl Display) -> Error {
        Error::Input(format!("{}: {message}", self.name))
    }

    /// An error about a whole column, with a `phrase` that follows its name.
    pub fn fault_in_column(&self, column: usize, phrase: &str) -> Error {
        self.fault(format!("column {} {phrase}", self.title(column)))
    }

    /// An error about one row.
    #[cold]
    fn fault_in_row(&self, row: u64, message: impl Display) -> Error {
        Error::Input(format!("{}, row {row}: {message}", self.name))
    }

    /// An error about `column` of the current row.
    #[cold]
    pub fn fault_in_cell(&self, column: usize, message: impl Display) -> Error {
        let (name, row, column) = (&self.name, self.row(), self.title(column));
        Error::Input(format!("{name}, row {row}, column {column}: {message}"))
    }

    /// How a message names a column.
    pub fn title(&self, column: usize) -> String {
        self.heading(column)
            .map_or_else(|| (column + 1).to_string(), quoted)
    }
}
