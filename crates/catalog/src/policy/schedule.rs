//! The `delta` key of the optimistic policies.

use std::sync::Arc;

use bounds::Delta;
use input::Result;
use input::config::{Param, Section, Setting, Value, advice};
use policies::{DeltaFormula, Schedule};

/// The key that [`Optimism::read`](super::optimism::Optimism::read) reads.
pub const DELTA: Param = Param::optional(
    "delta",
    "\"1/t\"",
    "δ: a number between 0 and 1, or a formula in t, n, T and K, such as \"1/T\", \"n/t\" or \"1/t^2\"",
)
.shown_as("δ");

const NAMED: [(&str, Schedule); 5] = [
    ("1/t", Schedule::Time),
    ("1/T", Schedule::Horizon),
    ("n/t", Schedule::PullsOverTime),
    ("Kn/t", Schedule::ShareOfTime),
    ("Kn/T", Schedule::PullsOverHorizon),
];

/// A [`Schedule`] that owns its formula.
#[derive(Clone, Debug)]
pub enum OwnedSchedule {
    /// One that needs no formula.
    BuiltIn(Schedule<'static>),
    /// The user's own.
    Formula(Arc<DeltaFormula>),
}

impl OwnedSchedule {
    pub(super) fn read(section: &mut Section, arms: usize, horizon: u64) -> Result<Self> {
        let text = match section.get(&DELTA)? {
            Written::BuiltIn(schedule) => return Ok(Self::BuiltIn(schedule)),
            Written::Formula(text) => text,
        };
        let formula = DeltaFormula::scope(arms, horizon).compile(&text);
        let formula = section.check(&DELTA, formula.map_err(|error| error.explain(advice)))?;
        Ok(match formula.constant() {
            Some(delta) => {
                Self::BuiltIn(Schedule::Fixed(section.check(&DELTA, Delta::new(delta))?))
            }
            None => Self::Formula(Arc::new(
                section.check(&DELTA, DeltaFormula::new(&formula, arms, horizon))?,
            )),
        })
    }

    /// The schedule to give a policy.
    pub fn get(&self) -> Schedule<'_> {
        match self {
            Self::BuiltIn(schedule) => *schedule,
            Self::Formula(formula) => Schedule::Formula(formula),
        }
    }
}

/// The key's value, before the arms and the horizon are known.
enum Written {
    BuiltIn(Schedule<'static>),
    Formula(String),
}

impl Setting for Written {
    fn read(value: &Value) -> std::result::Result<Self, String> {
        let Some(text) = value.as_str().filter(|text| text.parse::<f64>().is_err()) else {
            let delta = Delta::new(f64::read(value)?).map_err(|cause| cause.to_string())?;
            return Ok(Self::BuiltIn(Schedule::Fixed(delta)));
        };
        // The case of the last letter is all that tells the round from the horizon.
        let typed = text.replace([' ', '*'], "").replace('k', "K");
        let found = NAMED.iter().find(|(name, _)| *name == typed);
        Ok(found.map_or_else(
            || Self::Formula(text.to_owned()),
            |&(_, schedule)| Self::BuiltIn(schedule),
        ))
    }

    fn resolved(&self) -> Value {
        match self {
            Self::Formula(text) => text.as_str().into(),
            Self::BuiltIn(Schedule::Fixed(delta)) => delta.get().resolved(),
            Self::BuiltIn(built_in) => {
                let named = NAMED.iter().find(|(_, schedule)| schedule == built_in);
                named.expect("a schedule that was read has a name").0.into()
            }
        }
    }
}
