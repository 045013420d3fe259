//! Each group of the user's data against a control: the logic of `sim compare`, with no I/O.
//!
//! ```
//! use sim::compare::Query;
//! use sim::records::Records;
//! use sim::{Document, Registry};
//!
//! let query = Query::new(&Document::parse("settings", "control = 'old'")?, &Registry::default())?;
//! let records = Records {
//!     values: &mut [300.0, 450.0].into_iter(),
//!     by: Some((&[0.0, 1.0], &["old".to_owned(), "new".to_owned()])),
//!     trials: Some(&[3000.0, 3000.0]),
//! };
//! let answer = query.of_records(records, sim::interval::Rows::Last)?;
//! assert!(answer.table().reals("lower")?[0] > 0.0);
//! # Ok::<(), sim::Error>(())
//! ```

mod answer;
mod method;
mod plan;
mod query;
mod samples;

pub use answer::Answer;
pub use plan::TEXT_KEYS;
pub use query::{Query, params};
