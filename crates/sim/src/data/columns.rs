//! A table's columns, and the ways to choose one.

use super::cell::{Cell, is_spreadsheet_error, may_be_value};
use super::file::quoted;
use super::layout::Role;
use super::{DataFile, Header};
use crate::Result;
use crate::config::{choose, same_name};

/// A message names this many columns.
const LISTED_COLUMNS: usize = 30;

impl DataFile<'_> {
    /// The number of columns.
    pub fn width(&self) -> usize {
        self.layout.columns.len()
    }

    /// A column's name, if the header gives it one.
    pub fn heading(&self, column: usize) -> Option<&str> {
        Some(self.layout.columns[column].name.as_str()).filter(|name| !name.is_empty())
    }

    /// The columns of numbers, without one that only numbers the rows.
    pub fn numeric_columns(&self) -> Vec<usize> {
        self.columns_of(Role::Numbers)
    }

    /// The columns that hold more text than numbers.
    pub fn text_columns(&self) -> Vec<usize> {
        self.columns_of(Role::Text)
    }

    /// The columns that have a name, but no value in the first rows.
    pub fn unfilled_columns(&self) -> Vec<usize> {
        self.columns_of(Role::Unfilled)
    }

    fn columns_of(&self, role: Role) -> Vec<usize> {
        let has_role = |&column: &usize| self.layout.columns[column].role == role;
        (0..self.width()).filter(has_role).collect()
    }

    /// The column that a user means by `typed`: its name in any letter case, or its number from 1.
    pub fn column(&self, typed: &str) -> Result<usize> {
        let typed = typed.trim();
        let matching = |same: fn(&str, &str) -> bool| -> Vec<usize> {
            let matches =
                |&column: &usize| self.heading(column).is_some_and(|name| same(name, typed));
            (0..self.width()).filter(matches).collect()
        };
        let mut found = matching(|a, b| a == b);
        if found.is_empty() {
            found = matching(same_name);
        }
        let numbered = typed
            .parse()
            .ok()
            .filter(|number| (1..=self.width()).contains(number));
        match (found.as_slice(), numbered) {
            (&[column], _) => Ok(column),
            (&[first, second, ..], _) => Err(self.fault(format!(
                "columns {} and {} are both called {}; give a column's number instead",
                first + 1,
                second + 1,
                quoted(typed)
            ))),
            ([], Some(number)) => Ok(number - 1),
            ([], None) if self.layout.header.is_none() => Err(self.fault(format!(
                "there is no header, so no column {}; give a number from 1 to {}",
                quoted(typed),
                self.width()
            ))),
            ([], None) => {
                let named =
                    (0..self.width()).filter_map(|column| Some((self.heading(column)?, column)));
                let found = choose("column", typed, named.take(LISTED_COLUMNS));
                found.map_err(|fault| self.fault(fault.replace(char::is_control, " ")))
            }
        }
    }

    /// What a user would type for `column`: its name, unless only its number would do.
    pub fn address(&self, column: usize) -> String {
        let name = self.heading(column);
        let name = name.filter(|name| self.column(name).is_ok_and(|found| found == column));
        name.map_or_else(|| (column + 1).to_string(), str::to_owned)
    }

    /// The column that `typed` names, or else the only column of numbers. `option` is how a user
    /// chooses one, such as `--column`.
    pub fn column_or_only(&self, typed: Option<&str>, option: &str) -> Result<usize> {
        typed.map_or_else(|| self.only_column(option), |typed| self.column(typed))
    }

    /// Refuses a header that may be a first row of data, with a damaged value in `column`. A user
    /// settles that with [`Header::FirstRow`] or a name among `typed`, as `remedy` tells them.
    pub fn check_header(&self, column: usize, typed: &[&str], remedy: &str) -> Result<()> {
        let Some((row, heading)) = self.layout.header.zip(self.heading(column)) else {
            return Ok(());
        };
        // Two damaged values side by side are too unlikely, unless one formula made both.
        let names_other_numbers = |other: usize| {
            other != column
                && self.layout.columns[other].role == Role::Numbers
                && (self.heading(other)).is_some_and(|name| Cell::read(name) == Cell::Text)
        };
        let is_doubtful = is_spreadsheet_error(heading)
            || (may_be_value(heading) && !(0..self.width()).any(names_other_numbers));
        let is_typed = |name: &str| typed.iter().any(|typed| same_name(typed.trim(), name));
        let mut names = (0..self.width()).filter_map(|column| self.heading(column));
        if !is_doubtful || self.header == Header::FirstRow || names.any(is_typed) {
            return Ok(());
        }
        Err(self.fault_in_row(row, format!(
            "{} could be the column's name or a damaged value; mend the value, or if it is the name, {remedy}",
            quoted(heading)
        )))
    }

    fn only_column(&self, option: &str) -> Result<usize> {
        match self.numeric_columns().as_slice() {
            &[only] => Ok(only),
            [] if self.width() == 1 => Ok(0),
            [] => Err(self.fault(format!(
                "no column holds numbers; choose one with {option} to see why"
            ))),
            several => {
                let titles: Vec<_> = several
                    .iter()
                    .take(LISTED_COLUMNS)
                    .map(|&column| self.title(column))
                    .collect();
                let titles = titles.join(", ");
                Err(self.fault(format!(
                    "several columns hold numbers; choose one of {titles} with {option}"
                )))
            }
        }
    }
}
