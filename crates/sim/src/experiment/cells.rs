//! The cells of a sweep, each planned as the config that it is, with equal jobs done only once.

use std::collections::HashMap;
use std::sync::Arc;

use input::config::{Document, Section, Table as Settings, Value, items, items_mut};
use input::{Result, limits};
use kinds::job::{Identity, Job, LABEL};
use kinds::kind::{Budget, Facts, Plan, RUNS, SEED};
use output::Outputs;

use super::fingerprint;
use super::sweep::{Sweep, Unclaimed};
use super::top_level::select_kind;
use crate::registry::Registry;

/// The work of every cell.
pub(super) struct Cells {
    pub each: Vec<Cell>,
    /// No two of a label have the same fingerprint. They are in the order of their first cells.
    pub jobs: Vec<Job>,
    /// One for each of the subject's tables.
    pub identities: Vec<Arc<Identity>>,
    /// The resolved settings that the cells share. Where they differ, a key is as it was given, so
    /// that this with its sweep is a config that makes the same cells.
    pub config: Settings,
    /// The files of the cells, had each been run alone.
    pub outputs: Outputs,
    pub subject: &'static str,
    pub notation: &'static str,
    /// What was noted about the input, as lines for the user.
    pub notes: Vec<String>,
}

pub(super) struct Cell {
    /// For each of the subject's tables, its job's position among all the jobs.
    pub jobs: Vec<usize>,
    pub arms: usize,
    pub facts: Facts,
}

/// One cell, as a config of its own.
struct Planned {
    plan: Plan,
    runs: u64,
    config: Settings,
    fingerprints: Vec<u128>,
    notes: Vec<String>,
}

impl Cells {
    /// Checks every cell. `base` is the config without the keys that are not a cell's own.
    pub fn plan(base: &Document, sweep: &Sweep, registry: &Registry) -> Result<Self> {
        let plan_cell = |cell| -> Result<Planned> {
            let planned = Planned::new(&sweep.document(base, cell)?, sweep, registry);
            planned.map_err(|error| sweep.blame(cell, error))
        };
        let first = plan_cell(0)?;
        for cell in sweep.spot_checks() {
            plan_cell(cell)?;
        }

        let (subject, notation, runs) = (first.plan.subject, first.plan.notation, first.runs);
        let mut common = first.config.clone();
        let (mut each, mut identities, mut outputs) =
            (Vec::new(), Vec::<Identity>::new(), Outputs::default());
        let (mut known, mut distinct, mut notes) = (HashMap::new(), Vec::new(), Vec::new());
        let mut unclaimed = Unclaimed::new(sweep);
        let later = (1..sweep.cells()).map(plan_cell);
        for planned in [Ok(first)].into_iter().chain(later) {
            let planned = planned?;
            let (plan, fingerprints) = (planned.plan, planned.fingerprints);
            let mut jobs = Vec::with_capacity(fingerprints.len());
            for (position, (identity, simulation)) in plan.simulations.into_iter().enumerate() {
                match identities.get_mut(position) {
                    Some(earlier) => earlier.absorb(identity),
                    None => identities.push(identity),
                }
                let key = (position, fingerprints[position]);
                jobs.push(*known.entry(key).or_insert_with(|| {
                    distinct.push((key, simulation));
                    distinct.len() - 1
                }));
            }
            each.push(Cell {
                jobs,
                arms: plan.arms,
                facts: plan.facts,
            });
            outputs = outputs.and(plan.outputs);
            unclaimed.strike_off(&planned.config);
            keep_common(&mut common, &planned.config, Some(base.values()));
            for note in planned.notes {
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        unclaimed.refuse(base, &common)?;
        // Each of the subject's tables has one label for all the cells.
        let tables = items_mut(&mut common[subject]).iter_mut();
        for (table, identity) in tables.filter_map(Value::as_table_mut).zip(&identities) {
            table.insert(LABEL.name.to_owned(), identity.label.as_str().into());
        }

        let identities: Vec<_> = identities.into_iter().map(Arc::new).collect();
        let mut jobs = Vec::with_capacity(distinct.len());
        for ((position, fingerprint), simulation) in distinct {
            // Runs in step share their randomness, so a group that is cut short is like no other.
            let is_cut_short = runs % simulation.runs_in_step() as u64 != 0;
            jobs.push(Job {
                identity: Arc::clone(&identities[position]),
                position,
                fingerprint: fingerprint ^ if is_cut_short { runs.into() } else { 0 },
                runs,
                simulation,
            });
        }
        Ok(Self {
            each,
            jobs,
            identities,
            config: common,
            outputs,
            subject,
            notation,
            notes,
        })
    }

    /// The label of each of the subject's tables.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.identities
            .iter()
            .map(|identity| identity.label.as_str())
    }
}

impl Planned {
    fn new(document: &Document, sweep: &Sweep, registry: &Registry) -> Result<Self> {
        let mut root = Section::root(document);
        let kind = select_kind(&mut root, registry)?;
        let runs = root.count(&RUNS, limits::RUNS)?;
        let seed = root.get(&SEED)?;
        let budget = Budget::new(runs, (!sweep.is_empty()).then(|| sweep.cells()));
        let plan = kind.plan(&mut root, registry, seed, budget)?;
        let notes = Vec::from_iter(root.notes().iter().map(|note| format!("Note on {note}\n")));
        let config = root.finish()?;
        Ok(Self {
            fingerprints: fingerprint::of_jobs(
                &config,
                plan.subject,
                kind.profile().unrecorded_keys,
            ),
            plan,
            runs,
            config,
            notes,
        })
    }
}

/// Where `kept` differs from `other`, puts back what was `given`, or else drops the key.
fn keep_common(kept: &mut Settings, other: &Settings, given: Option<&Settings>) {
    kept.retain(|key, value| {
        let given = given.and_then(|given| given.get(key));
        match other.get(key) {
            Some(other) if value == other => {}
            Some(other) if value.same_type(other) && items(value).iter().all(Value::is_table) => {
                for (index, pair) in items_mut(value).iter_mut().zip(items(other)).enumerate() {
                    let given = given.and_then(|given| items(given).get(index)?.as_table());
                    if let (Value::Table(kept), Value::Table(other)) = pair {
                        keep_common(kept, other, given);
                    }
                }
            }
            _ => return given.map(|given| value.clone_from(given)).is_some(),
        }
        true
    });
}
