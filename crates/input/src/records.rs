//! The rows of a user's data, each of which may name a group and may be a total.

use crate::data::{DataFile, Groups, check_trials};
use crate::error::counted;
use crate::{Error, Result, limits};

/// The columns of a table that the user has asked for, as they were typed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Columns<'a> {
    /// The values, unless only one column can be meant.
    pub values: Option<&'a str>,
    /// Each row's group.
    pub by: Option<&'a str>,
    /// How many observations each value is the sum of.
    pub trials: Option<&'a str>,
}

/// Columns of one length, in which NaN is missing.
pub struct Records<'a> {
    /// The observations, or their totals.
    pub values: &'a mut dyn Iterator<Item = f64>,
    /// Each row's group, as its place in the names.
    pub by: Option<(&'a [f64], &'a [String])>,
    /// How many observations each value is the sum of.
    pub trials: Option<&'a [f64]>,
}

/// A row that has all its cells.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    /// The place of its group, from 0 in the order in which the groups are first named.
    pub group: usize,
    /// The name of its group.
    pub name: &'a str,
    /// An observation, or a total of them.
    pub value: f64,
    /// If the value is a total: a count, which may be 0.
    pub trials: Option<f64>,
}

/// Each group's place and name, in the order of the names.
pub type Roster = Vec<(usize, String)>;

struct Reading {
    groups: Groups,
    /// The observations in each group.
    sizes: Vec<f64>,
    missing: u64,
}

impl Records<'_> {
    /// Hands each row to `push`, whose refusal becomes an error that names the row. Returns the
    /// groups and the notes.
    pub fn read(
        self,
        mut push: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<(Roster, Vec<String>)> {
        let mut reading = Reading::new(self.by.is_some());
        for (index, value) in self.values.enumerate() {
            let (row, count) = (index as u64 + 1, self.trials.map(|trials| trials[index]));
            let mut take = || {
                let group = self.by.map_or(Ok(Some(0)), |(places, names)| {
                    let name = (!places[index].is_nan()).then(|| &*names[places[index] as usize]);
                    reading.groups.named(name, row)
                })?;
                (count.filter(|count| !count.is_nan())).map_or(Ok(()), check_trials)?;
                reading.take(group, value, count, &mut push)
            };
            take().map_err(|fault| Error::Input(format!("row {row}: {fault}")))?;
        }
        reading.finish(self.by.is_some()).map_err(Error::Input)
    }
}

/// The error for totals that are given to a bound which cannot use them.
pub fn not_from_totals() -> Error {
    Error::Input(
        "totals over trials give only a sum, and this family or bound needs the observations"
            .to_owned(),
    )
}

/// Refuses more `groups` than a figure can tell apart.
pub fn check_followed(groups: usize) -> Result<()> {
    let most = limits::FOLLOWED_GROUPS;
    let fault = || {
        Error::Input(format!(
            "a figure, or the path of a comparison, can have {most} groups, not {groups}"
        ))
    };
    (groups <= most).then_some(()).ok_or_else(fault)
}

impl<'a> Columns<'a> {
    /// Those that were typed.
    pub fn typed(self) -> Vec<&'a str> {
        Vec::from_iter([self.values, self.by, self.trials].into_iter().flatten())
    }

    /// The places in `file` of the values, the groups and the trials.
    pub fn find(self, file: &DataFile) -> Result<(usize, Option<usize>, Option<usize>)> {
        let find = |typed: Option<&str>| typed.map(|typed| file.column(typed)).transpose();
        let (by, trials) = (find(self.by)?, find(self.trials)?);
        let taken = Vec::from_iter(by.into_iter().chain(trials));
        let values = file.column_or_only(self.values, &taken)?;
        if taken.contains(&values) || (by.is_some() && by == trials) {
            return Err(file.fault("--column, --by and --trials must name different columns"));
        }
        Ok((values, by, trials))
    }

    /// As [`Records::read`], for the rows of `file`, which takes the notes.
    pub fn read(
        self,
        file: &mut DataFile,
        mut push: &mut dyn FnMut(Record) -> Result<(), String>,
    ) -> Result<Roster> {
        let (column, by, trials) = self.find(file)?;
        let mut reading = Reading::new(by.is_some());
        while file.advance()? {
            let group = by.map_or(Ok(Some(0)), |by| reading.groups.in_row(file, by))?;
            let value = file.number(column)?.unwrap_or(f64::NAN);
            let count = trials.map(|trials| file.checked_number(trials, check_trials));
            let count = count.transpose()?.map(|count| count.unwrap_or(f64::NAN));
            (reading.take(group, value, count, &mut push))
                .map_err(|fault| file.fault_in_cell(column, fault))?;
        }
        let (roster, notes) = reading
            .finish(by.is_some())
            .map_err(|fault| file.fault(fault))?;
        notes.into_iter().for_each(|note| file.note(note));
        Ok(roster)
    }
}

impl Reading {
    /// Rows that name no group are all in one, which has an empty name.
    fn new(is_grouped: bool) -> Self {
        let mut groups = Groups::new("group", limits::GROUPS);
        if !is_grouped {
            groups.named(Some(""), 0).expect("there is room for one");
        }
        Self {
            groups,
            sizes: Vec::new(),
            missing: 0,
        }
    }

    #[inline]
    fn take(
        &mut self,
        group: Option<usize>,
        value: f64,
        trials: Option<f64>,
        push: &mut impl FnMut(Record) -> Result<(), String>,
    ) -> Result<(), String> {
        let (Some(group), size) = (group, trials.unwrap_or(1.0)) else {
            return Ok(());
        };
        if value.is_nan() || size.is_nan() {
            self.missing += 1;
            return Ok(());
        } else if group >= self.sizes.len() {
            self.sizes.resize(group + 1, 0.0);
        }
        self.sizes[group] += size;
        if self.sizes[group] > limits::SAMPLE as f64 {
            return Err(format!("the trials add up to over {:e}", limits::SAMPLE));
        }
        let name = self.groups.name(group);
        push(Record {
            group,
            name,
            value,
            trials,
        })
    }

    fn finish(self, is_grouped: bool) -> Result<(Roster, Vec<String>), String> {
        let filled = |place| self.sizes.get(place).is_some_and(|&size| size > 0.0);
        if !is_grouped && !filled(0) {
            return Err("there are no observations".to_owned());
        }
        let places = self.groups.in_order(filled)?.into_iter();
        let roster = places.map(|place| (place, self.groups.name(place).to_owned()));
        let rows = counted(self.missing, "row");
        let missing = (self.missing > 0).then(|| format!("left out {rows} with a missing value"));
        let notes = self.groups.note().into_iter().chain(missing);
        Ok((roster.collect(), notes.collect()))
    }
}
