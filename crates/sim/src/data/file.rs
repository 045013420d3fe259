//! An open table: its columns, and one row at a time.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::Numbers;
use super::cell::{Cell, Mark, is_absent, may_be_value, trim};
use super::layout::{Layout, Role};
use super::rows::{self, Rows};
use crate::config::{choose, same_name};
use crate::error::excerpt;
use crate::report::text::counted;
use crate::{Error, Result, limits};

/// The layout is worked out from this much of the text.
const HEAD_BYTES: u64 = 256 << 10;
/// A message quotes this much of a cell, and names this many columns.
const QUOTED_CHARS: usize = 40;
const LISTED_COLUMNS: usize = 30;

/// Where a table's header is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    /// In the last row of names above the numbers, if there is one.
    Detect,
    /// In the first row, even if its names are numbers.
    FirstRow,
}

/// A user's table. Columns are counted from 0 here, and from 1 in what users read and type.
pub struct DataFile<'a> {
    name: String,
    layout: Layout,
    rows: Rows<Box<dyn Read + 'a>>,
}

impl<'a> DataFile<'a> {
    /// Opens the file at `path`, or standard input if that is `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin().lock());
        }
        Self::open_with(path, Header::Detect)
    }

    /// Opens the file at `path`.
    pub fn open_with(path: &Path, header: Header) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, cause))?;
        if (file.metadata()).is_ok_and(|facts| facts.len() > limits::DATA_BYTES) {
            return Err(Error::unreadable(path, rows::too_large()));
        }
        Self::start(path.display().to_string(), file, header)
    }

    /// Starts to read `input`, which messages call `name`.
    pub fn new(name: impl Into<String>, input: impl Read + 'a) -> Result<Self> {
        Self::start(name.into(), input, Header::Detect)
    }

    fn start(name: String, input: impl Read + 'a, header: Header) -> Result<Self> {
        let (mut text, mut head) = (rows::text(input), Vec::new());
        let lines = read_head(&mut text, &mut head)
            .map_err(|cause| Error::unreadable(name.as_ref(), cause))?;
        let layout = Layout::of(&head[..lines], header);
        let layout = layout.map_err(|fault| Error::Input(format!("{name}, {fault}")))?;
        let text: Box<dyn Read> = Box::new(Cursor::new(head).chain(text));
        let rows = Rows::new(text, layout.separator);
        let mut file = Self { name, layout, rows };
        if file.layout.columns.is_empty() {
            file.advance()?;
            return Err(file.fault("the table is empty"));
        }
        Ok(file)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.layout.columns.len()
    }

    /// A column's name, if the header gives it one.
    pub fn heading(&self, column: usize) -> Option<&str> {
        Some(self.layout.columns[column].name.as_str()).filter(|name| !name.is_empty())
    }

    /// The columns of numbers, without one that only numbers the rows.
    pub fn numeric_columns(&self) -> Vec<usize> {
        self.columns_of(Role::Numbers)
    }

    /// The columns that hold more text than numbers.
    pub fn text_columns(&self) -> Vec<usize> {
        self.columns_of(Role::Text)
    }

    /// The columns that have a name, but no value in the first rows.
    pub fn unfilled_columns(&self) -> Vec<usize> {
        self.columns_of(Role::Unfilled)
    }

    fn columns_of(&self, role: Role) -> Vec<usize> {
        let has_role = |&column: &usize| self.layout.columns[column].role == role;
        (0..self.width()).filter(has_role).collect()
    }

    /// The column that a user means by `typed`: its name in any letter case, or its number from 1.
    pub fn column(&self, typed: &str) -> Result<usize> {
        let typed = typed.trim();
        let matching = |same: fn(&str, &str) -> bool| -> Vec<usize> {
            let matches =
                |&column: &usize| self.heading(column).is_some_and(|name| same(name, typed));
            (0..self.width()).filter(matches).collect()
        };
        let mut found = matching(|a, b| a == b);
        if found.is_empty() {
            found = matching(same_name);
        }
        let numbered = typed
            .parse()
            .ok()
            .filter(|number| (1..=self.width()).contains(number));
        match (found.as_slice(), numbered) {
            (&[column], _) => Ok(column),
            (&[first, second, ..], _) => Err(self.fault(format!(
                "columns {} and {} are both called {}; give a column's number instead",
                first + 1,
                second + 1,
                quoted(typed)
            ))),
            ([], Some(number)) => Ok(number - 1),
            ([], None) if self.layout.header.is_none() => Err(self.fault(format!(
                "there is no header, so no column {}; give a number from 1 to {}",
                quoted(typed),
                self.width()
            ))),
            ([], None) => {
                let named =
                    (0..self.width()).filter_map(|column| Some((self.heading(column)?, column)));
                let found = choose("column", typed, named.take(LISTED_COLUMNS));
                found.map_err(|fault| self.fault(fault.replace(char::is_control, " ")))
            }
        }
    }

    /// The column that `typed` names, or else the only column of numbers. `option` is how a user
    /// chooses one, such as `--column`. A name that may be a damaged first value must be typed.
    pub fn column_or_only(&self, typed: Option<&str>, option: &str) -> Result<usize> {
        let column = typed.map_or_else(|| self.only_column(option), |typed| self.column(typed))?;
        let is_doubtful = |heading: &&str| {
            may_be_value(heading, self.layout.has_rival_header)
                && !typed.is_some_and(|typed| same_name(typed.trim(), heading))
        };
        match self.layout.header.zip(self.heading(column).filter(is_doubtful)) {
            Some((row, heading)) => Err(self.fault_in_row(row, format!(
                "{} could be the column's name or a damaged value; mend the value, or give the name with {option}",
                quoted(heading)
            ))),
            None => Ok(column),
        }
    }

    fn only_column(&self, option: &str) -> Result<usize> {
        match self.numeric_columns().as_slice() {
            &[only] => Ok(only),
            [] if self.width() == 1 => Ok(0),
            [] => Err(self.fault(format!(
                "no column holds numbers; choose one with {option} to see why"
            ))),
            several => {
                let titles: Vec<_> = several
                    .iter()
                    .take(LISTED_COLUMNS)
                    .map(|&column| self.title(column))
                    .collect();
                let titles = titles.join(", ");
                Err(self.fault(format!(
                    "several columns hold numbers; choose one of {titles} with {option}"
                )))
            }
        }
    }

    /// The numbers in the rest of `column`.
    pub fn numbers(&mut self, column: usize) -> Numbers<'_, 'a> {
        Numbers::new(self, column)
    }

    /// What was taken for granted about the layout and could matter, as sentences for the user.
    pub fn notes(&self) -> Vec<String> {
        let Layout {
            header,
            titles,
            columns,
            ..
        } = &self.layout;
        let mut notes = Vec::new();
        if *titles > 0 {
            let under = if header.is_some() { "header" } else { "data" };
            notes.push(format!(
                "skipped {} above the {under}",
                counted(*titles as u64, "row")
            ));
        }
        if columns[0].role == Role::Index {
            notes.push(format!("took column {} for a row index", self.title(0)));
        }
        (notes.iter().map(|note| format!("{}: {note}", self.name))).collect()
    }

    /// Moves to the next row of data, and says whether there is one. Empty rows are passed over.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            match self.rows.advance() {
                Ok(true) if self.row() <= self.layout.preamble => {}
                Ok(true) => return self.check_row().map(|()| true),
                Ok(false) => return Ok(false),
                Err(cause) => return Err(self.fault_in_row(self.row(), cause)),
            }
        }
    }

    #[inline]
    fn check_row(&self) -> Result<()> {
        let (cells, width) = (&self.rows.cells, self.width());
        if cells.len() > width && cells.iter().skip(width).any(|cell| !trim(cell).is_empty()) {
            let fault = format!(
                "has {} cells, but the table has {}; a cell that holds the separator needs quotes",
                cells.len(),
                counted(width as u64, "column")
            );
            return Err(self.fault_in_row(self.row(), fault));
        }
        let label = trim(&cells[0]);
        if label.eq_ignore_ascii_case(b"total") || label.eq_ignore_ascii_case(b"grand total") {
            return Err(self.fault_in_row(self.row(), "is a total, not an observation; remove it"));
        }
        Ok(())
    }

    /// The current row's number, as an editor shows it.
    #[inline]
    pub fn row(&self) -> u64 {
        self.rows.row
    }

    /// The last row before the data, or 0.
    pub(super) fn preamble(&self) -> u64 {
        self.layout.preamble
    }

    /// The text in `column` of the current row. `None` if the cell is empty or NA.
    pub fn text(&self, column: usize) -> Result<Option<&str>> {
        self.cell(column)
            .map(|text| Some(text).filter(|text| !is_absent(text)))
    }

    /// The finite number in `column` of the current row. `None` if the cell is empty or NA.
    #[inline]
    pub fn number(&mut self, column: usize) -> Result<Option<f64>> {
        let cell = Cell::read(self.cell(column)?);
        let decimals = &mut self.layout.columns[column].decimals;
        decimals.learn(cell);
        let fault = match cell {
            Cell::Missing => return Ok(None),
            Cell::Number(_, Mark::Doubtful(mark))
                if !decimals.settles(mark, self.layout.separator == b';') =>
            {
                "could have a decimal mark or a thousands separator; save the table with commas between columns, decimal points and no thousands separators"
            }
            // Adding zero turns −0 into 0.
            Cell::Number(value, _) if value.is_finite() => return Ok(Some(value + 0.0)),
            Cell::Number(..) => "is not a finite number",
            Cell::Text => {
                "is not a plain number; remove any unit or thousands separator, and leave a missing value empty or write NA"
            }
        };
        Err(self.fault_in_cell(column, format!("{} {fault}", quoted(self.cell(column)?))))
    }

    #[inline]
    fn cell(&self, column: usize) -> Result<&str> {
        str::from_utf8(trim(self.rows.cells.get(column).unwrap_or_default())).map_err(|_| {
            self.fault_in_cell(column, "is not UTF-8 text; save the file as CSV UTF-8")
        })
    }

    /// An error about the whole table.
    pub fn fault(&self, message: impl Display) -> Error {
        Error::Input(format!("{}: {message}", self.name))
    }

    /// An error about one row.
    #[cold]
    pub fn fault_in_row(&self, row: u64, message: impl Display) -> Error {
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

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Reads the start of `text` into `head`, and returns the length of its whole lines.
fn read_head(text: &mut impl Read, head: &mut Vec<u8>) -> io::Result<usize> {
    const LEAST_LINES: usize = 8;
    loop {
        let ended = text.take(HEAD_BYTES).read_to_end(head)? < HEAD_BYTES as usize;
        if head.contains(&0) {
            return Err(io::Error::other(
                "it is not a text table; save it as CSV UTF-8",
            ));
        }
        let lines = head.iter().filter(|&&byte| byte == b'\n').count();
        if ended || lines >= LEAST_LINES || head.len() > 2 * limits::DATA_ROW_BYTES {
            return Ok(head
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(0, |last| last + 1));
        }
    }
}

fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, QUOTED_CHARS))
}
