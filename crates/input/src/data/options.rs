//! What a user can say about a table, in a config or on the command line.

use encoding_rs::Encoding;

use super::cell::Cell;
use crate::Result;
use crate::config::{Param, Section, Setting, Value, plain};

const FROM_THE_TABLE: &str = "what the table shows";

pub(super) const SEPARATOR: Param = Param::derived(
    "separator",
    FROM_THE_TABLE,
    "what separates the columns: one character, `tab`, `space`, or `none` for a single column",
);
pub(super) const SKIP: Param = Param::derived(
    "skip",
    "the titles",
    "the number of rows above the header, empty ones included",
);
/// The switch that says whether the first row is the header.
pub const HEADER: Param = Param::derived(
    "header",
    FROM_THE_TABLE,
    "whether the first row names the columns",
);
pub(super) const LAST_ROW: Param = Param::derived(
    "last_row",
    "the last above any total or footnote",
    "the last row of data, by its number in an editor",
);
pub(super) const DECIMAL: Param =
    Param::derived("decimal", FROM_THE_TABLE, "the decimal mark: `.` or `,`");
pub(super) const THOUSANDS: Param = Param::derived(
    "thousands",
    FROM_THE_TABLE,
    "the thousands separator: `,`, `.`, `'` or `space`",
);
/// The option that may have several values.
pub const MISSING: Param = Param::derived(
    "missing",
    "none",
    "further marks of a missing value, such as `:` or -999",
);
pub(super) const ENCODING: Param = Param::derived(
    "encoding",
    "UTF-8",
    "the text's encoding, such as `windows-1252` or `shift_jis`",
);
pub(super) const SHEET: Param = Param::derived(
    "sheet",
    "the only one with numbers",
    "the sheet of a workbook, by its name or its number from 1",
);

/// The keys of [`Options`], for everything that reads a table.
pub const OPTIONS: [Param; 9] = [
    SEPARATOR, SKIP, HEADER, LAST_ROW, DECIMAL, THOUSANDS, MISSING, ENCODING, SHEET,
];

/// What stands between two cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
    /// Each line is one cell.
    None,
}

impl Separator {
    pub const COMMA: Self = Self::Byte(b',');
    pub const SEMICOLON: Self = Self::Byte(b';');
    pub const TAB: Self = Self::Byte(b'\t');

    /// The separator that a user means by `text`.
    pub fn named(text: &str) -> Option<Self> {
        match text.to_lowercase().as_bytes() {
            b"tab" | br"\t" => Some(Self::TAB),
            b"space" | b"spaces" | b" " => Some(Self::Spaces),
            b"none" => Some(Self::None),
            &[byte] if !(byte.is_ascii_alphanumeric() || b"\"\r\n".contains(&byte)) => {
                Some(Self::Byte(byte))
            }
            _ => None,
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::TAB => "tab".to_owned(),
            Self::Byte(byte) => char::from(byte).to_string(),
            Self::Spaces => "space".to_owned(),
            Self::None => "none".to_owned(),
        }
    }
}

/// How the user writes an option, so that a message can show what to type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// `skip = 2`
    #[default]
    Config,
    /// `--skip 2`
    CommandLine,
}

/// How to read a table. The default leaves everything to the table.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) separator: Option<Separator>,
    pub(super) skip: u64,
    /// Whether the first row holds names, if the user has said.
    pub header: Option<bool>,
    pub(super) last_row: Option<u64>,
    pub(super) decimal: Option<char>,
    pub(super) thousands: Option<char>,
    missing: Vec<String>,
    /// Those of `missing` that are numbers, which `-999.0` matches as well as `-999`.
    pub(super) missing_codes: Vec<f64>,
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) sheet: Option<String>,
    syntax: Syntax,
}

impl Options {
    /// Reads those of [`OPTIONS`] that `section` gives.
    pub fn read(section: &mut Section, syntax: Syntax) -> Result<Self> {
        let separator = parsed(section, &SEPARATOR, Separator::named)?;
        let decimal = parsed(section, &DECIMAL, |text| mark(text, ".,"))?;
        let thousands = parsed(section, &THOUSANDS, |text| mark(text, ".,' "))?;
        if decimal.is_some() && decimal == thousands {
            return Err(section.fault(&THOUSANDS, "must differ from the decimal mark"));
        }
        let marks: Vec<Label> = section.get_if_given(&MISSING)?.unwrap_or_default();
        let missing = Vec::from_iter(marks.iter().map(|mark| mark.0.trim().to_owned()));
        let codes = missing.iter().filter_map(|mark| mark.parse().ok());
        Ok(Self {
            separator,
            skip: section.get_if_given(&SKIP)?.unwrap_or(0),
            header: section.get_if_given(&HEADER)?,
            last_row: section.get_if_given(&LAST_ROW)?,
            decimal: decimal.or(match thousands {
                Some(',') => Some('.'),
                Some('.') => Some(','),
                _ => None,
            }),
            thousands,
            missing_codes: codes.collect(),
            missing,
            encoding: parsed(section, &ENCODING, |label| {
                Encoding::for_label_no_replacement(label.as_bytes())
                    .or_else(|| Encoding::for_label_no_replacement(label.replace('-', "").as_ref()))
            })?,
            sheet: Label::given(section, &SHEET)?,
            syntax,
        })
    }

    /// Whether the user has listed this trimmed text as missing.
    pub(super) fn lists_as_missing(&self, text: &str) -> bool {
        self.missing.iter().any(|mark| mark == text)
    }

    /// What a trimmed cell holds.
    pub(super) fn cell(&self, text: &str) -> Cell {
        if self.lists_as_missing(text) {
            Cell::Missing
        } else {
            Cell::read(text)
        }
    }

    /// How the user names `param`.
    pub(super) fn name(&self, param: &Param) -> String {
        match self.syntax {
            Syntax::Config => format!("`{}`", param.name),
            Syntax::CommandLine => format!("--{}", param.name.replace('_', "-")),
        }
    }

    /// What the user types to set `param` to `value`.
    pub(super) fn setting(&self, param: &Param, value: impl Into<Value>) -> String {
        match (self.syntax, value.into()) {
            (Syntax::Config, value) => format!("`{} = {value}`", param.name),
            (_, Value::Boolean(true)) => self.name(param),
            (_, Value::Boolean(false)) => format!("--no-{}", param.name),
            (_, Value::String(text)) if !text.chars().all(char::is_alphanumeric) => {
                format!("{} '{}'", self.name(param), text.replace('\'', r"'\''"))
            }
            (_, value) => format!("{} {}", self.name(param), plain(&value)),
        }
    }
}

/// What `parse` makes of the text of `param`, if that is given.
fn parsed<T>(
    section: &mut Section,
    param: &Param,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(text) = Label::given(section, param)? else {
        return Ok(None);
    };
    let fault = || section.fault(param, format!("cannot be {text:?}; give {}", param.doc));
    parse(&text).map(Some).ok_or_else(fault)
}

fn mark(text: &str, allowed: &str) -> Option<char> {
    let mark = if text == "space" { " " } else { text };
    mark.parse().ok().filter(|&mark| allowed.contains(mark))
}

/// Text that may be written as a number, such as a column's name or its place.
pub struct Label(pub String);

impl Label {
    /// The text of `key`, if that is given.
    pub fn given(section: &mut Section, key: &Param) -> Result<Option<String>> {
        Ok(section.get_if_given(key)?.map(|Self(text)| text))
    }
}

impl Setting for Label {
    fn read(value: &Value) -> Result<Self, String> {
        match value {
            Value::Integer(_) | Value::Float(_) => Ok(Self(plain(value))),
            _ => String::read(value).map(Self),
        }
    }

    fn resolved(&self) -> Value {
        self.0.resolved()
    }
}
