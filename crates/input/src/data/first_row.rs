//! Whether a first row of numbers names the columns, as years and doses do.

use super::cell::{Cell, Number};
use super::role::{Role, YEARS};
use super::sample::{Line, counts, numbers};

/// A number stands apart if it is this many times their range away from the others.
const FAR: f64 = 5.0;
/// So many fractions under whole numbers are unlikely to be chance.
const MANY_FRACTIONS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Data,
    Doubtful,
    /// `0,1,2`, as pandas numbers the columns of a frame that has no names.
    Numbering,
    Years,
}

/// Compares the first of `lines` with the rest in `columns`, which are those that hold values.
/// `typed` are the names or numbers by which the user has asked for columns.
pub(super) fn judge(lines: &[Line], columns: &[usize], typed: &[&str]) -> Verdict {
    let [line, below @ ..] = lines else {
        return Verdict::Data;
    };
    let row = |line: &Line| -> Vec<Number> {
        columns
            .iter()
            .filter_map(|&it| line.cell(it).number())
            .collect()
    };
    let steps = |line| -> Vec<f64> {
        row(line)
            .windows(2)
            .map(|two| two[1].roughly() - two[0].roughly())
            .collect()
    };
    let top: Vec<_> = row(line).into_iter().map(Number::roughly).collect();
    let rest: Vec<_> = below.iter().flat_map(row).collect();
    if top.is_empty() || rest.is_empty() {
        return Verdict::Data;
    }
    let (own_steps, is_several) = (steps(line), top.len() > 1);
    let is_whole = row(line).iter().all(|it| it.whole().is_some());
    let is_in_order = top.is_sorted_by(|a, b| a < b) || top.is_sorted_by(|a, b| a > b);
    let are_years = is_whole && top.iter().all(|it| YEARS.contains(it));
    let is_numbering = (0..).zip(&top).all(|(n, &it)| it == f64::from(n));

    let is_far = columns.iter().any(|&it| stands_apart(line, below, it));
    let is_over_fractions = is_whole && rest.iter().all(|it| it.whole().is_none());
    let is_even = own_steps.iter().all(|&it| it == own_steps[0]) && own_steps != steps(&below[0]);
    let has_empty_corner = line.text(0).is_empty()
        && below.iter().all(|it| !it.text(0).is_empty())
        && (counts(below, 0) || Role::of(below, 0) == Role::Text);
    let has_word = columns.iter().any(|&it| line.cell(it) == Cell::Text);
    let is_typed = columns.iter().any(|&it| typed.contains(&line.text(it)));

    if is_numbering && (has_empty_corner || is_several && is_over_fractions) {
        return Verdict::Numbering;
    }
    if are_years && is_in_order && is_far && (is_several || is_over_fractions && line.width() > 1) {
        return Verdict::Years;
    }
    let stands_out = is_over_fractions
        && (rest.len() >= MANY_FRACTIONS || is_numbering && line.width() == 1)
        || is_far && (are_years || below.len() > 2 && (is_whole || top.len() > 2))
        || is_even && is_whole && (top.len() > 2 || are_years && is_several);
    let may_be_asked_for = is_typed && is_whole && is_several && !own_steps.contains(&0.0);
    if has_word || has_empty_corner || may_be_asked_for || is_in_order && stands_out {
        return Verdict::Doubtful;
    }
    Verdict::Data
}

/// Whether `line` has a number in `column` that is far from all those below it.
fn stands_apart(line: &Line, below: &[Line], column: usize) -> bool {
    let values = || numbers(below, column).map(Number::roughly);
    let range = values().reduce(f64::min).zip(values().reduce(f64::max));
    let top = line.cell(column).number().map(Number::roughly);
    top.zip(range).is_some_and(|(top, (least, most))| {
        (least - top).max(top - most) > FAR * (most - least).max(1.0)
    })
}
