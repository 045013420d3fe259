//! Values from the literature, as a config gives them.

mod verdict;

pub(crate) use verdict::check;
pub(super) use verdict::{TABLE, judge, text};

use input::config::{Param, Positive, Section};
use input::{Result, limits};
use kinds::kind::{PUBLISHED, Quantity, Spread};

use super::cells::Cells;
use super::sweep::{List, Sweep};

const SOURCE: Param = Param::required("source", "where the values were published");
const RUNS: Param = Param::required("runs", "the number of runs behind the published values");
const READ_FROM: Param = Param::required("read_from", "\"table\" or \"figure\"");
const QUANTITY: Param = Param::derived("quantity", "the headline", "what the values measure");
const ARM: Param = Param::required("arm", "the arm that the values are about, from 1");
const VALUES: Param = Param::required(
    "values",
    "a list such as [{ policy = \"KL-UCB\", mean = 131.6 }]",
);
const AT: Param = Param::required(
    "at",
    "the cell of the sweep, as a list of each swept key's value",
);
const MEAN: Param = Param::required("mean", "the published mean");
const SD: Param = Param::derived("sd", "ours", "the published standard deviation of one run");
const READING_ERROR: Param = Param::derived(
    "reading_error",
    "0.5 for a mean from a figure, and half a unit of the last digit for a table",
    "how far rounding or reading may have moved the value",
);
const KNOWN_DIFFERENCE: Param = Param::derived(
    "known_difference",
    "none",
    "why our result is known to differ",
);

const FIGURE_READING_ERROR: f64 = 0.5;

/// One published value.
pub(super) struct Claim {
    /// Its cell of the sweep.
    pub cell: usize,
    source: String,
    runs: u64,
    quantity: Quantity,
    arm: Option<u64>,
    label: String,
    mean: f64,
    sd: Option<f64>,
    reading_error: f64,
    known_difference: Option<String>,
}

/// What a published value can refer to.
pub(super) struct Scope<'a> {
    pub cells: &'a Cells,
    pub quantities: &'a [Quantity],
    pub sweep: &'a Sweep,
}

/// Reads [`PUBLISHED`].
pub(super) fn read(root: &mut Section, scope: &Scope) -> Result<Vec<Claim>> {
    let sources = root.tables(&PUBLISHED, limits::PUBLISHED, |section| {
        read_source(section, scope)
    })?;
    Ok(sources.into_iter().flatten().collect())
}

fn read_source(section: &mut Section, scope: &Scope) -> Result<Vec<Claim>> {
    section.allow(&[SOURCE, RUNS, READ_FROM, QUANTITY, ARM, VALUES])?;
    let source = section.line(&SOURCE)?;
    let runs = section.count(&RUNS, u64::MAX)?;
    let from_figure = section.choice(&READ_FROM, None, &[("table", false), ("figure", true)])?;
    let quantities: Vec<_> = scope.quantities.iter().map(|q| (q.name, *q)).collect();
    let quantity = section.choice(&QUANTITY, Some(quantities[0].0), &quantities)?;
    if matches!(quantity.spread, Spread::Unstated) {
        let fault = "has no standard error, so a published value of it cannot be judged";
        return Err(section.fault(&QUANTITY, format!("{} {fault}", quantity.name)));
    }
    let arm = (quantity.per_arm).then(|| section.count(&ARM, limits::ARMS as u64));
    let arm = arm.transpose()?;
    let cells = scope.cells;
    let subject = Param::required(cells.subject, "the label of what the value is about");
    let claims = section.tables(&VALUES, limits::PUBLISHED, |section| {
        section.allow(&[subject, AT, MEAN, SD, READING_ERROR, KNOWN_DIFFERENCE])?;
        let (label, position) = read_label(section, &subject, cells)?;
        let mut cell = 0;
        if !scope.sweep.is_empty() {
            let List(values) = section.get(&AT)?;
            cell = section.check(&AT, scope.sweep.cell_at(&values))?;
        }
        let job = &cells.jobs[cells.each[cell].jobs[position]];
        if let Some(reason) = job.simulation.lacks(quantity.name) {
            let fault = format!("the run gives {label} no `{}`: {reason}", quantity.name);
            return Err(section.fault(&subject, fault));
        }
        let (mean, sd, reading_error) = read_value(section, quantity.spread, from_figure)?;
        let reason = (section.has(&KNOWN_DIFFERENCE)).then(|| section.line(&KNOWN_DIFFERENCE));
        Ok(Claim {
            cell,
            source: source.clone(),
            runs,
            quantity,
            arm,
            label,
            mean,
            sd,
            reading_error,
            known_difference: reason.transpose()?,
        })
    })?;
    let arms = claims
        .iter()
        .map(|claim| cells.each[claim.cell].arms as u64);
    match arm.zip(arms.min()) {
        Some((arm, arms)) if arm > arms => {
            let fault = format!("must be the number of an arm, from 1 to {arms}, not {arm}");
            Err(section.fault(&ARM, fault))
        }
        _ => Ok(claims),
    }
}

/// A mean, any standard deviation, and the reading error.
fn read_value(
    section: &mut Section,
    spread: Spread,
    from_figure: bool,
) -> Result<(f64, Option<f64>, f64)> {
    let mean: f64 = section.get(&MEAN)?;
    let sd: Option<f64> = section.get_if_given(&SD)?;
    if sd.is_some_and(|sd| sd < 0.0) {
        return Err(section.fault(&SD, "cannot be negative"));
    }
    if matches!(spread, Spread::Share) {
        if !(0.0..=1.0).contains(&mean) {
            let fault = format!("is a share of the runs, so it must be from 0 to 1, not {mean}");
            return Err(section.fault(&MEAN, fault));
        } else if sd.is_some() {
            return Err(section.fault(&SD, "follows from a share of the runs; remove it"));
        }
    }
    let usual = match spread {
        _ if !from_figure => Some(half_of_last_digit(&section.as_written(&MEAN))),
        Spread::Mean(_) => Some(FIGURE_READING_ERROR),
        // At the scale of a share or a width, that would let any value agree.
        _ => None,
    };
    let Positive(reading_error) = section.get_or(&READING_ERROR, usual.map(Positive))?;
    Ok((mean, sd, reading_error))
}

/// Labels that differ only in case are distinct, as "δ = 1/t" and "δ = 1/T" are, so only the exact
/// label will do.
fn read_label(section: &mut Section, subject: &Param, cells: &Cells) -> Result<(String, usize)> {
    let (label, labels) = (
        section.get::<String>(subject)?,
        Vec::from_iter(cells.labels()),
    );
    if let Some(position) = labels.iter().position(|&own| label == own) {
        return Ok((label, position));
    }
    let name = subject.name;
    let fault = format!("no {name} has the label {label:?}; the labels are {labels:?}");
    Err(section.fault(subject, fault))
}

/// Half a unit of the last digit of a number in TOML: 0.005 for `11.50`, and 50 for `1.2e3`.
fn half_of_last_digit(number: &str) -> f64 {
    let number = number.replace('_', "");
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((&number, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, after)| after.len());
    let power = exponent.parse::<f64>().unwrap_or(0.0) - decimals as f64;
    (0.5 * 10f64.powf(power)).clamp(limits::MAGNITUDE.recip(), limits::MAGNITUDE)
}
