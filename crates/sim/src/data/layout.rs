//! The separator, header and columns of a table, worked out from its first rows.

use super::Header;
use super::cell::Decimals;
use super::rows::NO_SEPARATOR;
use super::sample::{Line, Sample, census, counts, widest};

/// A first column that counts this many rows one by one is an index, whatever its name.
const CONVINCING_COUNT: usize = 5;
/// What pandas and R call an index that they have read back in.
const INDEX_NAMES: [&str; 5] = ["unnamed: 0", "...1", "index", "x", "row.names"];

/// How to read a table's rows.
#[derive(Debug)]
pub(super) struct Layout {
    pub separator: u8,
    /// The header's row, if there is one.
    pub header: Option<u64>,
    /// Rows up to this one hold no data.
    pub preamble: u64,
    /// How many of them are titles.
    pub titles: usize,
    pub columns: Vec<Column>,
}

#[derive(Debug)]
pub(super) struct Column {
    /// Empty if it has none.
    pub name: String,
    pub role: Role,
    pub decimals: Decimals,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Numbers,
    /// It has a name, but no value so far.
    Unfilled,
    /// It numbers the rows.
    Index,
    Text,
    /// It has neither a name nor a value.
    Empty,
}

impl Layout {
    /// Takes whole lines from the start of the text.
    pub fn of(head: &[u8], header: Header) -> Result<Self, String> {
        // Where two separators find as many numbers, the commas are decimal.
        let samples = [b',', b';', b'\t'].map(|separator| Sample::new(head, separator));
        let splitting = (samples.into_iter()).filter(|it| it.separator == b',' || it.splits());
        let sample = splitting
            .max_by_key(Sample::numbers)
            .expect("commas remain");
        // After some data, a fault may only be the cut at the end of the head.
        if let (Some(fault), 0) = (&sample.fault, sample.numbers()) {
            return Err(fault.clone());
        }
        if sample.numbers() == 0
            && let Some(row) = Sample::new(head, b' ').spaced_numbers()
        {
            return Err(format!(
                "row {row}: has spaces in or between its values; separate the columns with commas, \
                 semicolons or tabs (in R, use write.csv), and remove any thousands separator"
            ));
        }
        if sample.separator == b',' && sample.splits() {
            let lines = Sample::new(head, NO_SEPARATOR);
            let layout = lines.layout(header);
            if let Some(line) = lines.decimal_comma(&layout) {
                return layout.header.map(|_| layout).ok_or(format!(
                    "row {}: `{}` could be one number with a decimal comma, or two columns; \
                     add a header row that names each column",
                    line.row,
                    line.text(0)
                ));
            }
        }
        Ok(sample.layout(header))
    }
}

impl Sample {
    /// For lines split at spaces: the row of one past any title that ends in a number.
    fn spaced_numbers(&self) -> Option<u64> {
        let ends_so = |line: &&Line| line.width() > 1 && line.cell(line.width() - 1).is_number();
        self.body().iter().find(ends_so).map(|line| line.row)
    }

    /// For whole lines: one with a decimal comma, if they read as a single column of numbers.
    fn decimal_comma(&self, layout: &Layout) -> Option<&Line> {
        let column = layout.columns.first()?;
        let one_column = column.role == Role::Numbers && !column.name.contains(',');
        let has_comma = |line: &&Line| line.cell(0).is_number() && line.text(0).contains(',');
        let found = self.data(layout.preamble).iter().find(has_comma);
        found.filter(|_| one_column)
    }

    fn layout(&self, header: Header) -> Layout {
        let (header, first) = match header {
            Header::FirstRow => (self.lines.first(), self.lines.len().min(1)),
            Header::Detect => self.find_header(),
        };
        let data = &self.lines[first..];
        let mut names: Vec<String> = match header {
            Some(line) => line.cells.iter().map(|(name, _)| name.clone()).collect(),
            None => vec![String::new(); widest(data)],
        };
        let is_short = data.iter().all(|line| line.cells.len() == names.len() + 1);
        if is_short && self.has_row_names(data) {
            names.insert(0, String::new());
        }
        let mut whole = Decimals::default();
        (data.iter().flat_map(|line| &line.cells)).for_each(|&(_, cell)| whole.learn(cell));
        let column = |(index, name): (usize, String)| {
            let mut own = Decimals::default();
            data.iter().for_each(|line| own.learn(line.cell(index)));
            let (numbers, texts) = census(data, index);
            let role = match (numbers, texts) {
                (0, 0) if name.is_empty() => Role::Empty,
                (0, 0) => Role::Unfilled,
                _ if numbers >= texts => Role::Numbers,
                _ => Role::Text,
            };
            Column {
                name,
                role,
                decimals: if own.point || own.comma { own } else { whole },
            }
        };
        let mut columns: Vec<Column> = names.into_iter().enumerate().map(column).collect();
        if let [first, rest @ ..] = columns.as_mut_slice()
            && rest.iter().any(|column| column.role == Role::Numbers)
        {
            let is_named_so = INDEX_NAMES.contains(&first.name.to_lowercase().as_str());
            let is_unnamed = header.is_some() && first.name.is_empty();
            let is_convincing = is_named_so || data.len() >= CONVINCING_COUNT;
            if is_unnamed || (is_convincing && counts(data)) {
                first.role = Role::Index;
            }
        }
        Layout {
            separator: self.separator,
            header: header.map(|line| line.row),
            preamble: self.lines[..first].last().map_or(0, |line| line.row),
            titles: first - usize::from(header.is_some()),
            columns,
        }
    }
}
