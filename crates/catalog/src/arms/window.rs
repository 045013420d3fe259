//! The keys that keep any law inside a window.

use std::sync::Arc;

use input::config::{Param, Range, Section};
use input::{Result, limits};
use laws::{CutError, Window};

use super::Arm;
use super::keys::{numbered, short};

pub(super) const TRUNCATE: Param = Param::derived(
    "truncate",
    "none",
    "`[low, high]`: the law given that a reward falls in there; an end may be `inf` or `-inf`",
);
pub(super) const CLIP: Param = Param::derived(
    "clip",
    "none",
    "`[low, high]`: a reward outside is moved to the nearer end",
);

/// Reads [`TRUNCATE`] or [`CLIP`], if either is given, and applies it to `arms`.
pub(super) fn apply(section: &mut Section, arms: Vec<Arm>) -> Result<Vec<Arm>> {
    let (key, kind): (_, fn(_) -> Window) = match (section.has(&TRUNCATE), section.has(&CLIP)) {
        (false, false) => return Ok(arms),
        (true, false) => (TRUNCATE, Window::Truncate),
        (false, true) => (CLIP, Window::Clip),
        (true, true) => {
            return Err(section.fault(&CLIP, "cannot be given with `truncate`; keep one of them"));
        }
    };
    let Range(ends) = section.get(&key)?;
    let laws = arms.iter().filter_map(|arm| arm.law.as_deref());
    if laws.map(Window::values_to_list).sum::<f64>() > limits::ATOMS as f64 {
        let fault = format!(
            "these Poisson arms would have over {:e} likely values",
            limits::ATOMS
        );
        return Err(section.fault(&key, fault));
    }
    let cut = arms.into_iter().map(|arm| cut_every_draw(kind(ends), arm));
    section.check(&key, numbered(cut))
}

/// Cuts `arm` and, if it is new in each run, every arm that takes its place.
fn cut_every_draw(window: Window, mut arm: Arm) -> Result<Arm, String> {
    let Some(redraw) = arm.redraw.take() else {
        return cut(window, arm);
    };
    // What the variance cannot pass after the cut, at any of the arm's means.
    let ceiling = match &arm.law {
        Some(law) if window.never_raises_variance(law.as_ref()) => arm.variance,
        _ => f64::INFINITY,
    };
    if !window.holds(arm.support) {
        arm = cut(window, arm)?;
        let by_constant = arm.sub_gaussian.map_or(f64::INFINITY, |sd| sd * sd);
        arm.variance = arm.variance.max(ceiling).min(by_constant);
    }
    arm.redraw = Some(Arc::new(move |rng| cut(window, redraw(rng)?)));
    Ok(arm)
}

fn cut(window: Window, arm: Arm) -> Result<Arm, String> {
    if window.holds(arm.support) {
        return Ok(arm);
    }
    let law = arm.law.ok_or(CutError::NoDensity);
    match law.and_then(|law| window.cut(&law)) {
        Ok(law) => Ok(Arm {
            name: arm.name,
            ..Arm::from(law)
        }),
        Err(CutError::NoDensity) => Err("this law cannot be cut".to_owned()),
        Err(CutError::NoMass) => {
            let [low, high] = [window.ends().lower, window.ends().upper].map(short);
            Err(format!("its law has no mass between {low} and {high}"))
        }
    }
}
