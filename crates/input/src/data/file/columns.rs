//! A table's columns, and the ways to choose one.

use super::DataFile;
use crate::Result;
use crate::config::{choose, same_name};
use crate::data::cell::quoted;
use crate::data::options::ENCODING;
use crate::data::role::Role;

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

    /// Refuses a name that is not text in the file's encoding.
    pub fn check_heading(&self, column: usize) -> Result<()> {
        let name = &self.layout.columns[column].name;
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(self.fault(self.not_text(&format!("the name of column {}", column + 1))));
        }
        Ok(())
    }

    pub(super) fn not_text(&self, what: &str) -> String {
        let encoding = self.options.encoding.unwrap_or(encoding_rs::UTF_8).name();
        let example = self.options.setting(&ENCODING, "windows-1252");
        format!("{what} is not {encoding} text; give the file's encoding, such as {example}")
    }

    /// The columns of numbers that are no index, and are not `taken` for another purpose. If there
    /// are none, those of yes and no.
    pub fn values_beside(&self, taken: &[usize]) -> Vec<usize> {
        let mut free = self.columns_of(&[Role::Numbers, Role::Answers]);
        free.retain(|column| !taken.contains(column));
        let first = free.first().map(|&column| self.role(column));
        free.retain(|&column| Some(self.role(column)) == first);
        free
    }

    /// What a column holds.
    pub fn role(&self, column: usize) -> Role {
        self.layout.columns[column].role
    }

    /// Whether a column of numbers may be one of dates or serial numbers.
    pub fn may_be_index(&self, column: usize) -> bool {
        self.layout.columns[column].may_be_index
    }

    /// The columns with each of these `roles` in turn.
    pub fn columns_of(&self, roles: &[Role]) -> Vec<usize> {
        let of = |&role| (0..self.width()).filter(move |&column| self.role(column) == role);
        roles.iter().flat_map(of).collect()
    }

    /// The [`column`](Self::column) that a user means by each of `typed`.
    pub fn columns(&self, typed: &[&str]) -> Result<Vec<usize>> {
        typed.iter().map(|typed| self.column(typed)).collect()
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
            found = matching(|name, typed| same_name(name, typed.trim_start_matches('#')));
        }
        let numbered = 1..=self.width();
        match (
            &found[..],
            typed.parse().ok().filter(|it| numbered.contains(it)),
        ) {
            (&[column], _) => Ok(column),
            (&[first, second, ..], _) => Err(self.fault(format!(
                "columns {} and {} are both called {}; give a column's number instead",
                first + 1,
                second + 1,
                quoted(typed)
            ))),
            ([], Some(number)) => Ok(number - 1),
            ([], None) if !self.layout.has_header => Err(self.fault(format!(
                "there is no header, so no column {}; give a number from 1 to {}",
                quoted(typed),
                self.width()
            ))),
            ([], None) if (0..self.width()).any(|column| self.check_heading(column).is_err()) => {
                Err(self.fault(self.not_text("the header")))
            }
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

    /// The column that `typed` names, or else the only one of values beside those that are `taken`.
    pub fn column_or_only(&self, typed: Option<&str>, taken: &[usize]) -> Result<usize> {
        let fault = match (typed, &self.values_beside(taken)[..]) {
            (Some(typed), _) => return self.column(typed),
            (None, &[only]) => return Ok(only),
            (None, []) if taken.is_empty() && self.width() == 1 => return Ok(0),
            (None, []) => {
                let other = if taken.is_empty() { "" } else { " other" };
                format!("no{other} column holds numbers; choose one with --column to see why")
            }
            (None, several) => {
                let listed = several.iter().take(LISTED_COLUMNS);
                let titles = Vec::from_iter(listed.map(|&column| self.title(column))).join(", ");
                format!("several columns hold numbers; choose one of {titles} with --column")
            }
        };
        Err(self.fault(fault))
    }
}
