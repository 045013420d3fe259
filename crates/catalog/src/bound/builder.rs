//! What a bound's entry is made of.

use std::sync::Arc;

use bounds::validity::Holds;
use bounds::{AnyBound, Bound, Delta, Level, Side};
use formula::bound::WrittenBound;
use input::Result;
use input::config::{Param, Section};

use super::Method;
use crate::arms::Arm;
use crate::family::{self, FamilyLookup, Parameter};
use crate::{Catalog, Entry, blueprint};

/// Reads a bound's keys.
type Reader = dyn Fn(&mut Section, &Context) -> Result<Blueprint> + Send + Sync;

/// What a bound promises, and how to make it from its keys.
pub struct BoundBuilder<R: ?Sized + Fn(&mut Section, &Context) -> Result<Blueprint> = Reader> {
    /// When it holds, under its assumption.
    pub holds: Holds,
    /// What it assumes of the observations: a phrase that follows "assumes". Without a theorem
    /// it is empty.
    pub assumes: &'static str,
    /// Reads its keys.
    pub read: R,
}

impl BoundBuilder {
    /// The builder of a bound that has no theorem, which `read` makes through [`Unproven`](super::Unproven).
    pub fn unproven(
        read: impl Fn(&mut Section, &Context) -> Result<Blueprint> + Send + Sync + 'static,
    ) -> Arc<Self> {
        let (holds, assumes) = (Holds::InTheLimit, "");
        Arc::new(BoundBuilder {
            holds,
            assumes,
            read,
        })
    }

    /// Whether a theorem is behind it. If not, `holds` means nothing.
    pub fn is_proven(&self) -> bool {
        !self.assumes.is_empty()
    }

    /// Its assumption and its validity, as a sentence.
    pub fn promise(&self) -> String {
        if !self.is_proven() {
            return "It is unproven, and never counts as valid.".to_owned();
        }
        format!(
            "It assumes {}, and holds {}.",
            self.assumes,
            when(self.holds)
        )
    }
}

/// When a bound holds, in the words that follow "holds".
pub fn when(holds: Holds) -> &'static str {
    match holds {
        Holds::AtAllTimes => "at all times",
        Holds::AtOneTime => "at one time",
        Holds::InTheLimit => "in the limit",
    }
}

/// The part of the registry that names bounds, and the families that they assume.
pub trait BoundLookup: FamilyLookup {
    /// The values of `type` in `[[bound]]`, and of `bound` elsewhere.
    fn bounds(&self) -> &Catalog<BoundBuilder>;
}

/// What a bound's builder may know.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The sources of observations, for their number and their known parameters.
    /// There are none for a user's data, which then gets one method.
    pub arms: &'a [Arm],
    /// The most observations that a bound will see, if that is fixed beforehand.
    pub horizon: Option<u64>,
    /// The δ that tuning for a target size aims at.
    pub delta: Delta,
    /// The only end that is reported, if the interval is one-sided.
    pub side: Option<Side>,
    /// Whether the bound only ranks arms, so that it may be shown [rescaled](crate::family::rescaled) rewards.
    pub rescales: bool,
    /// The registry, for the families and for a bound that wraps another.
    pub registry: &'a dyn BoundLookup,
}

impl Context<'_> {
    /// How many methods a blueprint holds.
    pub fn sources(&self) -> usize {
        self.arms.len().max(1)
    }
}

/// A configured bound.
pub type Blueprint = blueprint::Blueprint<Design>;

/// How a bound follows the arms.
pub struct Design {
    /// One for each arm.
    pub methods: Vec<Method>,
    /// What it estimates.
    pub parameter: Parameter,
    /// The most that a stream keeps.
    pub bytes_an_observation: u64,
    pub(crate) is_proven: bool,
    /// Its only end, if it has one by nature.
    pub(super) only_end: Option<Side>,
    /// It rules nothing out in a sample smaller than this. `None` leaves that to the sample's skewness.
    pub burn_in: Option<u64>,
    /// The methods again, if they are the user's radius or evidence.
    pub(super) written: Vec<WrittenBound>,
}

impl Blueprint {
    /// A bound on `parameter` that assumes nothing, with one of `methods` for each arm.
    pub fn new(methods: Vec<Method>, parameter: Parameter) -> Self {
        Self::of(Design {
            methods,
            parameter,
            bytes_an_observation: 0,
            is_proven: true,
            only_end: None,
            burn_in: Some(0),
            written: Vec::new(),
        })
    }

    /// What must be said if only one end is used, of a bound that has no form for one end.
    /// It follows the bound's name.
    pub fn one_end_caveat(&self) -> Option<&'static str> {
        let mut bounds = self.design.methods.iter().filter_map(Method::bound);
        (self.design.is_proven && bounds.any(Bound::is_two_sided)).then_some(
            "holds for both ends together, so one end alone is conservative: it gets only part of δ",
        )
    }

    /// Says that its streams keep up to `bytes` for each observation, so that an experiment that
    /// would not fit in memory is refused.
    pub fn keeping_for_each(mut self, bytes: u64) -> Self {
        self.design.bytes_an_observation = bytes;
        self
    }

    /// Says whether the user's bound can be shown to suit a fast loop, and then gives it its hints.
    pub(crate) fn examine(&mut self, horizon: u64, highest: Level) -> bool {
        let examined = WrittenBound::examined(&self.design.written, horizon, highest);
        let methods = examined.and_then(|bounds| tallied(bounds, Ok).ok());
        methods
            .map(|methods| self.design.methods = methods)
            .is_some()
    }

    /// Each arm's bound, if they have a sufficient statistic.
    pub fn bounds(&self) -> Option<Vec<AnyBound>> {
        (self
            .design
            .methods
            .iter()
            .map(|method| method.bound().cloned()))
        .collect()
    }
}

/// A method for each arm's `model`, for a bound that has a sufficient statistic.
pub fn tallied<M: Clone + PartialEq, B: Bound + PartialEq + Send + Sync + 'static>(
    models: Vec<M>,
    bound: impl Fn(M) -> Result<B>,
) -> Result<Vec<Method>> {
    family::map_alike(&models, |model| bound(model).map(Method::tallied))
}

/// Reads the bound that `key` names, and that bound's own keys. The caller must
/// [allow](Section::allow) them, and act on a breach of the assumption.
pub fn read<'r>(
    section: &mut Section,
    key: &Param,
    context: &Context<'r>,
) -> Result<(&'r Entry<BoundBuilder>, Blueprint)> {
    let entry = context.registry.bounds().select(section, key, None)?;
    Ok((entry, (entry.build.read)(section, context)?))
}
