//! Telling a table's header from the titles above it and the data below.

use super::cell::Cell;
use super::sample::{Line, Sample, census, counts, widest};

/// Where a table's header is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    /// In the last row of names above the numbers, if there is one.
    Detect,
    /// In the first row, even if its names are numbers.
    FirstRow,
}

impl Header {
    /// What the user's `header` switch means.
    pub fn given(is_first_row: bool) -> Self {
        if is_first_row {
            Self::FirstRow
        } else {
            Self::Detect
        }
    }
}

impl Line {
    fn has_number(&self, columns: &[usize]) -> bool {
        columns.iter().any(|&column| self.cell(column).is_number())
    }

    /// Whether it has a name over each of the `numeric` columns, apart from an index.
    fn names(&self, numeric: &[usize]) -> bool {
        let named = |&column: &usize| column == 0 || !self.text(column).is_empty();
        let is_text = |&column: &usize| self.cell(column) == Cell::Text;
        !self.has_number(numeric) && numeric.iter().all(named) && numeric.iter().any(is_text)
    }

    /// Whether a cell such as `1.5x` or `#DIV/0!` may stand for a number.
    fn is_garbled(&self, numeric: &[usize]) -> bool {
        let starts_a_number = |c: char| c.is_numeric() || "+-−.<>$€£#".contains(c);
        (numeric.iter()).any(|&column| self.text(column).starts_with(starts_a_number))
    }
}

impl Sample {
    /// Whether a label in the line at `index` comes again below it, as a header's names do not.
    fn recurs(&self, index: usize) -> bool {
        let mut cells = self.lines[index].cells.iter().enumerate();
        cells.any(|(column, (text, cell))| {
            *cell == Cell::Text
                && self.lines[index + 1..]
                    .iter()
                    .any(|line| line.text(column) == text)
        })
    }

    /// The header, and the place of the first line of data.
    pub fn find_header(&self) -> (Option<&Line>, usize) {
        let (lines, width) = (&self.lines, widest(self.body()));
        let is_numeric = |&column: &usize| {
            let (numbers, texts) = census(self.body(), column);
            numbers >= texts.max(1)
        };
        let numeric: Vec<usize> = (0..width).filter(is_numeric).collect();
        let is_full = |line: &Line| line.has_number(&numeric) && line.width() >= width;
        let first_full = lines.iter().position(is_full).unwrap_or(lines.len());
        let mut header = None;
        for (index, line) in lines[..first_full].iter().enumerate() {
            let is_data = header.is_some() && (line.is_garbled(&numeric) || self.recurs(index));
            if line.names(&numeric) && !is_data {
                header = Some(index);
            }
        }
        let header = header.or_else(|| self.has_pandas_header().then_some(0));
        if let Some(index) = header {
            return (Some(&lines[index]), index + 1);
        }
        let is_title = |line: &&Line| {
            let has_text = line.cells.iter().any(|&(_, cell)| cell == Cell::Text);
            let is_gap =
                |&column: &usize| column < line.cells.len() && line.cell(column) == Cell::Missing;
            let is_unanswered =
                line.width() >= width && !numeric.is_empty() && numeric.iter().all(is_gap);
            has_text && !(line.has_number(&numeric) || line.is_garbled(&numeric) || is_unanswered)
        };
        let most = if numeric.is_empty() { 1 } else { lines.len() };
        let first = lines.iter().take(most).take_while(is_title).count();
        // Names that do not cover the columns are still names, and the rows will be found too long.
        let last = lines[..first].last();
        let has_row_names = width == 2 && self.has_row_names(&lines[first..]);
        (
            last.filter(|line| line.width() > 1 || numeric.is_empty() || has_row_names),
            first,
        )
    }

    /// Whether `data` may be from R's write.table, whose header has no cell over the row names.
    /// Between commas, a decimal comma would look the same.
    pub fn has_row_names(&self, data: &[Line]) -> bool {
        self.separator != b',' && counts(data)
    }

    /// pandas numbers the columns of a frame that has no names: `,0,1`, or `0,1` over fractions.
    fn has_pandas_header(&self) -> bool {
        let Some((first, data)) = self.lines.split_first() else {
            return false;
        };
        let has_index = first.text(0).is_empty();
        let names = &first.cells[usize::from(has_index)..];
        let is_numbered =
            (names.iter().zip(0..)).all(|((name, _), number)| *name == number.to_string());
        let all_fractions = || {
            let mut cells = data.iter().flat_map(|line| &line.cells);
            cells.all(|(text, cell)| !cell.is_number() || text.contains(['.', ',', 'e']))
        };
        is_numbered
            && if has_index {
                counts(data)
            } else {
                names.len() > 1 && !data.is_empty() && all_fractions()
            }
    }
}
