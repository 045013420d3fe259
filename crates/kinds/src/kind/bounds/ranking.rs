//! The bounds in order of width, the valid ones first, for a terminal.

use input::Result;
use output::Tables;
use output::text::{Rounding, TextTable, counted};

use super::comparison::objections;
use super::terms::{Terms, estimated};
use crate::kind::ranking::push_labels;

pub(super) fn text(tables: &Tables, terms: &Terms) -> Result<String> {
    let (summary, objections) = (tables.get("summary")?, objections(tables)?);
    let (labels, holds) = (summary.texts("bound")?, summary.texts("holds")?);
    let (widths, (parameter, truth)) = (summary.reals("width")?, estimated(tables)?);
    let is_valid = |row: &usize| objections[*row].is_none();
    let (valid, others): (Vec<_>, _) = summary.ranked("width")?.into_iter().partition(is_valid);
    let order = [&valid[..], &others].concat();
    let percent = |share: f64| format!("{:.2}%", 100.0 * share);

    let mut notes = String::new();
    let fates = ["unbounded", "empty, which counts as a miss and as width 0,"];
    let shares = summary.each_reals(["unbounded", "empty"])?;
    for &row in &order {
        for (shares, fate) in shares.iter().zip(fates).filter(|(own, _)| own[row] > 0.0) {
            let (label, share) = (&labels[row], percent(shares[row]));
            notes +=
                &format!("Note on {label}: Its last interval is {fate} in {share} of the runs.\n");
        }
    }

    let (mut shown, rounding) = (TextTable::new(order), Rounding::suited_to(widths));
    shown.push("", &|row| {
        let narrower = valid.iter().filter(|&&other| widths[other] < widths[row]);
        match is_valid(&row) {
            true => (1 + narrower.count()).to_string(),
            false => "-".to_owned(),
        }
    });
    push_labels(&mut shown, summary, "bound")?;
    shown.push("holds", &|row| {
        objections[row].as_deref().unwrap_or(&holds[row]).to_owned()
    });
    shown.push_reals("lower", summary.reals("lower")?, rounding);
    shown.push_reals("upper", summary.reals("upper")?, rounding);
    shown.push_reals(terms.side.map_or("width", |_| "distance"), widths, rounding);
    let ratios = summary.reals("ratio")?;
    shown.push_reals("ratio", ratios, Rounding::suited_to(&[1.0]));
    let [missed, lower, upper] = summary.each_reals(["missed", "missed_lower", "missed_upper"])?;
    shown.push("ever missed", &|row| percent(missed[row]));
    shown.push("95% interval", &|row| {
        format!("{} to {}", percent(lower[row]), percent(upper[row]))
    });
    Ok(format!(
        "Median intervals for the {parameter} ({truth}) at δ = {}, after {}, over {}\n\n{}\n{notes}",
        terms.delta,
        counted(summary.counts("n")?[0], "observation"),
        counted(terms.runs, "run"),
        shown.aligned(1),
    ))
}
