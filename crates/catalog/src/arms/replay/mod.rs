//! Arms that draw again from the values in a user's table.

mod samples;
mod weights;

use std::sync::Arc;

use input::config::{Param, Section};
use input::data::{DataFile, Label, OPTIONS, Role};
use input::{Result, limits};

use super::data_source::{DIGEST, DataSource, FILE, Loaded, listed};
use super::{Arm, ArmsBuilder};
use crate::Entry;
use samples::Sample;
use weights::{PROPENSITY_COLUMN, TRIALS_COLUMN, WEIGHT_COLUMN, Weighting};

const ARM_COLUMN: Param = Param::derived(
    "arm_column",
    "none: each column is an arm",
    "the column that names each row's arm, by its name or its number from 1",
);
const REWARD_COLUMN: Param = Param::derived(
    "reward_column",
    "the only other column of numbers",
    "with `arm_column`: the column of rewards",
);
pub(super) const COLUMNS: Param = Param::derived(
    "columns",
    "every column of numbers",
    "without `arm_column`: the columns that are arms, as a list",
);
/// The keys of a table that has an arm and a reward in each row.
const LONG: [Param; 5] = [
    ARM_COLUMN,
    REWARD_COLUMN,
    TRIALS_COLUMN,
    WEIGHT_COLUMN,
    PROPENSITY_COLUMN,
];

pub(super) fn entry() -> Entry<ArmsBuilder> {
    Entry {
        name: "replay",
        title: "Replay",
        formula: "A reward is drawn, with replacement, from the arm's values in a table. The mean is their average, by their weights if they have any. Empty and NA cells are left out.",
        paper: None,
        params: [&[FILE][..], &LONG, &[COLUMNS, DIGEST], &OPTIONS].concat(),
        build: Arc::new(build),
    }
}

/// The columns that a config names, as they were typed.
#[derive(Debug, Default)]
struct Typed {
    /// For each of [`LONG`].
    long: [Option<String>; 5],
    /// If there are none of those, the [`COLUMNS`].
    wide: Vec<String>,
}

/// The arms, and the default of [`REWARD_COLUMN`] if that was needed.
type Replay = (Vec<Arm>, Option<String>);

fn build(section: &mut Section) -> Result<Vec<Arm>> {
    let (mut source, typed) = (DataSource::read(section)?, Typed::read(section)?);
    let mut replay = typed.load(section, &source)?;
    if let Some(rewards) = &replay.value.1 {
        section.get_or(&REWARD_COLUMN, Some(Label(rewards.clone())))?;
    }
    // In a manifest of version 0.1.0, `header = false` let pandas's `0,1,2` be the header.
    let expected = section.get_or(&DIGEST, Some(replay.digest.clone()))?;
    if expected != replay.digest && source.options.header.take() == Some(false) {
        let again = typed.load(section, &source);
        replay = (again.ok().filter(|it| it.digest == expected)).unwrap_or(replay);
    }
    Ok(replay.accept(section)?.0)
}

impl Typed {
    fn read(section: &mut Section) -> Result<Self> {
        let mut typed = Self::default();
        if !LONG.iter().any(|key| section.has(key)) {
            typed.wide = listed(section, &COLUMNS)?;
            return Ok(typed);
        }
        section.require(&ARM_COLUMN)?;
        for (key, typed) in LONG.iter().zip(&mut typed.long) {
            *typed = Label::given(section, key)?;
        }
        Ok(typed)
    }

    fn load(&self, section: &Section, source: &DataSource) -> Result<Arc<Loaded<Replay>>> {
        let typed = self.long.iter().flatten().chain(&self.wide);
        let typed = Vec::from_iter(typed.map(String::as_str));
        source.load(section, &typed, self, |file, hash| {
            let mut default_rewards = None;
            let samples = if self.long[0].is_some() {
                let (columns, weighting) = self.long_columns(section, file)?;
                default_rewards = self.long[1].is_none().then(|| file.address(columns[1]));
                samples::read_long(file, columns, weighting)
            } else if typed.is_empty() {
                arm_columns(file).and_then(|columns| samples::read_wide(file, &columns))
            } else {
                let columns = section.check(&COLUMNS, file.columns(&typed))?;
                samples::read_wide(file, &columns)
            };
            let samples = section.check(&FILE, samples)?;
            samples.iter().for_each(|sample| sample.hash(hash));
            let arms = samples.into_iter().map(Sample::into_arm).collect();
            Ok((arms, default_rewards))
        })
    }

    /// The columns of the arms and of the rewards, and any that weight the rows.
    fn long_columns(
        &self,
        section: &Section,
        file: &DataFile,
    ) -> Result<([usize; 2], Option<Weighting>)> {
        let mut found = [None; 5];
        // The rewards come last, since by default they are what the others leave.
        for key in [0, 2, 3, 4, 1] {
            let taken = Vec::from_iter(found.into_iter().flatten());
            let column = match (&self.long[key], &file.values_beside(&taken)[..]) {
                (Some(typed), _) => section.check(&LONG[key], file.column(typed))?,
                (None, _) if key != 1 => continue,
                (None, &[only]) => only,
                (None, _) => return Err(section.missing(&REWARD_COLUMN)),
            };
            if key == 1 && found[0] == Some(column) {
                return Err(section.fault(&REWARD_COLUMN, "is the same column as `arm_column`"));
            } else if taken.contains(&column) {
                return Err(section.fault(&LONG[key], "is the same column as another key's"));
            }
            found[key] = Some(column);
        }
        let [arms, rewards, weights @ ..] = found;
        let columns = [arms, rewards].map(|column| column.expect("it is given, or has been found"));
        Ok((
            columns,
            (weights != [None; 3]).then_some(Weighting(weights)),
        ))
    }
}

/// Every column of values, unless some column leaves it unclear whether they all are arms.
fn arm_columns(file: &DataFile) -> Result<Vec<usize>> {
    let mut columns = [file.values_beside(&[]), file.columns_of(&[Role::Unfilled])].concat();
    columns.sort_unstable();
    let texts = file.columns_of(&[Role::Text, Role::Answers]);
    let is_arm = |name: &str| name.eq_ignore_ascii_case("arm");
    let text = texts.iter().find(|it| columns.binary_search(it).is_err());
    let names = columns
        .iter()
        .find(|&&it| file.heading(it).is_some_and(is_arm));
    let index = columns.iter().find(|&&it| file.may_be_index(it));
    let doubts = [
        text.zip(Some("holds text")),
        names.zip(Some("may name the arms")),
        index.zip(Some("may number or date the rows")),
    ];
    if let Some((&column, doubt)) = doubts.into_iter().flatten().next() {
        let advice =
            "give `arm_column` if a column names each row's arm, or list the arms in `columns`";
        return Err(file.fault_in_column(column, &format!("{doubt}; {advice}")));
    }
    if !(1..=limits::ARMS).contains(&columns.len()) {
        let (found, limit) = (columns.len(), limits::ARMS);
        return Err(file.fault(format!(
            "must have from 1 to {limit} columns of numbers, not {found}"
        )));
    }
    Ok(columns)
}
