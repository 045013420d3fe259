//! Watching over long work: a progress bar, and Ctrl-C.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use input::{Error, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::runner::{GRACE, Progress, Watcher};

struct Signals {
    received: Arc<AtomicBool>,
    /// Whether a signal ends the process at once, as it does by default.
    fatal: Arc<AtomicBool>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let (received, fatal) = (Arc::default(), Arc::new(AtomicBool::new(true)));
    for signal in [SIGINT, SIGTERM] {
        // Without the handlers a signal is a kill, which loses little more.
        let _ = flag::register_conditional_default(signal, Arc::clone(&fatal))
            .and_then(|_| flag::register(signal, Arc::clone(&received)));
    }
    Signals { received, fatal }
});

/// Ends the process in the middle of a long round. The store is made to survive that.
fn abandon() -> ! {
    let advice = "Any saved runs are kept; give the same command to go on";
    let _ = writeln!(io::stderr(), "error: interrupted. {advice}");
    std::process::exit(Error::Cancelled.exit_status().into())
}

/// Does `work` under a bar on standard error, if that is a terminal.
/// Ctrl-C or SIGTERM cancels the work, and a second one ends the process.
pub(super) fn watched<T>(work: impl FnOnce(&mut Watcher) -> Result<T>) -> Result<T> {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}% {msg}");
    let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid"));
    let mut cancelled = None;
    SIGNALS.fatal.store(false, SeqCst);
    let outcome = work(&mut |measure| {
        if !SIGNALS.received.load(SeqCst) {
            if !bar.is_hidden() {
                let Progress { done, left } = measure();
                let left = left.map(|left| format!("{} left", HumanDuration(left)));
                bar.set_message(left.unwrap_or_default());
                bar.set_position((done * STEPS as f64) as u64);
            }
            return ControlFlow::Continue(());
        }
        SIGNALS.fatal.store(true, SeqCst);
        if cancelled.get_or_insert_with(Instant::now).elapsed() >= GRACE {
            bar.finish_and_clear();
            abandon();
        }
        ControlFlow::Break(())
    });
    SIGNALS.fatal.store(true, SeqCst);
    bar.finish_and_clear();
    if SIGNALS.received.swap(false, SeqCst) {
        return outcome.and(Err(Error::Cancelled));
    }
    outcome
}
