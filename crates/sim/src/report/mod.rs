//! Results as plain data, and their storage.

mod commit;
mod contents;
mod figure_file;
mod files;
mod folder;
mod ledger;
mod manifest;
mod page;

pub use contents::Report;
pub use figure_file::FigureFile;
pub(crate) use files::{copy_file, create_file, entries, remove, remove_leftovers, replace_file};
pub use folder::Folder;
pub(crate) use ledger::{BATCHES, refuse_foreign};
pub use manifest::Manifest;
pub(crate) use manifest::{Definition, FORMAT, newer_format, read_toml};
pub use output::{Column, Outputs, Table, Tables, Texts};
pub(crate) use page::Page;
