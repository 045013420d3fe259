//! The option `--threads`.

use clap::builder::RangedI64ValueParser;
use input::{Result, limits};

use crate::Runner;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Threads {
    /// The number of threads, which changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
}

impl Threads {
    pub fn runner(&self) -> Result<Runner> {
        Runner::new(self.threads.map(usize::from))
    }
}

pub(super) fn thread_count() -> RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=i64::from(limits::THREADS))
}
