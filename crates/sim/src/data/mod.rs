//! The one reader of users' tables: CSV and its kin, as people save them.
//!
//! A [`DataFile`] works out the separator, the header and the decimal mark from the start of its
//! input, and then streams the rows in constant memory.
//!
//! ```
//! use sim::data::{DataFile, Header};
//!
//! let text = "Trial 7\n\nPlot;Yield\nA;1,5\nB;NA\nC;2,25\n";
//! let mut file = DataFile::new("trial.csv", text.as_bytes(), Header::Detect)?;
//! let mut numbers = file.numbers(file.column("yield")?);
//! let read: Vec<_> = numbers.by_ref().collect::<Result<_, _>>()?;
//! assert_eq!(read.iter().map(|x| (x.row, x.value)).collect::<Vec<_>>(), [(4, 1.5), (6, 2.25)]);
//! assert_eq!(numbers.missing(), 1);
//! # Ok::<(), sim::Error>(())
//! ```

mod cell;
mod columns;
mod file;
mod header;
mod layout;
mod numbers;
mod rows;
mod sample;
mod summaries;

pub use file::DataFile;
pub use header::Header;
pub use numbers::{Numbers, Observation};
