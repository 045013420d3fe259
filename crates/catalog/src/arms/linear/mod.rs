//! Arms with features, whose means follow from one θ or from the labels of a table.

pub(super) mod labelled;
mod model;
mod read;
mod table;

pub use model::LinearArms;
pub(super) use read::{DIMENSION, FEATURES, FRESH, THETA, is_asked, read};
