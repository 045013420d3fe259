//! The first rows of a table, from which its layout is settled.

use super::cell::{Cell, Number, trim};
use super::options::{Options, Separator};
use super::rows::Rows;

/// The most rows that are looked at.
pub(super) const SAMPLE: usize = 1000;

/// A row, with each cell's text and content.
#[derive(Clone)]
pub(super) struct Line {
    pub row: u64,
    pub cells: Vec<(String, Cell)>,
}

impl Line {
    /// The current row of `rows`.
    pub fn of(rows: &Rows, options: &Options) -> Self {
        let read = |cell: &[u8]| {
            let text = String::from_utf8_lossy(trim(cell)).into_owned();
            let cell = options.cell(&text);
            (text, cell)
        };
        let cells = rows.cells.iter().map(read).collect();
        Self {
            row: rows.row,
            cells,
        }
    }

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

    pub fn has(&self, holds: impl Fn(Cell) -> bool) -> bool {
        self.cells.iter().any(|&(_, cell)| holds(cell))
    }

    pub fn has_text(&self) -> bool {
        self.has(|cell| cell == Cell::Text)
    }
}

/// The first rows, split in one way.
pub(super) struct Sample {
    pub separator: Separator,
    /// Without the comments.
    pub lines: Vec<Line>,
    /// The last comment above them, without its `#`.
    pub comment: Option<Line>,
    /// Whether a row under the first starts with a quote, as R's row names do.
    pub is_quoted: bool,
    /// Whether every row does, the first included.
    pub is_all_quoted: bool,
    /// Why the lines stop short, with the row.
    pub fault: Option<String>,
}

impl Sample {
    pub fn new(head: &[u8], separator: Separator, options: &Options) -> Self {
        let mut rows = Rows::new(head, separator, options);
        let (mut lines, mut comment, mut fault) = (Vec::new(), None, None);
        while lines.len() < SAMPLE && fault.is_none() {
            match rows.advance() {
                Ok(false) => break,
                Err(cause) => fault = Some(format!("row {}: {cause}", rows.row)),
                Ok(true) if !rows.is_comment() => lines.push(Line::of(&rows, options)),
                Ok(true) if lines.is_empty() => comment = Some(Line::of(&rows, options)),
                Ok(true) => {}
            }
        }
        if let Some(Line { cells, .. }) = &mut comment {
            let name = cells.remove(0).0.trim_start_matches(['#', ' ']).to_owned();
            if !name.is_empty() {
                cells.insert(0, (name.clone(), Cell::read(&name)));
            }
        }
        Self {
            separator,
            lines,
            comment,
            is_quoted: head.windows(2).any(|pair| pair == b"\n\""),
            is_all_quoted: (head.split(|&byte| byte == b'\n'))
                .all(|it| matches!(it, [] | [b'"', ..])),
            fault,
        }
    }
}

pub(super) fn widest(lines: &[Line]) -> usize {
    lines.iter().map(Line::width).max().unwrap_or(0)
}

pub(super) fn numbers(lines: &[Line], column: usize) -> impl Iterator<Item = Number> {
    (lines.iter()).filter_map(move |line| line.cell(column).number())
}

/// Whether `column` counts the lines, from 0 or from 1.
pub(super) fn counts(lines: &[Line], column: usize) -> bool {
    let from = |start: usize| {
        (lines.iter().zip(start..)).all(|(line, n)| line.text(column).parse() == Ok(n))
    };
    !lines.is_empty() && (from(0) || from(1))
}
