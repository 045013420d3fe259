//! One run in detail: each arm's mean, interval and pulls over time.
//!
//! The run is played again from its seed once the others are done, with a listener on each arm.
//! So it is the run that `runs.csv` reports, and tracing it can change no record.

mod figures;
mod observed;

use std::ops::ControlFlow;

use bounds::{Interval, Tally};
use catalog::policy::Beliefs;
use input::config::{Param, Section, Setting};
use input::{Result, limits};
use output::Table;
use policies::{Feedback, Recorder, Rewards, Tape};

use super::player::Player;
use crate::job::Pulse;
use crate::kind::RUNS;
use observed::{ObservedArm, Paid};

pub(super) use figures::{NAMES as FIGURES, draw};

pub(super) const TRACE: Param = Param::derived(
    "trace",
    "none",
    "the number of a run, from 1, whose arms' means, intervals and pulls are to be shown over time",
);

/// Reads [`TRACE`], as a run numbered from 0.
pub(super) fn read(root: &mut Section, arms: usize) -> Result<Option<u64>> {
    let Some(number) = root.get_if_given::<u64>(&TRACE)? else {
        return Ok(None);
    };
    let runs = root.resolved().get(RUNS.name).map(u64::read);
    let runs = runs.and_then(|runs| runs.ok()).unwrap_or(u64::MAX);
    if !(1..=runs).contains(&number) {
        let fault = format!("must be the number of a run, from 1 to {runs}, not {number}");
        return Err(root.fault(&TRACE, fault));
    }
    if arms > limits::TRACED_ARMS {
        let fault = format!(
            "can follow at most {} arms, not {arms}",
            limits::TRACED_ARMS
        );
        return Err(root.fault(&TRACE, fault));
    }
    Ok(Some(number - 1))
}

/// The policy's rows of `trace.csv`, for the run numbered `run` from 0.
pub(super) fn table(player: &Player, run: u64, pulse: &mut Pulse) -> Table {
    let instance = player.scenario.environment.instance(run);
    let environment = instance.expect("the run has been played once already");
    let beliefs = beliefs(player);
    let (laws, streams): (Vec<_>, Vec<_>) = environment.rewards(run).unzip();
    let observed_arm = |(arm, law)| {
        let statistic = move |reward| beliefs.map_or(reward, |own| own.statistic(arm, reward));
        ObservedArm::new(law, statistic)
    };
    let observed: Vec<_> = laws.into_iter().enumerate().map(observed_arm).collect();
    let bell = pulse.bell();
    let mut recorder = Tracer {
        checkpoints: &player.scenario.checkpoints,
        observed: &observed,
        states: Vec::new(),
        pulse,
    };
    let tapped = observed
        .iter()
        .map(|observed_arm| observed_arm as &dyn Rewards)
        .zip(streams);
    // A run that fails has stopped the experiment before now.
    let _ = player.play(run, &environment, tapped, &mut recorder, bell);
    if player.feedback.flips && beliefs.is_some() {
        for (arm, (law, stream)) in environment.rewards(run).enumerate() {
            let samples = recorder.states.iter_mut().map(|(_, each)| &mut each[arm]);
            count_flips(Tape::new(law, stream), &player.feedback, samples);
        }
    }
    let true_means: Vec<_> = environment.arms().iter().map(|arm| arm.mean).collect();
    tabulate(run, &recorder.states, &true_means, player)
}

/// The policy's bounds or posteriors, unless it is shown clipped rewards.
fn beliefs(player: &Player) -> Option<&dyn Beliefs> {
    let posteriors = (player.strategy.posteriors()).filter(|_| player.feedback.clip.is_none());
    (player.optimist().map(|own| own as &dyn Beliefs)).or(posteriors)
}

/// Puts in `samples` the coin flips that were shown in place of the rewards, by playing `tape` again.
fn count_flips<'a>(
    mut tape: Tape,
    feedback: &Feedback,
    samples: impl Iterator<Item = &'a mut Paid>,
) {
    let mut flips = Tally::default();
    for sample in samples {
        while flips.n < sample.statistics.n {
            flips.push_plainly(feedback.unscaled(tape.draw(feedback)));
        }
        sample.statistics = flips;
    }
}

fn tabulate(run: u64, states: &[(u64, Vec<Paid>)], true_means: &[f64], player: &Player) -> Table {
    let (beliefs, feedback) = (beliefs(player), &player.feedback);
    let (mut counts, mut reals) = (Vec::new(), Vec::new());
    for (arm, &true_mean) in true_means.iter().enumerate() {
        for (round, samples) in states {
            let Paid {
                pulls,
                rewards,
                mut statistics,
            } = samples[arm];
            // Only the Bernoulli family is rescaled, and its statistic is the reward.
            statistics.sum = feedback.rescaled(statistics.sum, statistics.n);
            let mean = match beliefs {
                Some(beliefs) if statistics.n > 0.0 && !feedback.flips => {
                    feedback.unscaled(beliefs.estimate(arm, &statistics))
                }
                // Some rewards were never drawn, or only as a sum of their transforms.
                _ if rewards.n < pulls as f64 => f64::NAN,
                _ => rewards.mean(),
            };
            let (lower, upper) = match beliefs.filter(|_| statistics.n > 0.0) {
                Some(beliefs) => {
                    let Interval { lower, upper } = beliefs.interval(arm, &statistics, *round);
                    (feedback.unscaled(lower), feedback.unscaled(upper))
                }
                None => (f64::NAN, f64::NAN),
            };
            counts.push([run + 1, arm as u64 + 1, *round, pulls]);
            reals.push([mean, lower, upper, true_mean]);
        }
    }
    Table::new(TRACE.name)
        .with_rows(["run", "arm", "t", "pulls"], &counts)
        .with_rows(["mean", "lower", "upper", "true_mean"], &reals)
}

struct Tracer<'a, 'p> {
    checkpoints: &'a [u64],
    observed: &'a [ObservedArm<'a>],
    /// Rounds, each with every arm's sample then.
    states: Vec<(u64, Vec<Paid>)>,
    pulse: &'a mut Pulse<'p>,
}

impl Recorder for Tracer<'_, '_> {
    /// A checkpoint inside a block is moved to the block's end, where the state is known exactly.
    fn record(&mut self, round: u64, pulls: &[u64]) -> u64 {
        let each = self.observed.iter().zip(pulls);
        let samples: Vec<_> = each
            .map(|(observed_arm, &pulls)| observed_arm.sample(pulls))
            .collect();
        let reached = samples.iter().map(|sample| sample.pulls).sum();
        if round > 0 {
            self.states.push((reached, samples));
        }
        let next = self
            .checkpoints
            .iter()
            .find(|&&checkpoint| checkpoint > reached);
        next.copied().unwrap_or(u64::MAX)
    }

    fn pulse(&mut self, round: u64) -> ControlFlow<()> {
        let horizon = self.checkpoints[self.checkpoints.len() - 1];
        self.pulse.beat(round as f64 / horizon as f64)
    }
}
