//! Each arm's name and values, from the rows of a table.

use input::data::{DataFile, Groups, distinct_names, quoted_name};
use input::{Result, counted, limits};
use sha2::{Digest, Sha256};

use super::weights::{Weighting, Worth};
use crate::arms::data_source::{NOTED, listing};
use crate::arms::{Arm, Footprint, discrete};

/// One arm's cells.
#[derive(Default)]
pub(super) struct Sample {
    name: Option<String>,
    /// Once the table is read, they rise.
    values: Vec<f64>,
    /// In their place, if the rows have weights or are totals: each value with its positive weight.
    weighted: Vec<(f64, f64)>,
    worth: Worth,
    missing: u64,
}

/// Reads a table with one of `columns` for each arm.
pub(super) fn read_wide(file: &mut DataFile, columns: &[usize]) -> Result<Vec<Sample>> {
    let sample = |&column: &usize| {
        file.check_heading(column)?;
        Ok(Sample::new(file.heading(column)))
    };
    let mut samples: Vec<Sample> = columns.iter().map(sample).collect::<Result<_>>()?;
    let names = samples.iter().filter_map(|sample| sample.name.as_deref());
    distinct_names(&Vec::from_iter(names), "arm").map_err(|fault| file.fault(fault))?;
    let mut cells = 0;
    while file.advance()? {
        for (sample, &column) in samples.iter_mut().zip(columns) {
            sample.take(file, column, None, &mut cells)?;
        }
    }
    let is_unnamed = samples.iter().all(|sample| sample.name.is_none());
    let note = "found no header; if the first row names the arms, add `header = true`";
    finish(samples, file, is_unnamed.then(|| note.to_owned()))
}

/// Reads a table with an arm and a reward in each row. The arms come in the order of their names.
pub(super) fn read_long(
    file: &mut DataFile,
    [arms, rewards]: [usize; 2],
    weighting: Option<Weighting>,
) -> Result<Vec<Sample>> {
    let (mut groups, mut cells) = (Groups::new("arm", limits::ARMS), 0);
    let mut samples: Vec<Sample> = Vec::new();
    while file.advance()? {
        if let Some(place) = groups.in_row(file, arms)? {
            if place == samples.len() {
                samples.push(Sample::new(Some(groups.name(place))));
            }
            samples[place].take(file, rewards, weighting, &mut cells)?;
        }
    }
    if let Some(place) = (samples.iter()).position(|own| own.worth.count > 0.0 && own.len() == 0) {
        let name = samples[place].title(place);
        return Err(file.fault(format!(
            "every row of arm {name} has a weight of 0 in `weight_column`, so none can be drawn"
        )));
    }
    let order = groups.in_order(|place| samples[place].len() > 0);
    let order = order.map_err(|fault| file.fault(fault))?.into_iter();
    let ordered = order.map(|it| std::mem::take(&mut samples[it])).collect();
    // What is left is R's NA,NA.
    groups.unnamed += samples.iter().map(|sample| sample.missing).sum::<u64>();
    finish(ordered, file, groups.note())
}

/// Sorts the values, and makes the notes, among which is any `remark`.
fn finish(
    mut samples: Vec<Sample>,
    file: &mut DataFile,
    remark: Option<String>,
) -> Result<Vec<Sample>> {
    for (index, sample) in samples.iter_mut().enumerate() {
        if sample.len() == 0 {
            return Err(file.fault(format!("arm {} has no values", sample.title(index))));
        }
        sample.values.sort_unstable_by(f64::total_cmp);
        (sample.weighted).sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    }
    // Naming the arms keeps a column that is none from going unseen.
    let entry = |(index, own): (usize, &Sample)| format!("{} ({})", own.title(index), own.size());
    let entries = listing(samples.iter().enumerate().map(entry));
    let arms = counted(samples.len() as u64, "arm");
    file.note(format!("read {arms}: {entries}"));
    remark.into_iter().for_each(|remark| file.note(remark));
    let note = |count, arms| format!("left out {} of {arms}", counted(count, "empty or NA cell"));
    let mut gappy = (samples.iter().enumerate()).filter(|(_, sample)| sample.missing > 0);
    for (index, sample) in gappy.by_ref().take(NOTED) {
        file.note(note(sample.missing, format!("arm {}", sample.title(index))));
    }
    if let rest @ 1.. = gappy.map(|(_, sample)| sample.missing).sum::<u64>() {
        file.note(note(rest, "the other arms".to_owned()));
    }
    Ok(samples)
}

impl Sample {
    fn new(name: Option<&str>) -> Self {
        Self {
            name: name.map(|name| name.replace(char::is_control, " ")),
            ..Self::default()
        }
    }

    fn len(&self) -> usize {
        self.values.len() + self.weighted.len()
    }

    /// How much it holds, in words. Unequal weights are worth (Σw)²/Σw² equal ones.
    fn size(&self) -> String {
        let (count, sum) = (self.worth.count, self.worth.sum);
        let values = counted(self.values.len() as u64 + count as u64, "value");
        match (sum * sum / self.worth.squares).round() {
            effective if effective < count => {
                format!("{values}, worth {effective} of equal weight")
            }
            _ => values,
        }
    }

    /// How a message names the arm at this place.
    fn title(&self, index: usize) -> String {
        (self.name.as_ref()).map_or_else(|| (index + 1).to_string(), |name| quoted_name(name))
    }

    pub fn into_arm(self) -> Arm {
        let runs = self.values.chunk_by(|a, b| a == b);
        let atoms = runs.map(|run| (run[0], run.len() as f64));
        Arm {
            name: self.name,
            ..discrete::arm(atoms.chain(self.weighted).collect())
        }
    }

    /// Takes in `column` of the file's current row. `cells` counts the values of all the arms.
    #[inline]
    fn take(
        &mut self,
        file: &mut DataFile,
        column: usize,
        weighting: Option<Weighting>,
        cells: &mut usize,
    ) -> Result<()> {
        let Some(value) = file.number(column)? else {
            self.missing += 1;
            return Ok(());
        };
        *cells += 1;
        if value.abs() > limits::MAGNITUDE {
            let fault = format!("{value:e} is not within ±{:e}", limits::MAGNITUDE);
            return Err(file.fault_in_cell(column, fault));
        }
        Footprint::check_values(*cells).map_err(|fault| file.fault_in_cell(column, fault))?;
        match weighting
            .map(|it| it.atoms(file, column, value, &mut self.worth))
            .transpose()?
        {
            None => self.values.push(value),
            Some(None) => self.missing += 1,
            Some(Some(atoms)) => self.weighted.extend(atoms.iter().filter(|it| it.1 > 0.0)),
        }
        Ok(())
    }

    pub fn hash(&self, hash: &mut Sha256) {
        let name = self.name.as_deref().unwrap_or_default();
        for length in [name.len(), self.values.len()] {
            hash.update((length as u64).to_le_bytes());
        }
        hash.update(name);
        (self.values.iter()).for_each(|value| hash.update(value.to_le_bytes()));
        if !self.weighted.is_empty() {
            hash.update((self.weighted.len() as u64).to_le_bytes());
        }
        for (value, weight) in &self.weighted {
            hash.update([value.to_le_bytes(), weight.to_le_bytes()].as_flattened());
        }
    }
}
