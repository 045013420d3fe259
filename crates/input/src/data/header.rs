//! Telling a table's header from the titles above it and the data below.

use super::cell::{Cell, quoted};
use super::first_row::{Verdict, judge};
use super::options::{HEADER, Options, SKIP, Separator};
use super::role::Role;
use super::sample::{Line, Sample, counts, numbers, widest};
use crate::config::same_name;

/// The header, if there is one, and the place in the sample of the first line of data.
type Start<'a> = (Option<&'a Line>, usize);

/// The search for the start of a table.
pub(super) struct Search<'a> {
    sample: &'a Sample,
    options: &'a Options,
    /// The names or numbers by which the user has asked for columns.
    typed: &'a [&'a str],
    /// The later half of the rows that have values, which is clear of any title.
    body: Vec<Line>,
    width: usize,
    /// The columns of numbers or answers.
    valued: Vec<usize>,
}

impl<'a> Search<'a> {
    pub fn new(sample: &'a Sample, options: &'a Options, typed: &'a [&'a str]) -> Self {
        let mut body = sample.lines.clone();
        body.retain(|line| line.has(Cell::is_value));
        body.drain(..body.len() / 2);
        let width = widest(&body);
        let valued = (0..width)
            .filter(|&it| Role::of(&body, it).has_values())
            .collect();
        Self {
            sample,
            options,
            typed,
            body,
            width,
            valued,
        }
    }

    pub fn start(&self) -> Result<Start<'a>, String> {
        let (lines, given) = (&self.sample.lines, self.options.header);
        let under = |index: usize| Ok((lines.get(index), lines.len().min(index + 1)));
        let verdict = |index: usize| judge(&lines[index..], &self.valued, self.typed);
        // NumPy writes the names as a comment.
        let comment = (self.sample.comment.as_ref())
            .filter(|line| line.width() == self.width && !line.has(Cell::is_value));
        if self.valued.is_empty() {
            return if given == Some(false) {
                Ok((None, 0))
            } else {
                under(0)
            };
        }
        if given == Some(true) {
            let is_data =
                comment.is_some() && self.has_value(&lines[0]) && verdict(0) == Verdict::Data;
            return if is_data { Ok((comment, 0)) } else { under(0) };
        }
        if let Some(index) = lines
            .iter()
            .position(|it| self.is_asked_for(it) && self.is_names(it))
        {
            return under(index);
        }
        let is_full = |line: &Line| self.has_value(line) && line.width() >= self.width;
        let first_full = lines.iter().position(is_full).unwrap_or(0);
        let names = lines[..first_full].iter().rposition(|it| self.is_names(it));
        if let Some(index) = names.filter(|&index| self.is_damaged(&lines[index])) {
            return Err(self.doubt(index, "a name or a damaged value", "mend it"));
        }
        let titles = lines.iter().take_while(|it| self.is_title(it)).count();
        let data = names.map_or(titles, |index| index + 1);
        let header = (names.map(|index| &lines[index])).or(comment.filter(|_| data == 0));
        match (verdict(data), names) {
            // An empty cell over an index, or a name that was asked for, leaves no doubt.
            (Verdict::Numbering, None)
                if lines[data].text(0).is_empty() || self.is_asked_for(&lines[data]) =>
            {
                under(data)
            }
            _ if given == Some(false) || header.is_some_and(|it| self.is_asked_for(it)) => {
                Ok((header, data))
            }
            _ if self.is_asked_for(&lines[data]) => under(data),
            (Verdict::Years | Verdict::Numbering, None) => under(data),
            (Verdict::Years, Some(_)) | (Verdict::Doubtful, None) => {
                let otherwise = self.start_at(names.unwrap_or(0), names.is_some());
                Err(self.doubt(data, "names or the first values", &otherwise))
            }
            _ => Ok((header, data)),
        }
    }

    /// Whether `header` is from R's write.table, which puts no cell over the names of the rows.
    /// Between commas a decimal comma would look the same, but for R's quotes.
    pub fn lacks_row_names(&self, header: &Line) -> bool {
        let is_longer = |line: &Line| line.cells.len() == header.cells.len() + 1;
        let is_quoted = self.sample.is_quoted;
        let below =
            &self.sample.lines[self.sample.lines.partition_point(|it| it.row <= header.row)..];
        self.width > header.cells.len()
            && self.body.iter().all(is_longer)
            && match self.sample.separator {
                Separator::COMMA if !self.sample.is_all_quoted => is_quoted && counts(below, 0),
                _ if is_quoted => numbers(below, 0).all(|number| number.whole().is_some()),
                _ => counts(below, 0) || header.width() > 1 && Role::of(below, 0) == Role::Text,
            }
    }

    /// The cells of `line` that lie in the columns of values.
    fn over_values<'l>(&self, line: &'l Line) -> impl Iterator<Item = &'l (String, Cell)> {
        (self.valued.iter()).filter_map(|&column| line.cells.get(column))
    }

    /// Over a column of numbers, `No` is a name.
    fn has_value(&self, line: &Line) -> bool {
        self.valued.iter().any(|&column| match line.cell(column) {
            Cell::Answer(_) => Role::of(&self.body, column) == Role::Answers,
            cell => cell.is_value(),
        })
    }

    /// A row such as `a,NA` has no value either, but is data.
    fn is_title(&self, line: &Line) -> bool {
        let has_gaps =
            line.width() == self.width && self.over_values(line).all(|cell| cell.1 != Cell::Text);
        line.has_text() && !self.has_value(line) && !has_gaps
    }

    /// Whether `line` has words where the data have values, and is more than a title in one cell.
    fn is_names(&self, line: &Line) -> bool {
        let fits = match self.sample.separator {
            Separator::Spaces => line.width() == self.width,
            _ => line.width() >= self.width.min(2),
        };
        let has_name = self
            .over_values(line)
            .any(|cell| matches!(cell.1, Cell::Text | Cell::Answer(_)));
        !self.has_value(line) && (fits && has_name || line.has_text() && self.lacks_row_names(line))
    }

    /// Whether `line` holds a name that the user has typed, and that is not also a column's number.
    fn is_asked_for(&self, line: &Line) -> bool {
        let is_place = |typed: &str| typed.parse().is_ok_and(|it| (1..=self.width).contains(&it));
        let mut names = (self.typed.iter())
            .map(|typed| typed.trim())
            .filter(|typed| !is_place(typed));
        names.any(|typed| line.cells.iter().any(|(name, _)| same_name(typed, name)))
    }

    /// Whether its only name may be a damaged value. Two side by side are too unlikely, unless one
    /// formula made both, or they are yes and no over ones and zeros.
    fn is_damaged(&self, line: &Line) -> bool {
        let names: Vec<_> = self
            .over_values(line)
            .filter(|cell| cell.1 != Cell::Missing)
            .collect();
        let is_error = |name: &str| name.starts_with('#') && name.ends_with(['!', '?']);
        matches!(names[..], [(name, _)] if may_be_value(name))
            || names.iter().any(|(name, _)| is_error(name))
            || !names.is_empty() && names.iter().all(|it| matches!(it.1, Cell::Answer(_)))
    }

    /// The options that make the line at `index` the first, and say whether it is a header.
    fn start_at(&self, index: usize, is_header: bool) -> String {
        let header = self.options.setting(&HEADER, is_header);
        let skip = self
            .options
            .setting(&SKIP, self.sample.lines[index].row as i64 - 1);
        if index == 0 {
            header
        } else {
            format!("{skip} and {header}")
        }
    }

    /// The refusal of the line at `index`, which has two `readings`.
    fn doubt(&self, index: usize, readings: &str, otherwise: &str) -> String {
        let line = &self.sample.lines[index];
        let cells: Vec<_> = self
            .over_values(line)
            .map(|it| quoted(&it.0))
            .take(4)
            .collect();
        format!(
            "row {}: {} could be {readings}; give {} if the row is the header, or else {otherwise}",
            line.row,
            cells.join(", "),
            self.start_at(index, true),
        )
    }
}

/// Whether a heading reads like a damaged value: `about 1`, `12 kg`, `1.2.3`, `O.5` or `inf`.
/// Digits that follow a letter, as in `x1`, `arm_2` and `PM2.5`, are part of a name.
fn may_be_value(heading: &str) -> bool {
    let Some(first_digit) = heading.find(char::is_numeric) else {
        return heading.parse::<f64>().is_ok();
    };
    let is_in_a_word = heading[..first_digit].ends_with(|c: char| c.is_alphabetic() || c == '_');
    !is_in_a_word || Cell::read(&heading.replace(['O', 'o', 'l', 'I'], "0")).is_value()
}
