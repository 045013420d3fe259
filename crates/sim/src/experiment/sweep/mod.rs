//! A grid of variants of one config. Each *cell* of the grid is a config of its own.
//! A config without a sweep is a grid of one cell.

mod dimension;
mod key;
mod unclaimed;
mod values;
mod wording;

pub(super) use unclaimed::Unclaimed;
pub(super) use values::List;

pub(super) use dimension::Dimension;

use input::config::{Document, Section, Value, plain};
use input::{Error, Result, limits};
use kinds::kind::SWEEP;
use output::Table;

/// The column that numbers the cells, from 1.
const CELL: &str = "cell";

/// The grid. The last dimension varies fastest.
pub(super) struct Sweep {
    dimensions: Vec<Dimension>,
}

impl Sweep {
    /// Reads [`SWEEP`] from `root`, the top level of `document`. The top-level keys in `fixed`
    /// cannot be swept. An argument, such as `--horizon`, takes the place of its key's values.
    pub fn read(root: &mut Section, document: &Document, fixed: &[&str]) -> Result<Self> {
        let (mut taken, mut cells) = (Vec::new(), 1);
        let dimensions = root.tables(&SWEEP, limits::SWEPT_KEYS, |section| {
            let dimension = Dimension::read(section, document, fixed, &mut taken)?;
            cells *= dimension.len();
            if cells > limits::CELLS {
                let limit = limits::CELLS;
                let fault = format!("makes {cells} cells or more, and the limit is {limit}");
                return Err(section.fault_here(fault));
            }
            Ok(dimension)
        })?;
        Ok(Self { dimensions })
    }

    /// One for each `[[sweep]]` table.
    pub fn dimensions(&self) -> &[Dimension] {
        &self.dimensions
    }

    /// The `[[sweep]]` tables that make this grid, with every value listed.
    pub fn resolved(&self) -> Value {
        Value::Array(self.dimensions.iter().map(Dimension::resolved).collect())
    }

    /// Whether nothing is swept.
    pub fn is_empty(&self) -> bool {
        self.dimensions.is_empty()
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.dimensions.iter().map(Dimension::len).product()
    }

    /// How many cells apart the neighbouring values of the dimension at `at` are.
    pub fn stride(&self, at: usize) -> usize {
        let later = &self.dimensions[at + 1..];
        later.iter().map(Dimension::len).product()
    }

    /// A few cells to try before the rest, so that most faults of a large grid are found at once:
    /// the last, which is often the largest, and some values of each key.
    pub fn spot_checks(&self) -> impl Iterator<Item = usize> {
        const VALUES_OF_A_KEY: usize = 64;
        let cells = self.cells();
        let along_each = (0..self.dimensions.len()).flat_map(move |at| {
            let (stride, values) = (self.stride(at), self.dimensions[at].len());
            let step = stride * values.div_ceil(VALUES_OF_A_KEY);
            (step..stride * values).step_by(step)
        });
        let chosen = [cells - 1].into_iter().chain(along_each);
        chosen.filter(move |&cell| cell > 0 && (cell == cells - 1 || cells > VALUES_OF_A_KEY))
    }

    /// The position of the value that the dimension at `at` takes in `cell`.
    pub fn position(&self, cell: usize, at: usize) -> usize {
        cell / self.stride(at) % self.dimensions[at].len()
    }

    /// Each dimension, with that position.
    fn coordinates(&self, cell: usize) -> impl Iterator<Item = (&Dimension, usize)> {
        (self.dimensions.iter()).zip((0..).map(move |at| self.position(cell, at)))
    }

    /// The name of `dimension` in a figure or a paper: short, unless another would share it.
    pub fn title<'a>(&self, dimension: &'a Dimension) -> &'a str {
        let alike = |other: &&Dimension| other.symbol() == dimension.symbol();
        match self.dimensions.iter().filter(alike).count() {
            1 => dimension.symbol(),
            _ => dimension.name(),
        }
    }

    /// The values of `cell` as a figure names them, without that of the dimension at `except`.
    pub fn caption(&self, cell: usize, except: Option<usize>) -> String {
        let each = self.coordinates(cell).enumerate();
        let each = each
            .filter(|&(at, _)| Some(at) != except)
            .map(|(_, (dimension, position))| dimension.caption(self.title(dimension), position));
        each.collect::<Vec<_>>().join(", ")
    }

    /// The cell with these values, one for each dimension.
    pub fn cell_at(&self, values: &[Value]) -> Result<usize, String> {
        if values.len() != self.dimensions.len() {
            let names: Vec<_> = self.dimensions.iter().map(Dimension::name).collect();
            return Err(format!(
                "must list one value for each of {}",
                names.join(", ")
            ));
        }
        let mut pairs = self.dimensions.iter().zip(values.iter().map(plain));
        pairs.try_fold(0, |cell, (dimension, text)| {
            let position = (0..dimension.len()).find(|&at| dimension.text(at) == text);
            let position = position.or(dimension.is_replaced.then_some(0));
            let fault = || format!("the sweep does not have {} = {text}", dimension.name());
            Ok(cell * dimension.len() + position.ok_or_else(fault)?)
        })
    }

    /// `base` with the values of `cell`.
    pub fn document(&self, base: &Document, cell: usize) -> Result<Document> {
        let mut document = base.clone();
        for (dimension, position) in self.coordinates(cell) {
            dimension.set(&mut document, base, position)?;
        }
        Ok(document)
    }

    /// `error`, with the cell that it arose in.
    pub fn blame(&self, cell: usize, error: Error) -> Error {
        match error {
            Error::Input(message) if !self.is_empty() => {
                let each = self.coordinates(cell).map(|(dimension, position)| {
                    format!("{} = {}", dimension.name(), dimension.text(position))
                });
                let values = each.collect::<Vec<_>>().join(", ");
                Error::Input(format!("{message}\nin the sweep's cell with {values}"))
            }
            other => other,
        }
    }

    /// `table`, which belongs to `cell`, with the cell's number and values as its first columns.
    pub fn tag(&self, mut table: Table, cell: usize) -> Table {
        if self.is_empty() {
            return table;
        }
        let rows = table.rows();
        for (nth, (dimension, position)) in self.coordinates(cell).enumerate() {
            let name = match dimension.name() {
                name if table.column(name).is_some() => &format!("{}.{name}", SWEEP.name),
                name => name,
            };
            table.insert(nth, name, dimension.column(position, rows));
        }
        table.insert(0, CELL, vec![cell as u64 + 1; rows].into());
        table
    }

    /// The cell of a `row` of a table that has been [tagged](Self::tag).
    pub fn cell_of(&self, table: &Table, row: usize) -> Result<usize> {
        match self.is_empty() {
            true => Ok(0),
            false => Ok(table.counts(CELL)?[row].wrapping_sub(1) as usize),
        }
    }

    /// The number of columns that [`tag`](Self::tag) adds.
    pub fn tag_columns(&self) -> usize {
        usize::from(!self.is_empty()) + self.dimensions.len()
    }

    /// The rows of a table that [`tag`](Self::tag) gave to `cell`, as they were before.
    pub fn untag(&self, table: &Table, cell: usize) -> Result<Table> {
        let cells = table.counts(CELL)?;
        let rows = (0..cells.len()).filter(|&row| cells[row] == cell as u64 + 1);
        Ok(table.part(rows, self.tag_columns()))
    }
}
