//! Arms that draw again from the values in a user's table.

mod samples;

use std::path::PathBuf;
use std::sync::Arc;

use super::{Arm, ArmsBuilder};
use crate::config::{EachArm, Param, Section, Setting, Value};
use crate::data::{DataFile, Header};
use crate::registry::Entry;
use crate::{Result, limits};
use samples::Sample;

const FILE: Param = Param::required("file", "the table's path, relative to the config");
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
const HEADER: Param = Param::optional(
    "header",
    "false",
    "take the first row as the header even if its names look like numbers",
);
pub(super) const DIGEST: Param = Param::derived(
    "digest",
    "that of the data",
    "the SHA-256 of the arms' names and values; if it is given, the data must match it",
);

pub(super) fn entry() -> Entry<ArmsBuilder> {
    Entry {
        name: "replay",
        title: "Replay",
        formula: "A reward is drawn, with replacement, from the arm's values in a table. The mean is their average. Empty and NA cells are left out.",
        paper: None,
        params: vec![FILE, ARM_COLUMN, REWARD_COLUMN, COLUMNS, HEADER, DIGEST],
        build: Arc::new(build),
    }
}

/// The keys that say what to read.
#[derive(Debug)]
struct Request {
    path: PathBuf,
    header: Header,
    shape: Shape,
}

#[derive(Debug)]
enum Shape {
    /// One column for each arm: these, or else all.
    Wide(Option<Vec<String>>),
    /// An arm and a reward in each row.
    Long {
        arms: String,
        rewards: Option<String>,
    },
}

/// What a table gave.
struct Replay {
    arms: Vec<Arm>,
    digest: String,
    notes: Vec<String>,
    /// The default of [`REWARD_COLUMN`], if that was needed.
    rewards: Option<String>,
}

fn build(section: &mut Section) -> Result<Vec<Arm>> {
    let request = Request::read(section)?;
    let replay = section.once(format!("replay {request:?}"), || request.load(section))?;
    if let Some(rewards) = &replay.rewards {
        section.get_or(&REWARD_COLUMN, Some(ColumnName(rewards.clone())))?;
    }
    let digest = &replay.digest;
    if !(section.get_or(&DIGEST, Some(digest.clone()))?).eq_ignore_ascii_case(digest) {
        let fault = format!("the data has changed: its digest is now {digest}");
        return Err(section.fault(&DIGEST, fault));
    }
    for note in &replay.notes {
        section.note(note.clone());
    }
    Ok(replay.arms.clone())
}

impl Request {
    fn read(section: &mut Section) -> Result<Self> {
        let file: String = section.get(&FILE)?;
        let header = Header::given(section.get(&HEADER)?);
        let text = |ColumnName(typed)| typed;
        let shape = if section.has(&ARM_COLUMN) || section.has(&REWARD_COLUMN) {
            Shape::Long {
                arms: text(section.get(&ARM_COLUMN)?),
                rewards: section.get_if_given(&REWARD_COLUMN)?.map(text),
            }
        } else {
            let columns = section.get_if_given(&COLUMNS)?;
            Shape::Wide(columns.map(|EachArm(each)| each.into_iter().map(text).collect()))
        };
        let path = section.locate(&file);
        Ok(Self {
            path,
            header,
            shape,
        })
    }

    fn load(&self, section: &Section) -> Result<Replay> {
        let mut file = section.check(&FILE, DataFile::open(&self.path, self.header))?;
        let (mut notes, mut default_rewards) = (Vec::new(), None);
        let samples = match &self.shape {
            Shape::Wide(typed) => {
                let columns = wide_columns(section, &file, typed.as_deref())?;
                samples::read_wide(&mut file, &columns, &mut notes)
            }
            Shape::Long { arms, rewards } => {
                let columns = long_columns(section, &file, arms, rewards.as_deref())?;
                default_rewards = rewards.is_none().then(|| file.address(columns[1]));
                samples::read_long(&mut file, columns, &mut notes)
            }
        };
        let samples = section.check(&FILE, samples)?;
        let notes = notes.iter().map(|note| format!("{}: {note}", file.name()));
        Ok(Replay {
            notes: file.notes().into_iter().chain(notes).collect(),
            digest: samples::digest(&samples),
            arms: samples.into_iter().map(Sample::into_arm).collect(),
            rewards: default_rewards,
        })
    }
}

const NAME_THE_HEADER: &str = "add `header = true` or give the column by that name";

fn wide_columns(
    section: &Section,
    file: &DataFile,
    typed: Option<&[String]>,
) -> Result<Vec<usize>> {
    let typed: Vec<&str> = typed.into_iter().flatten().map(String::as_str).collect();
    let columns = if typed.is_empty() {
        section.check(&FILE, arm_columns(file))?
    } else {
        section.check(
            &COLUMNS,
            typed.iter().map(|typed| file.column(typed)).collect(),
        )?
    };
    for &column in &columns {
        section.check(&FILE, file.check_header(column, &typed, NAME_THE_HEADER))?;
    }
    Ok(columns)
}

/// The columns of the arms and of the rewards.
fn long_columns(
    section: &Section,
    file: &DataFile,
    arms: &str,
    rewards: Option<&str>,
) -> Result<[usize; 2]> {
    let typed: Vec<&str> = [arms].into_iter().chain(rewards).collect();
    let arms = section.check(&ARM_COLUMN, file.column(arms))?;
    let mut others = file.numeric_columns();
    others.retain(|&column| column != arms);
    let rewards = match (rewards, others.as_slice()) {
        (Some(typed), _) => section.check(&REWARD_COLUMN, file.column(typed))?,
        (None, &[only]) => only,
        (None, _) => return Err(section.missing(&REWARD_COLUMN)),
    };
    if rewards == arms {
        return Err(section.fault(&REWARD_COLUMN, "is the same column as `arm_column`"));
    }
    section.check(&FILE, file.check_header(rewards, &typed, NAME_THE_HEADER))?;
    Ok([arms, rewards])
}

/// Every column, unless one of text leaves it unclear whether the columns are arms at all.
fn arm_columns(file: &DataFile) -> Result<Vec<usize>> {
    let advice =
        "give `arm_column` if a column names each row's arm, or list the arms in `columns`";
    if let Some(&column) = file.text_columns().first() {
        return Err(file.fault(format!(
            "column {} holds text; {advice}",
            file.title(column)
        )));
    }
    let mut columns = [file.numeric_columns(), file.unfilled_columns()].concat();
    columns.sort_unstable();
    let names_arms = |&&column: &&usize| {
        file.heading(column)
            .is_some_and(|name| name.eq_ignore_ascii_case("arm"))
    };
    if let Some(&column) = columns.iter().find(names_arms) {
        return Err(file.fault(format!(
            "there is a column {}; {advice}",
            file.title(column)
        )));
    }
    if !(1..=limits::ARMS).contains(&columns.len()) {
        let (found, limit) = (columns.len(), limits::ARMS);
        return Err(file.fault(format!(
            "must have from 1 to {limit} columns of numbers, not {found}"
        )));
    }
    Ok(columns)
}

/// A column's name, or its number.
struct ColumnName(String);

impl Setting for ColumnName {
    fn read(value: &Value) -> std::result::Result<Self, String> {
        match value.as_integer() {
            Some(number) => Ok(Self(number.to_string())),
            None => String::read(value).map(Self),
        }
    }

    fn resolved(&self) -> Value {
        self.0.resolved()
    }
}
