//! Confidence regions for the user's own categories or vectors: the logic of `sim interval` for the
//! families `categorical` and `gaussian-vector`.
//!
//! ```
//! use sim::Document;
//! use sim::region::Query;
//!
//! let settings = "family = 'categorical'\ncategories = ['a', 'b']\nnull = [1, 1]";
//! let mut sample = Query::new(&Document::parse("settings", settings)?)?.sample(&[], false)?;
//! (0..20).try_for_each(|_| sample.push_label(Some("a"))).expect("it is a category");
//! assert!(sample.finish()?.table.reals("p_value")?[0] < 1e-4);
//! # Ok::<(), sim::Error>(())
//! ```

mod drawing;
mod query;
mod sample;

pub use drawing::Drawing;
pub use query::DESCRIPTIONS;
pub use query::{FAMILIES, KEYS, Query, is_asked};
pub use sample::{Answer, Sample};
