//! What sets one bound beside another: the ratios of their widths, and which are valid.

use std::collections::HashMap;

use catalog::bound::{UNPROVEN, when};
use input::Result;
use output::Tables;

use super::summary::YES;

/// Adds the column `ratio`: a median width over the least among the valid bounds at that size.
/// It is missing where no valid bound has a finite width.
pub(super) fn add_ratios(tables: &mut Tables) -> Result<()> {
    let valid = tables.get("summary")?.texts("valid")?;
    let curves = tables.get("curves")?;
    let (sizes, widths) = (curves.counts("n")?, curves.reals("width")?);
    let mut best: HashMap<u64, f64> = HashMap::new();
    for ((_, rows), valid) in curves.groups("bound")?.into_iter().zip(valid.iter()) {
        for row in rows.filter(|&row| valid == YES && widths[row].is_finite()) {
            let least = best.entry(sizes[row]).or_insert(widths[row]);
            *least = least.min(widths[row]);
        }
    }
    let ratio = |(n, width): (&u64, &f64)| match best.get(n) {
        None => f64::NAN,
        // Two sets that each hold one whole number are equally tight.
        Some(least) if least == width => 1.0,
        Some(least) => width / least,
    };
    for name in ["summary", "curves"] {
        let table = tables.get_mut(name)?;
        let rows = table.counts("n")?.iter().zip(table.reals("width")?);
        table.push("ratio", Vec::from_iter(rows.map(ratio)));
    }
    Ok(())
}

/// Why each bound is not valid, in a few words, or `None` if it is.
pub(super) fn objections(tables: &Tables) -> Result<Vec<Option<String>>> {
    let summary = tables.get("summary")?;
    let (valid, holds) = (summary.texts("valid")?, summary.texts("holds")?);
    let objection = |(valid, holds): (&str, &str)| match valid {
        YES => None,
        _ if holds == UNPROVEN => Some(UNPROVEN.to_owned()),
        _ if holds == when(bounds::validity::Holds::AtAllTimes) => Some("misspecified".to_owned()),
        _ => Some(format!("only {holds}")),
    };
    Ok(valid.iter().zip(holds.iter()).map(objection).collect())
}

/// What must be said if some bound is not valid, in any cell.
pub(super) fn warning(tables: &Tables) -> Result<Option<String>> {
    let labels = tables.get("summary")?.texts("bound")?;
    let mut rows = Vec::new();
    for row in labels.iter().zip(objections(tables)?) {
        rows.extend((!rows.contains(&row)).then_some(row));
    }
    let describe = |(label, objection): &(&str, Option<String>)| {
        let place = rows.contains(&(label, None)).then_some(", in some cells");
        Some(format!(
            "{label} ({}{})",
            objection.as_ref()?,
            place.unwrap_or("")
        ))
    };
    let invalid = Vec::from_iter(rows.iter().filter_map(describe));
    Ok((!invalid.is_empty()).then(|| {
        format!(
            "Not valid at all times, and so free to miss more often than δ: {}.",
            invalid.join("; ")
        )
    }))
}
