//! Reading the parameters of a law, for each of its arms.

use bounds::Interval;
use input::config::{Param, PerArm, Section, Setting};
use input::{Result, limits};

/// The key of the arms' table.
pub const ARMS: Param = Param::required(
    "arms",
    "an `[arms]` table with a `distribution` and its keys, or one `[[arms]]` table for each law",
);
/// The key of a law that is named by its mean.
pub const MEANS: Param = Param::derived(
    "means",
    "set by `gap`, `worst` or `random_means`",
    "the mean reward of each arm, as a list",
);
pub(super) const DISTRIBUTION: Param =
    Param::required("distribution", "the law of the arms' rewards");
/// The key of the number of arms.
pub const COUNT: Param = Param::derived("count", "the length of the lists", "the number of arms");

/// The values of a scale.
pub(super) const SCALES: Interval = Interval::new(1.0 / limits::MAGNITUDE, limits::MAGNITUDE);
/// The values of a shape. Under them, draws would leave the range of a float.
pub(super) const SHAPES: Interval = Interval::new(0.05, 1e12);
/// Those of a beta law's shape.
pub(super) const BETA_SHAPES: Interval = Interval::new(SHAPES.lower, 1e9);

/// Passes a `value` that is `allowed`.
pub(super) fn within(allowed: Interval, value: f64) -> Result<f64, String> {
    if allowed.contains(value) {
        return Ok(value);
    }
    let [lower, upper, value] = [allowed.lower, allowed.upper, value].map(short);
    Err(format!("must be from {lower} to {upper}, not {value}"))
}

/// A key with one value for all of `arms` arms, or one for each.
pub fn per_arm<T: Setting + Clone + PartialEq>(
    section: &mut Section,
    param: &Param,
    arms: usize,
) -> Result<Vec<T>> {
    let values: PerArm<T> = section.get(param)?;
    section.check(param, values.spread(arms))
}

/// Each arm's values of `keys`, which each come with the values that they allow. [`COUNT`] or the
/// longest list sets the number of arms.
pub fn parameters<const N: usize>(
    section: &mut Section,
    keys: [(Param, Interval); N],
) -> Result<Vec<[f64; N]>> {
    let mut lists = Vec::new();
    for (param, allowed) in &keys {
        let PerArm::<f64>(values) = section.get(param)?;
        for &value in &values {
            section.check(param, within(*allowed, value))?;
        }
        lists.push(values);
    }
    let count = count(section, lists.iter().map(Vec::len))?;
    let spread = |((param, _), list): (&(Param, _), _)| {
        section.check(param, PerArm::<f64>(list).spread(count))
    };
    let lists: Vec<_> = keys.iter().zip(lists).map(spread).collect::<Result<_>>()?;
    let of_arm = |arm: usize| std::array::from_fn(|key| lists[key][arm]);
    Ok((0..count).map(of_arm).collect())
}

/// Reads [`COUNT`], given the lengths of a table's lists. It is always recorded, because a list of
/// equal values resolves to one value.
pub(super) fn count(section: &mut Section, lengths: impl Iterator<Item = usize>) -> Result<usize> {
    let count = if section.has(&COUNT) {
        section.count(&COUNT, limits::ARMS as u64)?
    } else {
        section.get_or(&COUNT, lengths.max().map(|longest| longest as u64))?
    };
    Ok(count as usize)
}

/// Each arm's result, or else the first fault, after the number of its arm.
pub(super) fn numbered<T>(
    results: impl Iterator<Item = Result<T, String>>,
) -> Result<Vec<T>, String> {
    let named = |(result, arm): (Result<T, _>, _)| result.map_err(|it| format!("arm {arm}: {it}"));
    results.zip(1usize..).map(named).collect()
}

/// A number for a message: `0.05` and `1e12`.
pub(super) fn short(value: f64) -> String {
    if value == 0.0 || (1e-4..1e6).contains(&value.abs()) {
        value.to_string()
    } else {
        let rounded = format!("{value:.6e}").parse().unwrap_or(value);
        format!("{rounded:e}")
    }
}
