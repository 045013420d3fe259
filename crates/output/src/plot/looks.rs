//! All the `[plot]` tables of a config, and what they do to its figures and its table for papers.

use std::collections::{BTreeMap, BTreeSet};

use figure::{Figure, Mark, Plot};
use input::config::{Document, Section, Table as Settings};
use input::{Result, limits};

use super::bands::{Bands, remove_bands};
use super::keys::{self, PAGE, PANEL, PLOT, position_of};
use super::look::{Known, Look, shown};
use super::style::{Change, Forms, Target, job_in};
use crate::PaperTable;
use crate::text::counted;

impl Bands {
    /// What the resolved `config` asks for in the figure called `stem`.
    pub fn of(config: &Settings, stem: &str) -> Result<Self> {
        Ok(Looks::of(config)?.bands(stem))
    }
}

/// Applies `options`, the keys of a `[plot]` table that need no results, to any figure.
/// It returns a sentence on each option that found nothing to change.
pub fn restyle(figure: &mut Figure, options: &Document) -> Result<Vec<String>> {
    let mut labels = BTreeSet::new();
    figure.edit_series(|series| {
        let bare = series.label.split(" [").next();
        labels.extend(bare.map(str::to_owned));
    });
    let labels = Vec::from_iter(labels.iter().map(String::as_str));
    let mut root = Section::root(options);
    let place = |key: &str| {
        let is_known = keys::all().iter().any(|param| param.name == key);
        is_known.then(|| "it needs the tables, so give it to the results".to_owned())
    };
    root.allow_or_place(&keys::with(&[&[PANEL], &PAGE]), place)?;
    let mut looks = Looks::from(vec![Look::read_allowed(&mut root, Known::labels(&labels))?]);
    looks.apply(("", true), figure, &labels);
    Ok(looks.notes())
}

/// Every `[plot]` table. A later one overrides an earlier one.
pub struct Looks {
    each: Vec<Look>,
    /// The texts that a style names, and that have not been met yet.
    unmet: BTreeSet<String>,
    notes: Vec<String>,
}

impl From<Vec<Look>> for Looks {
    fn from(each: Vec<Look>) -> Self {
        let styles = each.iter().flat_map(|look| &look.styles);
        let unmet = styles.filter_map(|style| match &style.target {
            Target::Text(text) => Some(text.clone()),
            Target::Label(_) => None,
        });
        let (unmet, notes) = (unmet.collect(), Vec::new());
        Self { each, unmet, notes }
    }
}

impl Looks {
    /// Reads [`PLOT`].
    pub fn read(root: &mut Section, known: Known) -> Result<Self> {
        let each = root.tables(&PLOT, limits::PLOTS, |section| Look::read(section, known));
        each.map(Self::from)
    }

    /// Those of a resolved `config`.
    pub fn of(config: &Settings) -> Result<Self> {
        let own = config
            .get(PLOT.name)
            .map(|own| (PLOT.name.to_owned(), own.clone()));
        let document = Document::from(Settings::from_iter(own));
        Self::read(&mut Section::root(&document), Known::default())
    }

    /// The bands of the figure called `stem`.
    pub fn bands(&self, stem: &str) -> Bands {
        self.last(stem, |look| look.bands).unwrap_or_default()
    }

    /// The positions of those of `labels` that the figure called `stem` shows.
    pub fn shown(&self, stem: &str, labels: &[&str]) -> Vec<usize> {
        // A later `show` also undoes what an earlier table hid.
        let own = Vec::from_iter(self.each.iter().filter(|look| look.is_for(stem)));
        let start = own.iter().rposition(|look| look.show.is_some());
        let mut later = own[start.unwrap_or(0)..].iter().rev();
        let hide = later.find_map(|look| look.hide.as_ref());
        shown(start.and_then(|at| own[at].show.as_ref()), hide, labels)
    }

    /// Gives the series of a `figure` that was drawn from only the `shown` jobs the styles that
    /// they have among all `labels`.
    pub fn keep_styles(figure: &mut Figure, shown: &[usize], labels: &[&str]) {
        let mut has_jobs = false;
        figure.edit_series(|series| match job_in(&series.label, labels) {
            Some(job) => (series.index, has_jobs) = (job, true),
            _ if has_jobs => series.index += labels.len() - shown.len(),
            _ => {}
        });
    }

    /// Restyles the figure called `stem`, which may be the main one. `labels` are the jobs'.
    pub fn apply(&mut self, (stem, is_main): (&str, bool), figure: &mut Figure, labels: &[&str]) {
        self.change(figure, stem, Some(labels));
        for look in self.each.iter().filter(|look| look.is_for(stem)) {
            look.apply_to_page(figure);
            if !is_main && look.figures.is_none() {
                continue;
            }
            look.apply_to_panels(&mut figure.panels);
            if let Some(panel) = look.panel.filter(|&nth| nth > figure.panels.len()) {
                let panels = counted(figure.panels.len() as u64, "panel");
                let note = format!("`panel = {panel}` changes nothing: the figure has {panels}.");
                self.notes.push(note);
            }
        }
        let has_bands = self.bands(stem) != Bands::None;
        let has_bound = self.last(stem, |look| look.lower_bound) != Some(false);
        for panel in &mut figure.panels {
            if !has_bands {
                remove_bands(&mut panel.plot);
            }
            if let (Plot::Marks(marks), false) = (&mut panel.plot, has_bound) {
                marks.retain(|mark| !matches!(mark, Mark::Reference { .. }));
            }
        }
        self.change(figure, stem, None);
    }

    /// Restyles a figure whose panels are done: its page, and the texts that styles name.
    pub fn apply_to_page(&mut self, figure: &mut Figure) {
        (self.each.iter()).for_each(|look| look.apply_to_page(figure));
        self.change(figure, "", None);
    }

    /// Gives `table` the names and the LaTeX forms of the styles that are for every figure.
    pub fn apply_to_table(&mut self, table: &mut PaperTable, labels: &[&str]) {
        for changes in [Some(labels), None].map(|labels| self.changes(None, labels)) {
            table.edit_texts(|text, forms| self.reword(text, &changes, forms));
        }
    }

    /// What every figure calls each of the jobs with these `labels`.
    pub fn names(&self, labels: &[&str]) -> Vec<String> {
        let changes = self.changes(None, Some(labels));
        let name = |&label: &&str| match changes.of(label) {
            Some((change, parts)) => change.reword(parts, &mut Forms::new()),
            None => label.to_owned(),
        };
        labels.iter().map(name).collect()
    }

    /// A sentence on each option that has found nothing to change.
    pub fn notes(mut self) -> Vec<String> {
        let note = |text| format!("`text = {text:?}` changes nothing: no figure has that text.");
        self.notes.extend(self.unmet.iter().map(note));
        self.notes
    }

    fn last<T>(&self, stem: &str, value: impl Fn(&Look) -> Option<T>) -> Option<T> {
        let own = self.each.iter().filter(|look| look.is_for(stem));
        own.rev().find_map(value)
    }

    /// What the styles do to the jobs with these `labels`, or else to other texts. They are those
    /// for the figure called `stem`, or else those for every figure.
    fn changes<'a>(&self, stem: Option<&str>, labels: Option<&'a [&'a str]>) -> Changes<'a> {
        let applies = |look: &&Look| stem.map_or(look.figures.is_none(), |own| look.is_for(own));
        let mut each: BTreeMap<String, Change> = BTreeMap::new();
        for style in (self.each.iter().filter(applies)).flat_map(|look| &look.styles) {
            let target = match (&style.target, labels) {
                (Target::Label(typed), Some(all)) => position_of(typed, all).ok().map(|at| all[at]),
                (Target::Text(text), None) => Some(text.as_str()),
                _ => None,
            };
            if let Some(target) = target {
                each.entry(target.into()).or_default().absorb(&style.change);
            }
        }
        Changes { each, labels }
    }

    /// Makes those [`changes`](Self::changes) in the `figure` called `stem`.
    fn change(&mut self, figure: &mut Figure, stem: &str, labels: Option<&[&str]>) {
        let (changes, mut forms) = (self.changes(Some(stem), labels), Forms::new());
        figure.edit_series(|series| {
            if let Some((change, _)) = changes.of(&series.label) {
                series.style = change.style.or(series.style);
            }
        });
        figure.edit_texts(|text| self.reword(text, &changes, &mut forms));
        figure.latex.extend(forms);
    }

    fn reword(&mut self, text: &mut String, changes: &Changes, forms: &mut Forms) {
        if let Some((change, parts)) = changes.of(text) {
            if changes.labels.is_none() {
                self.unmet.remove(text);
            }
            *text = change.reword(parts, forms);
        }
    }
}

/// The change to each of some jobs, by its label, or to each of some texts.
struct Changes<'a> {
    each: BTreeMap<String, Change>,
    /// Those of all the jobs, if it is for jobs.
    labels: Option<&'a [&'a str]>,
}

impl Changes<'_> {
    /// Any change to `text`, with its target and the remark that follows that.
    fn of<'t>(&self, text: &'t str) -> Option<(&Change, (&'t str, &'t str))> {
        let target = match self.labels.filter(|_| !self.each.is_empty()) {
            Some(labels) => labels[job_in(text, labels)?],
            None => text,
        };
        Some((self.each.get(target)?, text.split_at(target.len())))
    }
}
