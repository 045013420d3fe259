//! Policies that resample the rewards seen, and assume no family.

mod npts;
mod sda;

pub use npts::NonParametricThompson;
pub use sda::RbSda;
