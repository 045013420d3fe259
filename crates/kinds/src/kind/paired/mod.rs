//! Jobs compared run by run, in the same way for every kind of experiment.

mod figures;
mod tables;
mod text;
mod verdict;

pub use figures::panel;
pub use tables::{COMPARISONS, FIGURE, VERSUS, compare, outputs, over_time};
pub use text::{legend, text};
pub use verdict::Standing;
