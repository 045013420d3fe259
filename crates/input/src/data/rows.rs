//! From text to numbered rows of cells, within the limits.

use std::io::{self, Read};

use csv::{ByteRecord, ReaderBuilder};

use super::cell::trim;
use super::options::{Options, Separator};
use crate::limits;

/// `inner`, less the bytes that `edit` drops. It moves those that it keeps to the front of a
/// buffer, and returns their number.
pub(super) fn edited(inner: impl Read, edit: impl FnMut(&mut [u8]) -> usize) -> impl Read {
    struct Edited<R, F>(R, F);
    impl<R: Read, F: FnMut(&mut [u8]) -> usize> Read for Edited<R, F> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            loop {
                let length = self.0.read(buffer)?;
                let kept = self.1(&mut buffer[..length]);
                if kept > 0 || length == 0 {
                    return Ok(kept);
                }
            }
        }
    }
    Edited(inner, edit)
}

/// Leaves one space between the cells of a line, and none before them.
fn single_spaces(text: impl Read) -> impl Read {
    let (mut previous, mut in_quotes) = (b'\n', false);
    edited(text, move |buffer| {
        let mut kept = 0;
        for index in 0..buffer.len() {
            let mut byte = buffer[index];
            match byte {
                b'\n' => in_quotes = false,
                b'"' => in_quotes = !in_quotes && b" \n\"".contains(&previous),
                b' ' | b'\t' if in_quotes => {}
                b' ' | b'\t' if matches!(previous, b' ' | b'\n') => continue,
                b'\t' => byte = b' ',
                _ => {}
            }
            (buffer[kept], previous) = (byte, byte);
            kept += 1;
        }
        kept
    })
}

/// What is said of input past [`limits::DATA_BYTES`].
pub(super) fn too_large() -> String {
    format!("a table can be at most {} GiB", limits::DATA_BYTES >> 30)
}

/// Counts the bytes that csv takes, since it has no limits of its own.
struct Meter<R> {
    inner: R,
    total: u64,
    in_row: usize,
    ended: bool,
}

impl<R: Read> Read for Meter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.in_row > limits::DATA_ROW_BYTES {
            let limit = limits::DATA_ROW_BYTES >> 20;
            let cause = format!("a row can be at most {limit} MiB; is a quote left open?");
            return Err(io::Error::other(cause));
        }
        let length = self.inner.read(buffer)?;
        self.total += length as u64;
        self.in_row += length;
        self.ended = length == 0;
        if self.total > limits::DATA_BYTES {
            return Err(io::Error::other(too_large()));
        }
        Ok(length)
    }
}

/// The rows that are not empty, of a text whose lines all end in `\n`.
pub(super) struct Rows<'a> {
    reader: csv::Reader<Meter<Box<dyn Read + 'a>>>,
    separator: Separator,
    skipped: u64,
    last_row: u64,
    /// The cells of the current row.
    pub cells: ByteRecord,
    /// The line on which the current row ends, or on which a faulty one starts.
    pub row: u64,
    /// The line on which the row before it ends.
    pub previous: u64,
}

impl<'a> Rows<'a> {
    /// `text` starts below the rows to skip.
    pub fn new(text: impl Read + 'a, separator: Separator, options: &Options) -> Self {
        let (delimiter, inner): (u8, Box<dyn Read>) = match separator {
            Separator::Byte(byte) => (byte, Box::new(text)),
            Separator::None => (0, Box::new(text)),
            Separator::Spaces => (b' ', Box::new(single_spaces(text))),
        };
        let meter = Meter {
            inner,
            total: 0,
            in_row: 0,
            ended: false,
        };
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .quoting(separator != Separator::None)
            .buffer_capacity(1 << 16)
            .from_reader(meter);
        Self {
            reader,
            separator,
            skipped: options.skip,
            last_row: options.last_row.unwrap_or(u64::MAX),
            cells: ByteRecord::new(),
            row: 0,
            previous: 0,
        }
    }

    /// `column` of the current row, as the file has it.
    #[inline]
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default()
    }

    /// Whether the row starts with a `#` that is not part of a label or a value, as in `#1`.
    pub fn is_comment(&self) -> bool {
        let is_heading = self.separator != Separator::Spaces && self.cells.len() > 1;
        match self.cell(0).trim_ascii_start() {
            b"#" => !is_heading,
            first => first.starts_with(b"# ") || first.starts_with(b"##"),
        }
    }

    /// Moves to the next row, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, String> {
        self.previous = self.row;
        loop {
            self.row = self.skipped + self.reader.position().line();
            self.reader.get_mut().in_row = 0;
            match self.reader.read_byte_record(&mut self.cells) {
                _ if self.row > self.last_row => return Ok(false),
                Err(cause) => return Err(cause.to_string()),
                Ok(false) => return Ok(false),
                // The text ends in a newline, which only an open quote can read past.
                Ok(true) if self.reader.get_ref().ended => {
                    return Err("a quote is opened and never closed".to_owned());
                }
                Ok(true) => self.row = self.skipped + self.reader.position().line() - 1,
            }
            let last = self.cells.as_slice().last();
            if last.is_some_and(u8::is_ascii_alphanumeric)
                || self.cells.iter().any(|cell| !trim(cell).is_empty())
            {
                return Ok(self.row <= self.last_row);
            }
        }
    }
}
