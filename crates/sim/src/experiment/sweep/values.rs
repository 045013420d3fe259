//! The values that a swept key takes: a list, or a range.

use std::collections::HashSet;

use input::config::{Param, Section, Setting, Value, plain};
use input::{Result, limits};
use output::Column;

pub(super) const VALUES: Param = Param::required(
    "values",
    "the list of values; or give `from`, `to` and `points`",
);
pub(super) const FROM: Param = Param::required("from", "the first value of a range");
const TO: Param = Param::required("to", "the last value of the range");
const POINTS: Param = Param::required("points", "the number of values in the range");
const SPACING: Param = Param::optional("spacing", "\"linear\"", "\"linear\" or \"log\"");
const WHOLE: Param = Param::derived(
    "whole",
    "true for `horizon`, `budget`, `count`, `seed`, `delay`, `batch`, `batches` and `plays`",
    "round the range to whole numbers",
);
pub(super) const PARAMS: [Param; 6] = [VALUES, FROM, TO, POINTS, SPACING, WHOLE];

const COUNTS: [&str; 8] = [
    "horizon", "budget", "count", "seed", "delay", "batch", "batches", "plays",
];

/// Values of any type.
pub(in crate::experiment) struct List(pub Vec<Value>);

impl Setting for List {
    fn read(value: &Value) -> Result<Self, String> {
        match value.as_array() {
            Some(items) if !items.is_empty() => Ok(Self(items.clone())),
            _ => Err("must be a list of at least one value, such as [0.1, 1, 10]".to_owned()),
        }
    }

    fn resolved(&self) -> Value {
        Value::Array(self.0.clone())
    }
}

/// The values of the key whose last name is `name`. No two are the same.
pub(super) fn read(section: &mut Section, name: &str) -> Result<Vec<Value>> {
    let (values, blamed) = if section.has(&FROM) && !section.has(&VALUES) {
        (range(section, name)?, POINTS)
    } else {
        (section.get::<List>(&VALUES)?.0, VALUES)
    };
    let mut seen = HashSet::new();
    match values
        .iter()
        .map(plain)
        .find(|text| !seen.insert(text.clone()))
    {
        Some(text) => Err(section.fault(&blamed, format!("gives {text} twice"))),
        None => Ok(values),
    }
}

fn range(section: &mut Section, name: &str) -> Result<Vec<Value>> {
    let (from, to): (f64, f64) = (section.get(&FROM)?, section.get(&TO)?);
    let points = section.count(&POINTS, limits::CELLS as u64)?;
    let is_log = section.choice(&SPACING, None, &[("linear", false), ("log", true)])?;
    let whole = section.get_or(&WHOLE, Some(COUNTS.contains(&name)))?;
    if points < 2 {
        return Err(section.fault(&POINTS, "a range needs at least 2"));
    }
    if is_log && from.min(to) <= 0.0 {
        return Err(section.fault(&SPACING, "a log range needs `from` and `to` above 0"));
    }
    let steps = (points - 1) as f64;
    // Six digits, and more for a range that is narrow for its size.
    let narrowness = (from.abs().max(to.abs()) / (to - from).abs()).log10() as usize;
    let digits = if whole { 15 } else { 6 + narrowness.min(9) };
    // Rounding gives 0.3 and 10, as one would type them, not 0.30000000000000004 and 9.999999999999998.
    let point = |step: u64| match step as f64 {
        0.0 => from,
        step if step == steps => to,
        step if is_log => rounded(from * (to / from).powf(step / steps), digits),
        step => rounded(from * (steps - step) / steps + to * step / steps, digits),
    };
    let mut numbers: Vec<f64> = (0..points).map(point).collect();
    let noise = 1e-14 * from.abs().max(to.abs());
    for number in &mut numbers {
        if whole || (!is_log && number.abs() < noise) {
            *number = number.round() + 0.0;
        }
    }
    if whole {
        numbers.dedup();
    }
    Ok(numbers.into_iter().map(Value::Float).collect())
}

fn rounded(x: f64, digits: usize) -> f64 {
    format!("{x:.*e}", digits - 1).parse().unwrap_or(x)
}

/// `values` as a column of the narrowest type that holds them all.
pub(super) fn column(values: &[Value]) -> Column {
    fn all<T: Setting>(values: &[Value]) -> Option<Vec<T>> {
        values.iter().map(|value| T::read(value).ok()).collect()
    }
    let texts = || Column::Text(values.iter().map(plain).collect());
    let numbers = (all(values).map(Column::Count)).or_else(|| all(values).map(Column::Real));
    numbers.unwrap_or_else(texts)
}
