//! A bound on one sample as it grows, with the keys that shape what is reported.

use bounds::fit::BurntIn;
use bounds::validity::Holds;
use bounds::{BoxedStream, Model, Side, Stream};
use input::Result;
use input::config::{Param, Section};

use super::assume::joint_support;
use super::{Blueprint, Context, Method, when};
use crate::family::Parameter;

/// The key that [`side`] reads.
pub const SIDE: Param = Param::optional(
    "side",
    "\"both\"",
    "\"both\", or \"lower\" or \"upper\" for that end alone, which gets all of δ unless the bound holds only for both ends together",
);
/// The key that asks for the running intersection.
pub const INTERSECT: Param = Param::optional(
    "intersect",
    "false",
    "keep only the values that no earlier interval rejected, which a bound that holds at all times can afford",
)
.shown_as("intersected");

/// Reads [`SIDE`]: the only end that is wanted, or `None` for both.
pub fn side(section: &mut Section) -> Result<Option<Side>> {
    let (lower, upper) = (Some(Side::Lower), Some(Side::Upper));
    let sides = [("both", None), ("lower", lower), ("upper", upper)];
    section.choice(&SIDE, None, &sides)
}

/// The bound of a single source, ready for its first observation.
#[derive(Clone)]
pub struct Sequence {
    /// The bound, reduced to one end if that was asked for.
    pub method: Method,
    /// Clone it to follow a sample.
    pub stream: BoxedStream,
    /// When it holds, unless it is unproven.
    pub holds: Option<Holds>,
    /// Whether the stream is a running intersection.
    pub is_intersected: bool,
    /// The [caveat](Blueprint::one_end_caveat) on its end, if only one was asked for.
    pub caveat: Option<&'static str>,
}

impl Sequence {
    /// Starts the first arm's bound, and reads [`INTERSECT`]. `intersect` is that key's default,
    /// for a bound that holds at all times.
    pub fn read(
        section: &mut Section,
        blueprint: &Blueprint,
        context: &Context,
        intersect: bool,
    ) -> Result<Self> {
        let whole = &blueprint.design.methods[0];
        let method = match context
            .side
            .filter(|&side| blueprint.design.only_end != Some(side))
        {
            None => whole.clone(),
            Some(side) => whole.one_end(side).ok_or_else(|| {
                section.fault_here("this bound has no one-sided form, so `side` must be both")
            })?,
        };
        let stream = (method.stream(context.delta)).map_err(|cause| section.fault_here(cause))?;
        let stream = match blueprint.design.burn_in {
            Some(_) => stream,
            None => BurntIn::new(stream).boxed(),
        };
        // A bound that assumes no range, as Laplace's, would otherwise pay for means that the
        // others rule out for free.
        let is_open = blueprint.assumption.support.width().is_infinite();
        let stream = match joint_support(context.arms) {
            Some(support) if is_open && blueprint.design.parameter == Parameter::MEAN => {
                stream.within(support.range())
            }
            _ => stream,
        };
        let holds = blueprint.design.is_proven.then(|| stream.holds());
        let default = intersect && holds == Some(Holds::AtAllTimes);
        let is_intersected = section.get_or(&INTERSECT, Some(default))?;
        let stream = if is_intersected {
            let stream = if holds.is_some() {
                stream
            } else {
                stream.claimed_at_all_times()
            };
            let holds = when(stream.holds());
            stream.running_intersection().ok_or_else(|| {
                let fault = format!(
                    "needs a bound that holds at all times, and this one holds only {holds}"
                );
                section.fault(&INTERSECT, fault)
            })?
        } else {
            stream
        };
        Ok(Self {
            method,
            stream,
            holds,
            is_intersected,
            caveat: context.side.and(blueprint.one_end_caveat()),
        })
    }
}
