//! What one cell holds.

use crate::error::excerpt;

/// How programs write that a value is absent, in lower case. No one calls a group by these.
const ABSENT: [&str; 4] = ["", "nan", "#n/a", "<na>"];
/// These stand for a missing number too, but may name a group, as NA does North America.
const ABSENT_NUMBER: [&str; 5] = ["na", "n/a", "null", "none", "-nan"];
/// What sets off thousands in some part of the world.
const GROUP_MARKS: &str = ",. \u{a0}\u{202f}\u{2009}'’";

/// A cell without the spaces around it, or the quotes that a space before them hid from csv.
#[inline]
pub(super) fn trim(cell: &[u8]) -> &[u8] {
    let cell = match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        cell => cell,
    };
    match cell {
        [first, .., last] if !(first | last).is_ascii() => {
            str::from_utf8(cell).map_or(cell, |text| text.trim().as_bytes())
        }
        _ => cell,
    }
}

/// A cell's text, for a message.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, 40))
}

/// Whether a trimmed cell holds not even a name.
pub(super) fn is_absent(cell: &str) -> bool {
    ABSENT.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// A trimmed cell's content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Number(Number),
    /// Yes or no.
    Answer(bool),
    Missing,
    /// A mark such as `:` or `-`, which is neither a value nor a name.
    Placeholder,
    Text,
}

/// A finite number, as it reads with each decimal mark. At least one reading exists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    pub with_point: Option<f64>,
    pub with_comma: Option<f64>,
    pub is_percentage: bool,
}

impl Cell {
    pub fn read(cell: &str) -> Self {
        let is = |word: &str| cell.eq_ignore_ascii_case(word);
        match Number::read(cell) {
            Some(number) => Self::Number(number),
            None if is_absent(cell) || ABSENT_NUMBER.into_iter().any(is) => Self::Missing,
            None if is("yes") || is("no") => Self::Answer(is("yes")),
            None if cell.chars().all(|c| "-–—.…:?*/_".contains(c)) => Self::Placeholder,
            None => Self::Text,
        }
    }

    pub fn number(self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number(_) | Self::Answer(_))
    }
}

impl Number {
    fn read(cell: &str) -> Option<Self> {
        let percentage = cell.strip_suffix(['%', '％']).map(str::trim_end);
        let is_percentage = percentage.is_some();
        let truth = (["false", "true"].iter()).position(|word| cell.eq_ignore_ascii_case(word));
        let [with_point, with_comma] = ['.', ','].map(|decimal| match truth {
            Some(truth) => Some(truth as f64),
            None => parse(percentage.unwrap_or(cell), decimal, is_percentage),
        });
        with_point.or(with_comma).map(|_| Self {
            with_point,
            with_comma,
            is_percentage,
        })
    }

    /// Its value, if it is a whole number with no point or comma.
    pub fn whole(self) -> Option<f64> {
        (self.with_point).filter(|&value| self.with_comma == Some(value) && value.fract() == 0.0)
    }

    /// One of its readings, which is enough to judge the layout by.
    pub fn roughly(self) -> f64 {
        self.with_point.or(self.with_comma).unwrap_or_default()
    }
}

/// The finite value of `text` with this decimal mark.
fn parse(text: &str, decimal: char, is_percentage: bool) -> Option<f64> {
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let end = unsigned.find([decimal, 'e', 'E']);
    let (whole, tail) = unsigned.split_at(end.unwrap_or(unsigned.len()));
    let group_mark = whole.chars().find(|c| !c.is_ascii_digit());
    if group_mark.is_some_and(|mark| !is_in_groups(whole, mark)) || tail == "," {
        return None;
    }
    let mut plain = Vec::with_capacity(text.len() + 3);
    plain.extend(text.starts_with(['-', '−']).then_some(b'-'));
    plain.extend(whole.bytes().filter(u8::is_ascii_digit));
    plain.extend((tail.bytes()).map(|byte| if byte == decimal as u8 { b'.' } else { byte }));
    // Unlike a division, an exponent makes 0.7% the very number that 0.007 is.
    if is_percentage {
        plain.extend(b"e-2");
    }
    (fast_float2::parse(plain).ok()).filter(|value: &f64| value.is_finite())
}

/// Whether `digits` are like `1,250,300`, or India's `12,50,300`.
fn is_in_groups(digits: &str, mark: char) -> bool {
    let has = |group: &str, least: usize| {
        (least..=3).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut groups = digits.split(mark);
    GROUP_MARKS.contains(mark)
        && groups.next_back().is_some_and(|last| has(last, 3))
        && (groups.next()).is_some_and(|first| has(first, 1) && !first.starts_with('0'))
        && groups.all(|group| has(group, if mark == ',' { 2 } else { 3 }))
}
