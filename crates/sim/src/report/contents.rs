//! What a report holds.

use figure::Figure;
use output::Tables;

use super::manifest::Manifest;

/// Everything that an experiment found.
#[derive(Clone, Debug)]
pub struct Report {
    /// What was run.
    pub manifest: Manifest,
    /// The numbers.
    pub tables: Tables,
    /// The figures, each with the stem of its files.
    pub figures: Vec<(String, Figure)>,
    /// Tables for papers and the web page, each with the name of its file. The page gets its figures
    /// when it is stored.
    pub documents: Vec<(String, String)>,
    /// The results in brief, for a terminal.
    pub text: String,
    /// A sentence on each option or figure that could not be had.
    pub notes: Vec<String>,
}

impl Report {
    /// Its notes, and a sentence on any text that the PNG and PDF files cannot show.
    pub fn warnings(&self) -> Vec<String> {
        let lettering = Figure::lettering_warning(self.figures.iter().map(|(_, figure)| figure));
        self.notes.iter().cloned().chain(lettering).collect()
    }
}
