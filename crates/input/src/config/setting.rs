//! The types that a config's values can be read as.

use bounds::{Delta, Interval, Model, Support};
use toml::Value;

use crate::limits;

/// A type that a config value can be read as.
pub trait Setting: Sized {
    /// Reads `value`, or says what it must be instead.
    fn read(value: &Value) -> Result<Self, String>;

    /// The one spelling of this value, so that `2e4` and `20_000` resolve alike.
    fn resolved(&self) -> Value;
}

/// A value as a label or a message shows it: `1/t` and `2`, not `"1/t"` and `2.0`.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.replace(char::is_control, " "),
        Value::Float(x) => format!("{x:?}").trim_end_matches(".0").to_owned(),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(plain).collect();
            format!("[{}]", items.join(", "))
        }
        other => other.to_string(),
    }
}

fn must_be(wanted: &str, found: &Value) -> String {
    let found = match found {
        Value::String(text) if text.trim().parse::<f64>().is_ok() => {
            format!("the text {text:?}; remove the quotes")
        }
        Value::String(text) => format!("the text {text:?}"),
        Value::Array(_) => "a list".to_owned(),
        Value::Table(_) => "a table".to_owned(),
        other => plain(other),
    };
    format!("must be {wanted}, not {found}")
}

/// Any finite number.
impl Setting for f64 {
    fn read(value: &Value) -> Result<Self, String> {
        match *value {
            Value::Integer(n) => Ok(n as f64),
            // Adding zero turns −0 into 0.
            Value::Float(x) if x.abs() <= limits::MAGNITUDE => Ok(x + 0.0),
            Value::Float(_) => {
                let wanted = format!("a number within ±{:e}", limits::MAGNITUDE);
                Err(must_be(&wanted, value))
            }
            _ => Err(must_be("a number", value)),
        }
    }

    fn resolved(&self) -> Value {
        Value::Float(*self)
    }
}

/// A count, which may be written as `1e5`.
impl Setting for u64 {
    fn read(value: &Value) -> Result<Self, String> {
        const LAST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        match *value {
            Value::Integer(n) if n >= 0 => Ok(n as u64),
            Value::Float(x) if x > LAST_EXACT => Err(format!("{x:e} is too large")),
            Value::Float(x) if x >= 0.0 && x.fract() == 0.0 => Ok(x as u64),
            _ => Err(must_be("a whole number that is not negative", value)),
        }
    }

    fn resolved(&self) -> Value {
        Value::Integer(*self as i64)
    }
}

impl Setting for bool {
    fn read(value: &Value) -> Result<Self, String> {
        let fault = || must_be("true or false, without quotes", value);
        value.as_bool().ok_or_else(fault)
    }

    fn resolved(&self) -> Value {
        Value::Boolean(*self)
    }
}

impl Setting for String {
    fn read(value: &Value) -> Result<Self, String> {
        let text = value.as_str().map(str::to_owned);
        text.ok_or_else(|| must_be("text in quotes", value))
    }

    fn resolved(&self) -> Value {
        Value::String(self.clone())
    }
}

/// One value, or a list of them.
impl<T: Setting> Setting for Vec<T> {
    fn read(value: &Value) -> Result<Self, String> {
        items(value).iter().map(T::read).collect()
    }

    fn resolved(&self) -> Value {
        Value::Array(self.iter().map(T::resolved).collect())
    }
}

/// A number above zero, such as a scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Positive(pub f64);

impl Setting for Positive {
    fn read(value: &Value) -> Result<Self, String> {
        let least = limits::MAGNITUDE.recip();
        match f64::read(value)? {
            x if x >= least => Ok(Self(x)),
            x if x > 0.0 => Err(must_be(&format!("at least {least:.0e}"), value)),
            _ => Err(must_be("above 0", value)),
        }
    }

    fn resolved(&self) -> Value {
        self.0.resolved()
    }
}

/// One value for all the arms, or a list with one for each.
#[derive(Clone, Debug, PartialEq)]
pub struct PerArm<T>(pub Vec<T>);

impl<T: Clone> PerArm<T> {
    /// One value for each of `arms` arms.
    pub fn spread(self, arms: usize) -> Result<Vec<T>, String> {
        match self.0.as_slice() {
            [shared] => Ok(vec![shared.clone(); arms]),
            each if each.len() == arms => Ok(self.0),
            each if arms == 1 => Err(format!("must be one value, not a list of {}", each.len())),
            each => Err(format!(
                "has {} values for {arms} arms; give one value, or one for each arm",
                each.len()
            )),
        }
    }
}

impl<T: Setting + PartialEq> Setting for PerArm<T> {
    fn read(value: &Value) -> Result<Self, String> {
        EachArm::read(value).map(|EachArm(each)| Self(each))
    }

    fn resolved(&self) -> Value {
        match self.0.as_slice() {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => first.resolved(),
            _ => self.0.resolved(),
        }
    }
}

/// One value for each arm, which also sets the number of arms.
#[derive(Clone, Debug, PartialEq)]
pub struct EachArm<T>(pub Vec<T>);

impl<T: Setting> Setting for EachArm<T> {
    fn read(value: &Value) -> Result<Self, String> {
        let Value::Array(items) = value else {
            return Ok(Self(vec![T::read(value)?]));
        };
        if !(1..=limits::ARMS).contains(&items.len()) {
            let (limit, found) = (limits::ARMS, items.len());
            return Err(format!("must list from 1 to {limit} arms, not {found}"));
        }
        let read = |(item, arm)| T::read(item).map_err(|fault| format!("arm {arm}: {fault}"));
        let values: Result<_, _> = items.iter().zip(1..).map(read).collect();
        values.map(Self)
    }

    fn resolved(&self) -> Value {
        self.0.resolved()
    }
}

/// `[low, high]`, where an end may be `inf` or `-inf`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range(pub Interval);

impl Setting for Range {
    fn read(value: &Value) -> Result<Self, String> {
        let end = |value: &Value| match value.as_float() {
            Some(end) if end.is_infinite() => Ok(end),
            _ => f64::read(value),
        };
        let Some([low, high]) = value.as_array().map(Vec::as_slice) else {
            return Err("must be two numbers: [low, high]".to_owned());
        };
        match (end(low)?, end(high)?) {
            (low, high) if low < high => Ok(Self(Interval::new(low, high))),
            (low, high) => Err(format!("must rise, but {low} is not under {high}")),
        }
    }

    fn resolved(&self) -> Value {
        vec![self.0.lower, self.0.upper].into()
    }
}

/// As [`items`], to be changed.
pub fn items_mut(value: &mut Value) -> &mut [Value] {
    match value {
        Value::Array(items) => items,
        lone => std::slice::from_mut(lone),
    }
}

/// The items of a list, or else `value` as a list of one.
pub fn items(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

impl Setting for Delta {
    fn read(value: &Value) -> Result<Self, String> {
        let delta = f64::read(value)?;
        Self::new(delta).map_err(|_| format!("must be strictly between 0 and 1, not {delta}"))
    }

    fn resolved(&self) -> Value {
        self.get().resolved()
    }
}

impl Setting for Support {
    fn read(value: &Value) -> Result<Self, String> {
        let Range(Interval { lower, upper }) = Range::read(value)?;
        Self::new(lower, upper).map_err(|cause| cause.to_string())
    }

    fn resolved(&self) -> Value {
        Range(self.range()).resolved()
    }
}
