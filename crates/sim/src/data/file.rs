//! An open table: its columns, and one row at a time.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::cell::{Cell, Decimals, Mark, is_absent, trim};
use super::layout::{Layout, Role};
use super::rows::{self, Rows};
use super::summaries::Summaries;
use super::{Header, Numbers};
use crate::error::excerpt;
use crate::report::text::counted;
use crate::{Error, Result, limits};

/// The layout is worked out from this much of the text.
const HEAD_BYTES: u64 = 256 << 10;
/// A message quotes this much of a cell.
const QUOTED_CHARS: usize = 40;

/// A user's table. Columns are counted from 0 here, and from 1 in what users read and type.
pub struct DataFile<'a> {
    name: String,
    pub(super) header: Header,
    pub(super) layout: Layout,
    rows: Rows<Box<dyn Read + 'a>>,
    summaries: Summaries,
}

impl<'a> DataFile<'a> {
    /// Opens the file at `path`.
    pub fn open(path: &Path, header: Header) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, cause))?;
        if (file.metadata()).is_ok_and(|facts| facts.len() > limits::DATA_BYTES) {
            return Err(Error::unreadable(path, rows::too_large()));
        }
        Self::new(path.display().to_string(), file, header)
    }

    /// Starts to read `input`, which messages call `name`.
    pub fn new(name: impl Into<String>, input: impl Read + 'a, header: Header) -> Result<Self> {
        let name = name.into();
        let (mut text, mut head) = (rows::text(input), Vec::new());
        let lines = read_head(&mut text, &mut head)
            .map_err(|cause| Error::unreadable(name.as_ref(), cause))?;
        let layout = Layout::of(&head[..lines], header);
        let layout = layout.map_err(|fault| Error::Input(format!("{name}, {fault}")))?;
        let text: Box<dyn Read> = Box::new(Cursor::new(head).chain(text));
        let rows = Rows::new(text, layout.separator);
        let mut file = Self {
            name,
            header,
            layout,
            rows,
            summaries: Summaries::default(),
        };
        if file.layout.columns.is_empty() {
            file.advance()?;
            return Err(file.fault("the table is empty"));
        }
        Ok(file)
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
                Ok(false) => return self.check_end().map(|()| false),
                Err(cause) => return Err(self.fault_in_row(self.row(), cause)),
            }
        }
    }

    #[inline]
    fn check_row(&mut self) -> Result<()> {
        let (cells, width) = (&self.rows.cells, self.width());
        if cells.len() > width && cells.iter().skip(width).any(|cell| !trim(cell).is_empty()) {
            let fault = format!(
                "has {} cells, but the table has {}; a cell that holds the separator needs quotes",
                cells.len(),
                counted(width as u64, "column")
            );
            return Err(self.fault_in_row(self.row(), fault));
        }
        if self.summaries.is_total(&cells[0], self.rows.row) {
            return Err(self.fault_in_row(self.row(), "is a total, not an observation; remove it"));
        }
        Ok(())
    }

    #[cold]
    fn check_end(&self) -> Result<()> {
        let Some((row, label)) = self.summaries.lone() else {
            return Ok(());
        };
        Err(self.fault_in_row(row, format!(
            "may hold the {label} of the other rows; remove it, or change its label if it is an observation"
        )))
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
        // Nearly every cell is a bare number that says nothing new about the decimal mark.
        let bytes = self.bytes(column);
        if let Ok(value) = fast_float2::parse::<f64, _>(bytes)
            && value.is_finite()
            && (self.layout.columns[column].decimals == Decimals::POINT || !bytes.contains(&b'.'))
        {
            return Ok(Some(value + 0.0));
        }
        self.any_number(column)
    }

    #[inline(never)]
    fn any_number(&mut self, column: usize) -> Result<Option<f64>> {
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

    /// `column` of the current row, as the file has it.
    #[inline]
    pub fn bytes(&self, column: usize) -> &[u8] {
        self.rows.cells.get(column).unwrap_or_default()
    }

    fn cell(&self, column: usize) -> Result<&str> {
        str::from_utf8(trim(self.bytes(column))).map_err(|_| {
            self.fault_in_cell(column, "is not UTF-8 text; save the file as CSV UTF-8")
        })
    }

    /// An error about the whole table.
    pub fn fault(&self, message: impl Display) -> Error {
        Error::Input(format!("{}: {message}", self.name))
    }

    /// An error about one row.
    #[cold]
    pub(super) fn fault_in_row(&self, row: u64, message: impl Display) -> Error {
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

pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, QUOTED_CHARS))
}
