//! A figure file: `[[panel]]` tables that take panels from several folders of results, and a `[plot]`.

use figure::Figure;
use input::config::{Document, Param, Section, Table as Settings, choose};
use input::{Error, Result, limits};
use output::Tables;
use output::plot::keys::{self, CONTENT, FIGURE, PAGE, PANEL, PLOT, TITLE};
use output::plot::{Known, Look, Looks};
use output::text::counted;

use crate::registry::Registry;
use crate::report::{Folder, Manifest, Report};

const PANELS: Param = Param::required("panel", "a `[[panel]]` table for each panel");
const RESULTS: Param = Param::required(
    "results",
    "a folder of results, from the figure file's folder",
);

/// Whether `document` is a figure file, and not an experiment's config.
pub fn is_figure_file(document: &Document) -> bool {
    document.values().contains_key(PANELS.name)
}

/// One `[[panel]]` table.
struct Source {
    report: Report,
    stem: String,
    /// Its title if it is given none.
    name: String,
    look: Look,
    /// Its keys that are options of a figure.
    options: Settings,
}

impl Report {
    /// A report of one figure, called `stem`, from a figure `file` and any more `options` for its `[plot]`.
    pub fn of_figure_file(
        stem: &str,
        (file, options): (&Document, &Document),
        registry: &Registry,
    ) -> Result<Self> {
        let mut root = Section::root(file);
        root.allow(&[PANELS, PLOT])?;
        let sources = root.tables(&PANELS, limits::PLOTS, |own| Source::read(own, registry))?;
        let mut labels =
            Vec::from_iter(sources.iter().flat_map(|own| own.report.manifest.labels()));
        labels.sort_unstable();
        labels.dedup();
        let read = |section: &mut Section| {
            section.allow(&keys::with(&[&CONTENT, &PAGE]))?;
            let look = Look::read_allowed(section, Known::labels(&labels))?;
            Ok((look, section.resolved().clone()))
        };
        let mut plots = root.tables(&PLOT, limits::PLOTS, read)?;
        plots.push(read(&mut Section::root(options))?);
        let (looks, tables): (Vec<_>, Vec<_>) = plots.into_iter().unzip();

        let parts = sources.into_iter().map(|own| own.draw(&tables, registry));
        let (parts, notes): (Vec<_>, Vec<_>) = parts.collect::<Result<_>>()?;
        let (mut figure, mut looks) = (Figure::joined(parts), Looks::from(looks));
        looks.apply_to_page(&mut figure);
        let mut unmet = looks.notes();
        unmet.retain(|note| notes.iter().all(|own| own.contains(note)));
        Ok(Self {
            manifest: Manifest::new(root.resolved(), "", Vec::new(), &Tables::default()),
            tables: Tables::default(),
            figures: vec![(stem.to_owned(), figure)],
            documents: Vec::new(),
            text: String::new(),
            notes: unmet,
        })
    }
}

impl Source {
    fn read(section: &mut Section, registry: &Registry) -> Result<Self> {
        section.allow(&keys::with(&[&[RESULTS, FIGURE, PANEL], &CONTENT]))?;
        let path = section.get::<String>(&RESULTS)?;
        let folder = Folder::new(section.locate(&path));
        let report = section.check(&RESULTS, folder.load(registry))?;
        let main = report.figures.first().map(|(stem, _)| stem.clone());
        let typed: String = section.get_or(&FIGURE, main)?;
        let each = report.figures.iter().map(|own| (own.0.as_str(), own));
        let (stem, figure) = section.check(&FIGURE, choose("figure", &typed, each))?;
        let look = Look::read_allowed(section, Known::labels(&report.manifest.labels()))?;
        let mut options = section.resolved().clone();
        options.retain(|key, _| ![RESULTS.name, PANEL.name, TITLE.name].contains(&key));
        let of_folder = folder.path().file_name().unwrap_or_default();
        let name = match figure.title.as_str() {
            "" => of_folder.display().to_string(),
            title => title.to_owned(),
        };
        Ok(Self {
            stem: stem.clone(),
            report,
            name,
            look,
            options,
        })
    }

    /// Its panels under the file's `plots` and then its own options, and the notes on those.
    fn draw(self, plots: &[Settings], registry: &Registry) -> Result<(Figure, Vec<String>)> {
        let (stem, name, look) = (self.stem, self.name, self.look);
        let mut tables = [plots, &[self.options]].concat();
        for table in &mut tables {
            table.insert(FIGURE.name.to_owned(), stem.as_str().into());
        }
        let report = self.report.with_tables(tables, registry)?;
        let fault = |cause: &str| Error::Input(format!("the figure `{stem}` of {name} {cause}"));
        let found = report.figures.into_iter().find(|(own, _)| *own == stem);
        let (_, mut figure) = found.ok_or_else(|| fault("has none of the labels to show"))?;
        if let Some(nth) = look.panel {
            let panels = counted(figure.panels.len() as u64, "panel");
            let missing = || fault(&format!("has {panels}, and so no panel {nth}"));
            figure.panels = vec![figure.panels.get(nth - 1).ok_or_else(missing)?.clone()];
        }
        let is_alone = figure.panels.len() == 1;
        for panel in &mut figure.panels {
            panel.title = match (look.title.as_deref(), panel.title.as_str()) {
                (None, "") => name.clone(),
                (Some(title), own) if is_alone || own.is_empty() => title.to_owned(),
                (None | Some(""), own) => own.to_owned(),
                (Some(title), own) => format!("{title}: {own}"),
            };
        }
        Ok((figure, report.notes))
    }
}
