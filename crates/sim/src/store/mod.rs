//! Finished runs, saved in the result folder so that no work is lost or repeated.
//!
//! Each process appends batches to a [`Log`] of its own, so writers never meet, and only
//! [`clean`] removes a file. A batch is filed under a hash of the program's build and of its
//! job's settings, so a stale one is never found.
//!
//! ```
//! # use std::ops::ControlFlow;
//! # use sim::{Document, Experiment, Folder, Registry, Runner, Store};
//! # let scratch = tempfile::tempdir().unwrap();
//! # let config = "horizon = 100\nruns = 20\npolicy = { type = 'ucb' }\n\
//! #     arms = { distribution = 'bernoulli', means = [0.9, 0.5] }";
//! let experiment = Experiment::new(&Document::parse("demo.toml", config)?, &Registry::default())?;
//! let folder = Folder::new(scratch.path());
//! let store = Store::open(&folder, &experiment)?;
//! let report = Runner::new(None)?.resume(&store, &mut |_| ControlFlow::Continue(()))?;
//! store.close()?;
//! folder.store(&report)?;
//! assert_eq!(Store::open(&folder, &experiment)?.held(), [20]);
//! # Ok::<(), sim::Error>(())
//! ```

mod account;
mod clean;
mod directory;
mod identity;
mod index;
mod log;
mod merge;
mod presence;
mod receipt;
mod saved;
mod shard;

pub use clean::{Cleaning, clean};
pub(crate) use directory::keep_program;
pub(crate) use identity::library;
pub use identity::set_library;
pub(crate) use index::overlap;
pub use log::{Log, SavedBatch};
pub use merge::Merge;
pub(crate) use receipt::{freeze, thaw};
pub(crate) use saved::check_shardable;
pub use saved::{Closing, Store};
pub use shard::Shard;
