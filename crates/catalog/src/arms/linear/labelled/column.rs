//! One column of a labelled table, and the features that it gives.

use bounds::summary::Shape;
use input::Result;
use input::data::{DataFile, distinct_names, name_order};
use sha2::{Digest, Sha256};

use crate::arms::data_source::needed_number;

/// A column of text, with each value replaced by its number.
#[derive(Default)]
pub(super) struct Categories {
    /// The distinct values. A missing one is empty.
    pub names: Vec<String>,
    /// For each row, its place in `names`.
    pub codes: Vec<usize>,
    places: foldhash::HashMap<String, usize>,
}

impl Categories {
    /// Takes in the next row's value.
    pub fn push(&mut self, name: &str) {
        let code = self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        self.codes.push(code);
    }

    /// After the last row, puts the names in order, and refuses two that may be one `noun`.
    pub fn finish(&mut self, noun: &str) -> Result<(), String> {
        let order = name_order(&self.names);
        self.names = order.iter().map(|&it| self.names[it].clone()).collect();
        let mut ranks = vec![0; self.names.len()];
        (order.iter().enumerate()).for_each(|(rank, &code)| ranks[code] = rank);
        self.codes.iter_mut().for_each(|code| *code = ranks[*code]);
        let names = self.names.iter().map(String::as_str);
        distinct_names(&Vec::from_iter(names.filter(|it| !it.is_empty())), noun)
    }

    pub fn hash(&self, hash: &mut Sha256) {
        let lengths = self.names.iter().map(String::len);
        let counts = [self.names.len(), self.codes.len()].into_iter();
        for number in counts.chain(lengths).chain(self.codes.iter().copied()) {
            hash.update((number as u64).to_le_bytes());
        }
        self.names.iter().for_each(|name| hash.update(name));
    }
}

/// A column of features.
pub(super) struct Column {
    pub place: usize,
    pub cells: Cells,
}

pub(super) enum Cells {
    Numbers(Vec<f64>),
    Text(Categories),
}

impl Column {
    pub fn new(place: usize, is_text: bool) -> Self {
        let cells = if is_text {
            Cells::Text(Categories::default())
        } else {
            Cells::Numbers(Vec::new())
        };
        Self { place, cells }
    }

    /// The number of features that it gives so far.
    pub fn width(&self) -> usize {
        match &self.cells {
            Cells::Numbers(_) => 1,
            Cells::Text(categories) => categories.names.len(),
        }
    }

    /// Takes in its cell of the file's current row.
    pub fn take(&mut self, file: &mut DataFile) -> Result<()> {
        match &mut self.cells {
            Cells::Numbers(values) => values.push(needed_number(file, self.place)?),
            Cells::Text(categories) => categories.push(file.text(self.place)?.unwrap_or_default()),
        }
        Ok(())
    }

    /// Writes its features at the start of each of `rows`, which hold zeros there.
    pub fn write<'a>(&self, rows: impl Iterator<Item = &'a mut [f64]>, standardises: bool) {
        match &self.cells {
            Cells::Numbers(values) => {
                let shape: Shape = values.iter().copied().collect();
                let (centre, scale) = match shape.sd() {
                    _ if !standardises => (0.0, 1.0),
                    0.0 => (shape.mean(), 1.0),
                    sd => (shape.mean(), sd),
                };
                (rows.zip(values)).for_each(|(row, x)| row[0] = (x - centre) / scale);
            }
            Cells::Text(categories) => {
                (rows.zip(&categories.codes)).for_each(|(row, &code)| row[code] = 1.0);
            }
        }
    }

    pub fn hash(&self, hash: &mut Sha256) {
        hash.update([u8::from(matches!(self.cells, Cells::Text(_)))]);
        match &self.cells {
            Cells::Numbers(values) => values.iter().for_each(|x| hash.update(x.to_le_bytes())),
            Cells::Text(categories) => categories.hash(hash),
        }
    }
}
