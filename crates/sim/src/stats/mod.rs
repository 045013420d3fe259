//! Summaries over runs. Each is fed in run order, so its result does not depend on who ran what.

mod curves;
mod error_bars;
mod median;
mod moments;
mod quantiles;

pub use curves::{EXACT_RUNS, QuantileCurves};
pub use error_bars::ErrorBars;
pub use median::median_error;
pub use moments::Moments;
pub use quantiles::{quantile_of_sorted, quantiles};
