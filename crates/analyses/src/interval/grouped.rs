//! Intervals from rows that name a group, or that are totals.

use std::mem::take;

use catalog::fault;
use figure::Figure;
use input::data::quoted_name;
use input::records::{Record, Records, Roster, check_followed};
use input::{Error, Result};
use output::{Table, Texts};

use super::path::Path;
use super::totals::Totals;
use super::{Answer, Query, Rows, Sample};

/// What a [`Query`] found in each group.
pub struct Answers {
    /// What the user should know, a sentence each.
    pub notes: Vec<String>,
    /// What δ covers, if there are several groups.
    pub summary: Option<String>,
    /// The columns of [`Answer::table`], after `group` if the rows named any. A path is in the order
    /// of the rows, and any other table in that of the names.
    pub table: Table,
    /// Each group's interval against its size, unless the groups are too many.
    pub figure: Result<Figure>,
}

/// The samples of all the groups, as their rows arrive.
pub struct Samples<'a> {
    query: &'a Query,
    rows: Rows,
    are_named: bool,
    fresh: Follower<'a>,
    /// By the place of their group, with its name.
    followers: Vec<Option<(String, Follower<'a>)>>,
    /// The rows that have not been given out, and their groups.
    news: (Path, Texts),
}

#[derive(Clone)]
enum Follower<'a> {
    Observations(Box<Sample>),
    Totals(Box<Totals<'a>>),
}

impl Query {
    /// The intervals for each group in `records`, each with all of δ.
    pub fn of_records(&self, records: Records, rows: Rows) -> Result<Answers> {
        let mut samples = self.samples(records.by.is_some(), records.trials.is_some(), rows)?;
        let (roster, notes) = records.read(|record| samples.push(record))?;
        samples.finish(roster, notes)
    }

    /// The groups before their first record, for records that are fed one at a time.
    pub fn samples(&self, are_named: bool, are_totals: bool, rows: Rows) -> Result<Samples<'_>> {
        // A whole path is kept for all the groups together, so each needs only enough for a figure.
        let own = if rows == Rows::All {
            Rows::Spaced
        } else {
            rows
        };
        let sample = self.sample(own)?;
        let fresh = match are_totals {
            true => Follower::Totals(Box::new(Totals::new(self, rows)?)),
            false => Follower::Observations(Box::new(sample)),
        };
        Ok(Samples {
            query: self,
            rows,
            are_named,
            fresh,
            followers: Vec::new(),
            news: Default::default(),
        })
    }
}

impl Samples<'_> {
    #[inline]
    pub fn push(&mut self, record: Record) -> Result<(), String> {
        let (group, name, value) = (record.group, record.name, record.value);
        if group >= self.followers.len() {
            self.followers.resize(group + 1, None);
        }
        let fresh = || (name.to_owned(), self.fresh.clone());
        let has_path = self.rows == Rows::All;
        let row = match &mut self.followers[group].get_or_insert_with(fresh).1 {
            Follower::Totals(totals) => totals.push(record.trials.unwrap_or(1.0), value)?,
            Follower::Observations(sample) => {
                sample.push(value).map_err(|cause| cause.to_string())?;
                let row = has_path.then(|| fault::guard(|| sample.row())).transpose();
                row.map_err(|fault| fault.to_string())?
            }
        };
        if let Some(row) = row.filter(|_| has_path) {
            self.news.0.push(row);
            self.news.1.push(name, 1);
        }
        Ok(())
    }

    /// As [`Sample::new_rows`].
    pub fn new_rows(&mut self) -> Result<Table> {
        for (name, follower) in self.followers.iter().flatten() {
            if let Follower::Observations(sample) = follower {
                (sample.check_fit()).map_err(|fault| Error::Input(self.about(name, fault)))?;
            }
        }
        Ok(self.give_out())
    }

    fn give_out(&mut self) -> Table {
        let (rows, groups) = take(&mut self.news);
        let mut table = rows.into_table();
        if self.are_named {
            table.insert(0, "group", groups.into());
        }
        table
    }

    fn about(&self, group: &str, text: impl std::fmt::Display) -> String {
        match self.are_named {
            true => format!("group {}: {text}", quoted_name(group)),
            false => text.to_string(),
        }
    }

    /// The answers for the `groups`, whose notes follow these `notes`.
    pub fn finish(mut self, groups: Roster, mut notes: Vec<String>) -> Result<Answers> {
        let caveat = self.query.caveat(self.rows != Rows::Last);
        notes.extend(caveat.clone());
        let mut answers = Vec::new();
        for (place, name) in groups {
            let (_, follower) = self.followers[place].take().expect("each group has values");
            let answer = match follower {
                Follower::Observations(sample) => sample.finish(),
                Follower::Totals(totals) => totals.finish(),
            };
            let answer = answer.map_err(|fault| Error::Input(self.about(&name, fault)))?;
            let own = answer
                .notes
                .iter()
                .filter(|&it| caveat.as_ref() != Some(it));
            notes.extend(own.map(|note| self.about(&name, note)));
            if self.rows != Rows::All {
                self.news.0.push(answer.last());
                self.news.1.push(&name, 1);
            }
            answers.push((name, answer));
        }
        let (delta, groups) = (self.query.delta.get(), answers.len());
        let summary = format!(
            "δ = {delta} is for each group alone; divide it by {groups} for all to hold together"
        );
        let figure = check_followed(groups).map(|()| match &answers[..] {
            [(_, only)] if !self.are_named => only.figure(),
            [] => Figure::default(),
            all => Answer::joint_figure(&Vec::from_iter(all.iter().map(|own| (&*own.0, &own.1)))),
        });
        Ok(Answers {
            notes,
            summary: (groups > 1).then_some(summary),
            table: self.give_out(),
            figure,
        })
    }
}
