//! From TOML to typed values, with faults that point at their line.
//!
//! A [`Document`] is a config's values and where they came from. A [`Section`] reads one of its
//! tables through declared [`Param`]s and records what each resolved to, for the manifest and for
//! default labels.

mod document;
mod param;
mod path;
mod section;
mod setting;
mod source;
mod spelling;

pub use document::{Document, Origin};
pub use param::{Fallback, Param, distinct};
pub use path::KeyPath;
pub use section::Section;
pub use setting::{EachArm, PerArm, Positive, Range, Setting, plain};
pub use setting::{items, items_mut};
pub use spelling::{advice, choose, same_name};
pub use spelling::{nearest, place_of};
pub use toml::{Table, Value};
