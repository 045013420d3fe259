//! The bounds at work on a user's own data: intervals, regions, comparisons, changes and e-values.

pub mod compare;
pub mod detect;
pub mod evidence;
pub mod interval;
pub mod region;
