//! Hashes of resolved settings, which tell jobs apart without keeping their configs.

use input::config::{Table as Settings, Value, items};
use kinds::job::LABEL;
use kinds::kind::RUNS;
use xxhash_rust::xxh3::xxh3_128;

/// The fingerprint of each job of a resolved `config`, which has a table for each under `subject`.
/// The top-level keys in `unrecorded` play no part.
pub(super) fn of_jobs(config: &Settings, subject: &str, unrecorded: &[&str]) -> Vec<u128> {
    let shared = hash(0, config, &[&[RUNS.name, subject], unrecorded].concat());
    let tables = items(&config[subject]).iter().filter_map(Value::as_table);
    let of_job = |table| hash(shared, table, &[LABEL.name]);
    tables.map(of_job).collect()
}

/// `Debug` quotes text and gives every digit of a number, so unequal settings print differently.
/// Only one build compares the hashes, so a change in that format does no harm.
fn hash(earlier: u128, table: &Settings, left_out: &[&str]) -> u128 {
    let kept = (table.iter()).filter(|(key, _)| !left_out.contains(&key.as_str()));
    xxh3_128(format!("{earlier} {:?}", Vec::from_iter(kept)).as_bytes())
}
