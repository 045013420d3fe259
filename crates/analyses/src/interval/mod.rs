//! A confidence interval for the user's own data: the logic of `sim interval`, with no I/O.
//!
//! The settings are the keys of [`params`], in a [`Document`].
//!
//! ```
//! use sim::interval::{Query, Rows};
//! use sim::{Document, Registry};
//!
//! let settings = Document::parse("settings", "family = 'bernoulli'\ndelta = 0.1")?;
//! let query = Query::new(&settings, &Registry::default())?;
//! let answer = query.of_values([1.0, 0.0, f64::NAN, 1.0], Rows::Last)?;
//! assert_eq!(answer.table().counts("n")?, [3]);
//! # Ok::<(), sim::Error>(())
//! ```

mod answer;
mod grouped;
mod path;
mod sample;
mod sums;
mod totals;

use bounds::fit::Premise;
use bounds::validity::Holds;
use bounds::{Bound, Delta, Side, Tally};
use catalog::bound::BoundLookup;
use catalog::bound::quantile::{self, QUANTILE};
use catalog::bound::sequence::{self, INTERSECT, SIDE, Sequence};
use catalog::bound::{self, Context, DELTA, FAMILY};
use catalog::family::screen::{self, MISSPECIFIED, Screen};
use catalog::fault;
use input::config::{Document, Param, Section, distinct};
use input::{Error, Result};
use output::text::counted;

pub use answer::Answer;
pub(crate) use answer::{estimate_row, thinned};
pub use grouped::Answers;
pub use sample::{Rows, Sample};
pub use sums::SUMS;

const BOUND: Param = Param::optional(
    "bound",
    "\"bregman\"",
    "the bound; `sim list` describes each",
);

const SD: Param = Param::required(
    "sd",
    "the known standard deviation, or a bound on it; without one, use the family gaussian-joint for Gaussian data, the bound universal-portfolio for any data in a known range, or the bound asymptotic for data of unknown law",
);

/// Every key that a [`Query`] may read: its own, and then those of the registry's bounds.
pub fn params(registry: &dyn BoundLookup) -> Vec<Param> {
    let own = [
        FAMILY,
        BOUND,
        QUANTILE,
        DELTA,
        SIDE,
        INTERSECT,
        MISSPECIFIED,
        SD,
    ];
    let theirs = registry
        .bounds()
        .params()
        .chain(registry.families().params());
    distinct(&own, SUMS.iter().chain(theirs).copied())
}

/// A bound whose settings have passed every check.
#[derive(Clone)]
pub struct Query {
    sequence: Sequence,
    /// What the interval is for, in words.
    parameter: String,
    label: String,
    delta: Delta,
    side: Option<Side>,
    burn_in: Option<u64>,
    sums: Option<Tally>,
    premise: Option<Premise>,
    screen: Screen,
}

impl Query {
    /// Reads the keys of [`params`].
    pub fn new(settings: &Document, registry: &dyn BoundLookup) -> Result<Self> {
        let others = [&[BOUND, QUANTILE], &SUMS[..]].concat();
        let coins = screen::for_coins(settings, registry, &others)?;
        let settings = without_needless_mean(coins.as_ref().unwrap_or(settings));
        let mut section = Section::root(&settings);
        section.allow(&params(registry))?;
        let context = Context {
            arms: &[],
            horizon: None,
            delta: section.get(&DELTA)?,
            side: sequence::side(&mut section)?,
            rescales: false,
            registry,
        };
        let quantile = section.has(&QUANTILE).then(quantile::entry);
        let entry = match &quantile {
            Some(entry) => entry,
            None => registry.bounds().select(&mut section, &BOUND, None)?,
        };
        if section.has(&FAMILY) && !entry.takes(FAMILY.name) {
            let (name, assumes) = (entry.name, entry.build.assumes);
            let fault = format!("{name} takes no family, since it assumes {assumes}; remove it");
            return Err(section.fault(&FAMILY, fault));
        }
        if section.names(&FAMILY, "gaussian") {
            section.require(&SD)?;
        }
        let screen = Screen::read(&mut section, coins.is_some())?;
        section.start_label();
        let blueprint = (entry.build.read)(&mut section, &context)?;
        let sequence = Sequence::read(&mut section, &blueprint, &context, false)?;
        let label = section.default_label(entry.title);
        let sums = sums::read(&mut section, &sequence)?;
        if sums.is_some() && blueprint.design.burn_in.is_none() {
            let fault = "sums do not show the skewness, which sets the burn-in; give the \
                observations, or a `burn_in` of 100 + 50 times the square of the skewness that you expect";
            return Err(Error::Input(fault.to_owned()));
        }
        section.finish()?;
        if let Some((tally, bound)) = sums.zip(sequence.method.bound()) {
            fault::guard(|| bound.interval(&tally, context.delta))?;
        }
        Ok(Self {
            sequence,
            parameter: match settings.values().get(QUANTILE.name) {
                Some(p) => format!("{p} quantile"),
                None => blueprint.design.parameter.name.to_owned(),
            },
            label,
            delta: context.delta,
            side: context.side,
            burn_in: blueprint.design.burn_in,
            sums,
            premise: blueprint.assumption.premise,
            screen,
        })
    }

    /// A note if the bound may miss more often than δ, over one look or over `many_looks`, or else
    /// if its one end is conservative.
    pub fn caveat(&self, many_looks: bool) -> Option<String> {
        let label = &self.label;
        let Some(holds) = self.sequence.holds else {
            return Some(format!(
                "{label} is unproven, so it may miss more often than δ"
            ));
        };
        if holds == Holds::InTheLimit || (holds == Holds::AtOneTime && many_looks) {
            let holds = bound::when(holds);
            return Some(format!(
                "{label} holds only {holds}, so it may miss more often than δ"
            ));
        }
        (self.sequence.caveat).map(|caveat| format!("{label} {caveat}"))
    }
}

/// Hands each value that is not NaN to `push`, with its row from 1. Returns a note on the others.
pub fn feed(
    values: impl IntoIterator<Item = f64>,
    mut push: impl FnMut(u64, f64) -> Result<(), bounds::Error>,
) -> Result<Option<String>> {
    let mut missing = 0;
    for (row, value) in (1..).zip(values) {
        if value.is_nan() {
            missing += 1;
        } else if let Err(cause) = push(row, value) {
            return Err(Error::Input(format!("row {row}: {cause}")));
        }
    }
    Ok((missing > 0).then(|| format!("left out {}", counted(missing, "missing value"))))
}

/// The error for data whose values are all missing.
pub(crate) fn no_numbers() -> Error {
    Error::Input("the data holds no numbers".to_owned())
}

/// The sum of (x − mean)² has the known mean in it already, so any value will do for that key.
fn without_needless_mean(settings: &Document) -> Document {
    const MEAN: &str = "mean";
    let (section, mut settings) = (Section::root(settings), settings.clone());
    let has_sums = SUMS.iter().any(|key| section.has(key));
    if section.names(&FAMILY, "gaussian-sd") && has_sums && !settings.values().contains_key(MEAN) {
        settings.set_argument(MEAN, 0.into());
    }
    settings
}
