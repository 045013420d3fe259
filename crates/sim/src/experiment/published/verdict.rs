//! Published values against ours.

use std::f64::consts::FRAC_PI_2;

use bounds::summary::ErrorBars;
use input::{Error, Result};
use kinds::kind::quantity::{Measure, Spread};
use output::text::{Rounding, TextTable, counted};
use output::{Table, Tables, Texts};

use super::Claim;
use crate::experiment::sweep::Sweep;

pub(in crate::experiment) const TABLE: &str = "published";

/// Two values agree within this many combined standard errors, plus the reading error.
const STANDARD_ERRORS: f64 = 3.5;

const NUMBERS: [&str; 4] = ["published", "ours", "se", "allowed"];

const AGREES: &str = "agrees";
const DIFFERS: &str = "DIFFERS";
const KNOWN: &str = "known difference";
const NO_VERDICT: &str = "no verdict";

/// The rows of `published.csv` for `claims`, given the tables of `runs` runs.
pub(in crate::experiment) fn judge(
    claims: &[&Claim],
    tables: &Tables,
    subject: &str,
    runs: u64,
    horizon_replaced: bool,
) -> Result<Table> {
    let (bars, mut numbers, mut verdicts) = (ErrorBars::new(runs), Vec::new(), Vec::new());
    for claim in claims {
        let position = claim.arm.map_or(0, |arm| arm as usize - 1);
        let ours = (claim.quantity).measure(tables, (subject, &claim.label), position, &bars)?;
        let allowed = STANDARD_ERRORS * claim.error_of_difference(ours, runs) + claim.reading_error;
        numbers.push([claim.mean, ours.value, ours.se, allowed]);
        verdicts.push(match horizon_replaced {
            true => (NO_VERDICT, "the horizon was overridden"),
            false => claim.verdict(ours, allowed),
        });
    }
    let texts = |text: fn(&&Claim) -> String| Texts::from_iter(claims.iter().map(text));
    Ok(Table::new(TABLE)
        .with(subject, texts(|claim| claim.label.clone()))
        .with("quantity", texts(|claim| claim.quantity_name()))
        .with_rows(NUMBERS, &numbers)
        .with(
            "verdict",
            Texts::from_iter(verdicts.iter().map(|own| own.0)),
        )
        .with("note", Texts::from_iter(verdicts.iter().map(|own| own.1)))
        .with("source", texts(|claim| claim.source.clone())))
}

impl Claim {
    /// The verdict on `ours`, which is `allowed` to differ by so much, with any note.
    fn verdict(&self, ours: Measure, allowed: f64) -> (&'static str, &str) {
        if ours.value.is_nan() {
            (DIFFERS, "the experiment has no such result")
        } else if allowed.is_nan() && ours.value.is_finite() {
            (NO_VERDICT, "our result has no standard error")
        } else if (ours.value - self.mean).abs() <= allowed {
            (AGREES, "")
        } else if let Some(reason) = &self.known_difference {
            (KNOWN, reason)
        } else if (ours.interval.0..=ours.interval.1).contains(&self.mean) {
            // Rare bad runs would explain it. To call that agreement would let any value agree.
            let note = "a value is far from ours, but within our 95% interval; add runs";
            (NO_VERDICT, note)
        } else {
            (DIFFERS, "")
        }
    }

    /// The standard error of the difference between this value and `ours`, from `runs` runs.
    fn error_of_difference(&self, ours: Measure, runs: u64) -> f64 {
        let (runs, their_runs) = (runs as f64, self.runs as f64);
        let their_sd = match (self.quantity.spread, self.sd) {
            // Our share alone would claim to be exact when we saw no events.
            (Spread::Share, _) => {
                let pooled = (ours.value * runs + self.mean * their_runs) / (runs + their_runs);
                return (pooled * (1.0 - pooled) * (runs.recip() + their_runs.recip())).sqrt();
            }
            (_, None) => ours.se * runs.sqrt(),
            // The median of Gaussian values has π/2 times the variance of their mean.
            (Spread::Median(_), Some(sd)) => sd * FRAC_PI_2.sqrt(),
            (_, Some(sd)) => sd,
        };
        ours.se.hypot(their_sd / their_runs.sqrt())
    }

    fn quantity_name(&self) -> String {
        match self.arm {
            Some(arm) => format!("{} of arm {arm}", self.quantity.name),
            None => self.quantity.name.to_owned(),
        }
    }
}

/// The verdicts for a terminal, source by source.
pub(in crate::experiment) fn text(table: &Table, subject: &str, sweep: &Sweep) -> Result<String> {
    let (labels, notes) = (table.texts(subject)?, table.texts("note")?);
    let (quantities, verdicts) = (table.texts("quantity")?, table.texts("verdict")?);
    let mut labels = Vec::from_iter(labels.iter().map(str::to_owned));
    for (row, label) in labels.iter_mut().enumerate().filter(|_| !sweep.is_empty()) {
        *label += &format!(" at {}", sweep.caption(sweep.cell_of(table, row)?, None));
    }
    let mut text = String::new();
    for (source, rows) in table.groups("source")? {
        let rounding = Rounding::suited_to(&table.reals("published")?[rows.clone()]);
        let mut shown = TextTable::new(rows.clone().collect());
        shown.push(subject, &|row| labels[row].clone());
        shown.push("quantity", &|row| quantities[row].to_owned());
        for name in NUMBERS {
            shown.push_reals(name, table.reals(name)?, rounding);
        }
        shown.push("verdict", &|row| verdicts[row].to_owned());
        let mut footnotes = Vec::new();
        for row in rows.filter(|&row| !notes[row].is_empty()) {
            let footnote = match &verdicts[row] {
                NO_VERDICT => format!("No verdict: {}\n", &notes[row]),
                _ => format!("{}: {}\n", labels[row], &notes[row]),
            };
            footnotes.extend((!footnotes.contains(&footnote)).then_some(footnote));
        }
        let (table, footnotes) = (shown.aligned(0), footnotes.concat());
        text += &format!("Against {source}\n\n{table}{footnotes}\n");
    }
    Ok(text)
}

/// A failure if some published value differs from ours for no stated reason.
pub(crate) fn check(tables: &Tables) -> Result<()> {
    let Some(table) = tables.find(TABLE) else {
        return Ok(());
    };
    let verdicts = table.texts("verdict")?.iter();
    match verdicts.filter(|&verdict| verdict == DIFFERS).count() {
        0 => Ok(()),
        count => Err(Error::Failure(format!(
            "our results differ from {}; see {TABLE}.csv",
            counted(count as u64, "published value")
        ))),
    }
}
