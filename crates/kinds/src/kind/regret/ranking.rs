//! The policies in order of mean regret, for a terminal.

use input::Result;
use laws::Risk;
use output::Tables;
use output::text::{Rounding, TextTable, counted};

use super::other_regrets::{REALISED, SIMPLE};
use crate::kind::ranking::{push_labels, push_means};

pub(super) fn text(tables: &Tables, runs: u64, risk: Option<Risk>) -> Result<String> {
    let summary = tables.get("summary")?;
    let means = summary.reals("mean")?;
    let mut shown = TextTable::new(summary.ranked("mean")?);
    let rank = |row: usize| 1 + means.iter().filter(|&&mean| mean < means[row]).count();
    shown.push("", &|row| rank(row).to_string());
    push_labels(&mut shown, summary, "policy")?;
    let rounding = push_means(&mut shown, summary, runs, &|_| false)?;
    shown.push_reals("max", summary.reals("max")?, rounding);
    for other in [REALISED, SIMPLE] {
        if let Ok(values) = summary.reals(other.column) {
            let heading = other.title.to_lowercase();
            shown.push_reals(&heading, values, Rounding::suited_to(values));
        }
    }

    let changes = match super::segments::changes(tables)?.len() as u64 {
        0 => String::new(),
        changes => format!(" with {}", counted(changes, "change")),
    };
    let measure = risk.map_or(String::new(), |risk| format!(" in the {risk}"));
    Ok(format!(
        "Regret{measure} after {} on {}{changes}, over {}\n\n{}\n",
        counted(tables.get("curves")?.largest("t")?, "round"),
        counted(tables.get("arms")?.largest("arm")?, "arm"),
        counted(runs, "run"),
        shown.aligned(1),
    ))
}
