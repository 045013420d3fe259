//! The groups, or arms, that a column sorts a table's rows into.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::file::DataFile;
use super::names::{distinct_names, name_order};
use crate::Result;
use crate::error::{counted, excerpt};

/// A message shows this much of a name.
const SHOWN_CHARS: usize = 60;

/// The groups so far. Each has a place, from 0, in the order in which they first appear.
pub struct Groups {
    /// What messages call one.
    noun: &'static str,
    most: usize,
    places: foldhash::HashMap<Box<[u8]>, usize>,
    names: Vec<String>,
    first_rows: Vec<u64>,
    /// The rows that name no group.
    pub unnamed: u64,
}

/// A group's name, for a message.
pub fn quoted_name(name: &str) -> String {
    format!("\"{}\"", excerpt(name, SHOWN_CHARS))
}

impl Groups {
    /// Has room for at `most` this many.
    pub fn new(noun: &'static str, most: usize) -> Self {
        Self {
            noun,
            most,
            places: Default::default(),
            names: Vec::new(),
            first_rows: Vec::new(),
            unnamed: 0,
        }
    }

    /// The name of the group at `place`.
    #[inline]
    pub fn name(&self, place: usize) -> &str {
        &self.names[place]
    }

    /// The place of the group that `column` names in the file's current row, if it names one.
    #[inline]
    pub fn in_row(&mut self, file: &DataFile, column: usize) -> Result<Option<usize>> {
        // A cell that is a known name, byte for byte, needs no trimming or decoding.
        if let Some(&place) = self.places.get(file.bytes(column)) {
            return Ok(Some(place));
        }
        (self.named(file.text(column)?, file.row()))
            .map_err(|fault| file.fault_in_cell(column, fault))
    }

    /// The place of the group that has this `name`, which is in this `row`.
    pub fn named(&mut self, name: Option<&str>, row: u64) -> Result<Option<usize>, String> {
        let Some(name) = name else {
            self.unnamed += 1;
            return Ok(None);
        };
        if let Some(&place) = self.places.get(name.as_bytes()) {
            return Ok(Some(place));
        } else if !is_nfc(name) {
            // An accent may be typed as a part of its letter, or after it.
            return self.named(Some(&String::from_iter(name.nfc())), row);
        } else if self.names.len() == self.most {
            let most = counted(self.most as u64, self.noun);
            return Err(format!("there can be at most {most}"));
        }
        self.places.insert(name.as_bytes().into(), self.names.len());
        self.names.push(name.replace(char::is_control, " "));
        self.first_rows.push(row);
        Ok(Some(self.names.len() - 1))
    }

    /// The places in the order of their names. It refuses a group that is not `filled` with a value,
    /// and two names that may be one.
    pub fn in_order(&self, filled: impl Fn(usize) -> bool) -> Result<Vec<usize>, String> {
        // R writes a row that is wholly missing as NA,NA.
        let is_group = |&place: &usize| filled(place) || self.names[place] != "NA";
        let (noun, places) = (
            self.noun,
            Vec::from_iter((0..self.names.len()).filter(is_group)),
        );
        distinct_names(
            &Vec::from_iter(places.iter().map(|&it| self.name(it))),
            noun,
        )?;
        if let Some(&place) = places.iter().find(|&&place| !filled(place)) {
            let (name, row) = (quoted_name(self.name(place)), self.first_rows[place]);
            return Err(format!(
                "{noun} {name} has no values; it is first named in row {row}"
            ));
        } else if places.is_empty() {
            return Err(format!("no row names any {noun}"));
        }
        Ok(name_order(&self.names)
            .into_iter()
            .filter(is_group)
            .collect())
    }

    /// A note on the rows that name no group, if there are any.
    pub fn note(&self) -> Option<String> {
        let rows = counted(self.unnamed, "row");
        (self.unnamed > 0).then(|| format!("left out {rows} with no {}", self.noun))
    }
}
