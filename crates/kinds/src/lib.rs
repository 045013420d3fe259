//! The kinds of experiment, and the jobs that they plan.

pub mod job;
pub mod kind;
