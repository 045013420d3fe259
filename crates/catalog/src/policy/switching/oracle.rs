//! A policy that is told of each change.

use std::sync::Arc;

use policies::AnyPolicy;
use policies::switching::Oracle;

use super::{BASE, read_base};
use crate::Entry;
use crate::policy::PolicyBuilder;
use crate::policy::strategy::Borrowing;

pub fn oracle() -> Entry<PolicyBuilder> {
    Entry {
        name: "oracle",
        title: "Oracle",
        formula: "The base, which may be any policy, started afresh at each true change: every arm and t are reset.",
        paper: None,
        params: vec![BASE],
        build: Arc::new(|section, problem| {
            let mut base = read_base(section, problem)?;
            let parts = (base.design.strategy, problem.changes.to_vec());
            base.design.strategy = Box::new(Borrowing(parts, |(base, changes)| {
                AnyPolicy::accelerated(Oracle::new(|| base.start(), changes))
            }));
            Ok(base)
        }),
    }
}
