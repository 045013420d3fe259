//! The bounds ψ on a log-moment-generating function, and the one place that turns their names into types.

use bounds::fit::Premise;
use bounds::psi::{SubChiSquare, SubGamma, SubGaussian, SubPoisson};
use bounds::{Family, Interval, SubPsi, Support};
use input::Result;
use input::config::{Param, Positive, Section};

use super::Context;
use super::assume::{self, Assumed, SUPPORT};
use crate::arms::Arm;
use crate::family::{Assumption, chi_square, gaussian};

pub(super) const PSI: Param = Param::derived(
    "psi",
    "what suits the arms; for data, \"gaussian\"",
    "ψ: \"gaussian\" (with sd), \"bounded\" (support), \"bennett\" or \"bernstein\" (support and sd), or \"chi-square\" (degrees)",
)
.shown_as("ψ");
const SD: Param = Param::derived(
    assume::SD.name,
    "the arms' own",
    "the sub-Gaussian constant; under Bennett's or Bernstein's ψ, a number that the standard deviation does not pass",
);
const DEGREES: Param = Param::derived(
    "degrees",
    "the arms' own",
    "the k of the χ²(k) whose tails the observations' do not pass",
);
/// The keys that [`read`] reads.
pub(super) const PARAMS: [Param; 4] = [PSI, SD, SUPPORT, DEGREES];

/// One sub-ψ model for each arm.
pub(super) enum Psis {
    Gaussian(Vec<SubPsi<SubGaussian>>),
    Bennett(Vec<SubPsi<SubPoisson>>),
    Bernstein(Vec<SubPsi<SubGamma>>),
    ChiSquare(Vec<SubPsi<SubChiSquare>>),
}

/// Evaluates an expression with the vector inside a [`Psis`], whatever its type.
macro_rules! with_psis {
    ($psis:expr, |$each:ident| $body:expr) => {
        match $psis {
            $crate::bound::psi::Psis::Gaussian($each) => $body,
            $crate::bound::psi::Psis::Bennett($each) => $body,
            $crate::bound::psi::Psis::Bernstein($each) => $body,
            $crate::bound::psi::Psis::ChiSquare($each) => $body,
        }
    };
}
pub(super) use with_psis;

/// Reads the keys of one ψ.
type Reader = fn(&mut Section, &Context) -> Result<Assumed<Psis>>;

/// Reads [`PSI`] and that ψ's own keys.
pub(super) fn read(section: &mut Section, context: &Context) -> Result<Assumed<Psis>> {
    let all = |holds: fn(&Arm) -> bool| !context.arms.is_empty() && context.arms.iter().all(holds);
    let default = if all(|arm| degrees(arm).is_some()) {
        "chi-square"
    } else if all(|arm| arm.support.width().is_finite()) {
        "bounded"
    } else {
        "gaussian"
    };
    let readers: [(&str, Reader); 5] = [
        ("gaussian", sub_gaussian),
        ("bounded", bounded),
        ("bennett", bennett),
        ("bernstein", bernstein),
        ("chi-square", sub_chi_square),
    ];
    section.choice(&PSI, Some(default), &readers)?(section, context)
}

/// Turns each arm's known parameters into its model, and blames `key` for a refusal.
fn convert<K, P>(
    known: Assumed<Vec<K>>,
    (section, key): (&Section, &Param),
    model: fn(K) -> std::result::Result<P, bounds::Error>,
    variant: fn(Vec<P>) -> Psis,
) -> Result<Assumed<Psis>> {
    let models = known
        .models
        .into_iter()
        .map(|known| section.check(key, model(known)));
    Ok(Assumed::for_mean(
        variant(models.collect::<Result<_>>()?),
        known.assumption,
    ))
}

fn sub_gaussian(section: &mut Section, context: &Context) -> Result<Assumed<Psis>> {
    let (families, assumption) = gaussian::assume(section, context.arms)?;
    let sds = families.iter().filter_map(Family::constant_sd).collect();
    let known = Assumed::for_mean(sds, assumption);
    convert(known, (section, &SD), SubPsi::gaussian, Psis::Gaussian)
}

pub(super) fn bounded(section: &mut Section, context: &Context) -> Result<Assumed<Psis>> {
    let known = assume::bounded(section, context)?;
    convert(known, (section, &SUPPORT), SubPsi::bounded, Psis::Gaussian)
}

pub(super) fn bennett(section: &mut Section, context: &Context) -> Result<Assumed<Psis>> {
    let known = assume::bounded(section, context)?.with_sd(section, context)?;
    let model = |(support, sd): (Support, f64)| SubPsi::bennett(support, sd);
    convert(known, (section, &SD), model, Psis::Bennett)
}

pub(super) fn bernstein(section: &mut Section, context: &Context) -> Result<Assumed<Psis>> {
    let known = assume::bounded(section, context)?.with_sd(section, context)?;
    let model = |(support, sd): (Support, f64)| SubPsi::bernstein(support, sd);
    convert(known, (section, &SD), model, Psis::Bernstein)
}

fn degrees(arm: &Arm) -> Option<f64> {
    arm.parameter(chi_square::NAME)
}

fn sub_chi_square(section: &mut Section, context: &Context) -> Result<Assumed<Psis>> {
    let most = context.arms.iter().filter_map(degrees).reduce(f64::max);
    let Positive(k) = section.get_or(&DEGREES, most.map(Positive))?;
    let mut assumption = Assumption::members(chi_square::NAME, Interval::REAL, context.arms);
    let passes = |most| format!("assumes at most {k} degrees of freedom, but an arm has {most}");
    assumption.breach = (assumption.breach).or(most.filter(|&most| most > k).map(passes));
    let known = Assumed::for_mean(vec![k; context.sources()], assumption)
        .resting_on(Premise::sd_at_most((2.0 * k).sqrt()));
    convert(
        known,
        (section, &DEGREES),
        SubPsi::chi_square,
        Psis::ChiSquare,
    )
}
