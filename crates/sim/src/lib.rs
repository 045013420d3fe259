//! Bandit experiments, from a TOML file to tables and figures.
//!
//! Data flows one way: a [`Document`] is read against a [`Registry`] into an [`Experiment`], a
//! [`Runner`] turns that into a [`Report`], and a [`Folder`] stores it. A [`Store`] saves the
//! runs as they finish, to be reused. [`cli`] does it all.
//!
//! ```
//! use std::ops::ControlFlow;
//! use sim::{Document, Experiment, Registry, Runner};
//!
//! let config = r#"
//!     horizon = 1000
//!     runs = 20
//!     arms = { distribution = "bernoulli", means = [0.9, 0.5] }
//!     policy = [{ type = "bregman-ucb" }]
//! "#;
//! let experiment = Experiment::new(&Document::parse("demo.toml", config)?, &Registry::default())?;
//! let report = Runner::new(None)?.run(&experiment, &mut |_| ControlFlow::Continue(()))?;
//! assert!(report.tables.get("summary")?.reals("mean")?[0] < 40.0);
//! # Ok::<(), sim::Error>(())
//! ```

pub mod cli;
pub mod experiment;
mod listing;
pub mod registry;
pub mod report;
pub mod runner;
pub mod store;

// A program that extends `sim` needs no other of the crates that it is built from.
pub use analyses::{compare, detect, evidence, interval, region};
pub use catalog::{self, arms, blueprint, bound, family, fault, policy, rule, with_families};
pub use experiment::Experiment;
pub use figure;
pub use input::config::{self, Document};
pub use input::{Error, Result, data, limits, records};
pub use kinds::{job, kind};
pub use output::plot;
pub use registry::Registry;
pub use report::{Folder, Report};
pub use runner::Runner;
pub use store::Store;
