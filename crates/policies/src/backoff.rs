/// Spaces out attempts at a short cut that keeps failing, so that they cost little beside the plain
/// rounds in between.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Backoff {
    /// Attempts that have failed, less those that success has forgiven.
    failures: u64,
    /// The round of the next attempt.
    next: u64,
}

/// The rounds that an attempt must save to pay for itself.
const WORTH: u64 = 3;
const LONGEST_PAUSE: u64 = 64;

impl Backoff {
    #[inline]
    pub fn is_due(&self, round: u64) -> bool {
        round >= self.next
    }

    /// Takes note of an attempt that led from round `start` to round `end`.
    #[inline]
    pub fn note(&mut self, start: u64, end: u64) {
        self.failures = (self.failures + WORTH).saturating_sub(end - start);
        self.failures = self.failures.min(LONGEST_PAUSE);
        self.next = end + self.failures;
    }
}
