//! The `[plot]` tables: how figures look. They change no number.

mod bands;
pub mod keys;
mod look;
mod looks;
mod style;

pub use bands::Bands;
pub use keys::PLOT;
pub use look::{Known, Look};
pub use looks::Looks;
pub use looks::restyle;
