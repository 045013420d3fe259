//! The cells of the current row, and the numbers of a whole column.

use super::DataFile;
use crate::Result;
use crate::data::cell::{Cell, is_absent, quoted, trim};
use crate::data::options::{LAST_ROW, MISSING, SEPARATOR, SKIP};
use crate::data::role::Role;
use crate::error::counted;

impl DataFile<'_> {
    /// `column` of the current row, as the file has it.
    #[inline]
    pub fn bytes(&self, column: usize) -> &[u8] {
        self.rows.cell(column)
    }

    /// The text in `column` of the current row, or `None` if it is missing. `NA` is text here,
    /// unless the user has listed it as missing.
    pub fn text(&self, column: usize) -> Result<Option<&str>> {
        let text = self.trimmed(column)?;
        Ok(Some(text).filter(|text| !is_absent(text) && !self.options.lists_as_missing(text)))
    }

    /// The finite number in `column` of the current row, or `None` if it is missing.
    /// Call it once for each cell: the sums of the columns tell a total from an observation.
    #[inline]
    pub fn number(&mut self, column: usize) -> Result<Option<f64>> {
        let notation = &self.layout.columns[column].notation;
        let value = match notation.plain_value(self.bytes(column)) {
            None => self.any_number(column)?,
            plain => plain,
        };
        let Some(value) = value.filter(|value| !self.options.missing_codes.contains(value)) else {
            return Ok(None);
        };
        self.layout.columns[column].sum.add(value);
        // Adding zero turns −0 into 0.
        Ok(Some(value + 0.0))
    }

    /// As [`number`](Self::number), for one that must pass a `check`.
    #[inline]
    pub fn checked_number(
        &mut self,
        column: usize,
        check: fn(f64) -> Result<(), String>,
    ) -> Result<Option<f64>> {
        let number = self.number(column)?;
        (number.map_or(Ok(()), check)).map_err(|fault| self.fault_in_cell(column, fault))?;
        Ok(number)
    }

    /// Hands each number in the rest of `column` to `push`, after its row. Returns how many empty
    /// and NA cells it has passed over. A column with no number is an error.
    pub fn each_number(
        &mut self,
        column: usize,
        mut push: impl FnMut(u64, f64) -> Result<(), bounds::Error>,
    ) -> Result<u64> {
        self.push_numbers(column, &mut push)
    }

    /// Not generic, so that the loop is compiled here, and optimised whatever its caller's crate is.
    fn push_numbers(
        &mut self,
        column: usize,
        push: &mut dyn FnMut(u64, f64) -> Result<(), bounds::Error>,
    ) -> Result<u64> {
        let (mut has_numbers, mut missing) = (false, 0);
        while self.advance()? {
            // In a table of one column, an empty cell is an empty line.
            if self.width() == 1 {
                missing += self.row() - self.rows.previous.max(self.layout.preamble) - 1;
            }
            let Some(value) = self.number(column)? else {
                missing += 1;
                continue;
            };
            has_numbers = true;
            push(self.row(), value).map_err(|cause| self.fault_in_cell(column, cause))?;
        }
        if !has_numbers {
            return Err(self.fault_in_column(column, "holds no numbers"));
        } else if missing > 0 {
            self.note(format!("left out {}", counted(missing, "empty or NA cell")));
        }
        Ok(missing)
    }

    #[inline(never)]
    fn any_number(&mut self, column: usize) -> Result<Option<f64>> {
        let Ok(text) = str::from_utf8(trim(self.rows.cell(column))) else {
            return self.trimmed(column).map(|_| None);
        };
        let (options, facts) = (&self.options, &mut self.layout.columns[column]);
        let value = match options.cell(text) {
            Cell::Missing => Ok(None),
            Cell::Answer(answer) if facts.role != Role::Numbers => Ok(Some(answer.into())),
            Cell::Number(number) => facts.notation.value(text, number, options).map(Some),
            _ => Err(format!(
                "is not a plain, finite number; remove any unit, or give {} if it marks a missing value, {} if it is several columns, or {} or {} to leave its row out",
                if text.len() < 20 {
                    options.setting(&MISSING, text)
                } else {
                    options.name(&MISSING)
                },
                options.name(&SEPARATOR),
                options.name(&SKIP),
                options.name(&LAST_ROW)
            )),
        };
        value.map_err(|fault| self.fault_in_cell(column, format!("{} {fault}", quoted(text))))
    }

    fn trimmed(&self, column: usize) -> Result<&str> {
        let text = str::from_utf8(trim(self.bytes(column)));
        text.map_err(|_| self.fault_in_cell(column, self.not_text("the cell")))
    }
}
