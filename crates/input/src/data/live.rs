//! A table that may still be growing, as on a pipe that stays open.

use std::io::{self, BufRead, Cursor, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::file::DataFile;
use super::options::Options;
use super::source::{HEAD_BYTES, LEAST_LINES, Text};
use crate::{Error, Result};

/// A source that ends, or fills the head, this soon after its first byte is laid out as a file is.
const PATIENCE: Duration = Duration::from_millis(250);
/// The reader is called on to catch up at most this often, and always before a longer wait.
const PERIOD: Duration = Duration::from_millis(20);

/// A source of bytes that lets its reader catch up before it waits for more.
pub struct Live<'a> {
    /// A thread does the reading, since only a channel can be waited on for a limited time.
    chunks: Receiver<io::Result<Vec<u8>>>,
    unread: Cursor<Vec<u8>>,
    /// When to catch up next, or `None` once the source has ended.
    due: Option<Instant>,
    catch_up: Box<dyn FnMut() -> io::Result<()> + 'a>,
}

impl<'a> Live<'a> {
    /// `catch_up` is called when all the bytes so far have been read. Its error ends the reading.
    pub fn new(
        mut input: impl Read + Send + 'static,
        catch_up: impl FnMut() -> io::Result<()> + 'a,
    ) -> Self {
        let (sender, chunks) = mpsc::sync_channel(16);
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let chunk = match input.read(&mut buffer) {
                    Ok(0) => return,
                    Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                if sender.send(chunk).is_err() {
                    return;
                }
            }
        });
        Self {
            chunks,
            unread: Cursor::default(),
            due: Some(Instant::now()),
            catch_up: Box::new(catch_up),
        }
    }

    /// Waits for more of the start, and then for what soon follows. Gives all that has come, unless
    /// the source has ended or has filled the head.
    fn gather(&mut self) -> io::Result<Option<&[u8]>> {
        let mut next = self.chunks.recv().map_err(RecvTimeoutError::from);
        let due = Instant::now() + PATIENCE;
        self.due = Some(due);
        while let Ok(chunk) = next {
            self.unread.get_mut().extend(chunk?);
            if self.unread.get_ref().len() as u64 >= HEAD_BYTES {
                return Ok(None);
            }
            next = (self.chunks).recv_timeout(due.saturating_duration_since(Instant::now()));
        }
        if matches!(next, Err(RecvTimeoutError::Disconnected)) {
            self.due = None;
        }
        Ok(self.due.map(|_| self.unread.get_ref().as_slice()))
    }

    fn next_chunk(&mut self) -> io::Result<Vec<u8>> {
        let Some(due) = self.due else {
            return Ok(Vec::new());
        };
        let wait = due.checked_duration_since(Instant::now());
        match wait.map(|wait| self.chunks.recv_timeout(wait)) {
            Some(Ok(chunk)) => return chunk,
            Some(Err(RecvTimeoutError::Disconnected)) => return Ok(Vec::new()),
            _ => (self.catch_up)()?,
        }
        self.due = Some(Instant::now() + PERIOD);
        self.chunks.recv().unwrap_or(Ok(Vec::new()))
    }
}

impl Read for Live<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.fill_buf()?.is_empty() {
            self.unread = Cursor::new(self.next_chunk()?);
        }
        self.unread.read(buffer)
    }
}

impl<'a> DataFile<'a> {
    /// As [`new`](Self::new), for the column that `values` finds, which may hold labels. The layout is
    /// settled as soon as the rows that have come give a value. If several rows do not, `stalled` is told why, once.
    pub fn live(
        name: &str,
        mut input: Live<'a>,
        options: &Options,
        typed: &[&str],
        values: &dyn Fn(&DataFile) -> Result<(usize, bool)>,
        stalled: impl FnOnce(Error),
    ) -> Result<Self> {
        let unreadable = |cause| Error::unreadable(name.as_ref(), cause);
        let is_enough = |start: &[u8]| {
            let text = Text::of_start(start, options).map_err(unreadable)?;
            let mut file = DataFile::of_text(name.to_owned(), text, options, typed)?;
            let (column, are_labels) = values(&file)?;
            // A lone row of several cells may be a title.
            let is_sure = file.width() == 1 || file.heading(column).is_some();
            if are_labels {
                return Ok(file.advance()? && (is_sure || file.advance()?));
            }
            let mut found = 0;
            let read = file.each_number(column, |_, _| {
                found += 1;
                Ok(())
            });
            if found == 0 {
                read?;
            }
            Ok(is_sure || found > 1)
        };
        let mut stalled = Some(stalled);
        while let Some(start) = input.gather().map_err(unreadable)? {
            match is_enough(start) {
                Ok(true) => {
                    let start = start.to_vec();
                    let text = Text::live(&start, input, options).map_err(unreadable)?;
                    return Self::of_text(name.to_owned(), text, options, typed);
                }
                Err(fault) if start.split(|&byte| byte == b'\n').count() > LEAST_LINES => {
                    if let Some(stalled) = stalled.take() {
                        stalled(fault);
                    }
                }
                _ => {}
            }
        }
        Self::new(name, input, options, typed)
    }
}
