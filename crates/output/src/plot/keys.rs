//! The keys of a `[plot]` table, and the reading of their values.

use std::ops::RangeInclusive;

use input::Result;
use input::config::{Param, Section, choose};

/// The key of the figures' options.
pub const PLOT: Param = Param::derived(
    "plot",
    "none",
    "a `[plot]` table for the figures' size, fonts, legend, axes and styles; see docs/papers.md",
);

pub(super) const fn option(name: &'static str, doc: &'static str) -> Param {
    Param::derived(name, "as drawn", doc)
}

/// The key that limits a table to some figures.
pub const FIGURE: Param = option("figure", "the figures that these options are for");
/// The key that limits it to one panel.
pub const PANEL: Param = option(
    "panel",
    "the one panel, counting from 1, that the title and the axes are for",
);
/// The key of a heading.
pub const TITLE: Param = option("title", "the heading");
/// The key of the `style` tables.
pub const STYLE: Param = option(
    "style",
    "a label with its colour, dash, marker, thickness, name or latex, as in label = \"UCB\", colour = \"black\"",
);

pub(super) const SIZE: Param = option("size", "\"one-column\" or \"two-columns\"");
pub(super) const WIDTH: Param = option("width", "the width in inches");
pub(super) const HEIGHT: Param = option("height", "the height in inches");
pub(super) const COLUMNS: Param = option("columns", "the number of panels in a row");
pub(super) const FONT: Param = option("font", "\"sans\" or \"serif\"");
pub(super) const FONT_SIZE: Param = option("font_size", "the size of the axes' labels, in points");
pub(super) const LEGEND: Param = option(
    "legend",
    "\"right\", \"below\", \"above\", \"top-left\", \"top-right\", \"bottom-left\", \"bottom-right\" or \"none\"",
);
/// Those of a whole figure, whatever its panels.
pub const PAGE: [Param; 8] = [SIZE, WIDTH, HEIGHT, COLUMNS, FONT, FONT_SIZE, LEGEND, STYLE];

/// The key that keeps only some jobs.
pub const SHOW: Param = option("show", "the labels to draw");
/// The key that leaves some out.
pub const HIDE: Param = option("hide", "the labels to leave out");
pub(super) const BANDS: Param = option("bands", "\"confidence\", \"quantiles\" or \"none\"");
pub(super) const LOWER_BOUND: Param = Param::derived(
    "lower_bound",
    "true",
    "whether to draw a lower bound, such as that of Lai and Robbins",
);
/// Those that choose what is drawn from the tables.
pub const CONTENT: [Param; 4] = [SHOW, HIDE, BANDS, LOWER_BOUND];

/// Those of the horizontal axis, and of the vertical.
pub const AXES: [[Param; 4]; 2] = [
    [
        option("x_label", "the horizontal axis's name"),
        option("x_scale", "\"linear\" or \"log\""),
        option("x_min", "its lower end"),
        option("x_max", "its upper end"),
    ],
    [
        option("y_label", "the vertical axis's name"),
        option("y_scale", "\"linear\" or \"log\""),
        option("y_min", "its lower end"),
        option("y_max", "its upper end"),
    ],
];

/// The title, the axes, and each group of `more`.
pub fn with(more: &[&[Param]]) -> Vec<Param> {
    [&more.concat()[..], &[TITLE], AXES.as_flattened()].concat()
}

/// Every key of a `[plot]` table.
pub fn all() -> Vec<Param> {
    with(&[&[FIGURE, PANEL], &CONTENT, &PAGE])
}

pub(super) fn choice<T: Copy>(
    section: &mut Section,
    param: &Param,
    options: &[(&str, T)],
) -> Result<Option<T>> {
    let given = section.has(param);
    given
        .then(|| section.choice(param, None, options))
        .transpose()
}

pub(super) fn number(
    section: &mut Section,
    param: &Param,
    range: RangeInclusive<f64>,
) -> Result<Option<f64>> {
    let number = section.get_if_given(param)?;
    if let Some(number) = number.filter(|number| !range.contains(number)) {
        let (least, most) = range.into_inner();
        let fault = format!(
            "must be from {least} to {most}, not {number}: {}",
            param.doc
        );
        return Err(section.fault(param, fault));
    }
    Ok(number)
}

/// The position among `labels` of the one that was `typed`.
pub fn position_of(typed: &str, labels: &[&str]) -> Result<usize, String> {
    // Two labels may differ only in letter case.
    let exact = labels.iter().position(|&label| label == typed);
    exact.map_or_else(
        || choose("label", typed, labels.iter().copied().zip(0..)),
        Ok,
    )
}
