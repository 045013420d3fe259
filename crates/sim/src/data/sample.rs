//! The first rows of a table, from which its layout is worked out.

use super::cell::{Cell, trim};
use super::rows::Rows;

/// The most rows that are looked at.
const SAMPLE: usize = 1000;

pub(super) struct Line {
    pub row: u64,
    pub cells: Vec<(String, Cell)>,
}

impl Line {
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |(text, _)| text)
    }

    pub fn cell(&self, column: usize) -> Cell {
        self.cells.get(column).map_or(Cell::Missing, |cell| cell.1)
    }

    /// Its length without the empty cells at its end.
    pub fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|(text, _)| !text.is_empty());
        last.map_or(0, |last| last + 1)
    }
}

/// The first rows, split in one way.
pub(super) struct Sample {
    pub separator: u8,
    pub lines: Vec<Line>,
    /// Why the lines stop short, with the row.
    pub fault: Option<String>,
}

impl Sample {
    pub fn new(head: &[u8], separator: u8) -> Self {
        let (mut rows, mut lines) = (Rows::new(head, separator), Vec::new());
        let read = |cell: &[u8]| {
            let text = String::from_utf8_lossy(trim(cell)).into_owned();
            let cell = Cell::read(&text);
            (text, cell)
        };
        let mut fault = None;
        while lines.len() < SAMPLE {
            let more = rows.advance();
            if more != Ok(true) {
                fault = more.err().map(|cause| format!("row {}: {cause}", rows.row));
                break;
            }
            let cells = rows.cells.iter().map(read).collect();
            lines.push(Line {
                row: rows.row,
                cells,
            });
        }
        Self {
            separator,
            lines,
            fault,
        }
    }

    /// The later half of the lines, which is clear of any title.
    pub fn body(&self) -> &[Line] {
        &self.lines[self.lines.len() / 2..]
    }

    pub fn splits(&self) -> bool {
        let split = |line: &&Line| line.cells.len() > 1;
        self.lines.iter().filter(split).count() > 1 || self.lines.last().iter().any(split)
    }

    pub fn numbers(&self) -> usize {
        let cells = self.lines.iter().flat_map(|line| &line.cells);
        cells.filter(|(_, cell)| cell.is_number()).count()
    }

    pub fn data(&self, preamble: u64) -> &[Line] {
        &self.lines[self.lines.partition_point(|line| line.row <= preamble)..]
    }
}

pub(super) fn widest(lines: &[Line]) -> usize {
    lines.iter().map(Line::width).max().unwrap_or(0)
}

/// How many of a column's cells are numbers, and how many are text.
pub(super) fn census(lines: &[Line], column: usize) -> (usize, usize) {
    let cells = || lines.iter().map(|line| line.cell(column));
    (
        cells().filter(|cell| cell.is_number()).count(),
        cells().filter(|&cell| cell == Cell::Text).count(),
    )
}

/// Whether the first column counts the lines, from 0 or from 1.
pub(super) fn counts(lines: &[Line]) -> bool {
    let from =
        |start: usize| (lines.iter().zip(start..)).all(|(line, n)| line.text(0).parse() == Ok(n));
    !lines.is_empty() && (from(0) || from(1))
}
