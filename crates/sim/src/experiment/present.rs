//! Figures, paper tables, the web page and text, from a report's tables and its resolved config alone.

use input::Result;
use input::config::{Document, Section};
use kinds::kind::{BASELINE, Kind, Quantity, Spread, paired};
use output::plot::Looks;
use output::text::{counted, paragraph};
use output::{Emphasis, Outputs, PAGE, PaperTable, Table, Tables};

use super::digest::Digest;
use super::figures::{self, CELLS};
use super::sweep::Sweep;
use super::{page, published, sweep_figures};
use crate::report::{Manifest, Report};

const LATEX: &str = "summary.tex";
const MARKDOWN: &str = "summary.md";
/// The most cells that a terminal is shown.
const PRINTED_CELLS: usize = 40;
const PRINTED_VERDICTS: usize = 3 * PRINTED_CELLS;

/// The files that [`present`] may make, given those of a cell run alone.
pub(super) fn outputs(alone: Outputs, quantities: &[Quantity], sweep: &Sweep) -> Outputs {
    let outputs = alone.with_documents([LATEX, MARKDOWN, PAGE]);
    if sweep.is_empty() {
        return outputs;
    }
    let stems = sweep_figures::figure_names(quantities);
    let stems = stems.iter().map(String::as_str).chain([CELLS]);
    outputs.without_figures().and(Outputs::new([], stems))
}

/// The report of an experiment of this `kind` and resolved `config` that found `tables`.
pub(super) fn present(
    kind: &dyn Kind,
    config: Document,
    manifest: Manifest,
    tables: Tables,
) -> Result<Report> {
    let sweep = Sweep::read(&mut Section::root(&config), &config, &[])?;
    let mut looks = Looks::of(config.values())?;
    let digest = Digest::new(kind, &config, &sweep, &tables)?;
    let (mut table, mut caption) = (digest.table(), caption(&digest));
    let figures = figures::draw(&digest, &mut looks)?;
    let mut text = text(&digest, &table, &caption)?;
    caption.extend(legend(&digest, "Bold").map(|legend| format!(" {legend}")));
    if let Some(warning) = kind.warning(&tables)? {
        text += &format!("Warning: {warning}\n");
        caption += &format!(" {warning}");
    }
    if let Some(verdicts) = tables.find(published::TABLE) {
        text += &published::text(verdicts, digest.subject, &sweep)?;
    }
    looks.apply_to_table(&mut table, &digest.bare_labels);
    let page = page::write(&manifest, &digest, (&table, &caption), &text, &mut looks)?;
    let mut notes = looks.notes();
    notes.extend(manifest.absent_from(&tables).map(|file| {
        format!("{file} is missing, so any figure that needs it is not drawn. Run the experiment again to get it.")
    }));
    Ok(Report {
        documents: vec![
            (LATEX.to_owned(), table.latex(&caption)),
            (MARKDOWN.to_owned(), table.markdown(&caption)),
            (PAGE.to_owned(), page),
        ],
        manifest,
        tables,
        figures,
        text,
        notes,
    })
}

/// The results for a terminal. A sweep's are the digest's `table`, under its `caption`.
fn text(digest: &Digest, table: &PaperTable, caption: &str) -> Result<String> {
    let (kind, tables, config) = (digest.kind, digest.tables, digest.config.values());
    let has_baseline = config.contains_key(BASELINE.name);
    if digest.sweep.is_empty() {
        let (contest, jobs) = (kind.profile().contest, (digest.subject, &digest.labels[..]));
        let ranking = kind.text(tables, config)?;
        return Ok(ranking + &paired::text(contest, tables, jobs, has_baseline, digest.runs)?);
    }
    let rows = match digest.has_a_row_for_each_job() {
        true => digest.labels.len(),
        false => PRINTED_CELLS,
    };
    let mut text = format!("{caption}\n\n{}", table.plain(rows));
    if let more @ 1.. = digest.sweep.cells().saturating_sub(PRINTED_CELLS) {
        text += &format!("and {} in summary.csv\n", counted(more as u64, "more cell"));
    }
    text.push('\n');
    text.extend(legend(digest, Emphasis::Bold.sign()).map(|own| paragraph(&own)));
    if let Some(all) = tables.find(paired::COMPARISONS).filter(|_| has_baseline) {
        text += &verdicts(all, digest)?;
    }
    Ok(text)
}

/// What the marks of the headline mean, if it has any. `bold` names the first.
fn legend(digest: &Digest, bold: &str) -> Option<String> {
    let profile = digest.kind.profile();
    let headline = digest.tables.find(profile.quantities[0].table)?;
    paired::legend(profile.contest, headline, digest.labels.len(), bold)
}

/// Of `all` the comparisons of a sweep, those with the baseline.
fn verdicts(all: &Table, digest: &Digest) -> Result<String> {
    let versus = all.texts(paired::VERSUS)?;
    let own = all.part((0..all.rows()).filter(|&row| versus[row] == versus[0]), 0);
    let shown = page::comparisons(&own, digest)?.plain(PRINTED_VERDICTS);
    let rest = match own.rows().saturating_sub(PRINTED_VERDICTS) {
        0 => String::new(),
        more => format!("and {more} more in comparisons.csv\n"),
    };
    let subject = digest.subject;
    Ok(format!(
        "Each {subject} less the baseline, run by run\n\n{shown}{rest}\n"
    ))
}

/// What the numbers of the digest's table are.
fn caption(digest: &Digest) -> String {
    let mut shown: Vec<_> = digest.grids.iter().map(|grid| grid.quantity).collect();
    let mut subject = "Results";
    if let (Some(headline), false) = (shown.first(), digest.sweep.is_empty()) {
        subject = headline.title;
        shown.truncate(1);
    }
    let mut caption = format!("{subject} over {}.", counted(digest.runs, "run"));
    let spreads = || shown.iter().map(|quantity| quantity.spread);
    if digest.runs > 1 && spreads().any(|spread| matches!(spread, Spread::Mean(_))) {
        caption += " Means have their 95% confidence interval.";
    }
    if spreads().any(|spread| matches!(spread, Spread::Share)) {
        caption += " Shares of runs have their exact 95% interval.";
    }
    caption
}
