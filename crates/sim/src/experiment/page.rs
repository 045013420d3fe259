//! `report.html`: everything that an experiment found, on one page.

use input::Result;
use kinds::kind::paired::{COMPARISONS, VERSUS};
use output::plot::Looks;
use output::text::{Rounding, counted, sentence_case};
use output::{PaperCell, PaperTable, Table};

use super::digest::Digest;
use super::published;
use crate::report::{Manifest, Page};

/// A longer table is for a program to read, from its CSV file.
const MOST_ROWS: usize = 300;

/// The page, from the table for papers with its caption, and the `text` for a terminal.
pub(super) fn write(
    manifest: &Manifest,
    digest: &Digest,
    (summary, caption): (&PaperTable, &str),
    text: &str,
    looks: &mut Looks,
) -> Result<String> {
    let first_sentence = text.lines().next().and_then(|line| line.split(". ").next());
    let mut page = Page::new(first_sentence.unwrap_or_default());
    let is_sweep = !digest.sweep.is_empty();
    page.heading(if is_sweep { "Results" } else { "Ranking" });
    let order = match is_sweep {
        true => (0..summary.height()).collect(),
        false => digest.ranking(),
    };
    page.table(&summary.part(&order[..order.len().min(MOST_ROWS)]));
    page.remark(&rest(order.len(), "summary"));
    page.remark(caption);
    page.heading("Figures");
    page.figures();

    let mut section = |heading, table: &Table, mut shown: PaperTable, remark: &str| {
        looks.apply_to_table(&mut shown, &digest.bare_labels);
        page.heading(heading);
        page.table(&shown);
        page.remark(&rest(table.rows(), table.name()));
        page.remark(remark);
    };
    if let Some(table) = digest.tables.find(COMPARISONS) {
        let remark = "Each difference is the first less the second, taken run by run, with its 95% \
            interval. The p-values have Holm's correction. “In these runs” supposes that no run can \
            be far worse than those seen, so a rare bad run could still reverse such a verdict.";
        section("Comparisons", table, comparisons(table, digest)?, remark);
    }
    if let Some(table) = digest.tables.find(published::TABLE) {
        let remark = "Two values agree when they differ by no more than is allowed.";
        section("Published values", table, verdicts(table, digest)?, remark);
    }

    page.heading("Definitions");
    for (job, name) in manifest.job.iter().zip(looks.names(&digest.bare_labels)) {
        let name = match name == job.label {
            true => name,
            false => format!("{name} (labelled {})", job.label),
        };
        let paper = job.paper.iter().map(|paper| format!("Source: {paper}"));
        let caveats = job.caveats.iter().map(|caveat| format!("Note: {caveat}"));
        page.definition(&name, &job.formula, paper.chain(caveats));
    }
    page.remark(&manifest.notation);
    page.heading("Record");
    page.folded("What the run printed", text);
    let config = manifest.config.to_string();
    page.folded("The config, with every default", &config);
    Ok(page.finish())
}

/// Where the rows that a page has no room for are, if there are any.
fn rest(rows: usize, table: &str) -> String {
    match rows.saturating_sub(MOST_ROWS) {
        0 => String::new(),
        more => format!("{table}.csv has {}.", counted(more as u64, "more row")),
    }
}

/// The first rows of `table`, with the cell and the job of each.
fn headed(table: &Table, digest: &Digest) -> Result<(Table, PaperTable)> {
    let table = table.part(0..table.rows().min(MOST_ROWS), 0);
    let mut shown = PaperTable::default();
    if !digest.sweep.is_empty() {
        let cells = (0..table.rows()).map(|row| digest.sweep.cell_of(&table, row));
        let cells = cells.collect::<Result<Vec<_>>>()?.into_iter();
        shown.push_texts("Cell", cells.map(|cell| digest.sweep.caption(cell, None)));
    }
    push_texts(&mut shown, &table, digest.subject)?;
    Ok((table, shown))
}

fn push_texts(shown: &mut PaperTable, table: &Table, column: &str) -> Result<()> {
    let texts = table.texts(column)?.iter().map(str::to_owned);
    shown.push_texts(&sentence_case(column), texts);
    Ok(())
}

pub(super) fn comparisons(table: &Table, digest: &Digest) -> Result<PaperTable> {
    let (table, mut shown) = headed(table, digest)?;
    push_texts(&mut shown, &table, VERSUS)?;
    let [values, lower, upper] = table.each_reals(["difference", "lower", "upper"])?;
    let difference = |row: usize| {
        let rounding = Rounding::suited_to(&values[row..=row]);
        let interval = rounding.interval((lower[row], upper[row]));
        PaperCell::Number(format!("{} {interval}", rounding.show(values[row])))
    };
    shown.push("Difference", (0..table.rows()).map(difference).collect());
    let p_values = |all: &[f64]| {
        let each = all.iter().map(|&p| match p {
            ..0.001 => PaperCell::Number("< 0.001".to_owned()),
            0.001.. => PaperCell::Number(format!("{p:.3}")),
            _ => PaperCell::Missing,
        });
        each.collect()
    };
    shown.push("p-value", p_values(table.reals("p_corrected")?));
    if table.column("p_seen") != table.column("p_corrected") {
        shown.push("In these runs", p_values(table.reals("p_seen")?));
    }
    push_texts(&mut shown, &table, "verdict")?;
    Ok(shown)
}

fn verdicts(table: &Table, digest: &Digest) -> Result<PaperTable> {
    let (table, mut shown) = headed(table, digest)?;
    push_texts(&mut shown, &table, "quantity")?;
    let rounding = Rounding::suited_to(table.reals("published")?);
    for column in ["published", "ours", "allowed"] {
        let numbers = table.reals(column)?.iter().map(|&x| rounding.show(x));
        let cells = numbers.map(PaperCell::Number).collect();
        shown.push(sentence_case(column), cells);
    }
    for column in ["verdict", "note", "source"] {
        if table.texts(column)?.iter().any(|text| !text.is_empty()) {
            push_texts(&mut shown, &table, column)?;
        }
    }
    Ok(shown)
}
