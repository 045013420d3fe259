//! The alarms that a watch raised, and their table.

use bounds::saved::Saved;
use bounds::saved_fields;
use figure::Figure;
use output::Table;

/// One alarm. Observations are counted from 1, and missing values are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Alarm {
    /// The observation that raised it.
    pub at: u64,
    /// The maximum-likelihood estimate of the last observation before the change.
    pub change: u64,
    /// The parameter's estimate, from the previous alarm up to the change.
    pub before: f64,
    /// Its estimate from the change up to this alarm, which tends to overstate the change.
    pub after: f64,
    /// The row of `at`.
    pub row: u64,
    /// The row of `change`.
    pub change_row: u64,
}

impl Alarm {
    /// The columns `alarm`, `change`, `before`, `after`, `alarm_row` and `change_row`.
    pub fn table(alarms: &[Self]) -> Table {
        let counts = |value: fn(&Self) -> u64| alarms.iter().map(value).collect::<Vec<_>>();
        let reals = |value: fn(&Self) -> f64| alarms.iter().map(value).collect::<Vec<_>>();
        Table::new("alarms")
            .with("alarm", counts(|alarm| alarm.at))
            .with("change", counts(|alarm| alarm.change))
            .with("before", reals(|alarm| alarm.before))
            .with("after", reals(|alarm| alarm.after))
            .with("alarm_row", counts(|alarm| alarm.row))
            .with("change_row", counts(|alarm| alarm.change_row))
    }
}

impl Saved for Alarm {
    saved_fields!(at, change, before, after, row, change_row);
}

/// What a [`Watch`](super::Watch) found.
#[derive(Clone, Debug)]
pub struct Findings {
    /// The alarms, in order.
    pub alarms: Vec<Alarm>,
    /// What the user should know, a sentence each.
    pub notes: Vec<String>,
    /// The estimate between the changes, over those from short blocks, with a line at each alarm.
    pub figure: Figure,
}

impl Findings {
    /// The [table](Alarm::table) of the alarms.
    pub fn table(&self) -> Table {
        Alarm::table(&self.alarms)
    }
}
