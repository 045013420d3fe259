//! Reads what users give: configs and tables of data. What is wrong with them becomes an [`Error`]
//! that names its cause.

pub mod config;
pub mod data;
mod error;
pub mod limits;
pub mod records;

pub use error::{Error, Result, counted, excerpt};
