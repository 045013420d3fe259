//! E-values and p-values for the user's own data, from the martingale behind the Bregman set.
//!
//! ```
//! use sim::evidence::Test;
//! use sim::{Document, Registry};
//!
//! let settings = Document::parse("settings", "family = 'bernoulli'\nnull = 0.5")?;
//! let (table, _note) = Test::new(&settings, &Registry::default())?.of_values([1.0; 20], false)?;
//! assert!(table.reals("p_value")?[0] < 1e-4);
//! # Ok::<(), sim::Error>(())
//! ```

use bounds::fit::{Moments, Premise};
use bounds::{AnyBound, Assessment, Bound, Bregman, Delta, Model, Stream, Tallied, Tally};
use catalog::bound::BoundLookup;
use catalog::bound::C;
use catalog::family::for_data;
use catalog::family::screen::{self, RESCALE, Screen};
use catalog::with_families;
use input::Result;
use input::config::{Document, Param, Section};
use output::Table;

use crate::interval::{feed, no_numbers};

const NULL: Param = Param::required("null", "the value of the family's parameter to test");

type Assessor = dyn Fn(&Tally) -> Result<Assessment, bounds::Error> + Send;

/// A test of one value of a family's parameter, which is valid at any stopping time.
pub struct Test {
    /// It checks and tallies the observations. Its interval is never asked for.
    sample: Tallied<AnyBound>,
    assess: Box<Assessor>,
    premise: Option<Premise>,
    screen: Screen,
}

impl Test {
    /// Reads `null`, `c`, `misspecified`, `family` and that family's own keys.
    pub fn new(settings: &Document, registry: &dyn BoundLookup) -> Result<Self> {
        let coins = screen::for_coins(settings, registry, &[])?;
        let mut section = Section::root(coins.as_ref().unwrap_or(settings));
        section.allow(&for_data::params(&[NULL, C], registry))?;
        let (families, _) = for_data::read(&mut section, registry)?;
        let premise = families.premise();
        let screen = Screen::read(&mut section, coins.is_some())?;
        let (c, null) = (section.get(&C)?, section.get(&NULL)?);
        let (bound, assess): (_, Box<Assessor>) = with_families!(families, |each| {
            let bound = section.check(&C, Bregman::new(each[0], c))?;
            let assess = move |tally: &Tally| bound.assess(tally, null);
            (AnyBound::new(bound), Box::new(assess))
        });
        section.check(&NULL, assess(&Tally::default()))?;
        section.finish()?;
        let sample = bound.stream(Delta::new(0.5).expect("it is between 0 and 1"));
        Ok(Self {
            sample,
            assess,
            premise,
            screen,
        })
    }

    /// The columns `n`, `e_value`, `log_e_value` and `p_value`, after the last of `values`, or for a
    /// `path` after each. NaN stands for a missing value, which is left out and counted in the note.
    pub fn of_values(
        mut self,
        values: impl IntoIterator<Item = f64>,
        path: bool,
    ) -> Result<(Table, Option<String>)> {
        let (mut sizes, mut rows, mut moments) = (Vec::new(), Vec::new(), Moments::default());
        let mut add_row = |tally: &Tally| {
            let found = (self.assess)(tally).expect("the null has been checked");
            sizes.push(tally.n as u64);
            rows.push([found.e_value(), found.log_martingale, found.p_value()]);
        };
        let note = feed(values, |_, value| {
            self.screen.admit(value)?;
            self.sample.update(value)?;
            moments.push(self.sample.bound().statistic(value));
            if path {
                add_row(self.sample.tally());
            }
            Ok(())
        })?;
        if self.sample.tally().n == 0.0 {
            return Err(no_numbers());
        }
        let misfit = self.premise.and_then(|premise| premise.misfit(&moments));
        self.screen.judge(misfit, RESCALE)?;
        if !path {
            add_row(self.sample.tally());
        }
        let table = Table::new("evidence").with("n", sizes);
        Ok((
            table.with_rows(["e_value", "log_e_value", "p_value"], &rows),
            note,
        ))
    }
}
