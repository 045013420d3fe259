//! From the rows of a labelled table to its arms.

use input::data::DataFile;
use input::{Result, counted, excerpt, limits};
use laws::linear::LabelledTable;
use sha2::Sha256;

use super::column::{Categories, Cells, Column};
use crate::arms::data_source::listing;
use crate::arms::linear::model::LinearArms;

/// In fewer rows, the values of a true category may well not recur.
const TELLING_ROWS: usize = 20;

/// A table that has been read to its end.
pub(super) struct Table<'f, 'a> {
    file: &'f mut DataFile<'a>,
    label: usize,
    classes: Categories,
    columns: Vec<Column>,
    unlabelled: u64,
}

impl<'f, 'a> Table<'f, 'a> {
    pub fn read(
        file: &'f mut DataFile<'a>,
        label: usize,
        mut columns: Vec<Column>,
    ) -> Result<Self> {
        let (mut classes, mut unlabelled) = (Categories::default(), 0);
        while file.advance()? {
            let Some(class) = file.text(label)? else {
                unlabelled += 1;
                continue;
            };
            classes.push(class);
            if classes.names.len() > limits::CLASSES {
                let fault = format!("a label can have at most {} classes", limits::CLASSES);
                return Err(file.fault_in_cell(label, fault));
            }
            for column in &mut columns {
                column.take(file)?;
            }
            check_size(file, &columns, classes.codes.len(), 0)?;
        }
        let fault_in = |place, fault| file.fault(format!("column {}: {fault}", file.title(place)));
        (classes.finish("class")).map_err(|fault| fault_in(label, fault))?;
        if let found @ ..2 = classes.names.len() {
            let fault = format!("a label needs at least 2 classes, not {found}");
            return Err(fault_in(label, fault));
        }
        for Column { place, cells } in &mut columns {
            if let Cells::Text(categories) = cells {
                (categories.finish("category")).map_err(|fault| fault_in(*place, fault))?;
            }
        }
        Ok(Self {
            file,
            label,
            classes,
            columns,
            unlabelled,
        })
    }

    /// Refuses a header that may be a row of data. With no numbers, the reader cannot tell.
    pub fn check_header(&self) -> Result<()> {
        let heading = self.file.heading(self.label);
        if (self.classes.names.iter()).any(|class| Some(class.as_str()) == heading) {
            return Err(self.file.fault(format!(
                "{} heads the labels, but is also a class; give `header = false` if the first row is data, or else `header = true`",
                self.file.title(self.label)
            )));
        }
        Ok(())
    }

    /// Refuses a column of text that is more likely to hold names, or numbers with a unit.
    pub fn check_categories_recur(&self) -> Result<()> {
        let rows = self.classes.codes.len();
        let is_doubtful = |column: &&Column| rows >= TELLING_ROWS && 2 * column.width() > rows;
        let Some(column) = self.columns.iter().find(is_doubtful) else {
            return Ok(());
        };
        let (texts, place) = (column.width(), column.place);
        Err(self.file.fault_in_column(place, &format!(
            "has {texts} different texts in {rows} rows, so it may name the rows, or hold numbers with a unit; mend it, or list the features in `columns`"
        )))
    }

    /// The arms. `hash` takes in the cells, so another encoding keeps the digest.
    pub fn encode(
        mut self,
        standardises: bool,
        has_intercept: bool,
        hash: &mut Sha256,
    ) -> Result<LinearArms> {
        let (count, intercept) = (self.classes.codes.len(), has_intercept.into());
        let dimension = check_size(self.file, &self.columns, count, intercept)?;
        self.note(dimension);
        let (mut rows, mut start) = (vec![0.0; count * dimension], 0);
        self.classes.hash(hash);
        for column in self.columns {
            column.hash(hash);
            let tails = rows.chunks_mut(dimension).map(|row| &mut row[start..]);
            column.write(tails, standardises);
            start += column.width();
        }
        if has_intercept {
            rows.chunks_mut(dimension).for_each(|row| row[start] = 1.0);
        }
        let Categories { names, codes, .. } = self.classes;
        let mut classes: Vec<_> = names.into_iter().map(|name| (name, 0)).collect();
        codes.iter().for_each(|&code| classes[code].1 += 1);
        Ok(LinearArms::labelled(
            LabelledTable::new(rows, codes),
            classes,
        ))
    }

    /// Lists the classes and the columns of text, so that a wrong one cannot go unseen.
    fn note(&mut self, dimension: usize) {
        let classes = self.classes.names.iter();
        self.file.note(format!(
            "read {} with {} in {} classes: {}",
            counted(self.classes.codes.len() as u64, "row"),
            counted(dimension as u64, "feature"),
            classes.len(),
            listing(classes.map(|name| format!("{:?}", excerpt(name, 40))))
        ));
        let is_text = |column: &&Column| matches!(column.cells, Cells::Text(_));
        let texts: Vec<_> = self.columns.iter().filter(is_text).collect();
        if !texts.is_empty() {
            let entry = |it: &&Column| format!("{} ({})", self.file.title(it.place), it.width());
            let entries = listing(texts.iter().map(entry));
            self.file
                .note(format!("made indicators of the columns {entries}"));
        }
        if self.unlabelled > 0 {
            let rows = counted(self.unlabelled, "row");
            self.file.note(format!("left out {rows} with no label"));
        }
    }
}

/// The number of features that `columns` give with `extra` more, unless a limit is passed.
fn check_size(file: &DataFile, columns: &[Column], rows: usize, extra: usize) -> Result<usize> {
    let dimension = extra + columns.iter().map(Column::width).sum::<usize>();
    let fault = if dimension > limits::DIMENSION {
        let widest = columns.iter().max_by_key(|column| column.width());
        let cause = widest.filter(|it| it.width() > 1).map(|it| {
            let (title, width) = (file.title(it.place), it.width());
            format!(", and column {title} alone has {width} texts or more")
        });
        let (limit, cause) = (limits::DIMENSION, cause.unwrap_or_default());
        format!("a row can have at most {limit} features{cause}; list fewer in `columns`")
    } else if rows * dimension > limits::LABELLED_FEATURES {
        let limit = limits::LABELLED_FEATURES;
        format!(
            "the rows can have at most {limit:e} features in all; give `last_row`, or list fewer in `columns`"
        )
    } else {
        return Ok(dimension);
    };
    Err(file.fault(fault))
}
