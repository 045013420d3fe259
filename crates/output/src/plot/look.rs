//! One `[plot]` table.

use figure::{Axis, Figure, Format, LegendPlace, Panel, Typeface, Width};
use input::config::{Param, Section, choose, same_name};
use input::{Result, limits};

use super::bands::Bands;
use super::keys::{
    self, AXES, BANDS, COLUMNS, CONTENT, FIGURE, FONT, FONT_SIZE, HEIGHT, HIDE, LEGEND,
    LOWER_BOUND, PAGE, PANEL, SHOW, SIZE, STYLE, TITLE, WIDTH, choice, number, position_of,
};
use super::style::Restyle;

const SIZES: [(&str, Width); 2] = [
    ("one-column", Width::OneColumn),
    ("two-columns", Width::TwoColumns),
];
const FONTS: [(&str, Typeface); 2] = [("sans", Typeface::Sans), ("serif", Typeface::Serif)];
const PLACES: [(&str, LegendPlace); 8] = [
    ("right", LegendPlace::Right),
    ("below", LegendPlace::Below),
    ("above", LegendPlace::Above),
    ("top-left", LegendPlace::TopLeft),
    ("top-right", LegendPlace::TopRight),
    ("bottom-left", LegendPlace::BottomLeft),
    ("bottom-right", LegendPlace::BottomRight),
    ("none", LegendPlace::Hidden),
];
const KINDS_OF_BAND: [(&str, Bands); 3] = [
    ("confidence", Bands::Confidence),
    ("quantiles", Bands::Quantiles),
    ("none", Bands::None),
];

/// What a table may name. What is `None` is not checked.
#[derive(Clone, Copy, Default)]
pub struct Known<'a> {
    /// Those of the figures.
    pub stems: Option<&'a [&'a str]>,
    /// Those of the jobs.
    pub labels: Option<&'a [&'a str]>,
}

impl<'a> Known<'a> {
    /// Any figure, and the jobs with these `labels`.
    pub fn labels(labels: &'a [&'a str]) -> Self {
        let (stems, labels) = (None, Some(labels));
        Self { stems, labels }
    }
}

/// The options of one table.
pub struct Look {
    /// With none named, the axes are those of the first figure, and the rest is for all figures.
    pub(super) figures: Option<Vec<String>>,
    /// Counting from 1.
    pub panel: Option<usize>,
    /// The heading, if one is given.
    pub title: Option<String>,
    axes: [AxisLook; 2],
    width: Option<Width>,
    typeface: Option<Typeface>,
    format: Format,
    pub(super) show: Option<Vec<String>>,
    pub(super) hide: Option<Vec<String>>,
    pub(super) bands: Option<Bands>,
    pub(super) lower_bound: Option<bool>,
    pub(super) styles: Vec<Restyle>,
}

struct AxisLook {
    label: Option<String>,
    log: Option<bool>,
    min: Option<f64>,
    max: Option<f64>,
}

impl Look {
    /// Reads a table that may have any key.
    pub fn read(section: &mut Section, known: Known) -> Result<Self> {
        section.allow(&keys::all())?;
        let mut of_figures = PAGE.iter().chain(&CONTENT);
        if let Some(key) = of_figures.find(|key| section.has(&PANEL) && section.has(key)) {
            let fault = "is for a whole figure, so it cannot go with `panel`";
            return Err(section.fault(key, fault));
        }
        Self::read_allowed(section, known)
    }

    /// Reads a table in which the caller has refused the keys that it does not allow.
    pub fn read_allowed(section: &mut Section, known: Known) -> Result<Self> {
        let figures: Option<Vec<String>> = section.get_if_given(&FIGURE)?;
        for (name, stems) in figures.iter().flatten().zip(known.stems.iter().cycle()) {
            let stems = stems.iter().map(|&stem| (stem, ()));
            section.check(&FIGURE, choose("figure", name, stems))?;
        }
        if section.has(&SIZE) && section.has(&WIDTH) {
            return Err(section.fault(&WIDTH, "says what `size` says; give one of them"));
        }
        let within = |[least, most]: [f64; 2]| least..=most;
        let inches = number(section, &WIDTH, within(Format::INCHES))?;
        let look = Self {
            figures,
            panel: count(section, &PANEL)?,
            title: section.get_if_given(&TITLE)?,
            axes: [
                AxisLook::read(section, &AXES[0])?,
                AxisLook::read(section, &AXES[1])?,
            ],
            width: choice(section, &SIZE, &SIZES)?.or(inches.map(Width::Inches)),
            typeface: choice(section, &FONT, &FONTS)?,
            format: Format {
                height: number(section, &HEIGHT, within(Format::INCHES))?,
                columns: count(section, &COLUMNS)?,
                font_size: number(section, &FONT_SIZE, within(Format::FONT_SIZES))?,
                legend: choice(section, &LEGEND, &PLACES)?,
                ..Format::default()
            },
            show: labels(section, &SHOW, known)?,
            hide: labels(section, &HIDE, known)?,
            bands: choice(section, &BANDS, &KINDS_OF_BAND)?,
            lower_bound: section.get_if_given(&LOWER_BOUND)?,
            styles: section.tables(&STYLE, limits::STYLES, |own| {
                Restyle::read(own, known.labels)
            })?,
        };
        let (show, hide) = (look.show.as_ref(), look.hide.as_ref());
        if known
            .labels
            .is_some_and(|all| shown(show, hide, all).is_empty())
        {
            let key = if hide.is_some() { HIDE } else { SHOW };
            return Err(section.fault(&key, "leaves nothing to draw"));
        }
        Ok(look)
    }

    pub(super) fn is_for(&self, stem: &str) -> bool {
        let is_named = |names: &Vec<String>| names.iter().any(|name| same_name(name, stem));
        self.figures.as_ref().is_none_or(is_named)
    }

    /// Sets the size, the type, the legend and the title of a whole figure.
    pub fn apply_to_page(&self, figure: &mut Figure) {
        let (new, old) = (self.format, figure.format);
        figure.width = self.width.unwrap_or(figure.width);
        figure.format = Format {
            height: new.height.or(old.height),
            columns: new.columns.or(old.columns),
            font_size: new.font_size.or(old.font_size),
            typeface: self.typeface.unwrap_or(old.typeface),
            legend: new.legend.or(old.legend),
        };
        if let (Some(title), None) = (&self.title, self.panel) {
            figure.title.clone_from(title);
        }
    }

    /// Sets the axes of the panels that it is for, and the title of one that it names.
    pub(super) fn apply_to_panels(&self, panels: &mut [Panel]) {
        for (panel, nth) in panels.iter_mut().zip(1..) {
            if self.panel.is_none_or(|own| own == nth) {
                self.axes[0].apply(&mut panel.x);
                self.axes[1].apply(&mut panel.y);
            }
            if let (Some(title), true) = (&self.title, self.panel == Some(nth)) {
                panel.title.clone_from(title);
            }
        }
    }
}

/// The positions of those of `labels` that `show` names, if it is given, and `hide` does not.
pub(super) fn shown(
    show: Option<&Vec<String>>,
    hide: Option<&Vec<String>>,
    labels: &[&str],
) -> Vec<usize> {
    let positions = |typed: &Vec<String>| {
        Vec::from_iter(typed.iter().flat_map(|typed| position_of(typed, labels)))
    };
    let (show, hide) = (show.map(positions), hide.map(positions).unwrap_or_default());
    let is_shown = |job: &usize| show.as_ref().is_none_or(|own| own.contains(job));
    (0..labels.len())
        .filter(|job| is_shown(job) && !hide.contains(job))
        .collect()
}

fn count(section: &mut Section, param: &Param) -> Result<Option<usize>> {
    let given = section.has(param);
    let count = given.then(|| section.count(param, limits::PLOTS as u64));
    Ok(count.transpose()?.map(|count| count as usize))
}

fn labels(section: &mut Section, param: &Param, known: Known) -> Result<Option<Vec<String>>> {
    let typed: Option<Vec<String>> = section.get_if_given(param)?;
    for (typed, labels) in typed.iter().flatten().zip(known.labels.iter().cycle()) {
        section.check(param, position_of(typed, labels))?;
    }
    Ok(typed)
}

impl AxisLook {
    fn read(section: &mut Section, [label, scale, min, max]: &[Param; 4]) -> Result<Self> {
        let look = Self {
            label: section.get_if_given(label)?,
            log: choice(section, scale, &[("linear", false), ("log", true)])?,
            min: section.get_if_given(min)?,
            max: section.get_if_given(max)?,
        };
        if look.min.zip(look.max).is_some_and(|(min, max)| min >= max) {
            return Err(section.fault(max, format!("must be above `{}`", min.name)));
        }
        for (key, end) in [(min, look.min), (max, look.max)] {
            if look.log == Some(true) && end.is_some_and(|end| end <= 0.0) {
                return Err(section.fault(key, "must be above 0 on a log scale"));
            }
        }
        Ok(look)
    }

    fn apply(&self, axis: &mut Axis) {
        if let Some(label) = &self.label {
            axis.label.clone_from(label);
        }
        axis.log = self.log.unwrap_or(axis.log);
        // An end that was there gives way to a new one that would pass it.
        let min = axis.min.filter(|&min| self.max.is_none_or(|max| min < max));
        let max = axis.max.filter(|&max| self.min.is_none_or(|min| min < max));
        (axis.min, axis.max) = (self.min.or(min), self.max.or(max));
    }
}
