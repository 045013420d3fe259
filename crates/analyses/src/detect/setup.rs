//! The keys of a watch, and the detector that they choose.

use bounds::change::{BregmanDetector, Detector, JointDetector};
use bounds::fit::Steps;
use bounds::saved::Saved;
use bounds::{AnyBound, Bregman, Chernoff, JointGaussian, saved_fields};
use catalog::bound::BoundLookup;
use catalog::bound::{C, DELTA};
use catalog::family::screen::{self, Screen};
use catalog::family::{self, Parameter, for_data};
use catalog::family::{JOINT, gaussian};
use catalog::with_families;
use input::Result;
use input::config::{Document, Param, Section, distinct};

const FAMILY: Param = Param::required(
    family::FAMILY.name,
    "the family of the observations, such as bernoulli (any in [0, 1]), gaussian-joint (for the mean, if the sd is unknown) or gaussian-sd (for the variance); `sim list` has the others",
);
const SD: Param = Param::required(
    gaussian::SD.name,
    "the known standard deviation, or a bound on it, for the gaussian family; without one, use the family gaussian-joint",
);
const FALSE_ALARM: Param = Param {
    doc: "δ: the probability of any alarm on data that never changes",
    ..DELTA
};

/// Every key that a [`Watch`](super::Watch) may read.
pub fn params(registry: &dyn BoundLookup) -> Vec<Param> {
    let theirs = for_data::params(&[], registry);
    distinct(&[FAMILY, FALSE_ALARM, C, SD], theirs)
}

pub(super) trait SavedDetector: Detector + Saved + Send + Sync {}

impl<D: Detector + Saved + Send + Sync> SavedDetector for D {}

/// A detector, and the checks of the data that it is shown.
pub(super) struct Setup {
    pub detector: Box<dyn SavedDetector>,
    pub model: AnyBound,
    pub parameter: Parameter,
    pub screen: Screen,
    pub steps: Steps,
}

impl Setup {
    pub fn read(settings: &Document, registry: &dyn BoundLookup) -> Result<Self> {
        let coins = screen::for_coins(settings, registry, &[])?;
        let mut section = Section::root(coins.as_ref().unwrap_or(settings));
        section.allow(&params(registry))?;
        let names = registry.families().entries().iter().map(|entry| entry.name);
        let names: Vec<_> = names.chain([JOINT]).map(|name| (name, name)).collect();
        let name = section.choice(&FAMILY, None, &names)?;
        let screen = Screen::read(&mut section, coins.is_some())?;
        let (c, delta) = (section.get(&C)?, section.get(&FALSE_ALARM)?);
        let setup = if name == JOINT {
            Self {
                detector: Box::new(section.check(&C, JointDetector::new(c, delta))?),
                model: AnyBound::new(section.check(&C, JointGaussian::new(c))?),
                parameter: Parameter::MEAN,
                screen,
                steps: Steps::gaussian(),
            }
        } else {
            if name == "gaussian" {
                section.require(&SD)?;
            }
            let (families, parameter) = for_data::read(&mut section, registry)?;
            with_families!(families, |each| {
                let bound = section.check(&C, Bregman::new(each[0], c))?;
                Self {
                    detector: Box::new(BregmanDetector::new(bound, delta)),
                    model: AnyBound::new(Chernoff::new(each[0])),
                    parameter,
                    screen,
                    steps: Steps::new(each[0]),
                }
            })
        };
        section.finish()?;
        Ok(setup)
    }
}

impl Saved for Setup {
    saved_fields!(detector, steps);
}
