//! The rows that a spreadsheet's user adds to sum up the others.

use super::cell::trim;

const TOTALS: [&str; 4] = ["total", "totals", "subtotal", "grand total"];
/// These may also label a group of observations, but then they recur.
const STATISTICS: [&str; 4] = ["sum", "mean", "average", "median"];

/// For each of [`STATISTICS`], how many rows it has labelled, and the last of them.
#[derive(Default)]
pub(super) struct Summaries([(u64, u64); STATISTICS.len()]);

impl Summaries {
    /// Takes in the first cell of `row`, and says whether it labels a total.
    #[inline]
    pub fn is_total(&mut self, label: &[u8], row: u64) -> bool {
        if label.last().is_none_or(u8::is_ascii_digit) {
            return false;
        }
        let label = trim(label);
        let label = label.strip_suffix(b":").unwrap_or(label);
        let is = |word: &&str| label.eq_ignore_ascii_case(word.as_bytes());
        if let Some(index) = STATISTICS.iter().position(is) {
            self.0[index] = (self.0[index].0 + 1, row);
        }
        TOTALS.iter().any(is)
    }

    /// A row that is the only one labelled as some statistic, and that statistic.
    pub fn lone(&self) -> Option<(u64, &'static str)> {
        let mut each = self.0.iter().zip(STATISTICS);
        each.find_map(|(&(count, row), label)| (count == 1).then_some((row, label)))
    }
}
