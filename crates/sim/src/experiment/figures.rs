//! An experiment's figures, from its tables and its resolved config alone, in the style that it asks for.

use figure::{Figure, Panel};
use input::Result;
use input::config::Table as Settings;
use kinds::kind::drawing::one_panel_each;
use kinds::kind::{Figures, paired};
use output::plot::Looks;
use output::{Table, Tables};

use super::digest::Digest;
use super::sweep::Sweep;
use super::sweep_figures::{self, PANELS};

/// The figure with a panel for each cell of a small sweep.
pub(super) const CELLS: &str = "cells";

/// Whether the cells are few enough for each to have a panel.
pub(super) fn draws_cells(sweep: &Sweep) -> bool {
    sweep.cells() <= PANELS
}

/// The figures of the results in `digest`.
pub(super) fn draw(digest: &Digest, looks: &mut Looks) -> Result<Figures> {
    let (mut figures, labels) = (Figures::new(), &digest.bare_labels);
    // The figures of each set of jobs that some figure shows. No job has no figures.
    let mut partial = vec![(Vec::new(), Figures::new())];
    for (position, (stem, mut figure)) in unstyled(digest, looks)?.into_iter().enumerate() {
        let shown = looks.shown(&stem, labels);
        if shown.len() < labels.len() {
            let known = partial.iter().position(|(own, _)| *own == shown);
            let known = known.unwrap_or(partial.len());
            if known == partial.len() {
                // Drawing from fewer rows fits the axes, and the panels, to what is left.
                let kept = Vec::from_iter(shown.iter().map(|&job| labels[job]));
                let tables = rows_of(digest.tables, digest.subject, &kept);
                let digest = Digest::new(digest.kind, digest.config, digest.sweep, &tables)?;
                partial.push((shown.clone(), unstyled(&digest, looks)?));
            }
            let others = &mut partial[known].1;
            let Some(at) = others.iter().position(|(own, _)| *own == stem) else {
                continue;
            };
            figure = others.swap_remove(at).1;
            Looks::keep_styles(&mut figure, &shown, labels);
        }
        looks.apply((&stem, position == 0), &mut figure, labels);
        figures.push((stem, figure));
    }
    Ok(figures)
}

/// `tables` with the rows of no other jobs than `labels`. `subject` heads the label column.
fn rows_of(tables: &Tables, subject: &str, labels: &[&str]) -> Tables {
    let part = |table: &Table| {
        let Ok(groups) = table.groups(subject) else {
            return table.clone();
        };
        let kept = groups.into_iter().filter(|(own, _)| labels.contains(own));
        table.part(kept.flat_map(|(_, rows)| rows), 0)
    };
    let parts = tables.all().iter().map(part);
    parts.filter(|table| table.rows() > 0).collect()
}

fn unstyled(digest: &Digest, looks: &Looks) -> Result<Figures> {
    let (kind, contest) = (digest.kind, digest.kind.profile().contest);
    let difference = |tables: &Tables, config: &Settings| {
        let score = kind.score(config).unwrap_or(contest.score.to_owned());
        paired::panel((contest, &score), tables, (digest.subject, &digest.labels))
    };
    if digest.sweep.is_empty() {
        let (tables, config) = (digest.tables, digest.config.values());
        let mut figures = kind.figures(tables, config)?;
        let panel = difference(tables, config)?;
        figures.extend(one_panel_each(vec![(paired::FIGURE, panel)]));
        return Ok(figures);
    }
    let mut figures = sweep_figures::figures(digest, looks);
    // Each of these has a panel for each cell, from that cell's own tables, if there is room for all.
    let (mut by_cell, sweep) = (
        [CELLS, paired::FIGURE].map(|stem| (stem, Vec::new())),
        digest.sweep,
    );
    for cell in (0..sweep.cells()).filter(|_| draws_cells(sweep)) {
        let own = digest
            .tables
            .all()
            .iter()
            .map(|table| sweep.untag(table, cell));
        let own = own.collect::<Result<Vec<_>>>()?;
        let own = own.into_iter().filter(|table| table.rows() > 0).collect();
        let config = sweep.document(digest.config, cell)?;
        let alone = kind.figures(&own, config.values())?.into_iter();
        let main = alone.flat_map(|(_, figure)| figure.panels).next();
        for ((_, panels), panel) in by_cell
            .iter_mut()
            .zip([main, difference(&own, config.values())?])
        {
            let title = sweep.caption(cell, None);
            panels.extend(panel.map(|panel| Panel { title, ..panel }));
        }
    }
    let drawn = by_cell.into_iter().filter(|(_, panels)| !panels.is_empty());
    figures.extend(drawn.map(|(stem, panels)| (stem.to_owned(), Figure::new(panels))));
    Ok(figures)
}
