//! The policies in order of mean regret, for a terminal.

use crate::Result;
use crate::report::Tables;
use crate::report::text::{Rounding, aligned, counted};

/// The columns of `summary.csv` that are shown, with their headings.
const SHOWN: [(&str, &str); 6] = [
    ("mean", "mean"),
    ("se", "± se"),
    ("q05", "5%"),
    ("median", "median"),
    ("q95", "95%"),
    ("max", "max"),
];

pub(super) fn text(tables: &Tables) -> Result<String> {
    let summary = tables.get("summary")?;
    let (labels, means) = (summary.texts("policy")?, summary.reals("mean")?);
    let rounding = Rounding::suited_to(means);
    let header = ["", "policy"]
        .into_iter()
        .chain(SHOWN.map(|(_, heading)| heading));
    let mut rows: Vec<Vec<String>> = vec![header.map(str::to_owned).collect()];
    for row in summary.ranked("mean")? {
        let rank = 1 + means.iter().filter(|&&mean| mean < means[row]).count();
        let mut cells = vec![rank.to_string(), labels[row].to_string()];
        for (column, _) in SHOWN {
            cells.push(rounding.show(summary.reals(column)?[row]));
        }
        rows.push(cells);
    }

    let largest = |table, column| tables.get(table)?.largest(column);
    let changes = match super::segments::changes(tables)?.len() as u64 {
        0 => String::new(),
        changes => format!(" with {}", counted(changes, "change")),
    };
    Ok(format!(
        "Regret after {} on {}{changes}, over {}\n\n{}\n",
        counted(largest("curves", "t")?, "round"),
        counted(largest("arms", "arm")?, "arm"),
        counted(largest("runs", "run")?, "run"),
        aligned(&rows, 1),
    ))
}
