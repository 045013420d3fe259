//! What a comparison assumes of the observations, and the sequence that follows from it.

use std::sync::Arc;

use bounds::family::Bernoulli;
use bounds::fit::{Moments, Premise, is_burnt_in};
use bounds::{
    AsymptoticDifference, Contrast, Difference, Interval, Level, Model, Support, Tally, Tuning,
};
use catalog::bound::BoundLookup;
use catalog::bound::burn_in;
use catalog::family::rescaled::finite_support;
use catalog::family::screen::Screen;
use catalog::family::{FAMILY, Parameter, for_data};
use catalog::with_families;
use input::Result;
use input::config::{Param, Section};
use input::data::Summands;

pub(super) const BOUND: Param = Param::optional(
    "bound",
    "\"bregman\"",
    "bregman, which is exact for a family or a known range, or asymptotic, for the means of any laws that have a variance",
);
pub(super) const SUPPORT: Param = Param::derived(
    "support",
    "none",
    "least,greatest: compare the means of any data in this range, which you know beforehand",
);

type Statistic = dyn Fn(f64) -> Result<f64, bounds::Error> + Send + Sync;
type Compare = dyn Fn(Tuning, [Group; 2], Level) -> Result<Contrast, bounds::Error> + Send + Sync;

/// What is kept of a group's observations.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    /// It has no scatter.
    pub tally: Tally,
    /// Kept only if the method is asymptotic, or has a premise.
    pub moments: Moments,
}

#[derive(Clone)]
pub(super) struct Method {
    /// Checks an observation, and gives what it adds to its group's tally.
    pub statistic: Arc<Statistic>,
    pub compare: Arc<Compare>,
    /// What a total can be, unless the sum of the observations is not enough.
    pub summands: Option<Summands>,
    pub premise: Option<Premise>,
    pub is_asymptotic: bool,
    /// What the groups may differ in.
    pub parameter: &'static str,
}

impl Method {
    /// Reads [`BOUND`], and [`SUPPORT`] or a family.
    pub fn read(section: &mut Section, registry: &dyn BoundLookup, screen: Screen) -> Result<Self> {
        if section.choice(&BOUND, None, &[("bregman", false), ("asymptotic", true)])? {
            let fixed = burn_in(section)?;
            let compare = move |tuning, groups: [Group; 2], level| {
                let is_ready = is_burnt_in(&groups.map(|own| own.moments));
                let burn_in = fixed.unwrap_or(if is_ready { 0 } else { u64::MAX });
                let tallies = groups.map(|own| own.tally.with_scatter(own.moments.scatter()));
                Ok(AsymptoticDifference::new(tuning, burn_in)?.compare(tallies, level))
            };
            return Ok(Self {
                summands: None,
                is_asymptotic: true,
                ..Self::new(Support::REAL, screen, compare)
            });
        }
        let names = |name| section.names(&FAMILY, name);
        if names("gaussian-joint") || (names("gaussian") && !section.has(&for_data::SD)) {
            let fault = "a Gaussian comparison needs `family` gaussian and the known `sd`; for an unknown one, use only `bound` asymptotic";
            return Err(section.fault_here(fault));
        } else if section.has(&SUPPORT) && (!section.has(&FAMILY) || names("bernoulli")) {
            section.get_if_given::<String>(&FAMILY)?;
            let range = finite_support(section, &SUPPORT, Interval::UNIT)?;
            let support = section.check(&SUPPORT, Support::new(range.lower, range.upper))?;
            return Ok(Self::new(support, screen, move |tuning, groups, level| {
                let share = |tally: Tally| (tally.sum - tally.n * range.lower) / range.width();
                let tallies = groups.map(|Group { tally, .. }| {
                    Tally::new(tally.n, share(tally).clamp(0.0, tally.n))
                });
                let found = Difference::new([Bernoulli; 2], tuning)?.compare(tallies, level);
                Ok(found.scaled(range.width()))
            }));
        }
        let (families, parameter) = for_data::read(section, registry)?;
        let premise = families.premise();
        Ok(with_families!(families, |each| {
            let family = each[0];
            // A mean is in proportion to a scale. A Pareto mean may be infinite, so its shape stays.
            let (parameter, unit) = match parameter.name {
                "scale" => (Parameter::MEAN.name, family.expectation(family.mean(1.0))),
                name => (name, 1.0),
            };
            let compare = move |tuning, groups: [Group; 2], level| {
                let tallies = groups.map(|own| own.tally);
                let found = Difference::new([family; 2], tuning)?.compare(tallies, level);
                Ok(found.scaled(unit))
            };
            Self {
                premise,
                parameter,
                ..Self::new(family, screen, compare)
            }
        }))
    }

    fn new<M: Model + Copy + Send + Sync + 'static>(
        model: M,
        screen: Screen,
        compare: impl Fn(Tuning, [Group; 2], Level) -> Result<Contrast, bounds::Error>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let range = model.range();
        let statistic = move |observation| {
            screen.admit(observation)?;
            model.check(observation)?;
            Ok(model.statistic(observation))
        };
        Self {
            summands: M::SUMS_OBSERVATIONS.then(|| Summands::new(range, |x| statistic(x).is_ok())),
            statistic: Arc::new(statistic),
            compare: Arc::new(compare),
            premise: None,
            is_asymptotic: false,
            parameter: Parameter::MEAN.name,
        }
    }
}
