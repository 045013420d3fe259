//! The names of a report's files.

use std::collections::BTreeSet;

use figure::Drawing;

/// Makes the bytes of a figure's file.
pub type Encode = fn(&Drawing) -> Vec<u8>;

/// The formats of figures, by their extensions.
pub const FORMATS: [(&str, Encode); 4] = [
    ("svg", |drawing| drawing.svg().into_bytes()),
    ("png", Drawing::png),
    ("pdf", Drawing::pdf),
    ("tikz", |drawing| drawing.tikz().into_bytes()),
];

/// The web page that shows a whole report.
pub const PAGE: &str = "report.html";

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

    /// These files, and others with these whole `names`.
    pub fn with_documents<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.other_files
            .extend(names.into_iter().map(str::to_owned));
        self
    }

    /// These files, less those of the figures.
    pub fn without_figures(mut self) -> Self {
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
        let figures =
            figures.flat_map(|stem| FORMATS.map(|(extension, _)| format!("{stem}.{extension}")));
        self.other_files.iter().cloned().chain(figures)
    }
}

/// The name of a table's file.
pub fn csv_name(table: &str) -> String {
    format!("{table}.csv")
}
