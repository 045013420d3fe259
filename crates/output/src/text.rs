//! Numbers and tables for a terminal.

use unicode_width::UnicodeWidthStr;

pub use input::counted;

/// `rows` in aligned columns, the first row being the header.
/// The column numbered `text_column` is set to the left, and the others to the right.
pub(super) fn aligned(rows: &[Vec<String>], text_column: usize) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max();
    let columns = rows.first().map_or(0, Vec::len);
    let widths: Vec<usize> = (0..columns).filter_map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate();
        let cells = cells.map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if column == text_column {
                format!("{cell}{padding}")
            } else {
                format!("{padding}{cell}")
            }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A table for a terminal, which is built column by column from some rows of the results.
pub struct TextTable {
    rows: Vec<usize>,
    /// The header, and then the cells of each row.
    lines: Vec<Vec<String>>,
}

impl TextTable {
    /// For these `rows`, in their order.
    pub fn new(rows: Vec<usize>) -> Self {
        let lines = vec![Vec::new(); 1 + rows.len()];
        Self { rows, lines }
    }

    /// Adds a last column, with the `cell` of each row.
    pub fn push(&mut self, heading: &str, cell: &dyn Fn(usize) -> String) {
        self.lines[0].push(heading.to_owned());
        for (line, &row) in self.lines[1..].iter_mut().zip(&self.rows) {
            line.push(cell(row));
        }
    }

    /// Adds a last column of rounded `values`.
    pub fn push_reals(&mut self, heading: &str, values: &[f64], rounding: Rounding) {
        self.push(heading, &|row| rounding.show(values[row]));
    }

    /// Its lines in aligned columns, with the one numbered `text_column` set to the left.
    pub fn aligned(&self, text_column: usize) -> String {
        aligned(&self.lines, text_column)
    }
}

/// `text` in lines that fit a terminal, and then an empty line.
pub fn paragraph(text: &str) -> String {
    textwrap::fill(text, 100) + "\n\n"
}

/// A way to round numbers that are read together, such as those of a table.
#[derive(Clone, Copy, Debug)]
pub struct Rounding {
    /// Decimal places, or none for scientific notation.
    decimals: Option<usize>,
}

impl Rounding {
    /// Gives three significant digits to the smallest of `values` that is not zero.
    pub fn suited_to(values: &[f64]) -> Self {
        let sizes = values.iter().map(|x| x.abs()).filter(|x| x.is_normal());
        let smallest = sizes.reduce(f64::min).unwrap_or(1.0);
        let decimals = (2.0 - smallest.log10().floor()).max(1.0) as usize;
        Self {
            decimals: (1e-5..1e12).contains(&smallest).then_some(decimals),
        }
    }

    /// For shares of runs: one significant digit for the least of their intervals' `upper` ends,
    /// and at least three decimals.
    pub fn for_shares(upper: &[f64]) -> Self {
        let least = upper.iter().copied().fold(1.0, f64::min);
        Self {
            decimals: Some((-least.log10().floor()).clamp(3.0, 9.0) as usize),
        }
    }

    /// `x` as text, or a dash if it is missing.
    pub fn show(self, x: f64) -> String {
        match self.decimals {
            _ if x.is_nan() => "-".to_owned(),
            Some(decimals) => format!("{x:.decimals$}"),
            None => format!("{x:.2e}"),
        }
    }

    /// An interval in square brackets, or a dash if it is missing.
    pub fn interval(self, (lower, upper): (f64, f64)) -> String {
        if lower.is_nan() {
            return self.show(lower);
        }
        format!("[{}, {}]", self.show(lower), self.show(upper))
    }
}

/// `label`, with any `objection` that it does not state itself.
pub fn flagged(label: &str, objection: Option<&str>) -> String {
    match objection {
        Some(objection) if !label.contains(objection) => format!("{label} [{objection}]"),
        _ => label.to_owned(),
    }
}

/// `text` as the content of an HTML element.
pub fn html_text(text: &str) -> String {
    (text.replace(|c: char| c.is_control() && c != '\n', " "))
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// `text` with a capital first letter.
pub fn sentence_case(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}
