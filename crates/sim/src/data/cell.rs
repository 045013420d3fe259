//! What one cell holds.

use unicode_normalization::UnicodeNormalization;

/// How programs write that a value is absent, in lower case.
const ABSENT: [&str; 7] = ["", "na", "n/a", "nan", "#n/a", "<na>", "null"];

/// A cell without the spaces around it, or the quotes that a space before them hid from csv.
#[inline]
pub(super) fn trim(cell: &[u8]) -> &[u8] {
    let cell = match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        cell => cell,
    };
    match cell {
        [first, .., last] if !(first | last).is_ascii() => {
            str::from_utf8(cell).map_or(cell, |text| text.trim().as_bytes())
        }
        _ => cell,
    }
}

/// Whether a trimmed cell is empty or NA.
pub(super) fn is_absent(cell: &str) -> bool {
    ABSENT.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// Whether a cell is like `#DIV/0!` or `#NAME?`.
pub(super) fn is_spreadsheet_error(cell: &str) -> bool {
    cell.starts_with('#') && cell.ends_with(['!', '?'])
}

/// Whether a heading reads like a damaged value: `about 1`, `12 kg`, `1.2.3` or `O.5`. Digits that
/// follow a letter, as in `x1`, `arm_2` and `PM2.5`, are part of a name.
pub(super) fn may_be_value(heading: &str) -> bool {
    let text: String = heading.nfkc().collect();
    let Some(first_digit) = text.find(char::is_numeric) else {
        return false;
    };
    let is_in_a_word = text[..first_digit].ends_with(|c: char| c.is_alphabetic() || c == '_');
    let is_mistyped = Cell::read(&text.replace(['O', 'o', 'l', 'I'], "0")).is_number();
    // A sound number heads a column only where pandas has numbered them.
    Cell::read(heading) == Cell::Text && (!is_in_a_word || is_mistyped)
}

/// A trimmed cell's content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    /// A number, if any mark in it is decimal.
    Number(f64, Mark),
    Missing,
    Text,
}

/// The point or comma in a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    None,
    /// One that can only be decimal, as in `1,5`.
    Decimal(u8),
    /// One that might set off thousands, as in `1,500`.
    Doubtful(u8),
}

impl Cell {
    #[inline]
    pub fn read(cell: &str) -> Self {
        match cell.parse::<f64>() {
            Ok(value) if value.is_nan() => Self::Missing,
            Ok(value) => Self::Number(value, Mark::of(cell)),
            Err(_) => Self::read_unusual(cell),
        }
    }

    fn read_unusual(cell: &str) -> Self {
        let is = |word: &str| cell.eq_ignore_ascii_case(word);
        if is_absent(cell) || is("none") {
            return Self::Missing;
        }
        if is("true") || is("false") {
            return Self::Number(f64::from(is("true")), Mark::None);
        }
        let cell = cell.replace('−', "-");
        let value = cell.replace(',', ".").parse();
        value.map_or(Self::Text, |value| Self::Number(value, Mark::of(&cell)))
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(..))
    }
}

impl Mark {
    #[inline]
    fn of(number: &str) -> Self {
        let digits = number.trim_start_matches(['-', '+']).as_bytes();
        let Some(at) = digits.iter().position(|byte| matches!(byte, b'.' | b',')) else {
            return Self::None;
        };
        let rest = &digits[at + 1..];
        let leads_a_group = (1..=3).contains(&at) && digits[0] != b'0';
        if leads_a_group && rest.len() == 3 && rest.iter().all(u8::is_ascii_digit) {
            Self::Doubtful(digits[at])
        } else {
            Self::Decimal(digits[at])
        }
    }
}

/// Which marks some cells have shown to be decimal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Decimals {
    pub point: bool,
    pub comma: bool,
}

impl Decimals {
    pub const POINT: Self = Self {
        point: true,
        comma: false,
    };

    #[inline]
    pub fn learn(&mut self, cell: Cell) {
        if let Cell::Number(_, Mark::Decimal(mark)) = cell {
            self.point |= mark == b'.';
            self.comma |= mark == b',';
        }
    }

    /// Whether a doubtful `mark` is decimal. A comma is only if the table suggests that it is,
    /// and so is a point between semicolons, which come from places that write 1.234 for 1234.
    #[inline]
    pub fn settles(self, mark: u8, semicolons: bool) -> bool {
        match mark {
            b',' => !self.point && (self.comma || semicolons),
            _ => !self.comma && (self.point || !semicolons),
        }
    }
}
