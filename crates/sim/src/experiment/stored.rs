//! What only the kinds of experiment can make of a stored or finished report.

use input::config::{Document, Section, Table as Settings, Value, items};
use input::{Error, Result};
use kinds::kind::EXPERIMENT;
use output::Tables;
use output::plot::{Known, Look, Looks, PLOT};

use super::present::present;
use super::published;
use super::top_level::kind_for;
use crate::registry::Registry;
use crate::report::{Folder, Manifest, Report};

impl Folder {
    /// The saved report, with its figures and text made afresh from its tables.
    pub fn load(&self, registry: &Registry) -> Result<Report> {
        let (manifest, tables) = self.read()?;
        if manifest.job.is_empty() {
            return Err(Error::Input(format!(
                "{} holds only a figure; give its figure file to `sim plot`",
                self.path().display()
            )));
        }
        presented(manifest, tables, registry)
    }
}

impl Report {
    /// A failure if some published value differs from ours for no stated reason.
    pub fn check_published(&self) -> Result<()> {
        published::check(&self.tables)
    }

    /// The same results, with the `[plot]` tables of `config` in place of their own.
    pub fn with_plot_of(mut self, config: &Document, registry: &Registry) -> Result<Self> {
        let (mut root, labels) = (Section::root(config), self.manifest.labels());
        Looks::read(&mut root, Known::labels(&labels))?;
        match root.resolved().get(PLOT.name) {
            Some(plot) => (self.manifest.config).insert(PLOT.name.to_owned(), plot.clone()),
            None => self.manifest.config.remove(PLOT.name),
        };
        presented(self.manifest, self.tables, registry)
    }

    /// The same results, with `options` as one more `[plot]` table.
    pub fn with_options(self, options: &Document, registry: &Registry) -> Result<Self> {
        if options.values().is_empty() {
            return Ok(self);
        }
        let (mut root, labels) = (Section::root(options), self.manifest.labels());
        let stems = Vec::from_iter(self.figures.iter().map(|(stem, _)| stem.as_str()));
        let known = Known {
            stems: Some(&stems),
            labels: Some(&labels),
        };
        Look::read(&mut root, known)?;
        let table = root.finish()?;
        self.with_tables([table], registry)
    }

    /// The same results, with more `[plot]` tables that have been checked.
    pub(super) fn with_tables(
        mut self,
        tables: impl IntoIterator<Item = Settings>,
        registry: &Registry,
    ) -> Result<Self> {
        let config = &mut self.manifest.config;
        let mut all = config.get(PLOT.name).map_or(&[][..], items).to_vec();
        all.extend(tables.into_iter().map(Value::Table));
        config.insert(PLOT.name.to_owned(), all.into());
        presented(self.manifest, self.tables, registry)
    }
}

fn presented(manifest: Manifest, tables: Tables, registry: &Registry) -> Result<Report> {
    let config = Document::from(manifest.config.clone());
    let entry = (registry.experiments).select(&mut Section::root(&config), &EXPERIMENT, None)?;
    let kind = kind_for(entry, config.values());
    present(&*kind, config, manifest, tables)
}
