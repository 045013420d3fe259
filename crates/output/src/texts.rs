//! A column of text, in which a label takes the same memory for one row as for millions.

use std::iter::repeat_n;
use std::ops::{Index, Range};

/// The texts of a column, held as stretches of equal rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts(Vec<(Box<str>, Range<usize>)>);

impl Texts {
    /// `text` in each of `rows` rows.
    pub fn repeated(text: &str, rows: usize) -> Self {
        let mut texts = Self::default();
        texts.push(text, rows);
        texts
    }

    /// Adds `rows` rows of `text`.
    pub fn push(&mut self, text: &str, rows: usize) {
        let start = self.len();
        match self.0.last_mut() {
            Some((last, own)) if **last == *text => own.end += rows,
            _ if rows > 0 => self.0.push((text.into(), start..start + rows)),
            _ => {}
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.0.last().map_or(0, |(_, rows)| rows.end)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each row's text.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (self.stretches()).flat_map(|(text, rows)| repeat_n(text, rows.len()))
    }

    /// Each longest stretch of rows with one text.
    pub fn stretches(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.0.iter().map(|(text, rows)| (&**text, rows.clone()))
    }
}

impl Index<usize> for Texts {
    type Output = str;

    fn index(&self, row: usize) -> &str {
        &self.0[self.0.partition_point(|(_, rows)| rows.end <= row)].0
    }
}

impl<T: AsRef<str>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let mut texts = Self::default();
        for text in rows {
            texts.push(text.as_ref(), 1);
        }
        texts
    }
}
