//! The options of the commands on the user's own data: what to read, and what to draw.

use std::path::{Path, PathBuf};

use analyses::interval::Rows;
use input::records::Columns;
use input::{Error, Result};

use super::table_options::TableOptions;
use crate::report::FigureFile;

/// Those of `sim interval` and `sim compare`.
#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub source: Source,
    /// The column that names each row's group
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Take each value as a total, over as many observations as this column says
    #[arg(long, value_name = "NAME")]
    trials: Option<String>,
    /// Print a row after every observation
    #[arg(long)]
    pub path: bool,
    #[command(flatten)]
    pub plot: Plot,
}

impl Arguments {
    pub fn columns(&self) -> Columns<'_> {
        Columns {
            values: self.source.column.as_deref(),
            by: self.by.as_deref(),
            trials: self.trials.as_deref(),
        }
    }

    /// Whether the rows name a group, or are totals.
    pub fn has_records(&self) -> bool {
        self.by.is_some() || self.trials.is_some()
    }

    /// Refuses the options for observations, beside `totals` that stand in for them.
    pub fn refuse_data(&self, totals: &str, can_draw: bool) -> Result<()> {
        let table_option = self.source.table.any();
        let clashes = [
            (self.source.file.is_some(), "a FILE"),
            (self.source.column.is_some(), "--column"),
            (
                table_option.is_some(),
                table_option.as_deref().unwrap_or(""),
            ),
            (self.by.is_some(), "--by"),
            (self.trials.is_some(), "--trials"),
            (self.path, "--path"),
            (self.plot.path.is_some() && !can_draw, "--plot"),
        ];
        match clashes.iter().find(|(given, _)| *given) {
            Some((_, name)) => Err(Error::Input(format!(
                "{totals} stand in for the observations, so they cannot go with {name}"
            ))),
            None => Ok(()),
        }
    }
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Source {
    /// A table of observations, in the order in which they came [default: standard input]
    pub file: Option<PathBuf>,
    /// The column, by its name or its number from 1 [default: the only column of numbers]
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
    #[command(flatten)]
    pub table: TableOptions,
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Plot {
    /// Draw a figure in this .svg, .png or .pdf file
    #[arg(long = "plot", id = "plot", value_name = "FILE")]
    path: Option<PathBuf>,
    /// Let --plot replace a file that exists
    #[arg(long, requires = "plot")]
    pub replace: bool,
}

impl Plot {
    /// The rows that the figure needs, or all of them for a `path`.
    pub fn rows(&self, path: bool) -> Rows {
        match (path, &self.path) {
            (true, _) => Rows::All,
            (false, Some(_)) => Rows::Spaced,
            (false, None) => Rows::Last,
        }
    }

    /// The figure's file, unless it has a bad name, or is not ours to replace.
    pub fn file(&self, data: Option<&Path>) -> Result<Option<FigureFile<'_>>> {
        let Some(path) = &self.path else {
            return Ok(None);
        };
        let (taken, name) = (path.canonicalize().ok(), path.display());
        let is_data = taken.is_some() && data.and_then(|it| it.canonicalize().ok()) == taken;
        let fault = match FigureFile::new(path) {
            Err(cause) => cause.to_string(),
            _ if is_data => format!("{name} is the data; choose another name"),
            _ if taken.is_some() && !self.replace => {
                format!("{name} exists already; choose another name, or add --replace")
            }
            Ok(file) => return Ok(Some(file)),
        };
        Err(Error::Input(format!("--plot: {fault}")))
    }
}
