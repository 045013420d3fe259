//! The line from a run to whoever waits for it.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use catalog::fault;

/// A run's way to report its progress, and to hear that it is cancelled.
pub struct Pulse<'a> {
    bell: &'a AtomicBool,
    listener: &'a mut dyn FnMut(f64) -> ControlFlow<()>,
}

impl<'a> Pulse<'a> {
    /// `listener` hears each beat, and another thread sets `bell` to ask for one.
    pub fn new(bell: &'a AtomicBool, listener: &'a mut dyn FnMut(f64) -> ControlFlow<()>) -> Self {
        Self { bell, listener }
    }

    /// Reports the finished share of this run, or 0 if the run cannot tell. On `Break` the run
    /// should return at once.
    pub fn beat(&mut self, share_done: f64) -> ControlFlow<()> {
        self.bell.store(false, Relaxed);
        if fault::is_raised() {
            return ControlFlow::Break(());
        }
        (self.listener)(share_done)
    }

    /// Whether a beat is awaited. This is cheap enough to ask in every round.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.bell.load(Relaxed)
    }

    /// The flag behind [`is_due`](Self::is_due), for [`policies::Bandit::listening_to`].
    pub fn bell(&self) -> &'a AtomicBool {
        self.bell
    }
}
