//! From bytes to numbered rows of cells, within the limits.

use std::io::{self, Cursor, Read};

use csv::{ByteRecord, ReaderBuilder};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cell::trim;
use crate::limits;

/// The separator of a table with one column, whose commas are decimal.
pub(super) const NO_SEPARATOR: u8 = 0;

/// `input` as UTF-8 with `\n` after every line, so that csv's count of lines is an editor's.
pub(super) fn text<'a>(input: impl Read + 'a) -> Box<dyn Read + 'a> {
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let lines = LineEnds {
        inner: decoded,
        after_return: false,
    };
    Box::new(lines.chain(Cursor::new("\n")))
}

/// Turns CRLF and CR into LF.
struct LineEnds<R> {
    inner: R,
    after_return: bool,
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.inner.read(buffer)?;
            if length == 0 || !(self.after_return || buffer[..length].contains(&b'\r')) {
                return Ok(length);
            }
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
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

/// The rows of [`text`] that are not empty.
pub(super) struct Rows<R> {
    reader: csv::Reader<Meter<R>>,
    /// The cells of the current row.
    pub cells: ByteRecord,
    /// The line on which the current row ends, or on which a faulty one starts.
    pub row: u64,
}

impl<R: Read> Rows<R> {
    pub fn new(text: R, separator: u8) -> Self {
        let meter = Meter {
            inner: text,
            total: 0,
            in_row: 0,
            ended: false,
        };
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .quoting(separator != NO_SEPARATOR)
            .buffer_capacity(1 << 16)
            .from_reader(meter);
        Self {
            reader,
            cells: ByteRecord::new(),
            row: 0,
        }
    }

    /// Moves to the next row, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, String> {
        loop {
            self.row = self.reader.position().line();
            self.reader.get_mut().in_row = 0;
            match self.reader.read_byte_record(&mut self.cells) {
                Err(cause) => return Err(cause.to_string()),
                Ok(false) => return Ok(false),
                // The text ends in a newline, which only an open quote can read past.
                Ok(true) if self.reader.get_ref().ended => {
                    return Err("a quote is opened and never closed".to_owned());
                }
                Ok(true) => self.row = self.reader.position().line() - 1,
            }
            let last = self.cells.as_slice().last();
            if last.is_some_and(u8::is_ascii_alphanumeric)
                || self.cells.iter().any(|cell| !trim(cell).is_empty())
            {
                return Ok(true);
            }
        }
    }
}
