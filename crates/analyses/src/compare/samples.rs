//! Each group's sample, as the rows arrive.

use bounds::Tally;
use input::limits;
use input::records::Record;

use super::method::{Group, Method};
use super::plan::Plan;
use crate::interval::Rows;

/// A path that is only for a figure has between half this many points and this many.
const SPACED_POINTS: usize = 256;

/// Unless it keeps a whole path, its memory does not grow with the rows.
pub struct Samples<'a> {
    method: &'a Method,
    plan: &'a Plan,
    /// By the place of their group. One that has no observations yet may be missing.
    pub(super) now: Vec<Group>,
    /// The same at earlier times. There are none if the groups are too many to follow.
    earlier: Vec<Vec<Group>>,
    /// The place and the name of each group that has observations.
    pub groups: Vec<(usize, String)>,
    is_spaced: bool,
    /// The rows between two times that are kept, and those since the last.
    stride: u64,
    pending: u64,
}

impl<'a> Samples<'a> {
    pub(super) fn new(method: &'a Method, plan: &'a Plan, rows: Rows) -> Self {
        Self {
            method,
            plan,
            now: Vec::new(),
            earlier: Vec::new(),
            groups: Vec::new(),
            is_spaced: rows == Rows::Spaced,
            stride: if rows == Rows::Last { u64::MAX } else { 1 },
            pending: 0,
        }
    }

    /// The groups at each time that is kept, and now.
    pub(super) fn times(&self) -> impl Iterator<Item = &Vec<Group>> {
        (self.earlier.iter()).chain((self.pending > 0).then_some(&self.now))
    }

    /// Drops the [`times`](Self::times) so far.
    pub fn forget_times(&mut self) {
        (self.pending, self.earlier) = (0, Vec::new());
    }

    #[inline]
    pub fn push(&mut self, record: Record) -> Result<(), String> {
        let Record { group, value, .. } = record;
        if let Some((trials, summands)) = record.trials.zip(self.method.summands) {
            summands.check_total(trials, value)?;
            if trials == 0.0 {
                return Ok(());
            }
        }
        if self.pending == self.stride {
            self.remember();
        }
        self.pending += 1;
        if self.now.get(group).is_none_or(|own| own.tally.n == 0.0) {
            self.open(record)?;
        }
        let Group { tally, moments } = &mut self.now[group];
        if let Some(trials) = record.trials {
            *tally = Tally::new(tally.n + trials, tally.sum + value);
        } else {
            let statistic = (self.method.statistic)(value).map_err(|cause| cause.to_string())?;
            tally.push_without_scatter(statistic);
            if self.method.is_asymptotic || self.method.premise.is_some() {
                moments.push(statistic);
            }
        }
        let has_squares = !self.method.is_asymptotic || (tally.n * value * value).is_finite();
        let is_finite = has_squares && tally.sum.is_finite();
        let fault = || format!("{value:e} is too large for the group's sums to stay finite");
        is_finite.then_some(()).ok_or_else(fault)
    }

    #[cold]
    fn open(&mut self, record: Record) -> Result<(), String> {
        self.plan.admit(record.name, self.groups.len())?;
        self.groups.push((record.group, record.name.to_owned()));
        let places = self.now.len().max(record.group + 1);
        self.now.resize(places, Group::default());
        if self.groups.len() > limits::FOLLOWED_GROUPS {
            (self.stride, self.earlier) = (u64::MAX, Vec::new());
        }
        Ok(())
    }

    #[cold]
    fn remember(&mut self) {
        self.earlier.push(self.now.clone());
        self.pending = 0;
        if self.is_spaced && self.earlier.len() == SPACED_POINTS {
            self.stride *= 2;
            self.earlier = self.earlier.drain(..).skip(1).step_by(2).collect();
        }
    }
}
