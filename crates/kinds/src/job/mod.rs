//! The unit of work: one policy or bound, on one problem, for many runs.

pub mod codec;
mod pulse;
mod record;
mod simulation;

pub use catalog::identity::{Admitted, Identity, LABEL, Labels, MISSPECIFIED};
pub use pulse::Pulse;
pub use record::Layout;
pub use simulation::{Job, Simulation, Summariser};
