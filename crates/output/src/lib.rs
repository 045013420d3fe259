//! Tables of results, and their forms as CSV, plain text, LaTeX, Markdown and HTML.

mod csv_file;
mod outputs;
mod paper;
pub mod plot;
mod table;
pub mod text;
mod texts;

pub use outputs::{Encode, FORMATS, Outputs, PAGE, csv_name};
pub use paper::{Emphasis, PaperCell, PaperTable};
pub use table::{Column, Table, Tables, rising_order};
pub use texts::Texts;
