//! The arms, families, bounds, policies and rules that a config can name.
//!
//! Each has an [`Entry`], which reads its keys and builds it from the library crates. Types are
//! erased here, so this is where the fast loops are compiled for each family and bound.

pub mod arms;
pub mod blueprint;
pub mod bound;
mod entry;
pub mod family;
pub mod fault;
pub mod identity;
pub mod policy;
pub mod rule;
mod written;

pub use entry::{Catalog, Entry};
