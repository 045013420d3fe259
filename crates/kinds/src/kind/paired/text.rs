//! The verdicts in words.

use input::Result;
use output::text::{Rounding, TextTable, paragraph};
use output::{Emphasis, Table, Tables, rising_order};

use super::tables::{COMPARISONS, VERSUS};
use super::verdict::{Standing, Verdict};
use crate::kind::contest::Contest;

const PROVISIONAL: &str = "\"In these runs\" means that the one ahead could still lose its lead to a rare bad run. \
    If more runs can rule that out, the last column says about how many.";

/// What the marks in the `summary` of so many `jobs` mean, if it has any. `bold` names the first.
pub fn legend(contest: Contest, summary: &Table, jobs: usize, bold: &str) -> Option<String> {
    let has = |wanted| (0..summary.rows()).any(|row| Standing::in_row(summary, row) == wanted);
    if !has(Standing::Best) {
        return None;
    }
    let among = if has(Standing::None) {
        " of those that are valid"
    } else {
        ""
    };
    let correction = match jobs * (jobs - 1) / 2 {
        1 => String::new(),
        pairs => format!(", with Holm's correction for {pairs} pairs"),
    };
    let mut legend = format!(
        "{bold} marks the lowest {} {}{among}, and any that cannot be told apart from it (paired tests at the 5% level{correction}).",
        contest.centre(),
        contest.score
    );
    if has(Standing::BehindSoFar) {
        legend += &format!(
            " {} marks one that was worse in these runs, though rare bad runs of the best one could reverse that.",
            Emphasis::Dagger.sign()
        );
    }
    Some(legend)
}

/// Each job against the `baseline` that a config names, or else against the best, for a terminal.
/// `names` has each job's name, in order.
pub fn text(
    contest: Contest,
    tables: &Tables,
    (subject, names): (&str, &[String]),
    has_baseline: bool,
    runs: u64,
) -> Result<String> {
    let (summary, Some(table)) = (tables.get("summary")?, tables.find(COMPARISONS)) else {
        return Ok(String::new());
    };
    let labels = summary.texts(subject)?;
    let (first, second) = (table.texts(subject)?, table.texts(VERSUS)?);
    let [differences, lower, upper] = table.each_reals(["difference", "lower", "upper"])?;
    let [corrected, seen, needed] = table.each_reals(["p_corrected", "p_seen", "runs_needed"])?;
    let (wins, losses) = (table.counts("wins")?, table.counts("losses")?);
    if corrected.iter().all(|p| p.is_nan()) {
        return Ok(String::new());
    }
    let best = (0..labels.len()).find(|&row| Standing::in_row(summary, row) == Standing::Best);
    let versus = best
        .filter(|_| !has_baseline)
        .map_or(&second[0], |row| &labels[row]);
    // A row in which `versus` is first is read backwards.
    let is_reversed = |row: usize| first[row] == *versus;
    let oriented = |row, [own, other]: [&[f64]; 2]| match is_reversed(row) {
        true => 0.0 - other[row],
        false => own[row],
    };
    let differences = Vec::from_iter((0..table.rows()).map(|row| oriented(row, [differences; 2])));
    let mut rows = rising_order(&differences);
    rows.retain(|&row| is_reversed(row) || second[row] == *versus);
    let rounding = Rounding::suited_to(&Vec::from_iter(rows.iter().map(|&row| differences[row])));
    let verdict = |row: usize| Verdict::new(differences[row], corrected[row], seen[row]);
    let is_provisional = rows.iter().any(|&row| verdict(row).is_provisional());
    let needs_runs = rows.iter().any(|&row| !needed[row].is_nan());

    let mut shown = TextTable::new(rows);
    shown.push(subject, &|row| {
        let label = &[first, second][usize::from(is_reversed(row))][row];
        let name = labels.iter().zip(names).find(|(own, _)| *own == label);
        name.map_or(label, |(_, name)| name).to_owned()
    });
    shown.push_reals("difference", &differences, rounding);
    shown.push("95% interval", &|row| {
        rounding.interval((oriented(row, [lower, upper]), oriented(row, [upper, lower])))
    });
    for (heading, counts) in [("won", [wins, losses]), ("lost", [losses, wins])] {
        let count = |row| counts[usize::from(is_reversed(row))][row] as f64;
        shown.push(heading, &|row| {
            format!("{:.1}%", 100.0 * count(row) / runs as f64)
        });
    }
    shown.push("corrected p", &|row| match corrected[row] {
        ..0.001 => "< 0.001".to_owned(),
        p => format!("{p:.3}"),
    });
    shown.push("verdict", &|row| verdict(row).name(contest.words));
    if needs_runs {
        shown.push("runs needed", &|row| match needed[row] {
            runs if runs.is_nan() => String::new(),
            runs => runs.to_string(),
        });
    }
    let legend = legend(contest, summary, names.len(), Emphasis::Bold.sign());
    let [legend, remark] = [legend.as_deref(), is_provisional.then_some(PROVISIONAL)]
        .map(|text| text.map_or(String::new(), paragraph));
    let (score, shown) = (contest.score, shown.aligned(0));
    Ok(format!(
        "{legend}Each {subject}'s {score} less that of {versus}, run by run\n\n{shown}\n{remark}"
    ))
}
