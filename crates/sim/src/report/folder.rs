//! A result folder: the one writer of reports, and their reader.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::commit::is_file_name;
use super::manifest::{self, Ledger};
use super::{FORMATS, Manifest, Outputs, Report, Staged, Table, csv_name, figure_name};
use crate::config::{Document, Section, Table as Settings};
use crate::experiment::{EXPERIMENT, present};
use crate::registry::Registry;
use crate::{Error, Result};

/// The folder, inside a result folder, that holds what git should not: saved runs above all.
pub(crate) const BATCHES: &str = "batches";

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
        let _lock = self.settle()?;
        self.claim(outputs.files(), &self.own_files()?)?;
        Staged::new(&self.0.join(manifest::FILE), |_| Ok(())).map(drop)
    }

    /// Stores `report` in place of any earlier one.
    pub fn store(&self, report: &Report) -> Result<()> {
        self.create()?;
        let _lock = self.settle()?;
        let tables = report.tables.all().par_iter().map(|table| {
            let name = csv_name(table.name());
            let file = Staged::new(&self.0.join(&name), |out| table.write_csv(out))?;
            Ok((name, file))
        });
        let documents = report.documents.par_iter().map(|(name, text)| {
            let file = Staged::new(&self.0.join(name), |out| out.write_all(text.as_bytes()))?;
            Ok((name.clone(), file))
        });
        let files = tables
            .chain(documents)
            .chain(self.stage_figures(report))
            .collect::<Result<_>>()?;
        self.commit(&report.manifest, files, Ledger::new())
    }

    /// Stores only the figures of a report that was loaded from here.
    pub fn store_figures(&self, report: &Report) -> Result<()> {
        let _lock = self.settle()?;
        let written = |manifest: &Manifest| manifest.values().to_string();
        if self.manifest()?.as_ref().map(written) != Some(written(&report.manifest)) {
            let place = self.0.display();
            return Err(Error::Failure(format!(
                "the results in {place} have just changed; draw them again"
            )));
        }
        let files = self.stage_figures(report).collect::<Result<_>>()?;
        self.commit(&report.manifest, files, report.manifest.ledger())
    }

    /// The saved report, with its figures and text made afresh from its tables.
    pub fn load(&self, registry: &Registry) -> Result<Report> {
        let refusal = |cause: &str| Error::Input(format!("{} {cause}", self.0.display()));
        let _lock = self.settle()?;
        let manifest = self
            .manifest()?
            .ok_or_else(|| refusal("has no manifest.toml; name a folder of results"))?;
        if !manifest.is_complete() {
            return Err(refusal("was left half written; run the experiment again"));
        }
        if let Some(name) = self.table_of_another_run(&manifest)? {
            let cause = format!(
                "has a {name} from another run than its manifest.toml; run the experiment again"
            );
            return Err(refusal(&cause));
        }
        let tables = manifest.section("tables")?.iter().map(|(name, schema)| {
            let schema = schema.as_table().filter(|_| is_file_name(name));
            let schema = schema.ok_or_else(|| refusal("has a damaged manifest.toml"))?;
            Table::read_csv(&self.0.join(csv_name(name)), name, schema)
        });
        let tables = tables.collect::<Result<_>>()?;
        let config = Document::from(manifest.section("config")?.clone());
        let entry =
            (registry.experiments).select(&mut Section::root(&config), &EXPERIMENT, None)?;
        present(&*entry.build, config.values(), manifest, tables)
    }

    /// The resolved config of the results that are here, if there are any.
    pub(crate) fn config(&self) -> Result<Option<Settings>> {
        self.manifest()?
            .map(|manifest| manifest.section("config").cloned())
            .transpose()
    }

    pub(super) fn manifest(&self) -> Result<Option<Manifest>> {
        Manifest::read(&self.0.join(manifest::FILE))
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

    fn stage_figures(
        &self,
        report: &Report,
    ) -> impl ParallelIterator<Item = Result<(String, Staged)>> {
        report.figures.par_iter().flat_map(move |(stem, figure)| {
            let drawing = figure.draw();
            FORMATS.into_par_iter().map(move |format @ (_, encode)| {
                let name = figure_name(stem, format);
                let bytes = encode(&drawing);
                let file = Staged::new(&self.0.join(&name), |out| out.write_all(&bytes))?;
                Ok((name, file))
            })
        })
    }
}
