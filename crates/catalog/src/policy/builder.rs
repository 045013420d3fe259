//! What a policy's entry is made of.

use bounds::{Delta, Interval};
use input::Result;
use input::config::{Param, Section};
use laws::Risk;
use policies::AnyPolicy;

use super::strategy::{Borrowing, Strategy};
use crate::arms::{Arm, LinearArms};
use crate::bound::BoundLookup;
use crate::family::Assumption;
use crate::{Catalog, blueprint};

/// Makes a policy's blueprint from its `[[policy]]` table.
pub type PolicyBuilder = dyn Fn(&mut Section, &Problem) -> Result<Blueprint> + Send + Sync;

/// The part of the registry that names policies, and the bounds and families that they use.
pub trait PolicyLookup: BoundLookup {
    /// The values of `type` in `[[policy]]`.
    fn policies(&self) -> &Catalog<PolicyBuilder>;
}

/// What the builder of a policy or a best-arm rule may know.
pub struct Problem<'a> {
    /// The arms, for their number and their known parameters. Reading their means is cheating.
    pub arms: &'a [Arm],
    /// The shape of their features, if they have any. Reading θ is cheating too.
    pub linear: Option<&'a LinearArms>,
    /// The δ of a linear policy's set, if the experiment fixes it.
    pub delta: Option<Delta>,
    /// The number of rounds in a run, or the most that a best-arm rule may take.
    pub horizon: u64,
    /// The last round before each change of the arms. A tuning may count them, and only an oracle
    /// may know when they come.
    pub changes: &'a [u64],
    /// What ranks the arms and counts the regret, unless the mean does.
    pub risk: Option<Risk>,
    /// The registry, for the families, bounds and policies that it is built on.
    pub registry: &'a dyn PolicyLookup,
}

/// A configured policy.
pub type Blueprint = blueprint::Blueprint<Design>;

/// How a policy is started, and what must be known to run it and to judge its regret.
pub struct Design {
    /// What starts it.
    pub strategy: Box<dyn Strategy>,
    /// At most the chance that a run settles on a wrong arm for good.
    pub settling_chance: f64,
    /// What that theorem ranks the arms by, unless it is the mean.
    pub(crate) seeks: Option<Risk>,
    /// The number of its random stream, which is 0 for the shared one.
    pub stream: u64,
    /// How it adds up rewards.
    pub sums: Sums,
    /// Whether it is shown coin flips in place of rewards.
    pub flips: bool,
    /// Whether any bound in it has a theorem.
    pub(crate) is_proven: bool,
    /// Whether that bound keeps the promises of the fast loop.
    pub may_skip: bool,
}

/// How a policy adds up rewards, which decides what becomes of arms far from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sums {
    /// It keeps no plain running sum of the true rewards that we know of, and needs no origin.
    Unknown,
    /// It keeps such sums of the true rewards, and is refused where they would lose the digits.
    Raw,
    /// Adding a constant to all rewards changes no choice, so it is shown them less an origin.
    Centred,
}

impl Blueprint {
    /// A policy that assumes nothing about rewards.
    pub fn new(strategy: impl Strategy + 'static) -> Self {
        Self::of(Design {
            strategy: Box::new(strategy),
            settling_chance: 1.0,
            seeks: None,
            stream: 0,
            sums: Sums::Unknown,
            flips: false,
            is_proven: true,
            may_skip: true,
        })
    }

    /// As [`new`](Self::new), for a policy that borrows these `parts` in each run.
    pub fn borrowing<T: Send + Sync + 'static>(parts: T, start: fn(&T) -> AnyPolicy<'_>) -> Self {
        Self::new(Borrowing(parts, start))
    }

    pub(crate) fn summing(mut self, sums: Sums) -> Self {
        self.design.sums = sums;
        self
    }

    /// [`assuming`](Self::assuming), for a policy that adds up rewards as its family does. Of the
    /// families, the Gaussian ones alone cover the whole line, and they do not depend on where zero is.
    pub(crate) fn summing_under(self, assumption: Assumption) -> Self {
        let sums = match assumption.support {
            Interval::REAL => Sums::Centred,
            _ => Sums::Raw,
        };
        self.assuming(assumption).summing(sums)
    }

    /// Says that a theorem keeps it from settling on a wrong arm for good. Without this, the
    /// interval for its mean regret allows for such a run even if none was seen.
    pub fn keeps_exploring(self) -> Self {
        self.settling_at_most(0.0)
    }

    /// [`keeps_exploring`](Self::keeps_exploring), if the theorem `applies`.
    pub(crate) fn keeps_exploring_if(self, applies: bool) -> Self {
        self.settling_at_most(f64::from(!applies))
    }

    /// Says that the arm which it seeks is the best by `risk`, and not by the mean. What it says of
    /// settling counts only if the experiment ranks the arms in the same way.
    pub fn seeking(mut self, risk: Risk) -> Self {
        self.design.seeks = risk.unless_mean();
        self
    }

    /// Says that a theorem bounds the chance that a run settles on a wrong arm for good.
    pub fn settling_at_most(mut self, chance: f64) -> Self {
        self.design.settling_chance = chance;
        self
    }
}

/// The value of a key that lies from 0 to 1. `derived` is the default of a key that has no fixed one.
pub fn probability(section: &mut Section, param: &Param, derived: Option<f64>) -> Result<f64> {
    up_to(section, param, derived, 1.0)
}

/// The same, from 0 to `most`.
pub(super) fn up_to(
    section: &mut Section,
    param: &Param,
    derived: Option<f64>,
    most: f64,
) -> Result<f64> {
    let value = section.get_or(param, derived)?;
    if (0.0..=most).contains(&value) {
        return Ok(value);
    }
    let range = match most {
        f64::INFINITY => "0 or more".to_owned(),
        _ => format!("from 0 to {most}"),
    };
    Err(section.fault(param, format!("must be {range}, not {value}")))
}
