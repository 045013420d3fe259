//! Whether an optimistic policy's indexes stay over the true means, as its bound promises.

use bounds::summary::ErrorBars;
use figure::{Axis, Mark, Panel, Plot};
use input::Result;
use input::config::Param;
use output::Tables;
use output::text::{Rounding, TextTable};

use super::figures::banded;
use super::player::Player;
use crate::kind::curves::Curves;

pub(super) const AUDIT: Param = Param::optional(
    "audit",
    "false",
    "measure, for each optimistic policy, the share of runs in which some arm's true mean ever exceeds its index",
);

/// The name of the column of shares, and of the figure.
pub(super) const MISSED: &str = "missed";
/// The column of Kδ, where K is the number of confidence sets.
const PROMISED: &str = "k_delta";
const SHARE_COLUMNS: [&str; 3] = [MISSED, "missed_lower", "missed_upper"];

/// Adds the audit's columns to one policy's tables. `first_misses` has, for each run, the rounds
/// played when an index was first under its mean, or +∞. Other policies get empty cells.
pub(super) fn extend(tables: &mut Curves, player: &Player, first_misses: &[f64]) {
    let (scenario, promise) = (&player.scenario, player.promise());
    let mut sorted = first_misses.to_vec();
    sorted.sort_by(f64::total_cmp);
    let bars = ErrorBars::new(sorted.len() as u64);
    let by_round = |&round: &u64| {
        // The indexes after t rounds choose the arm of round t + 1.
        let misses = sorted.partition_point(|&played| played < round as f64);
        let share = promise.map_or(f64::NAN, |_| misses as f64 / bars.runs());
        let (lower, upper) = bars.of_share(share);
        [share, lower, upper]
    };
    let shares: Vec<_> = scenario.checkpoints.iter().map(by_round).collect();
    tables.push_rows(SHARE_COLUMNS, &shares);
    (tables.summary).push(PROMISED, vec![promise.unwrap_or(f64::NAN)]);
    let rounds = first_misses.iter().map(|&played| match played {
        f64::INFINITY => f64::NAN,
        _ => played + 1.0,
    });
    tables.runs.push("first_miss", Vec::from_iter(rounds));
}

/// The share of runs with a miss so far, against time. `None` if there was no audit.
pub(super) fn panel(tables: &Tables) -> Result<Option<Panel>> {
    let Ok(promised) = tables.get("summary")?.reals(PROMISED) else {
        return Ok(None);
    };
    let table = tables.get("curves")?;
    let [_, lower, upper] = table.each_reals(SHARE_COLUMNS)?;
    let mut marks = banded(table, MISSED, &|row| (lower[row], upper[row]))?;
    let mut levels = Vec::from_iter(promised.iter().copied().filter(|&level| level <= 1.0));
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    for y in levels {
        let label = "Kδ".to_owned();
        marks.push(Mark::Level { label, y });
    }
    let y = Axis::linear("Share of runs with a miss so far").starting_at(0.0);
    Ok(Some(Panel::new(Axis::log("Round"), y, Plot::Marks(marks))))
}

/// The audit for a terminal. It is empty if there was none.
pub(super) fn text(tables: &Tables) -> Result<String> {
    let summary = tables.get("summary")?;
    let Ok(promised) = summary.reals(PROMISED) else {
        return Ok(String::new());
    };
    let [shares, lower, upper] = summary.each_reals(SHARE_COLUMNS)?;
    let (labels, rounding) = (summary.texts("policy")?, Rounding::for_shares(upper));
    let audited = (0..shares.len()).filter(|&row| !shares[row].is_nan());
    let mut shown = TextTable::new(audited.collect());
    shown.push("policy", &|row| labels[row].to_owned());
    shown.push_reals("share", shares, rounding);
    shown.push("95% interval", &|row| {
        [lower, upper]
            .map(|end| rounding.show(end[row]))
            .join(" to ")
    });
    shown.push_reals("Kδ", promised, rounding);
    shown.push("", &|row| match lower[row] > promised[row] {
        true => "over Kδ".to_owned(),
        false => String::new(),
    });
    let table = shown.aligned(0);
    Ok(format!(
        "Runs in which some arm's true mean exceeded its index\n\n{table}\n"
    ))
}
