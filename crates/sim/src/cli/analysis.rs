//! What the commands on the user's own data share: reading the table, and printing what is found.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufRead, ErrorKind, IsTerminal, Read, Write};
use std::path::Path;

use figure::Figure;
use input::config::Param;
use input::data::{DataFile, Live};
use input::records::{Columns, Record, Roster};
use input::{Error, Result};
use output::Table;

use super::data_options::{Plot, Source};
use super::keys::with_options;
use super::stdout::{print_with, warn};
use crate::report::FigureFile;

const STANDARD_INPUT: &str = "standard input";

/// Gives the rows that are new since its last call, unless the data so far are refused.
type NewRows<'a> = &'a dyn Fn() -> Result<Table>;

/// One command, from its input to its output.
pub(super) struct Analysis<'a> {
    source: &'a Source,
    pub params: &'a [Param],
    figure: Option<FigureFile<'a>>,
    replace: bool,
    /// Whether rows are printed while a pipe is still open.
    is_live: bool,
    /// What to do if there is no data.
    pub advice: &'static str,
    /// The one note that must come before any row.
    pub caveat: Option<String>,
    /// The notes on the file.
    notes: Vec<String>,
    has_begun: bool,
    has_warned: bool,
    /// Why rows could not be printed.
    failure: Option<io::Error>,
}

impl<'a> Analysis<'a> {
    /// It checks the figure's name before the work, so that a bad one costs nothing.
    pub fn new(
        source: &'a Source,
        plot: &'a Plot,
        params: &'a [Param],
        is_live: bool,
    ) -> Result<Self> {
        Ok(Self {
            source,
            params,
            figure: plot.file(source.file.as_deref())?,
            replace: plot.replace,
            is_live,
            advice: "name a FILE, or pipe one in",
            caveat: None,
            notes: Vec::new(),
            has_begun: false,
            has_warned: false,
            failure: None,
        })
    }

    /// Hands each number of one column to `push`, after its row.
    pub fn read_numbers(
        &mut self,
        new_rows: NewRows,
        mut push: impl FnMut(u64, f64) -> Result<(), bounds::Error>,
    ) -> Result<()> {
        let typed = self.source.column.as_deref();
        let column = |file: &DataFile| Ok((file.column_or_only(typed, &[])?, false));
        self.read(typed.as_slice(), &column, new_rows, &mut |file| {
            file.each_number(column(file)?.0, &mut push).map(drop)
        })
    }

    /// Hands each row of `columns` to `push`, and returns their groups.
    pub fn read_records(
        &mut self,
        columns: Columns,
        new_rows: NewRows,
        mut push: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<Roster> {
        let column = |file: &DataFile| Ok((columns.find(file)?.0, false));
        let mut roster = Roster::new();
        self.read(&columns.typed(), &column, new_rows, &mut |file| {
            columns.read(file, &mut push).map(|found| roster = found)
        })?;
        Ok(roster)
    }

    /// Opens the table, and lets `read` take its rows. `typed` and `values` are as for [`DataFile::live`].
    pub fn read(
        &mut self,
        typed: &[&str],
        values: &dyn Fn(&DataFile) -> Result<(usize, bool)>,
        new_rows: NewRows,
        read: &mut dyn FnMut(&mut DataFile) -> Result<()>,
    ) -> Result<()> {
        let (options, is_open) = (self.source.table.read()?, Cell::new(false));
        if self.source.file.is_none() && io::stdin().is_terminal() {
            return Err(Error::Input(format!("there is no data; {}", self.advice)));
        }
        let path = self.source.file.as_deref().filter(|&it| it != "-");
        let is_file =
            fs::metadata(path.unwrap_or("/dev/stdin".as_ref())).is_ok_and(|it| it.is_file());
        let mut read = |mut file: DataFile| {
            is_open.set(true);
            read(&mut file).map(|()| file.notes())
        };
        let notes = if is_file || !self.is_live {
            read(match path {
                Some(path) => DataFile::open(path, &options, typed)?,
                None => DataFile::new(STANDARD_INPUT, io::stdin().lock(), &options, typed)?,
            })
        } else {
            let input: Box<dyn Read + Send> = match path {
                Some(path) => Box::new(File::open(path).map_err(|it| Error::unreadable(path, it))?),
                None => Box::new(io::stdin()),
            };
            let input = Live::new(input, || match is_open.get() {
                true => self.catch_up(new_rows),
                false => Ok(()),
            });
            let name = path.unwrap_or(STANDARD_INPUT.as_ref()).to_string_lossy();
            let stalled =
                |fault| warn([format!("waiting for more rows, because of this: {fault}")]);
            DataFile::live(&name, input, &options, typed, values, stalled).and_then(read)
        };
        match self.failure.take() {
            // The reader has gone, as `head` does.
            Some(cause) if cause.kind() == ErrorKind::BrokenPipe => return Ok(()),
            Some(cause) => return Err(Error::unwritable(Path::new("standard output"), cause)),
            // What came before a bad row is printed whole, or not at all.
            None if notes.is_err() && self.has_begun => drop(self.catch_up(new_rows)),
            None => {}
        }
        self.notes = notes?;
        Ok(())
    }

    /// Prints the new rows ahead of the rest of the table.
    fn catch_up(&mut self, new_rows: NewRows) -> io::Result<()> {
        match new_rows() {
            Ok(rows) => {
                (self.caveat.iter().filter(|_| !self.has_begun)).for_each(print_note);
                let failure = self.write_rows(&rows, &mut io::stdout().lock()).err();
                // The figure is still wanted when the table's reader has gone.
                self.failure = failure
                    .filter(|it| it.kind() != ErrorKind::BrokenPipe || self.figure.is_none());
                self.has_begun = true;
            }
            // Later data may fit again, and then the result is the one that a file gives.
            Err(fault) if !std::mem::replace(&mut self.has_warned, true) => {
                let fault = self.with_options(fault);
                warn([format!("rows are held back for as long as {fault}")]);
            }
            Err(_) => {}
        }
        (self.failure.as_ref()).map_or(Ok(()), |cause| Err(cause.kind().into()))
    }

    fn write_rows(&self, table: &Table, out: &mut dyn Write) -> io::Result<()> {
        if !self.has_begun {
            return table.write_csv(out);
        }
        let mut csv = Vec::new();
        table.write_csv(&mut csv)?;
        let mut rows = csv.as_slice();
        rows.skip_until(b'\n')?;
        out.write_all(rows).and_then(|()| out.flush())
    }

    /// The same error, with the command's keys named as options.
    pub fn with_options(&self, error: Error) -> Error {
        with_options(error, self.params)
    }

    /// Prints the notes and the rest of the table, and writes the figure if one was asked for.
    pub fn write(self, notes: &[String], table: &Table, figure: Result<Figure>) -> Result<()> {
        let figure = self
            .figure
            .map(|file| figure.map(|figure| (file, figure)))
            .transpose()?;
        let said = self.caveat.as_ref().filter(|_| self.has_begun);
        let notes = self.notes.iter().chain(notes);
        notes
            .filter(|&note| Some(note) != said)
            .for_each(print_note);
        print_with(|out| self.write_rows(table, out))?;
        match figure {
            Some((file, figure)) if self.replace => file.write(&figure),
            Some((file, figure)) => file.create(&figure),
            None => Ok(()),
        }
    }
}

fn print_note(note: impl AsRef<str>) {
    let note = note.as_ref().replace(char::is_control, " ");
    let _ = writeln!(io::stderr(), "note: {note}");
}
