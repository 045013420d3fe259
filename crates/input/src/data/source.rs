//! From a file's bytes to its text.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::options::{ENCODING, Options, SHEET, Separator};
use super::rows::edited;
use super::workbook;
use crate::limits;

/// The layout is settled from this much of the text.
pub(super) const HEAD_BYTES: u64 = 256 << 10;
/// More is read if that holds fewer lines than this.
pub(super) const LEAST_LINES: usize = 8;
/// A format is known from this many bytes.
const SIGNATURE_BYTES: usize = 8;
const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
/// How files that we do not read begin.
const FOR_PYTHON: [(&[u8], &str, &str); 3] = [
    (b"PAR1\x15", "a Parquet file", "pandas.read_parquet"),
    (b"\x93NUMPY", "a NumPy file", "numpy.load"),
    (b"ARROW1\0", "an Arrow file", "pandas.read_feather"),
];

type Bytes<'a> = Box<dyn Read + 'a>;

/// A table as UTF-8, without the rows to skip. Each line ends in `\n`, so that csv's count of
/// lines is an editor's.
pub(super) struct Text<'a> {
    head: Vec<u8>,
    rest: Bytes<'a>,
    /// The separator, if the format fixes it.
    pub separator: Option<Separator>,
    /// Whether the head is only what has come so far.
    pub is_live: bool,
}

impl<'a> Text<'a> {
    pub fn open(input: impl Read + 'a, options: &Options) -> io::Result<Self> {
        let (mut rest, is_workbook) = decode(input, SIGNATURE_BYTES, options)?;
        let head = read_head(&mut rest)?;
        if head.contains(&0) {
            return Err(io::Error::other(format!(
                "it is not a text table, a .gz file or an .xlsx workbook; save it as one, or give {} if it is text",
                options.name(&ENCODING)
            )));
        }
        if !is_workbook && options.separator.is_none() && is_json(&head) {
            return Err(for_python("JSON", "json.load or pandas.read_json"));
        }
        Ok(Self {
            head,
            rest,
            separator: is_workbook.then_some(Separator::COMMA),
            is_live: false,
        })
    }

    /// The whole lines in the `start` of a source that has not ended.
    pub fn of_start(start: &'a [u8], options: &Options) -> io::Result<Self> {
        let mut text = Self::open(start, options)?;
        // That is the line feed which ends any text.
        text.head.pop();
        text.head.truncate(text.head().len());
        text.rest = Box::new(io::empty());
        Ok(text)
    }

    /// The text of `input`, which begins with `start`. It waits for nothing after that.
    pub fn live(start: &[u8], input: impl Read + 'a, options: &Options) -> io::Result<Self> {
        let known = Text::of_start(start, options)?;
        let (mut rest, _) = decode(input, start.len().min(SIGNATURE_BYTES), options)?;
        io::copy(
            &mut (&mut rest).take(known.head.len() as u64),
            &mut io::sink(),
        )?;
        Ok(Self {
            head: known.head,
            rest,
            separator: known.separator,
            is_live: true,
        })
    }

    /// The whole lines at the start.
    pub fn head(&self) -> &[u8] {
        let last = self.head.iter().rposition(|&byte| byte == b'\n');
        &self.head[..last.map_or(0, |last| last + 1)]
    }

    /// All of it, from the start.
    pub fn into_reader(self) -> impl Read + 'a {
        Cursor::new(self.head).chain(self.rest)
    }
}

/// The text of `input` below the rows to skip, and whether it is from a workbook. The first `known`
/// bytes tell its format.
fn decode<'a>(
    input: impl Read + 'a,
    known: usize,
    options: &Options,
) -> io::Result<(Bytes<'a>, bool)> {
    let (mut start, mut bytes) = peek(Box::new(input), known)?;
    if start.starts_with(GZIP) {
        (start, bytes) = peek(Box::new(MultiGzDecoder::new(bytes)), SIGNATURE_BYTES)?;
    }
    if let Some((_, format, reader)) = FOR_PYTHON.iter().find(|it| start.starts_with(it.0)) {
        return Err(for_python(format, reader));
    }
    let is_workbook = start.starts_with(ZIP);
    let text: Bytes = if is_workbook {
        Box::new(Cursor::new(workbook::as_csv(bytes, options)?))
    } else if options.sheet.is_some() {
        let sheet = options.name(&SHEET);
        return Err(io::Error::other(format!(
            "it is not a workbook; remove {sheet}"
        )));
    } else if start.len() < 3 && start.is_ascii() && options.encoding.is_none() {
        // The decoder would wait for three bytes, and a first row can have two.
        Box::new(line_feeds(bytes))
    } else {
        let inner = DecodeReaderBytesBuilder::new()
            .encoding(options.encoding)
            .bom_override(true)
            .utf8_passthru(options.encoding.is_none())
            .strip_bom(true)
            .build(bytes);
        Box::new(line_feeds(inner))
    };
    let mut rest = BufReader::new(text.chain(Cursor::new("\n")));
    let mut skipped = (&mut rest).take(limits::DATA_BYTES);
    for _ in 0..options.skip {
        if skipped.skip_until(b'\n')? == 0 {
            break;
        }
    }
    Ok((Box::new(rest), is_workbook))
}

/// The first `length` of `bytes`, and all of them.
fn peek(mut bytes: Bytes, length: usize) -> io::Result<(Vec<u8>, Bytes)> {
    let mut start = Vec::new();
    (&mut bytes).take(length as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

/// It waits for many rows, so a live source gives it only what has come.
fn read_head(text: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    loop {
        let ended = text.take(HEAD_BYTES).read_to_end(&mut head)? < HEAD_BYTES as usize;
        let lines = head.iter().filter(|&&byte| byte == b'\n').count();
        if ended || lines >= LEAST_LINES || head.len() > 2 * limits::DATA_ROW_BYTES {
            return Ok(head);
        }
    }
}

/// A heading such as `[mg/l]` starts with a bracket too, but no value follows it.
fn is_json(text: &[u8]) -> bool {
    let Some((b'[' | b'{', rest)) = text.trim_ascii_start().split_first() else {
        return false;
    };
    let rest = rest.trim_ascii_start();
    let mut words = ["true", "false", "null", "NaN"].iter();
    rest.first()
        .is_some_and(|byte| b"[]{}\"'-0123456789".contains(byte))
        || words.any(|word| rest.starts_with(word.as_bytes()))
}

fn for_python(format: &str, reader: &str) -> io::Error {
    io::Error::other(format!(
        "it is {format}, which Python takes: load it with {reader} and pass the values to bregman_bandits, or save it as CSV"
    ))
}

/// Turns CRLF and CR into LF.
fn line_feeds(text: impl Read) -> impl Read {
    let mut after_return = false;
    edited(text, move |buffer| {
        if !(after_return || buffer.contains(&b'\r')) {
            return buffer.len();
        }
        let mut kept = 0;
        for index in 0..buffer.len() {
            let byte = buffer[index];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!(after_return && byte == b'\n'));
            after_return = byte == b'\r';
        }
        kept
    })
}
