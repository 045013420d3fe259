//! One figure in a file of the user's naming.

use std::path::Path;

use figure::Figure;
use input::{Error, Result};
use output::{Encode, FORMATS};

use super::files::{create_file, replace_file};

/// A path whose extension names a format.
#[derive(Clone, Copy, Debug)]
pub struct FigureFile<'a> {
    path: &'a Path,
    encode: Encode,
}

impl<'a> FigureFile<'a> {
    /// Checks the extension, and writes nothing yet.
    pub fn new(path: &'a Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let mut formats = FORMATS.into_iter();
        let found = formats.find(|(own, _)| extension.eq_ignore_ascii_case(own));
        let fault = || {
            Error::Input(format!(
                "{} must end in .svg, .png, .pdf or .tikz",
                path.display()
            ))
        };
        let (_, encode) = found.ok_or_else(fault)?;
        Ok(Self { path, encode })
    }

    /// Draws `figure`, in place of any file of this name.
    pub fn write(self, figure: &Figure) -> Result<()> {
        replace_file(self.path, (self.encode)(&figure.draw()))
    }

    /// Draws `figure`, unless a file has this name.
    pub fn create(self, figure: &Figure) -> Result<()> {
        create_file(self.path, (self.encode)(&figure.draw()))
    }
}
