//! The keys that shift, scale or turn over any law.

use std::sync::Arc;

use input::config::{Param, Section};
use input::{Result, limits};
use laws::{Affine, mapped};

use super::keys::{SCALES, numbered, short};
use super::{Arm, per_arm};

pub(super) const SHIFT: Param = Param::optional(
    "shift",
    "0",
    "a reward is shift + factor × a draw of the law: one value, or one an arm",
);
pub(super) const FACTOR: Param = Param::optional(
    "factor",
    "1",
    "multiplies each draw, before `shift`, `truncate` and `clip`; it may be negative: one value, or one an arm",
);

/// Reads [`SHIFT`] and [`FACTOR`], if either is given, and applies them to `arms`.
pub(super) fn apply(section: &mut Section, arms: Vec<Arm>) -> Result<Vec<Arm>> {
    if !section.has(&SHIFT) && !section.has(&FACTOR) {
        return Ok(arms);
    }
    let shifts: Vec<f64> = per_arm(section, &SHIFT, arms.len())?;
    let factors: Vec<f64> = per_arm(section, &FACTOR, arms.len())?;
    let maps = (shifts.into_iter().zip(factors)).map(|(shift, factor)| Affine { shift, factor });
    let mapped = maps.zip(arms).map(|(map, arm)| map_every_draw(map, arm));
    section.check(&FACTOR, numbered(mapped))
}

/// Maps `arm` and, if it is new in each run, every arm that takes its place.
fn map_every_draw(map: Affine, arm: Arm) -> Result<Arm, String> {
    let [least, most] = [SCALES.lower, SCALES.upper].map(short);
    let size = map.factor.abs();
    if size < SCALES.lower {
        let factor = short(map.factor);
        return Err(format!("must be at least {least} in size, not {factor}"));
    }
    let sd = Some(size * arm.variance.sqrt()).filter(|sd| sd.is_normal());
    let mean = Some(size * arm.mean.abs()).filter(|mean| mean.is_finite());
    if sd.is_some_and(|sd| !SCALES.contains(sd)) || mean > Some(limits::MAGNITUDE) {
        return Err(format!(
            "would take the mean past {most}, or the standard deviation outside {least} to {most}"
        ));
    }
    let mut image = map_one(map, &arm)?;
    if let Some(redraw) = arm.redraw {
        // Only what held at every mean before holds at every mean now.
        let held = |family| arm.memberships.iter().any(|own| own.family == family);
        image.memberships.retain(|member| held(member.family));
        image.variance = size * size * arm.variance;
        image.redraw = Some(Arc::new(move |rng| map_one(map, &redraw(rng)?)));
    }
    Ok(image)
}

fn map_one(map: Affine, arm: &Arm) -> Result<Arm, String> {
    let law = (arm.law.as_ref()).ok_or("this law cannot be shifted or scaled")?;
    Ok(Arm {
        name: arm.name.clone(),
        ..Arm::from(mapped(law, map))
    })
}
