//! Rows that are totals, or that count for more than others.

use input::config::Param;
use input::data::{DataFile, Summands, check_trials};
use input::{Result, limits};

pub(super) const TRIALS_COLUMN: Param = Param::derived(
    "trials_column",
    "none",
    "with `arm_column`: each reward is a number of successes, in as many trials as this column says",
);
pub(super) const WEIGHT_COLUMN: Param = Param::derived(
    "weight_column",
    "none",
    "with `arm_column`: a row is drawn in proportion to this column",
);
pub(super) const PROPENSITY_COLUMN: Param = Param::derived(
    "propensity_column",
    "none",
    "with `arm_column`: the chance that the log had of choosing the row's arm; the row's weight is 1 over that",
);

/// The columns of the trials, the weights and the propensities.
#[derive(Clone, Copy)]
pub(super) struct Weighting(pub [Option<usize>; 3]);

/// The number of an arm's observations, and the sums of their weights and of the squares of those.
#[derive(Clone, Copy, Default)]
pub(super) struct Worth {
    pub count: f64,
    pub sum: f64,
    pub squares: f64,
}

impl Weighting {
    /// The values and weights of the current row, which has this `reward` in `column`. They are
    /// added to `worth`. `None` if a cell is missing.
    pub fn atoms(
        self,
        file: &mut DataFile,
        column: usize,
        reward: f64,
        worth: &mut Worth,
    ) -> Result<Option<[(f64, f64); 2]>> {
        let mut cell = |key: usize, check: fn(_) -> _| match self.0[key] {
            Some(own) => file.checked_number(own, check),
            None => Ok(Some(1.0)),
        };
        let cells = [
            cell(0, check_trials)?,
            cell(1, check_weight)?,
            cell(2, check_propensity)?,
        ];
        let [Some(trials), Some(weight), Some(propensity)] = cells else {
            return Ok(None);
        };
        let weight = weight / propensity;
        worth.count += trials;
        worth.sum += trials * weight;
        worth.squares += trials * weight * weight;
        if self.0[0].is_none() {
            return Ok(Some([(reward, weight), (reward, 0.0)]));
        }
        (Summands::COINS.check_total(trials, reward))
            .map_err(|fault| file.fault_in_cell(column, fault))?;
        Ok(Some([
            (1.0, reward * weight),
            (0.0, (trials - reward) * weight),
        ]))
    }
}

fn check_weight(weight: f64) -> Result<(), String> {
    let most = limits::MAGNITUDE;
    let fault = || format!("a weight must be from 0 to {most:e}, not {weight}");
    ((0.0..=most).contains(&weight).then_some(())).ok_or_else(fault)
}

fn check_propensity(chance: f64) -> Result<(), String> {
    let fault = || format!("a propensity must be over 0 and at most 1, not {chance}");
    let allowed = limits::MAGNITUDE.recip()..=1.0;
    allowed.contains(&chance).then_some(()).ok_or_else(fault)
}
