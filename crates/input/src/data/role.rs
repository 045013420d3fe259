//! What a column is for.

use std::ops::RangeInclusive;

use super::cell::{Cell, Number};
use super::sample::{Line, counts, numbers};

/// A first column that counts this many rows one by one is an index, whatever its name.
const CONVINCING_COUNT: usize = 5;
/// Eight observations are in order once in 20,000 times.
const CONVINCING_ORDER: usize = 8;
/// Names of columns that say which row this is, or when it was.
const KEY_NAMES: &str =
    "year month week day date time timestamp period id index no # row round run trial step seed";
pub(super) const YEARS: RangeInclusive<f64> = 1900.0..=2100.0;
/// Years, a spreadsheet's day numbers, 202401, 20240131, and seconds or milliseconds since 1970.
const CALENDARS: [RangeInclusive<f64>; 5] =
    [YEARS, 3e4..=6e4, 19e4..=21e4, 19e6..=21e6, 9e8..=4e12];

/// What a column holds, going by the first rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Mostly numbers.
    Numbers,
    /// Mostly yes and no.
    Answers,
    /// Mostly other text.
    Text,
    /// It numbers or dates the rows.
    Index,
    /// It has a name, but no value so far.
    Unfilled,
    /// It has neither a name nor a value.
    Empty,
}

impl Role {
    /// The role of `column` by its cells alone.
    pub(super) fn of(lines: &[Line], column: usize) -> Self {
        let count =
            |holds: fn(Cell) -> bool| lines.iter().filter(|it| holds(it.cell(column))).count();
        let numbers = numbers(lines, column).count();
        let answers = count(|cell| matches!(cell, Cell::Answer(_)));
        match numbers.max(answers).max(count(|cell| cell == Cell::Text)) {
            0 => Self::Empty,
            most if most == numbers => Self::Numbers,
            most if most == answers => Self::Answers,
            _ => Self::Text,
        }
    }

    pub(super) fn has_values(self) -> bool {
        matches!(self, Self::Numbers | Self::Answers)
    }
}

/// Whether `column` numbers or dates the rows, or `None` if it may. `name` is its heading, if the
/// table has a header.
pub(super) fn is_index(
    data: &[Line],
    column: usize,
    name: Option<&str>,
    is_first: bool,
) -> Option<bool> {
    let name = name.map(str::to_lowercase);
    let is_key = name.as_deref().is_some_and(|name| {
        KEY_NAMES.split(' ').any(|key| key == name)
            || name.ends_with("_id")
            || name.ends_with(" id")
    });
    let values: Vec<_> = numbers(data, column).map(Number::roughly).collect();
    let is_in_order =
        values.first() != values.last() && (values.is_sorted() || values.iter().rev().is_sorted());
    let is_calendar = is_in_order
        && numbers(data, column).all(|number| number.whole().is_some())
        && (CALENDARS.iter()).any(|range| values.iter().all(|value| range.contains(value)));
    let dates = data
        .iter()
        .filter(|it| it.cell(column) == Cell::Text && is_date(it.text(column)));
    let is_unnamed = matches!(name.as_deref(), Some("" | "unnamed: 0" | "...1"));
    let is_steady = is_in_order
        && values.len() >= CONVINCING_ORDER
        && values.windows(2).all(|pair| pair[0] != pair[1]);
    let is_index = is_first && is_unnamed
        || counts(data, column) && (is_key || is_first && data.len() >= CONVINCING_COUNT)
        || is_key && is_calendar
        || 2 * dates.count() > data.len();
    (is_index || !(is_key || is_calendar || is_steady)).then_some(is_index)
}

/// Whether `text` starts like 2024-01-31 or 31.01.2024.
fn is_date(text: &str) -> bool {
    let parts = text
        .split(['-', '/', '.', ' ', 'T'])
        .map_while(|part| part.parse().ok());
    matches!(parts.collect::<Vec<f64>>()[..], [a, _, b, ..] if YEARS.contains(&a) || YEARS.contains(&b))
}
