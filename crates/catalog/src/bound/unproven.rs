//! What the user's own bounds share, be they formulas or written in Python.

use bounds::{Delta, Error, Interval, Stream, Support, Tally};
use formula::Kl;
use formula::bound::{Definition, WrittenBound};
use input::Result;
use input::config::{Param, Section};

use super::assume::{self, ANY_SUPPORT, Assumed, FAMILY};
use super::{Blueprint, Context, Method, tallied};
use crate::family::{self, Assumption};
use crate::{fault, written};

/// What tables say of such a bound, in place of when it holds.
pub const UNPROVEN: &str = "unproven";

const ONE_SIDED: Param = Param::optional(
    "one_sided",
    "false",
    "it is written for one end, so an interval with two gives it δ/2; otherwise it gets δ, and must cover both",
)
.shown_as("one-sided");

/// What a bound that has no theorem takes for granted.
pub struct Unproven {
    support: Support,
    /// One for each source.
    kls: Vec<Kl>,
    assumption: Assumption,
}

impl Unproven {
    /// The keys of such a bound: `own`, and then those that are read here.
    pub fn params(own: &[Param]) -> Vec<Param> {
        family::params(&[own, &[ONE_SIDED, ANY_SUPPORT]].concat())
    }

    /// Reads the family, if the bound `uses_kl` or one is named, and otherwise the support.
    pub fn read(section: &mut Section, context: &Context, uses_kl: bool) -> Result<Self> {
        let (kls, assumption) = if uses_kl || section.has(&FAMILY) {
            let Assumed {
                models, assumption, ..
            } = assume::families_in_true_units(section, context)?;
            (section.check(&FAMILY, written::kls(&models))?, assumption)
        } else {
            let assumption = assume::any_support(section, context)?.assumption;
            (vec![Kl::Bernoulli; context.sources()], assumption)
        };
        let Interval { lower, upper } = assumption.support;
        Ok(Self {
            support: section.check(&FAMILY, Support::new(lower, upper))?,
            kls,
            assumption,
        })
    }

    /// The range of the observations.
    pub fn support(&self) -> Support {
        self.support
    }

    /// The bound that has this radius or evidence.
    pub fn written(self, section: &mut Section, definition: Definition) -> Result<Blueprint> {
        let one_sided: bool = section.get(&ONE_SIDED)?;
        let bound = WrittenBound::new(definition, self.support, !one_sided, fault::raise);
        let each = family::map_alike(&self.kls, |kl| Ok(bound.in_family(kl)))?;
        let mut blueprint = self.following(tallied(each.clone(), Ok)?);
        blueprint.design.written = each;
        Ok(blueprint)
    }

    /// The bound whose streams `start` makes.
    pub fn sequential<S: Stream + Clone + Send + Sync + 'static>(
        self,
        start: impl Fn(Delta) -> std::result::Result<S, Error> + Send + Sync + 'static,
    ) -> Blueprint {
        let methods = vec![Method::sequential(Tally::mean, start); self.kls.len()];
        self.following(methods)
    }

    fn following(self, methods: Vec<Method>) -> Blueprint {
        let mut blueprint = Blueprint::new(methods, family::Parameter::MEAN);
        blueprint.design.is_proven = false;
        let caveat = "The bound is unproven: no theorem keeps its chance of a miss under δ.";
        blueprint.assuming(self.assumption).caveat(caveat)
    }
}
