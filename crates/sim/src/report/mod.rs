//! Results as plain data, and their storage.

mod commit;
mod csv_file;
mod figure_file;
mod folder;
mod latex;
mod manifest;
mod paper;
mod staged;
mod table;
pub(crate) mod text;
mod texts;

pub use figure_file::FigureFile;
pub(crate) use folder::BATCHES;
pub use folder::Folder;
pub use manifest::Manifest;
pub(crate) use manifest::{FORMAT, newer_format};
pub(crate) use paper::{PaperCell, PaperTable};

pub(crate) use staged::{Staged, remove, remove_leftovers};
pub use table::{Column, Table, Tables};
pub use texts::Texts;

use std::collections::BTreeSet;

use crate::figure::{Drawing, Figure, lettering_warning};

/// A figure file's extension, and how to make its bytes.
type Format = (&'static str, fn(&Drawing) -> Vec<u8>);

const FORMATS: [Format; 3] = [
    ("svg", |drawing| drawing.svg().into_bytes()),
    ("png", Drawing::png),
    ("pdf", Drawing::pdf),
];

/// Everything that an experiment found.
#[derive(Clone, Debug)]
pub struct Report {
    /// What was run.
    pub manifest: Manifest,
    /// The numbers.
    pub tables: Tables,
    /// The figures, each with the stem of its files.
    pub figures: Vec<(String, Figure)>,
    /// Tables for papers, each with the name of its file.
    pub documents: Vec<(String, String)>,
    /// The results in brief, for a terminal.
    pub text: String,
}

impl Report {
    /// A sentence on any text that the PNG and PDF files cannot show.
    pub fn lettering_warning(&self) -> Option<String> {
        lettering_warning(self.figures.iter().flat_map(|(_, figure)| figure.texts()))
    }

    /// A failure if some published value differs from ours for no stated reason.
    pub fn check_published(&self) -> crate::Result<()> {
        crate::experiment::published::check(&self.tables)
    }
}

/// The files that a report may hold, known before the work so that their place can be checked.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    figures: BTreeSet<String>,
    other_files: BTreeSet<String>,
}

impl Outputs {
    /// The files of these tables and figures.
    pub fn new<'a>(
        tables: impl IntoIterator<Item = &'a str>,
        figures: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self {
            figures: figures.into_iter().map(str::to_owned).collect(),
            other_files: tables.into_iter().map(csv_name).collect(),
        }
    }

    /// These files and `more`.
    pub fn and(mut self, more: Self) -> Self {
        self.figures.extend(more.figures);
        self.other_files.extend(more.other_files);
        self
    }

    pub(crate) fn with_documents<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.other_files
            .extend(names.into_iter().map(str::to_owned));
        self
    }

    pub(crate) fn without_figures(mut self) -> Self {
        self.figures.clear();
        self
    }

    /// The stems of the figures' files.
    pub fn figures(&self) -> impl Iterator<Item = &str> {
        self.figures.iter().map(String::as_str)
    }

    /// The files' names.
    pub fn files(&self) -> impl Iterator<Item = String> {
        let figures = self.figures();
        let figures = figures.flat_map(|stem| FORMATS.map(|format| figure_name(stem, format)));
        self.other_files.iter().cloned().chain(figures)
    }
}

fn csv_name(table: &str) -> String {
    format!("{table}.csv")
}

fn figure_name(stem: &str, (extension, _): Format) -> String {
    format!("{stem}.{extension}")
}
