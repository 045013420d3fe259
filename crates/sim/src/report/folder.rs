//! A result folder: the one writer of reports, and their reader.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use input::{Error, Result};
use output::{FORMATS, Outputs, PAGE, Table, Tables, csv_name};
use rayon::prelude::*;

use super::commit::{Update, between_updates, claim};
use super::contents::Report;
use super::files::remove_leftovers;
use super::ledger::{Ledger, is_file_name};
use super::manifest::Manifest;
use super::page::with_figures;

/// A folder that holds, or is to hold, one experiment's results.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The folder at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Makes sure, before any work, that `outputs` can be stored here.
    pub fn prepare(&self, outputs: &Outputs) -> Result<()> {
        self.create()?;
        claim(&self.0, &outputs.files().collect::<Vec<_>>())?;
        remove_leftovers(&self.0);
        Update::begin(&self.0).map(drop)
    }

    /// Stores `report` in place of any earlier one.
    pub fn store(&self, report: &Report) -> Result<()> {
        self.create()?;
        let update = Update::begin(&self.0)?;
        let stage_table =
            |table: &Table| update.stage(&csv_name(table.name()), |out| table.write_csv(out));
        let (tables, others) = rayon::join(
            || report.tables.all().par_iter().try_for_each(stage_table),
            || stage_presentation(&update, report, &[]),
        );
        tables.and(others)?;
        update.commit(&report.manifest, Ledger::default())
    }

    /// Stores the figures and the documents of a report that was loaded from here, and not its tables.
    /// It leaves any document that someone has edited, and returns their names.
    pub fn store_figures(&self, report: &Report) -> Result<Vec<String>> {
        let (update, own) = (Update::begin(&self.0)?, claim(&self.0, &[])?);
        let names = report.documents.iter().map(|(name, _)| name.clone());
        let edited: Vec<_> = names.filter(|name| own.is_foreign(&self.0, name)).collect();
        stage_presentation(&update, report, &edited)?;
        let mut files = report.manifest.ledger();
        if self.manifest()?.map(|manifest| manifest.ledger()).as_ref() != Some(&files) {
            let place = self.0.display();
            return Err(Error::Failure(format!(
                "the results in {place} have just changed; draw them again"
            )));
        }
        // A figure that is no longer shown goes, unless it may be one that cannot be drawn again.
        if report.manifest.absent_from(&report.tables).next().is_none() {
            let is_figure = |name: &str| FORMATS.iter().any(|(own, _)| name.ends_with(own));
            files.0.retain(|name, _| !is_figure(name));
        }
        update.commit(&report.manifest, files).map(|()| edited)
    }

    /// The manifest and those of its tables that are here. A project may keep the large ones out of git.
    pub(crate) fn read(&self) -> Result<(Manifest, Tables)> {
        let refusal = |cause: &str| Error::Input(format!("{} {cause}", self.0.display()));
        between_updates(&self.0, |manifest| {
            let manifest = manifest
                .ok_or_else(|| refusal("has no manifest.toml; name a folder of results"))?;
            if !manifest.complete {
                return Err(refusal("was left half written; run the experiment again"));
            }
            let (listed, own) = (manifest.ledger(), manifest.ledger().found_in(&self.0));
            let is_here = |name: &str| !is_file_name(name) || self.0.join(csv_name(name)).exists();
            let tables = manifest.tables.iter().filter(|(name, _)| is_here(name));
            let tables = tables.map(|(name, schema)| {
                let schema = schema.as_table().filter(|_| is_file_name(name));
                let schema = schema.ok_or_else(|| refusal("has a damaged manifest.toml"))?;
                let file = csv_name(name);
                if own.contradicts(&listed, &file) {
                    return Err(refusal(&format!(
                        "has a {file} from another run than its manifest.toml; run the experiment again"
                    )));
                }
                Table::read_csv(&self.0.join(file), name, schema)
            });
            let tables = tables.collect::<Result<_>>()?;
            Ok((manifest, tables))
        })
    }

    /// The manifest of the results that are here, if there are any.
    pub(crate) fn manifest(&self) -> Result<Option<Manifest>> {
        between_updates(&self.0, Ok)
    }

    pub(crate) fn create(&self) -> Result<()> {
        fs::create_dir_all(&self.0).map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory => Error::Input(format!(
                "{} cannot be a folder, since a file is in the way; choose another",
                self.0.display()
            )),
            _ => Error::unwritable(&self.0, cause),
        })
    }
}

/// Stages the figures, and the documents but those `left_out`.
fn stage_presentation(update: &Update, report: &Report, left_out: &[String]) -> Result<()> {
    let drawn = report.figures.par_iter().map(|(stem, figure)| {
        let drawing = figure.draw();
        let files = FORMATS.into_par_iter().map(|(extension, encode)| {
            let (name, bytes) = (format!("{stem}.{extension}"), encode(&drawing));
            update.stage(&name, |out| out.write_all(&bytes))?;
            Ok(bytes)
        });
        // SVG is the first format.
        let svg = files.collect::<Result<Vec<_>>>()?.swap_remove(0);
        Ok((stem.as_str(), String::from_utf8_lossy(&svg).into_owned()))
    });
    let drawn = drawn.collect::<Result<Vec<_>>>()?;
    let documents = report.documents.par_iter();
    let documents = documents.filter(|(name, _)| !left_out.contains(name));
    documents.try_for_each(|(name, text)| match name.as_str() {
        PAGE => update.stage(name, |out| {
            out.write_all(with_figures(text, &drawn).as_bytes())
        }),
        _ => update.stage(name, |out| out.write_all(text.as_bytes())),
    })
}
