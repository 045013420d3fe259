//! A file of batches, which one process appends to. docs/resuming.md gives the layout.
//!
//! The header says how much of the file counts, and is updated after each batch. So a batch that
//! a kill or a full disk cut short was never saved, and anything else amiss is damage.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use input::{Error, Result};
use kinds::job::codec;

use super::identity::Key;
use crate::report::{FORMAT, newer_format, replace_file};

const FILE_MARK: &[u8; 8] = b"sim-runs";
const BATCH_MARK: &[u8; 4] = b"btch";
/// The bytes of the mark, the format and their checksum, which no later format may change.
const PREAMBLE: usize = 16;
const HEADER: usize = PREAMBLE + 12;
const BATCH_HEADER: usize = 48;

/// Consecutive runs of one job, and where a log holds their records.
#[derive(Clone, Debug)]
pub struct SavedBatch {
    /// The hash of the build and of the job's fingerprint.
    pub key: Key,
    /// The runs, numbered from 0.
    pub runs: Range<u64>,
    /// How many numbers a run's record holds.
    pub width: usize,
    offset: u64,
    length: u32,
    checksum: u32,
}

/// What a file of batches held when it was opened.
#[derive(Debug)]
pub struct Log {
    /// Where it is.
    pub path: PathBuf,
    /// The batches whose headers are sound. [`records`](Self::records) checks the rest.
    pub batches: Vec<SavedBatch>,
    /// Whether any part of it could not be listed.
    pub is_damaged: bool,
}

impl Log {
    /// Lists the batches in the file at `path`. A newer format is refused.
    pub fn open(path: &Path) -> Result<Self> {
        let (reader, end) = open(path)?;
        let mut log = Self {
            path: path.to_owned(),
            batches: Vec::new(),
            is_damaged: end.is_none(),
        };
        (log.scan(reader, end)).map_err(|cause| Error::unreadable(path, cause))?;
        Ok(log)
    }

    /// Refuses the file at `path` if its format is newer.
    pub(super) fn check_format(path: &Path) -> Result<()> {
        open(path).map(drop)
    }

    fn scan(&mut self, mut reader: BufReader<File>, end: Option<u64>) -> io::Result<()> {
        let size = reader.get_ref().metadata()?.len();
        let end = end.unwrap_or(size);
        let (mut at, present) = (HEADER as u64, end.min(size));
        let mut header = [0; BATCH_HEADER];
        while at + BATCH_HEADER as u64 <= present {
            reader.read_exact(&mut header)?;
            let next = match SavedBatch::parse(&header, at) {
                Some(batch) if batch.end() <= present => {
                    let next = batch.end();
                    self.batches.push(batch);
                    next
                }
                // Look for the next sound header.
                _ => {
                    self.is_damaged = true;
                    at + 1
                }
            };
            reader.seek_relative((next - at) as i64 - BATCH_HEADER as i64)?;
            at = next;
        }
        self.is_damaged |= at != end;
        Ok(())
    }

    /// The records of `batch`, one after another, unless they are damaged.
    pub fn records(&self, batch: &SavedBatch) -> Option<Vec<f64>> {
        self.read(batch).ok()?
    }

    /// The same, with a failure to read told apart from damage, since it may pass.
    pub(super) fn read(&self, batch: &SavedBatch) -> Result<Option<Vec<f64>>> {
        let count = (batch.runs.end - batch.runs.start) as usize * batch.width;
        let mut bytes = vec![0; batch.length as usize];
        let read = File::open(&self.path).and_then(|mut file| {
            file.seek(SeekFrom::Start(batch.offset))?;
            file.read_exact(&mut bytes)
        });
        read.map_err(|cause| Error::unreadable(&self.path, cause))?;
        let is_sound = crc32fast::hash(&bytes) == batch.checksum;
        Ok(is_sound.then(|| codec::decode(&bytes, count)).flatten())
    }
}

/// A reader just past the header, and the length that counts if the header is sound.
fn open(path: &Path) -> Result<(BufReader<File>, Option<u64>)> {
    let fault = |cause| Error::unreadable(path, cause);
    let mut reader = BufReader::new(File::open(path).map_err(fault)?);
    let mut header = Vec::new();
    let mut start = reader.by_ref().take(HEADER as u64);
    start.read_to_end(&mut header).map_err(fault)?;
    let (preamble, end) = header.split_at_checked(PREAMBLE).unwrap_or_default();
    let format = verified(preamble).and_then(|bytes| field(&mut bytes.strip_prefix(FILE_MARK)?));
    let end = verified(end).and_then(|mut bytes| field(&mut bytes));
    match format.map(|bytes| i64::from(u32::from_le_bytes(bytes))) {
        Some(FORMAT) => Ok((reader, end.map(u64::from_le_bytes))),
        Some(format) if format > FORMAT => Err(newer_format(path, format)),
        _ => Ok((reader, None)),
    }
}

impl SavedBatch {
    fn parse(header: &[u8], at: u64) -> Option<Self> {
        let fields = header.starts_with(BATCH_MARK).then(|| verified(header))??;
        let fields = &mut &fields[BATCH_MARK.len()..];
        let key = u128::from_le_bytes(field(fields)?);
        let first = u64::from_le_bytes(field(fields)?);
        let mut word = || field(fields).map(u32::from_le_bytes);
        Some(Self {
            key,
            runs: first..first.checked_add(word()?.into())?,
            width: word()? as usize,
            length: word()?,
            checksum: word()?,
            offset: at + BATCH_HEADER as u64,
        })
    }

    fn end(&self) -> u64 {
        self.offset + u64::from(self.length)
    }
}

/// A batch as a log holds it.
pub(super) fn pack(key: Key, first: u64, width: usize, records: &[f64]) -> Vec<u8> {
    let body = codec::encode(records, width);
    let sizes = [records.len() / width, width, body.len()];
    let [runs, width, length] = sizes.map(|size| (size as u32).to_le_bytes());
    let (key, first) = (key.to_le_bytes(), first.to_le_bytes());
    let checksum = crc32fast::hash(&body).to_le_bytes();
    let header = with_checksum(&[BATCH_MARK, &key, &first, &runs, &width, &length, &checksum]);
    [header, body].concat()
}

/// The growing end of a log.
#[derive(Debug)]
pub(super) struct Writer {
    pub path: PathBuf,
    file: File,
    end: u64,
}

impl Writer {
    pub fn create(path: PathBuf) -> Result<Self> {
        let end = HEADER as u64;
        let preamble = with_checksum(&[FILE_MARK, &(FORMAT as u32).to_le_bytes()]);
        let header = [preamble, with_checksum(&[&end.to_le_bytes()])].concat();
        replace_file(&path, header)?;
        let file = OpenOptions::new().write(true).open(&path);
        let file = file.map_err(|cause| Error::unwritable(&path, cause))?;
        Ok(Self { path, file, end })
    }

    /// Adds a batch that [`pack`] made: all of it or none.
    pub fn append(&mut self, batch: &[u8]) -> Result<()> {
        let end = self.end + batch.len() as u64;
        let written = (self.write_at(self.end, batch))
            .and_then(|()| self.write_at(PREAMBLE as u64, &with_checksum(&[&end.to_le_bytes()])));
        written.map_err(|cause| Error::unwritable(&self.path, cause))?;
        self.end = end;
        Ok(())
    }

    /// Waits until everything is on the disk. It fails if the file has been removed.
    pub fn sync(&self) -> Result<()> {
        let synced = self.file.sync_data().and(self.path.metadata().map(drop));
        synced.map_err(|cause| Error::unwritable(&self.path, cause))
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)
    }
}

/// `fields`, then their checksum.
fn with_checksum(fields: &[&[u8]]) -> Vec<u8> {
    let mut bytes = fields.concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The fields that [`with_checksum`] was given, unless they are damaged.
fn verified(bytes: &[u8]) -> Option<&[u8]> {
    let (fields, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(fields).to_le_bytes() == *checksum).then_some(fields)
}

fn field<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
