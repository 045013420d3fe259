//! How code with no error to return, such as a bound's formula inside a policy, ends its run.
//!
//! It raises a fault, and goes on with a harmless value. The run stops at its next beat, and its
//! record is dropped. A run keeps to one thread, so the fault is kept there.

use std::cell::RefCell;

use input::{Error, Result};

thread_local! {
    /// `Some` while work is [guarded](guard), with that work's first fault.
    static FAULT: RefCell<Option<Option<String>>> = const { RefCell::new(None) };
}

/// Makes `message` the error of the run or the interval that this thread is working on.
pub fn raise(message: String) {
    FAULT.with_borrow_mut(|guarded| {
        if let Some(first @ None) = guarded {
            *first = Some(message);
        }
    });
}

/// Whether the work that this thread is doing has raised a fault.
pub fn is_raised() -> bool {
    FAULT.with_borrow(|guarded| matches!(guarded, Some(Some(_))))
}

/// What `work` returns, unless it raises a fault.
pub fn guard<T>(work: impl FnOnce() -> T) -> Result<T> {
    let outer = FAULT.replace(Some(None));
    let value = work();
    let fault = FAULT.replace(outer).flatten();
    fault.map_or(Ok(value), |message| Err(Error::Input(message)))
}
