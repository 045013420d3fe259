//! The keys of a comparison, and its answer from some rows.

use catalog::bound::BURN_IN;
use catalog::bound::BoundLookup;
use catalog::family::for_data;
use catalog::family::screen::{self, Screen};
use input::config::{Document, Param, Section};
use input::data::{name_order, quoted_name};
use input::records::{Records, Roster, not_from_totals};
use input::{Error, Result, counted};
use output::Table;

use super::answer::{Answer, Row};
use super::method::{BOUND, Method, SUPPORT};
use super::plan::{self, Plan};
use super::samples::Samples;
use crate::interval::Rows;

const ADVICE: &str = "For the means of any data, use only `bound` asymptotic, or only `support` if you know their range beforehand";
const IN_THE_LIMIT: &str =
    "the asymptotic bound holds only in the limit, so it may miss more often than δ";

/// Every key that a [`Query`] may read.
pub fn params(registry: &dyn BoundLookup) -> Vec<Param> {
    let own = [&[SUPPORT, BOUND, BURN_IN][..], &plan::KEYS].concat();
    for_data::params(&own, registry)
}

/// A comparison whose settings have passed every check that needs no data.
#[derive(Clone)]
pub struct Query {
    method: Method,
    plan: Plan,
    screen: Screen,
}

impl Query {
    /// Reads the keys of [`params`].
    pub fn new(settings: &Document, registry: &dyn BoundLookup) -> Result<Self> {
        let coins = screen::for_coins(settings, registry, &[BOUND, SUPPORT])?;
        let mut section = Section::root(coins.as_ref().unwrap_or(settings));
        section.allow(&params(registry))?;
        let screen = Screen::read(&mut section, coins.is_some())?;
        let method = Method::read(&mut section, registry, screen)?;
        let plan = Plan::read(&mut section)?;
        section.finish()?;
        Ok(Self {
            method,
            plan,
            screen,
        })
    }

    /// Compares the groups in `records`, at the times that `rows` asks for.
    pub fn of_records(&self, records: Records, rows: Rows) -> Result<Answer> {
        let mut samples = self.samples(records.trials.is_some(), rows)?;
        let (roster, notes) = records.read(|record| samples.push(record))?;
        self.answer(&samples, &roster, notes)
    }

    /// The rows of the path since the last call. A group that comes later must not change them.
    pub fn new_rows(&self, samples: &mut Samples) -> Result<Table> {
        if self.plan.groups.is_none() || self.plan.control.is_none() {
            return Err(Error::Input(
                "`groups` or `control` is not given".to_owned(),
            ));
        }
        let names = Vec::from_iter(samples.groups.iter().map(|group| group.1.clone()));
        let roster = name_order(&names)
            .into_iter()
            .map(|it| samples.groups[it].clone())
            .collect();
        let rows = self.answer(samples, &roster, Vec::new())?.path()?;
        samples.forget_times();
        Ok(rows)
    }

    /// The groups before their first record, for records that are fed one at a time.
    pub fn samples(&self, are_totals: bool, rows: Rows) -> Result<Samples<'_>> {
        if are_totals && self.method.summands.is_none() {
            return Err(not_from_totals());
        }
        Ok(Samples::new(&self.method, &self.plan, rows))
    }

    /// The comparisons at all the times that `samples` has kept. Its notes follow these `notes`.
    pub fn answer(
        &self,
        samples: &Samples,
        roster: &Roster,
        mut notes: Vec<String>,
    ) -> Result<Answer> {
        let Self { method, plan, .. } = self;
        let names = Vec::from_iter(roster.iter().map(|group| group.1.as_str()));
        if let [only] = names[..] {
            let only = quoted_name(only);
            return Err(Error::Input(format!(
                "a comparison needs two groups, but all the values are in {only}"
            )));
        }
        let control = plan.control(&names)?;
        let mut sizes = Vec::new();
        for (place, name) in roster {
            let own = &samples.now[*place];
            let misfit = method
                .premise
                .as_ref()
                .and_then(|it| it.misfit(&own.moments));
            (self.screen.judge(misfit, ADVICE))
                .map_err(|fault| Error::Input(format!("group {}: {fault}", quoted_name(name))))?;
            sizes.push(own.tally.n);
        }
        // Earlier times too are judged by the number of groups at the end.
        let comparisons = plan.groups.unwrap_or(names.len()) - 1;
        let mut summary = self.summary(names[control], sizes[control], comparisons);
        let shares = plan.test_shares(&names, sizes)?;
        match shares {
            Some(evidence) if evidence > plan.delta.level().get() => notes.push(mismatch(evidence)),
            Some(_) => summary += "; the groups' sizes agree with their planned shares",
            None => {}
        }
        notes.extend(method.is_asymptotic.then(|| IN_THE_LIMIT.to_owned()));
        let found = self.rows(samples, roster, control, comparisons)?;
        let is_silent = |row: &Row| row.contrast.log_e_value == f64::NEG_INFINITY;
        if found.iter().rev().take(names.len() - 1).any(is_silent) {
            notes.push("a comparison rules nothing out while a group has too few observations for its skewness, or shows no spread".to_owned());
        }
        Ok(Answer {
            notes,
            summary,
            names: names.into_iter().map(str::to_owned).collect(),
            control,
            comparisons,
            shares,
            parameter: method.parameter,
            rows: found,
        })
    }

    fn rows(
        &self,
        samples: &Samples,
        roster: &Roster,
        control: usize,
        comparisons: usize,
    ) -> Result<Vec<Row>> {
        let level = self.plan.delta.level().split(comparisons as f64);
        let tuning = |(_, name): &(usize, String)| self.plan.tuning([&roster[control].1, name]);
        let (tunings, mut rows) = (Vec::from_iter(roster.iter().map(tuning)), Vec::new());
        for time in samples.times() {
            let sample = |group: usize| time.get(roster[group].0).filter(|own| own.tally.n > 0.0);
            let total: u64 = time.iter().map(|own| own.tally.n as u64).sum();
            for group in (0..roster.len()).filter(|&group| group != control) {
                let Some((&own, &versus)) = sample(group).zip(sample(control)) else {
                    continue;
                };
                let contrast = (self.method.compare)(tunings[group], [versus, own], level)
                    .map_err(|cause| Error::Input(format!("`target` and `shares`: {cause}")))?;
                rows.push(Row {
                    total,
                    group,
                    n: own.tally.n as u64,
                    contrast,
                });
            }
        }
        Ok(rows)
    }

    fn summary(&self, control: &str, size: f64, comparisons: usize) -> String {
        let (parameter, delta) = (self.method.parameter, self.plan.delta.get());
        let (control, size) = (quoted_name(control), counted(size as u64, "observation"));
        let together = match comparisons {
            1 => String::new(),
            _ => {
                format!("; δ = {delta} and the p-values are for {comparisons} comparisons together")
            }
        };
        format!(
            "each estimate is a group's {parameter} less that of {control}, which has {size}{together}"
        )
    }
}

fn mismatch(log_e_value: f64) -> String {
    format!(
        "the groups' sizes contradict their planned shares, with a p-value of {:.1e}; if rows were \
         lost for reasons that bear on their values, the comparison is biased",
        (-log_e_value).exp()
    )
}
