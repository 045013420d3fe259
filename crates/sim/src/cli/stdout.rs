//! Standard output.

use std::io::{self, Write};
use std::path::Path;

use input::{Error, Result};

/// Writes to standard output. A reader that has gone, as `head` does, is no fault.
pub(super) fn print(text: &str) -> Result<()> {
    print_with(|out| out.write_all(text.as_bytes()))
}

/// As [`print`], for output that is too long to hold.
pub(super) fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match write(&mut io::stdout().lock()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|cause| Error::unwritable(Path::new("standard output"), cause)),
    }
}

/// Writes any `warnings` to standard error. A failure to do so must not cost the results.
pub(super) fn warn(warnings: impl IntoIterator<Item = String>) {
    for warning in warnings {
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
}
