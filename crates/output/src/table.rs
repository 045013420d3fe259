//! Tidy tables, held by column.

use std::ops::Range;

use input::{Error, Result};

use super::texts::Texts;

/// The values of one column.
#[derive(Clone, Debug)]
pub enum Column {
    /// Labels and other text.
    Text(Texts),
    /// Rounds, runs, arms and other whole numbers.
    Count(Vec<u64>),
    /// Measurements. NaN stands for a missing value.
    Real(Vec<f64>),
}

/// Two missing values are equal.
impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        let known = |value: &f64| (!value.is_nan()).then_some(*value);
        match (self, other) {
            (Self::Text(own), Self::Text(other)) => own == other,
            (Self::Count(own), Self::Count(other)) => own == other,
            (Self::Real(own), Self::Real(other)) => {
                own.iter().map(known).eq(other.iter().map(known))
            }
            _ => false,
        }
    }
}

impl From<Texts> for Column {
    fn from(texts: Texts) -> Self {
        Self::Text(texts)
    }
}

impl From<Vec<u64>> for Column {
    fn from(counts: Vec<u64>) -> Self {
        Self::Count(counts)
    }
}

impl From<Vec<f64>> for Column {
    fn from(reals: Vec<f64>) -> Self {
        Self::Real(reals)
    }
}

impl Column {
    /// The numbers 1 to `count`, as runs and arms are numbered in tables.
    pub fn numbering(count: usize) -> Self {
        Self::Count((1..=count as u64).collect())
    }

    /// The values in these rows, in their order.
    pub fn select(&self, rows: impl Iterator<Item = usize>) -> Self {
        match self {
            Self::Text(values) => Self::Text(rows.map(|row| &values[row]).collect()),
            Self::Count(values) => Self::Count(rows.map(|row| values[row]).collect()),
            Self::Real(values) => Self::Real(rows.map(|row| values[row]).collect()),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Text(values) => values.len(),
            Self::Count(values) => values.len(),
            Self::Real(values) => values.len(),
        }
    }

    fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Text(values), Self::Text(more)) => {
                for (text, rows) in more.stretches() {
                    values.push(text, rows.len());
                }
            }
            (Self::Count(values), Self::Count(more)) => values.extend(more),
            (Self::Real(values), Self::Real(more)) => values.extend(more),
            _ => panic!("a column has one type"),
        }
    }
}

/// Named columns of equal length. It is stored as `<name>.csv`.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    name: String,
    columns: Vec<(String, Column)>,
}

impl Table {
    /// A table with no columns yet.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            columns: Vec::new(),
        }
    }

    /// Adds a last column, which must be as long as the others.
    pub fn push(&mut self, name: &str, column: impl Into<Column>) {
        self.insert(self.columns.len(), name, column.into());
    }

    /// The table after [`push`](Self::push).
    pub fn with(mut self, name: &str, column: impl Into<Column>) -> Self {
        self.push(name, column);
        self
    }

    /// Adds a column for each of `names`, from `rows` that hold a value for each.
    pub fn with_rows<T: Copy, const N: usize>(mut self, names: [&str; N], rows: &[[T; N]]) -> Self
    where
        Vec<T>: Into<Column>,
    {
        for (nth, name) in names.into_iter().enumerate() {
            self.push(name, Vec::from_iter(rows.iter().map(|row| row[nth])));
        }
        self
    }

    /// Adds a column at `position`. It must be as long as the others.
    pub fn insert(&mut self, position: usize, name: &str, column: Column) {
        let fits = self.columns.is_empty() || column.len() == self.rows();
        assert!(fits, "column `{name}` differs in length from the others");
        self.columns.insert(position, (name.to_owned(), column));
    }

    /// These `rows`, without the first `skipped` columns.
    pub fn part(&self, rows: impl Iterator<Item = usize>, skipped: usize) -> Self {
        let (rows, mut part) = (Vec::from_iter(rows), Self::new(&self.name));
        for (name, column) in self.columns.iter().skip(skipped) {
            part.push(name, column.select(rows.iter().copied()));
        }
        part
    }

    /// The table's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The columns, with their names.
    pub fn columns(&self) -> &[(String, Column)] {
        &self.columns
    }

    /// The same, without a copy.
    pub fn into_columns(self) -> Vec<(String, Column)> {
        self.columns
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| column.len())
    }

    /// The text column called `name`.
    pub fn texts(&self, name: &str) -> Result<&Texts> {
        match self.column(name) {
            Some(Column::Text(values)) => Ok(values),
            _ => Err(self.lacks(name)),
        }
    }

    /// The column of whole numbers called `name`.
    pub fn counts(&self, name: &str) -> Result<&[u64]> {
        match self.column(name) {
            Some(Column::Count(values)) => Ok(values),
            _ => Err(self.lacks(name)),
        }
    }

    /// The column of measurements called `name`.
    pub fn reals(&self, name: &str) -> Result<&[f64]> {
        match self.column(name) {
            Some(Column::Real(values)) => Ok(values),
            _ => Err(self.lacks(name)),
        }
    }

    /// The column of measurements for each of `names`.
    pub fn each_reals<const N: usize>(&self, names: [&str; N]) -> Result<[&[f64]; N]> {
        let mut columns = [&[][..]; N];
        for (column, name) in columns.iter_mut().zip(names) {
            *column = self.reals(name)?;
        }
        Ok(columns)
    }

    /// Each stretch of rows that share their text in the column `name`.
    pub fn groups(&self, name: &str) -> Result<Vec<(&str, Range<usize>)>> {
        Ok(self.texts(name)?.stretches().collect())
    }

    /// The largest number in the column of whole numbers called `name`, or 0 if it has none.
    pub fn largest(&self, name: &str) -> Result<u64> {
        Ok(self.counts(name)?.iter().copied().fold(0, u64::max))
    }

    /// The rows' positions, by rising value in the column of measurements called `name`.
    pub fn ranked(&self, name: &str) -> Result<Vec<usize>> {
        self.reals(name).map(rising_order)
    }

    /// The column called `name`, of any type, if there is one.
    pub fn column(&self, name: &str) -> Option<&Column> {
        let found = self.columns.iter().find(|(own, _)| own == name);
        found.map(|(_, column)| column)
    }

    fn lacks(&self, column: &str) -> Error {
        Error::Input(format!("{}.csv has no column `{column}`", self.name))
    }
}

/// The positions of `values`, from the least to the largest. Equal ones stay in their order.
pub fn rising_order(values: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}

/// Tables with distinct names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tables(Vec<Table>);

impl Tables {
    /// Adds `table`. If one has its name already, and so its columns, its rows go under that one's.
    pub fn stack(&mut self, table: Table) {
        let Some(above) = self.0.iter_mut().find(|own| own.name == table.name) else {
            return self.0.push(table);
        };
        assert_eq!(above.columns.len(), table.columns.len());
        for ((name, column), (other_name, more)) in above.columns.iter_mut().zip(table.columns) {
            assert_eq!(*name, other_name, "stacked tables share their columns");
            column.append(more);
        }
    }

    /// The table called `name`, if there is one.
    pub fn find(&self, name: &str) -> Option<&Table> {
        self.0.iter().find(|table| table.name == name)
    }

    /// The table called `name`.
    pub fn get(&self, name: &str) -> Result<&Table> {
        Ok(&self.0[self.position(name)?])
    }

    /// The same, to be changed.
    pub fn get_mut(&mut self, name: &str) -> Result<&mut Table> {
        self.position(name).map(|at| &mut self.0[at])
    }

    /// Drops the table called `name`, if there is one.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|table| table.name != name);
    }

    fn position(&self, name: &str) -> Result<usize> {
        let fault = || format!("the results have no {name}.csv; run the experiment again");
        let found = self.0.iter().position(|table| table.name == name);
        found.ok_or_else(|| Error::Input(fault()))
    }

    /// Every table.
    pub fn all(&self) -> &[Table] {
        &self.0
    }
}

impl Extend<Table> for Tables {
    fn extend<I: IntoIterator<Item = Table>>(&mut self, tables: I) {
        tables.into_iter().for_each(|table| self.stack(table));
    }
}

impl FromIterator<Table> for Tables {
    fn from_iter<I: IntoIterator<Item = Table>>(tables: I) -> Self {
        let mut stacked = Self::default();
        stacked.extend(tables);
        stacked
    }
}

impl IntoIterator for Tables {
    type Item = Table;
    type IntoIter = std::vec::IntoIter<Table>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
