//! The separator, header and columns of a table, settled from its first rows.

use super::cell::Cell;
use super::footer::{Kind, Sum, has_subtotals};
use super::header::Search;
use super::notation::{Evidence, Notation};
use super::options::{Options, Separator};
use super::role::{Role, is_index};
use super::sample::{Line, SAMPLE, Sample, widest};
use super::separator;
use super::source::Text;

/// How to read a table's rows.
pub(super) struct Layout {
    pub separator: Separator,
    pub has_header: bool,
    /// Rows up to this one hold no data.
    pub preamble: u64,
    /// How many of them are titles.
    pub titles: usize,
    pub columns: Vec<Column>,
    /// The first column that is not empty.
    pub first: usize,
    /// The first column of text, if that is another.
    pub labels: Option<usize>,
    /// Whether the rows start with numbers or dates, so that a word there is out of place.
    pub starts_with_numbers: bool,
    /// Whether labels such as `North Total` mark subtotals, once one has been seen.
    pub has_subtotals: Option<bool>,
    /// The number and the first cell of each sampled row of data.
    pub first_cells: Vec<(u64, String)>,
}

pub(super) struct Column {
    /// Empty if it has none.
    pub name: String,
    pub role: Role,
    pub may_be_index: bool,
    pub notation: Notation,
    /// Of the numbers that have been read from it.
    pub sum: Sum,
}

impl Layout {
    pub fn of(text: &Text, options: &Options, typed: &[&str]) -> Result<Self, String> {
        let sample = sample(text, options)?;
        let search = Search::new(&sample, options, typed);
        let (header, start) = search.start()?;
        let (above, data) = sample.lines.split_at(start);
        let mut names: Vec<String> = match header {
            Some(line) => line.cells.iter().map(|(name, _)| name.clone()).collect(),
            None => vec![String::new(); widest(data)],
        };
        if header.is_some_and(|line| search.lacks_row_names(line)) {
            names.insert(0, String::new());
        }
        let table = evidence(data.iter().flat_map(|line| &line.cells));
        let unseen = if text.is_live { SAMPLE } else { 0 };
        let column = |(column, name): (usize, String)| {
            let own = evidence(data.iter().filter_map(|line| line.cells.get(column)));
            Column {
                role: match Role::of(data, column) {
                    Role::Empty if !name.is_empty() => Role::Unfilled,
                    role => role,
                },
                name,
                may_be_index: false,
                notation: Notation::new(own, table, unseen, sample.separator, options),
                sum: Sum::default(),
            }
        };
        let mut columns: Vec<_> = names.into_iter().enumerate().map(column).collect();
        let place_of = |holds: fn(Role) -> bool| columns.iter().position(|it| holds(it.role));
        let first = place_of(|role| role != Role::Empty).unwrap_or(0);
        let labels = place_of(|role| role == Role::Text);
        mark_indexes(&mut columns, data, header.is_some(), first);
        let is_numeric = |c: char| c.is_ascii_digit() || c == '-';
        let numbered = data
            .iter()
            .filter(|it| it.text(first).starts_with(is_numeric));
        let is_text = columns.get(first).is_none_or(|it| it.role == Role::Text);
        let header_row = header.map(|line| line.row);
        Ok(Self {
            separator: sample.separator,
            has_header: header.is_some(),
            preamble: (above.last().map(|line| line.row).or(header_row)).unwrap_or(options.skip),
            titles: above.iter().filter(|it| Some(it.row) != header_row).count(),
            first,
            has_subtotals: has_subtotals(data, [first, labels.unwrap_or(first)]),
            first_cells: (data.iter().map(|it| (it.row, it.text(first).to_owned()))).collect(),
            labels: labels.filter(|&labels| labels != first),
            starts_with_numbers: !is_text && 2 * numbered.count() > data.len(),
            columns,
        })
    }
}

/// The first rows, down to the last that looks like data.
fn sample(text: &Text, options: &Options) -> Result<Sample, String> {
    let mut sample = match text.separator.or(options.separator) {
        Some(separator) => Sample::new(text.head(), separator, options),
        None => separator::split(text.head(), options)?,
    };
    let is_data = |line: &Line| {
        line.has(Cell::is_value)
            && Kind::of(line.text(0).as_bytes()).is_none_or(|it| it == Kind::Subtotal)
    };
    match (sample.lines.iter().rposition(is_data), sample.fault.take()) {
        // The footer says nothing about the columns, and a fault may be the cut in the head.
        (Some(last @ 1..), _) => sample.lines.truncate(last + 1),
        (None, Some(fault)) if sample.lines.len() < 2 => return Err(fault),
        _ => {}
    }
    Ok(sample)
}

/// Finds the columns that number or date the rows. The last column of values is never one of them.
fn mark_indexes(columns: &mut [Column], data: &[Line], has_header: bool, first: usize) {
    let mut valued = columns.iter().filter(|it| it.role.has_values()).count();
    for (place, column) in columns.iter_mut().enumerate() {
        let others = valued - usize::from(column.role.has_values());
        if others > 0 && matches!(column.role, Role::Numbers | Role::Text) {
            let name = has_header.then_some(column.name.as_str());
            match is_index(data, place, name, place == first) {
                Some(true) => (column.role, valued) = (Role::Index, others),
                verdict => column.may_be_index = verdict.is_none(),
            }
        }
    }
}

fn evidence<'a>(cells: impl Iterator<Item = &'a (String, Cell)>) -> Evidence {
    let mut evidence = Evidence::default();
    for (text, cell) in cells {
        if let Cell::Number(number) = *cell {
            evidence.learn(text, number);
        }
    }
    evidence
}
