//! The one error type, sorted by whose fault it is.

use std::path::Path;
use std::{fmt, io};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command stopped. Its text is ready to show to the user.
#[derive(Debug)]
pub enum Error {
    /// The config, the arguments or a file that they name must change.
    Input(String),
    /// The input was sound, but the work or its storage failed.
    Failure(String),
    /// The caller asked for the work to stop.
    Cancelled,
}

impl Error {
    /// The process's exit status: 2 for bad input, and 1 for anything else.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Input(_) => 2,
            Self::Failure(_) | Self::Cancelled => 1,
        }
    }

    /// A file that the user named cannot be read.
    pub fn unreadable(path: &Path, cause: impl fmt::Display) -> Self {
        Self::Input(format!("cannot read {}: {cause}", path.display()))
    }

    /// A file or folder cannot be written.
    pub fn unwritable(path: &Path, cause: io::Error) -> Self {
        Self::Failure(format!("cannot write {}: {cause}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(message) | Self::Failure(message) => {
                // A message may quote a file's name, which a terminal must not obey.
                f.write_str(&message.replace(|c: char| c.is_control() && c != '\n', " "))
            }
            Self::Cancelled => f.write_str("cancelled"),
        }
    }
}

impl std::error::Error for Error {}

/// The first `most` characters of a user's text, on one line, for a message to quote.
pub fn excerpt(text: &str, most: usize) -> String {
    let mut shown = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = shown.by_ref().take(most).collect();
    start + shown.next().map_or("", |_| "…")
}

/// `count` with its thousands marked, and `noun` in the right number: `20,000 rounds`, `1 run`.
pub fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", indicatif::HumanCount(count))
}
