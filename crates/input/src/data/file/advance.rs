//! From one row of data to the next, past comments, totals and footnotes.

use super::DataFile;
use crate::Result;
use crate::data::cell::{Cell, Number, trim};
use crate::data::footer::{Kind, Sum, added_words, kind_of_addition};
use crate::data::options::{LAST_ROW, SEPARATOR, SKIP, Separator};
use crate::data::role::Role;
use crate::data::sample::Line;
use crate::error::counted;

impl DataFile<'_> {
    /// Moves to the next row of data, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        if self.row() == self.last_data.0 {
            std::mem::swap(&mut self.rows.cells, &mut self.last_data.1);
        }
        loop {
            match self.rows.advance() {
                Ok(true) if self.row() <= self.layout.preamble => continue,
                Ok(true) => {}
                Ok(false) => return self.check_end().map(|()| false),
                Err(cause) => return Err(self.fault_in_row(self.row(), cause)),
            }
            let first = self.bytes(self.layout.first);
            let is_plain = match first {
                [b'0'..=b'9', .., b'A'..=b'z'] => Kind::of(first).is_none(),
                [b'0'..=b'9' | b'-', ..] | [] | b"NA" => true,
                [b'#', ..] => false,
                label => !self.layout.starts_with_numbers && Kind::of(label).is_none(),
            };
            let label = self.layout.labels.and_then(|it| Kind::of(self.bytes(it)));
            if is_plain && label.is_none() && self.footer.is_none() && self.addition().is_none() {
                self.suspects.stray = None;
            } else if !self.is_data(label)? {
                continue;
            }
            if self.rows.cells.len() != self.width() {
                self.check_width()?;
            }
            self.last_data.0 = self.row();
            return Ok(true);
        }
    }

    /// What this row's label adds to that of the last row of data.
    #[inline]
    fn addition(&self) -> Option<&[u8]> {
        let added = |column| added_words(self.bytes(column), self.last_data.1.get(column)?);
        added(self.layout.first).or_else(|| added(self.layout.labels?))
    }

    /// Looks at a row that starts in an unusual way, or has `label` in its column of labels.
    #[inline(never)]
    fn is_data(&mut self, label: Option<Kind>) -> Result<bool> {
        let line = Line::of(&self.rows, &self.options);
        let kind = Kind::of(line.text(self.layout.first).as_bytes());
        Ok(!(self.pass_comment(&line)?
            || self.pass_subtotal(&line, [kind, label])?
            || self.options.last_row.is_none() && self.pass_footer(&line, kind, label)?))
    }

    /// Whether `line` has a word where the other rows start with a number.
    fn has_stray_word(&self, line: &Line) -> bool {
        self.layout.starts_with_numbers && line.cell(self.layout.first) == Cell::Text
    }

    /// Whether `line` is a comment, which is then left out.
    fn pass_comment(&mut self, line: &Line) -> Result<bool> {
        let first = line.text(self.layout.first);
        // `#ff0000` may be a label, and `#DIV/0!` is a damaged value.
        let is_marked = first.starts_with('#') && !first.ends_with(['!', '?']);
        if !(self.rows.is_comment() || is_marked && self.has_stray_word(line)) {
            return Ok(false);
        }
        let is_row = line.has(Cell::is_value) && line.cells.len() == self.width();
        let is_in_table = (self.layout.has_header || self.last_data.0 > 0) && self.footer.is_none();
        if !is_row || !is_in_table || self.layout.starts_with_numbers {
            self.left_out[1] += u64::from(is_row);
            return Ok(true);
        }
        self.doubt(line.row, "could be a comment or a row of data")?;
        Ok(false)
    }

    /// Whether `line`, whose labels are of these `kinds`, is a subtotal, which is then left out.
    fn pass_subtotal(&mut self, line: &Line, kinds: [Option<Kind>; 2]) -> Result<bool> {
        let has_value = line.has(Cell::is_value);
        let addition = self.addition().filter(|_| has_value).map(kind_of_addition);
        let is_subtotal = [kinds[0], kinds[1], addition.flatten()].contains(&Some(Kind::Subtotal));
        if let Some(kind) = addition.filter(|_| !is_subtotal) {
            // The arithmetic finds a summary in any language.
            if kind == Some(Kind::GroupStatistic) || self.adds_up(line, Sum::sums_up_group) {
                self.doubt(line.row, "seems to sum up the group above it")?;
            }
            for (place, column) in self.layout.columns.iter_mut().enumerate() {
                column.sum.pass_addition(line.cell(place).number());
            }
        }
        if is_subtotal && self.footer.is_none() {
            let adds_up = has_value && self.adds_up(line, Sum::is_subtotal);
            let has_subtotals = *self.layout.has_subtotals.get_or_insert(adds_up);
            if has_subtotals && adds_up {
                for column in &mut self.layout.columns {
                    column.sum.start_group();
                }
                self.left_out[0] += 1;
                return Ok(true);
            } else if has_subtotals && has_value {
                self.doubt(line.row, "is a subtotal, but not the sum of its group")?;
            }
        }
        Ok(false)
    }

    /// Whether `line` is among the totals and footnotes under the table, which are left out.
    fn pass_footer(
        &mut self,
        line: &Line,
        kind: Option<Kind>,
        label: Option<Kind>,
    ) -> Result<bool> {
        let (first, has_value) = (line.text(self.layout.first), line.has(Cell::is_value));
        let kind = match kind {
            Some(Kind::Subtotal) => first.contains(": ").then_some(Kind::Footnote),
            kind => kind,
        };
        let kind = kind.or(label.filter(|it| !matches!(it, Kind::Footnote | Kind::Subtotal)));
        let is_apart = self.layout.starts_with_numbers || line.width() != self.width();
        match (kind, self.footer) {
            (Some(Kind::Total), _) if self.adds_up(line, Sum::is) => {}
            (Some(Kind::Total), _) => {
                self.doubt(line.row, "is a total, but not the sum of the rows above it")?
            }
            (Some(Kind::Footnote), footer) if footer.is_some() || is_apart => {}
            (None, Some(_)) if !has_value => {}
            (_, Some(row)) => self.doubt(
                row,
                "looks like a total or a footnote, but values follow it",
            )?,
            (_, None) if !has_value => return Ok(false),
            (_, None) => {
                if let Some(kind) = kind {
                    self.suspects.add(kind, line.row);
                }
                if self.has_stray_word(line) && !first.starts_with(|c: char| c.is_ascii_digit()) {
                    self.suspects.stray.get_or_insert(line.row);
                }
                return Ok(false);
            }
        }
        self.footer.get_or_insert(line.row);
        Ok(true)
    }

    /// Whether `line` holds the sum of each column that is being read.
    fn adds_up(&self, line: &Line, is_sum: fn(&Sum, Number) -> bool) -> bool {
        let sums = self.layout.columns.iter().map(|column| column.sum);
        let mut read = sums.enumerate().filter(|(_, sum)| sum.count > 0).peekable();
        read.peek().is_some()
            && read.all(|(place, sum)| line.cell(place).number().is_none_or(|it| is_sum(&sum, it)))
    }

    /// Refuses a row whose cells may not lie in their columns.
    #[inline(never)]
    fn check_width(&self) -> Result<()> {
        let cells = &self.rows.cells;
        let is_short = (cells.len()..self.width()).any(|it| self.role(it) != Role::Empty);
        let is_long = (self.width()..cells.len()).any(|it| !trim(&cells[it]).is_empty());
        let holds_several = || {
            let first = String::from_utf8_lossy(trim(self.bytes(self.layout.first)));
            self.layout.starts_with_numbers
                && first.contains([',', ';', '\t'])
                && Cell::read(&first) == Cell::Text
                && first.starts_with(|c: char| c.is_ascii_digit())
        };
        let cause = if is_long {
            "a cell that holds the separator needs quotes"
        } else if is_short && (self.layout.separator == Separator::Spaces || holds_several()) {
            "every row needs the same separator, and between spaces a missing value must be written as NA"
        } else {
            return Ok(());
        };
        let [separator, skip, last_row] =
            [SEPARATOR, SKIP, LAST_ROW].map(|key| self.options.name(&key));
        let cells = counted(cells.len() as u64, "cell");
        let columns = counted(self.width() as u64, "column");
        Err(self.fault_in_row(self.row(), format!(
            "has {cells}, but the table has {columns}; {cause}, or else give {separator}, {skip} or {last_row}"
        )))
    }

    #[cold]
    fn check_end(&self) -> Result<()> {
        if let Some(row) = self.suspects.first() {
            self.doubt(row, "is labelled like a summary or a footnote")?;
        }
        let (row, cells) = (self.last_data.0, &self.last_data.1);
        let text = |column| String::from_utf8_lossy(trim(cells.get(column).unwrap_or_default()));
        let label = text(self.layout.first);
        let is_unlabelled = label.is_empty();
        // With fewer terms a sum could be chance, unless its row is also set apart.
        let least = if is_unlabelled { 2 } else { 4 };
        let sums = self.layout.columns.iter().map(|column| column.sum);
        let read: Vec<_> = sums.enumerate().filter(|(_, sum)| sum.terms > 0).collect();
        if read.is_empty() {
            return Ok(());
        } else if read.iter().all(|(_, sum)| sum.ends_in_total(least)) {
            self.doubt(row, "is the sum of the rows above it")?;
        }
        // A value meets the mean by chance more often, so codes such as `f` and `p17` are data.
        let is_new_word = label.len() > 2
            && !label.contains(char::is_numeric)
            && (self.layout.first_cells.iter()).all(|it| it.0 == row || it.1 != label);
        let is_mean = |&(column, sum): &(usize, Sum)| {
            sum.ends_in_mean(least) && Cell::read(&text(column)).is_value()
        };
        if (is_unlabelled || is_new_word) && read.iter().all(is_mean) {
            self.doubt(row, "is the mean of the rows above it")?;
        }
        Ok(())
    }

    /// Refuses a row that may not be data, unless the user has said where the data end.
    fn doubt(&self, row: u64, cause: &str) -> Result<()> {
        if self.options.last_row.is_some() {
            return Ok(());
        }
        let advice = if (self.layout.first_cells.first()).is_some_and(|first| row <= first.0) {
            let skip = self.options.setting(&SKIP, row as i64);
            let last_row = self.options.name(&LAST_ROW);
            format!(
                "{skip} to start below it, with columns by number. If it is data, give the table's last row with {last_row}"
            )
        } else {
            let last_row = self.options.setting(&LAST_ROW, row as i64 - 1);
            format!("{last_row} to stop above it. If it is data, give the table's last row there")
        };
        Err(self.fault_in_row(row, format!("{cause}; remove it, or give {advice}")))
    }
}
