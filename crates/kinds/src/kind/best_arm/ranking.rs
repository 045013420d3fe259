//! The rules in order of their mean draws or their errors, for a terminal.

use input::Result;
use input::config::plain;
use output::Tables;
use output::text::{Rounding, TextTable, counted};

use super::summary::{ERROR_RATE, SIMPLE_REGRET};
use crate::kind::ranking::{push_labels, push_means};

pub(super) const CAPPED: &str = "some runs capped";

pub(super) fn text(tables: &Tables) -> Result<String> {
    let (summary, limit) = (tables.get("summary")?, tables.get("lower_bound")?);
    let (errors, capped) = (summary.counts("errors")?, summary.counts("capped")?);
    let [rates, lower, upper] = summary.each_reals(["error_rate", "error_lower", "error_upper"])?;
    let (runs, of_rates) = (summary.largest("runs")?, Rounding::suited_to(upper));
    let mut shown = TextTable::new(summary.ranked("mean")?);
    push_labels(&mut shown, summary, "policy")?;
    let rounding = push_means(&mut shown, summary, runs, &|row| capped[row] > 0)?;
    shown.push("errors", &|row| errors[row].to_string());
    shown.push("error rate [95% interval]", &|row| {
        let interval = of_rates.interval((lower[row], upper[row]));
        format!("{} {interval}", of_rates.show(rates[row]))
    });
    shown.push("capped", &|row| capped[row].to_string());

    let fact = |column| (limit.reals(column)).map(|own| own.first().copied().unwrap_or(f64::NAN));
    let target = target(fact("epsilon")?);
    let (draws, time) = (fact("draws")?, fact("characteristic_time")?);
    let formula = match fact("good_arms")? as u64 {
        1 => "T*·kl(δ, 1 − δ)".to_owned(),
        good => format!("T*·kl((1 − δ)/{good}, δ), for {good} good arms"),
    };
    let bound = match (rounding.show(draws), rounding.show(time)) {
        _ if draws.is_nan() => "No lower bound is computed for these arms.".to_owned(),
        (draws, time) => format!("Lower bound on the mean: {draws} = {formula}, with T* = {time}."),
    };
    Ok(format!(
        "Draws to name {target} of {} at δ = {}, over {}\n\n{}\n{bound}\n\n",
        counted(tables.get("pulls")?.largest("arm")?, "arm"),
        plain(&fact("delta")?.into()),
        counted(runs, "run"),
        shown.aligned(0),
    ))
}

pub(super) fn on_a_budget(tables: &Tables) -> Result<String> {
    let summary = tables.get("summary")?;
    let (errors, runs) = (summary.counts("errors")?, summary.largest("runs")?);
    let mut shown = TextTable::new(summary.ranked(ERROR_RATE.column)?);
    push_labels(&mut shown, summary, "policy")?;
    shown.push("errors", &|row| errors[row].to_string());
    for quantity in [ERROR_RATE, SIMPLE_REGRET] {
        let measures = quantity.in_each_row(summary, runs)?;
        let sizes = measures.iter().map(|own| own.value.max(own.interval.1));
        let rounding = Rounding::suited_to(&Vec::from_iter(sizes));
        let values = summary.reals(quantity.column)?;
        shown.push_reals(&quantity.title.to_lowercase(), values, rounding);
        shown.push("95% interval", &|row| {
            rounding.interval(measures[row].interval)
        });
    }
    Ok(format!(
        "Naming {} of {} after {}, over {}\n\n{}\n",
        target(summary.reals("epsilon")?.first().copied().unwrap_or(0.0)),
        counted(tables.get("pulls")?.largest("arm")?, "arm"),
        counted(summary.largest("budget")?, "draw"),
        counted(runs, "run"),
        shown.aligned(0),
    ))
}

/// What a rule is to name.
fn target(epsilon: f64) -> String {
    match epsilon {
        0.0 => "the best".to_owned(),
        _ => format!("an arm within {} of the best", plain(&epsilon.into())),
    }
}

/// What must be said if any run reached the cap.
pub(super) fn capped(tables: &Tables) -> Result<Option<String>> {
    let capped: u64 = tables.get("summary")?.counts("capped")?.iter().sum();
    Ok((capped > 0).then(|| {
        format!(
            "The cap on draws ended {} before an arm was named. Each counts with the cap as its draws, \
             so those means are too low, and as neither right nor wrong. Raise the horizon to let them end.",
            counted(capped, "run")
        )
    }))
}

/// The rules that save draws by being wrong more often than δ allows, and those whose mean draws
/// are too low because some runs reached the cap.
pub(super) fn objections(tables: &Tables) -> Result<Vec<(String, String)>> {
    let summary = tables.get("summary")?;
    let deltas = tables.get("lower_bound")?.reals("delta")?;
    let (capped, errs_at_least) = (summary.counts("capped")?, summary.reals("error_lower")?);
    let objection = |(row, label): (usize, &str)| {
        // Each cell of a sweep has one δ, and a row for each rule.
        let delta = deltas[row * deltas.len() / summary.rows()];
        let objection = match errs_at_least[row] > delta {
            true => "errs more often than δ",
            false => (capped[row] > 0).then_some(CAPPED)?,
        };
        Some((label.to_owned(), objection.to_owned()))
    };
    let labels = summary.texts("policy")?.iter();
    Ok(labels.enumerate().filter_map(objection).collect())
}
