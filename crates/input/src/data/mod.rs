//! The one reader of users' tables. docs/tables.md has its rules.
//!
//! A [`DataFile`] settles the layout from the start of its input, and then streams the rows in
//! constant memory. What the table leaves open is an error that names one of the [`Options`].
//!
//! ```
//! use input::data::{DataFile, Options};
//!
//! let text = "Trial 7\n\nPlot;Yield\nA;1,5\nB;NA\nC;2,25\n";
//! let mut file = DataFile::new("trial.csv", text.as_bytes(), &Options::default(), &["yield"])?;
//! let mut read = Vec::new();
//! let missing = file.each_number(file.column("yield")?, |row, x| Ok(read.push((row, x))))?;
//! assert_eq!((read, missing), (vec![(4, 1.5), (6, 2.25)], 1));
//! # Ok::<(), input::Error>(())
//! ```

mod cell;
mod file;
mod first_row;
mod footer;
mod groups;
mod header;
mod layout;
mod live;
mod names;
mod notation;
mod options;
mod role;
mod rows;
mod sample;
mod separator;
mod source;
mod totals;
mod workbook;

pub use file::DataFile;
pub use groups::{Groups, quoted_name};
pub use live::Live;
pub use names::{distinct_names, name_order};
pub use options::{HEADER, Label, MISSING, OPTIONS, Options, Syntax};
pub use role::Role;
pub use totals::{Summands, check_trials};
