//! What bounds take as known: each key defaults to the arms' own value, and is checked against it.

use bounds::fit::Premise;
use bounds::{Delta, Interval, Model, Stream, Support, Tally};
use input::config::{Param, PerArm, Positive, Section};
use input::{Result, limits};

use super::{Blueprint, Context, Method};
use crate::Entry;
use crate::arms::{Arm, hull, suits_unit_range};
use crate::family::{self, Assumption, Families, FamilyBuilder, Parameter};

/// The key that names a bound's family.
pub const FAMILY: Param = Param::derived(
    family::FAMILY.name,
    "the arms' own",
    "the family of the observations, such as bernoulli (any in [0, 1]) or gaussian-joint (Gaussian data of unknown sd); `sim list` has them all",
);
pub(super) const SUPPORT: Param = Param::derived(
    "support",
    "[0, 1], or the arms' joint range if that is not within it or is under 0.001 wide",
    "[a, b]: the least and the greatest possible observation",
);
pub(super) const ANY_SUPPORT: Param = Param::derived(
    SUPPORT.name,
    "the arms' range, or else the whole line",
    "[a, b]: the least and the greatest possible observation, which may be -inf and inf",
);
pub(super) const SD: Param = Param::derived(
    "sd",
    "the arms' own",
    "a number that the standard deviation is known not to pass",
);

/// Families, what they estimate, and whether the arms are in them.
pub(super) struct Assumed<T> {
    pub models: T,
    pub parameter: Parameter,
    pub assumption: Assumption,
}

impl<T> Assumed<T> {
    /// The bound whose `methods` are made from the models.
    pub fn bound(self, methods: impl FnOnce(T) -> Result<Vec<Method>>) -> Result<Blueprint> {
        Ok(Blueprint::new(methods(self.models)?, self.parameter).assuming(self.assumption))
    }

    /// The same, for a bound that data can contradict in this way.
    pub fn resting_on(mut self, premise: Premise) -> Self {
        self.assumption.premise = Some(premise);
        self
    }

    pub fn for_mean(models: T, assumption: Assumption) -> Self {
        Self {
            models,
            parameter: Parameter::MEAN,
            assumption,
        }
    }
}

/// Reads `family` and that family's own keys.
pub(super) fn families(section: &mut Section, context: &Context) -> Result<Assumed<Families>> {
    let default = default_family(section, context);
    let entry = family::other_than_joint(section, context.registry, default)?;
    families_of(entry, section, context)
}

/// As [`families`], for a bound that a user has written for the rewards as they are.
pub(super) fn families_in_true_units(
    section: &mut Section,
    context: &Context,
) -> Result<Assumed<Families>> {
    let rescales = false;
    families(
        section,
        &Context {
            rescales,
            ..*context
        },
    )
}

/// The family of a bound whose `section` names none.
pub(super) fn default_family(section: &Section, context: &Context) -> Option<&'static str> {
    match context.rescales {
        true => family::rescaled::default_family(section, context.arms),
        false => family::default_family(context.arms),
    }
}

/// Reads the keys of a family that has been chosen.
pub(super) fn families_of(
    entry: &Entry<FamilyBuilder>,
    section: &mut Section,
    context: &Context,
) -> Result<Assumed<Families>> {
    let (models, mut assumption) = match context.rescales {
        true => family::rescaled::read(entry, section, context.arms)?,
        false => (entry.build.read)(section, context.arms)?,
    };
    assumption.premise = models.premise();
    // Several arms are there to be ranked.
    if context.arms.len() > 1 {
        models.check_order(section)?;
    }
    Ok(Assumed {
        models,
        parameter: entry.build.estimates,
        assumption,
    })
}

/// The same `model` for the mean of each arm, which must all be in `family`.
pub(super) fn members<M: Clone>(
    model: M,
    family: &'static str,
    support: Interval,
    context: &Context,
) -> Assumed<Vec<M>> {
    let assumption = Assumption::members(family, support, context.arms);
    Assumed::for_mean(vec![model; context.sources()], assumption)
}

/// One range for all the arms, since an arm's own would tell a policy about its mean.
pub(super) fn joint_support(arms: &[Arm]) -> Option<Support> {
    let joint = arms.iter().map(|arm| arm.support).reduce(hull)?;
    if suits_unit_range(joint) {
        return Some(Support::UNIT);
    }
    Support::new(joint.lower, joint.upper).ok()
}

pub(super) fn within(support: Support, context: &Context) -> Assumed<Vec<Support>> {
    let assumption = Assumption::rewards_within(support.range(), context.arms);
    Assumed::for_mean(vec![support; context.sources()], assumption)
}

/// Reads [`SUPPORT`], which must be finite.
pub(super) fn bounded(section: &mut Section, context: &Context) -> Result<Assumed<Vec<Support>>> {
    let is_finite = |support: &Support| support.range().width().is_finite();
    let default = joint_support(context.arms).filter(is_finite);
    let support = section.get_or(&SUPPORT, default.or(Some(Support::UNIT)))?;
    if !is_finite(&support) {
        return Err(section.fault(&SUPPORT, "must be finite for this bound"));
    }
    Ok(within(support, context))
}

/// Reads [`ANY_SUPPORT`].
pub(super) fn any_support(
    section: &mut Section,
    context: &Context,
) -> Result<Assumed<Vec<Support>>> {
    let default = joint_support(context.arms).unwrap_or(Support::REAL);
    Ok(within(
        section.get_or(&ANY_SUPPORT, Some(default))?,
        context,
    ))
}

impl Assumed<Vec<Support>> {
    /// The same, for a bound that estimates the variance.
    pub fn with_finite_variance(mut self, context: &Context) -> Self {
        let heavy = (context.arms.iter()).position(|arm| arm.variance.is_infinite());
        let breach = |index| format!("assumes a finite variance, but arm {} has none", index + 1);
        self.assumption.breach = self.assumption.breach.or(heavy.map(breach));
        self
    }

    /// The bound that reads the observations in order, and whose streams `start` makes.
    pub fn sequential<S: Stream + Clone + Send + Sync + 'static>(
        self,
        start: impl Fn(Support, Delta) -> std::result::Result<S, bounds::Error>
        + Copy
        + Send
        + Sync
        + 'static,
    ) -> Result<Blueprint> {
        let method = |support| Method::sequential(Tally::mean, move |delta| start(support, delta));
        self.bound(|each| Ok(each.into_iter().map(method).collect()))
    }

    /// Also reads [`SD`], and pairs each arm's support with it.
    pub fn with_sd(
        self,
        section: &mut Section,
        context: &Context,
    ) -> Result<Assumed<Vec<(Support, f64)>>> {
        /// Lets 0.4 pass for √(0.8 · 0.2).
        const ROUNDING: f64 = 1.0 + 1e-12;
        let own = |arm: &Arm| arm.variance.sqrt();
        // A constant arm has no positive sd, and any will do for it.
        let usable = |sd: f64| match sd {
            0.0 => Some(Positive(limits::MAGNITUDE.sqrt().recip())),
            _ => (sd.is_finite()).then(|| Positive(sd.max(limits::MAGNITUDE.recip()))),
        };
        let default: Option<Vec<_>> = context.arms.iter().map(own).map(usable).collect();
        let sds = section.get_or(&SD, default.filter(|sds| !sds.is_empty()).map(PerArm))?;
        let sds = section.check(&SD, sds.spread(context.sources()))?;
        let passes = |(number, (arm, &Positive(sd))): (usize, (&Arm, &Positive))| {
            let own = own(arm);
            (own > sd * ROUNDING)
                .then(|| format!("assumes an sd of at most {sd}, but arm {number} has {own}"))
        };
        let (mut assumption, mut each) =
            (self.assumption, (1..).zip(context.arms.iter().zip(&sds)));
        assumption.breach = assumption.breach.or_else(|| each.find_map(passes));
        let pairs = self.models.into_iter().zip(sds.iter().map(|sd| sd.0));
        Ok(
            Assumed::for_mean(pairs.collect(), assumption)
                .resting_on(Premise::sd_at_most(sds[0].0)),
        )
    }
}

/// A bound for a bounded mean that reads the observations in order.
pub(super) fn on_bounded_sample<S: Stream + Clone + Send + Sync + 'static>(
    section: &mut Section,
    context: &Context,
    start: fn(Support, Delta) -> std::result::Result<S, bounds::Error>,
) -> Result<Blueprint> {
    bounded(section, context)?.sequential(start)
}
