//! Reading one bound, and doing a run of it.

use std::sync::Arc;

use bounds::validity::Holds;
use bounds::{Interval, Tally};
use catalog::bound::Context;
use catalog::bound::sequence::{INTERSECT, Sequence};
use catalog::family::Parameter;
use input::config::{Param, Section};
use input::{Error, Result};

use super::scenario::{PATHS, Scenario, Subject};
use super::summary::Summary;
use crate::job::{LABEL, Labels, Layout, MISSPECIFIED, Pulse, Simulation, Summariser};
use crate::kind::PlannedJob;

const TYPE: Param = Param::required("type", "the bound's name");

/// The most draws between two beats.
const PULSE: u64 = 4096;
/// Before this draw the checkpoints are so close that their intervals take most of the time.
const SPARSE_CHECKPOINTS: u64 = 1000;

/// The share of a run that `n` draws are, or 0 while their time says little about the rest.
fn share(n: u64, horizon: u64) -> f64 {
    if n < SPARSE_CHECKPOINTS.min(horizon / 10) {
        return 0.0;
    }
    n as f64 / horizon as f64
}

/// Reads one `[[bound]]` table. `estimated` is the parameter of the bounds before it.
pub(super) fn read(
    section: &mut Section,
    (scenario, context, intersect): (&Arc<Scenario>, &Context, bool),
    labels: &mut Labels,
    estimated: &mut Option<Parameter>,
) -> Result<PlannedJob> {
    let entry = context.registry.bounds().select(section, &TYPE, None)?;
    let shared = [TYPE, LABEL, INTERSECT, MISSPECIFIED];
    section.allow(shared.iter().chain(&entry.params))?;
    section.start_label();
    let blueprint = (entry.build.read)(section, context)?;
    let sequence = Sequence::read(section, &blueprint, context, intersect)?;
    let kept = blueprint.design.bytes_an_observation * scenario.horizon;
    let blueprint = blueprint.keeping(kept).never_skips();
    let admitted = blueprint.admit(section, &[entry], context.registry, labels)?;
    let (mut identity, parameter) = (admitted.identity, admitted.design.parameter);
    (identity.caveats).extend(sequence.caveat.map(|caveat| format!("It {caveat}.")));
    let (label, name) = (identity.label.clone(), parameter.name);
    let earlier = *estimated.get_or_insert(parameter);
    if !earlier.is_same_as(parameter) {
        let earlier = earlier.name;
        return Err(section.fault_here(format!(
            "{label} is for the {name}, and the bounds before it for the {earlier}, so their widths cannot be compared"
        )));
    }
    let Some(truth) = parameter.truth(&context.arms[0]) else {
        let fault =
            format!("{label} is for the {name}, which has no finite true value for this arm");
        return Err(section.fault_here(fault));
    };
    let simulation = BoundSimulation {
        subject: Subject {
            scenario: Arc::clone(scenario),
            parameter: name,
            truth,
            holds: sequence.holds,
            is_valid: sequence.holds == Some(Holds::AtAllTimes) && admitted.clip.is_none(),
        },
        label,
        sequence,
        clip: admitted.clip.unwrap_or(Interval::REAL),
    };
    Ok((identity, Box::new(simulation)))
}

/// One bound in the scenario.
struct BoundSimulation {
    subject: Subject,
    label: String,
    sequence: Sequence,
    /// Draws are clipped to this. If the bound is misspecified, it is the range that it assumes.
    clip: Interval,
}

impl Simulation for BoundSimulation {
    fn width(&self) -> usize {
        self.subject.scenario.width()
    }

    fn run(&self, run: u64, record: &mut [f64], pulse: &mut Pulse) -> Result<()> {
        let (scenario, truth, clip) = (&*self.subject.scenario, self.subject.truth, self.clip);
        let (horizon, checkpoints) = (scenario.horizon, &scenario.checkpoints);
        let (method, mut stream) = (&self.sequence.method, self.sequence.stream.clone());
        let record = scenario.write(record);
        let (mut first_miss, mut tally, mut checkpoint) = (None, Tally::default(), 0);
        for (n, draw) in (1..=horizon).zip(scenario.sample(run)) {
            let draw = draw.clamp(clip.lower, clip.upper);
            stream.update(draw).map_err(|cause| {
                let (label, run) = (&self.label, run + 1);
                Error::Input(format!(
                    "{label} cannot take draw {n} of run {run}: {cause}"
                ))
            })?;
            if first_miss.is_none() && !stream.contains(truth) {
                first_miss = Some(n as f64);
            }
            if run < PATHS {
                tally.push(method.statistic(draw));
            }
            if n == checkpoints[checkpoint] {
                let interval = stream.interval();
                record.lower[checkpoint] = interval.lower;
                record.upper[checkpoint] = interval.upper;
                record.estimate[checkpoint] = if run < PATHS {
                    method.estimate(&tally)
                } else {
                    0.0
                };
                checkpoint += 1;
            }
            if (n % PULSE == 0 || pulse.is_due()) && pulse.beat(share(n, horizon)).is_break() {
                break;
            }
        }
        record.first_miss[0] = first_miss.unwrap_or(f64::INFINITY);
        Ok(())
    }

    fn summariser(&self, runs: u64) -> Box<dyn Summariser> {
        Box::new(Summary::new(self.subject.clone(), runs))
    }
}
