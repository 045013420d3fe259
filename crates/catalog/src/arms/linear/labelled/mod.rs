//! A labelled table as a contextual bandit: its keys, and the columns that they choose.

mod column;
mod rows;

use std::sync::Arc;

use input::Result;
use input::config::{Param, Section};
use input::data::{DataFile, Label, OPTIONS, Role};

use super::model::LinearArms;
use crate::Entry;
use crate::arms::ArmsBuilder;
use crate::arms::data_source::{DIGEST, DataSource, FILE, listed};
use column::Column;
use rows::Table;

/// The name of its `distribution`.
pub(in crate::arms) const NAME: &str = "labelled";

const LABEL_COLUMN: Param = Param::required(
    "label_column",
    "the column of each row's class, by its name or its number from 1",
);
const COLUMNS: Param = Param::derived(
    "columns",
    "all the others but an index",
    "the columns of features, as a list",
);
const CATEGORICAL: Param = Param::derived(
    "categorical",
    "none",
    "those of them whose numbers are codes, to be read as text",
);
const STANDARDISE: Param = Param::optional(
    "standardise",
    "true",
    "give each column of numbers the mean 0 and the standard deviation 1",
);
const INTERCEPT: Param = Param::optional("intercept", "true", "add a feature that is always 1");

pub(in crate::arms) fn entry() -> Entry<ArmsBuilder> {
    let digest = Param {
        doc: "the SHA-256 of the labels and features as they were read; if it is given, the data must match it",
        ..DIGEST
    };
    let own = [
        FILE,
        LABEL_COLUMN,
        COLUMNS,
        CATEGORICAL,
        STANDARDISE,
        INTERCEPT,
        digest,
    ];
    Entry {
        name: NAME,
        title: "Labelled table",
        formula: "Each class is an arm. A round shows the features of one row of a table, and the row's own class pays 1 and the others 0. A column of text gives an indicator for each of its values. It takes none of the keys that the other laws share.",
        paper: None,
        params: [&own[..], &OPTIONS].concat(),
        // A table that stands alone is taken by `read`, so only the others get here.
        build: Arc::new(|section| {
            Err(section.fault_here(
                "a labelled table needs a single `[arms]` table, and cannot be part of a change",
            ))
        }),
    }
}

pub(in crate::arms) fn read(section: &mut Section) -> Result<LinearArms> {
    let (source, Label(label)) = (DataSource::read(section)?, section.get(&LABEL_COLUMN)?);
    let (features, coded) = (listed(section, &COLUMNS)?, listed(section, &CATEGORICAL)?);
    let (standardises, has_intercept) = (section.get(&STANDARDISE)?, section.get(&INTERCEPT)?);
    let typed = features.iter().chain(&coded).chain([&label]);
    let typed = Vec::from_iter(typed.map(String::as_str));
    let keys = (&label, &features, &coded, standardises, has_intercept);
    let loaded = source.load(section, &typed, &keys, |file, hash| {
        let label = section.check(&LABEL_COLUMN, file.column(&label))?;
        let columns = columns(section, file, label, &features, &coded)?;
        let arms = Table::read(file, label, columns).and_then(|table| {
            if source.options.header.is_none() {
                table.check_header()?;
            }
            if features.is_empty() {
                table.check_categories_recur()?;
            }
            table.encode(standardises, has_intercept, hash)
        });
        section.check(&FILE, arms)
    })?;
    loaded.accept(section)
}

/// The columns of features, from those that the config lists as `features` and as `coded`.
fn columns(
    section: &Section,
    file: &DataFile,
    label: usize,
    features: &[String],
    coded: &[String],
) -> Result<Vec<Column>> {
    let mut places = section.check(&COLUMNS, find(file, features, label))?;
    let coded = section.check(&CATEGORICAL, find(file, coded, label))?;
    if places.is_empty() {
        places = section.check(&FILE, other_columns(file, label, &coded))?;
    } else if let Some(&stray) = coded.iter().find(|place| !places.contains(place)) {
        let fault = format!("column {} is not in `columns`", file.title(stray));
        return Err(section.fault(&CATEGORICAL, fault));
    }
    let texts = [file.columns_of(&[Role::Text, Role::Answers]), coded].concat();
    let column = |place| Column::new(place, texts.contains(&place));
    Ok(places.into_iter().map(column).collect())
}

/// The places of the `typed` columns of features.
fn find(file: &DataFile, typed: &[String], label: usize) -> Result<Vec<usize>> {
    let mut places = Vec::new();
    for typed in typed {
        let place = file.column(typed)?;
        if place == label {
            return Err(file.fault_in_column(place, "is the label, so it cannot be a feature"));
        } else if places.contains(&place) {
            return Err(file.fault_in_column(place, "is listed twice"));
        }
        places.push(place);
    }
    Ok(places)
}

/// Every column but the label and any index. In a table that is sorted by class, an index that was
/// taken for a feature would give the label away.
fn other_columns(file: &DataFile, label: usize, coded: &[usize]) -> Result<Vec<usize>> {
    let mut places = file.columns_of(&[Role::Numbers, Role::Answers, Role::Text, Role::Unfilled]);
    places.retain(|place| *place != label && !coded.contains(place));
    if let Some(&index) = places.iter().find(|&&place| file.may_be_index(place)) {
        let fault = "may number or date the rows; list the features in `columns`";
        return Err(file.fault_in_column(index, fault));
    }
    places.extend(coded);
    places.sort_unstable();
    if places.is_empty() {
        return Err(file.fault("has no column of features beside the label"));
    }
    Ok(places)
}
