//! A policy that plays many runs at once, each round of them in one call.

use std::iter::zip;
use std::ops::Range;

use catalog::fault;
use catalog::policy::InStep;
use input::Result;
use policies::{Lockstep, Recorder, Rewards};

use super::arms;
use super::player::Player;
use super::recorder::RegretRecorder;
use crate::job::{Layout, Pulse};

/// A group has this many runs, or fewer if they would have more than [`MOST_ARMS`] together.
const MOST_RUNS: usize = 1000;
const MOST_ARMS: usize = 250_000;
/// An arm's rewards that are drawn ahead, its counts, and a few numbers of the policy's.
const ARM_BYTES: usize = 600;
/// A number of a record, in the group being played and in those that wait to be summed up.
const NUMBER_BYTES: usize = 32;

impl Player {
    /// How many runs it plays at once.
    pub fn runs_in_step(&self) -> usize {
        let most = (MOST_ARMS / self.scenario.environment.arms().len()).clamp(1, MOST_RUNS);
        self.in_step().map_or(1, |_| most)
    }

    /// Under any other protocol than the usual one, each run is played by itself.
    pub fn in_step(&self) -> Option<&dyn InStep> {
        (self.strategy.in_step()).filter(|_| self.scenario.rules.protocol.is_usual())
    }

    /// The memory of all but one of those.
    pub fn bytes_in_step(&self) -> u64 {
        let (arms, numbers) = (
            self.scenario.environment.arms().len(),
            self.scenario.width(),
        );
        ((self.runs_in_step() - 1) * (ARM_BYTES * arms + NUMBER_BYTES * numbers)) as u64
    }

    /// Plays `runs` in step, on the rewards that each has alone. The policy has the first one's stream.
    pub fn play_in_step(
        &self,
        policy: &dyn InStep,
        runs: Range<u64>,
        records: &mut [f64],
        pulse: &mut Pulse,
    ) -> Result<()> {
        let scenario = &*self.scenario;
        let instances = runs.clone().map(|run| scenario.environment.instance(run));
        let instances = instances.collect::<Result<Vec<_>>>()?;
        let records = records.chunks_mut(scenario.width());
        let mut records: Vec<_> = records.map(|record| scenario.write(record)).collect();
        let mut recorders = Vec::new();
        for ((instance, run), record) in zip(&instances, runs.clone()).zip(&mut records) {
            recorders.push(RegretRecorder::new(scenario, (instance, run), record, None));
        }
        let arms = runs.clone().zip(&instances);
        let arms = arms.map(|(run, instance)| instance.rewards(run));
        let mut bandits = Lockstep::new(arms.collect(), self.feedback);

        let mut play_round = policy.start(instances.len(), &mut self.rng(runs.start));
        let timeline = &scenario.timeline;
        let mut changes = zip(&timeline.rounds, &timeline.environments).peekable();
        let (mut played, mut pulls) = (0, Vec::new());
        for &checkpoint in &scenario.checkpoints {
            while played < checkpoint {
                play_round(&mut bandits);
                played += 1;
                let share = played as f64 / scenario.horizon as f64;
                if (pulse.is_due() || fault::is_raised()) && pulse.beat(share).is_break() {
                    return Ok(());
                }
            }
            for (run, recorder) in recorders.iter_mut().enumerate() {
                bandits.copy_pulls(run, &mut pulls);
                recorder.record(played, &pulls);
            }
            if let Some((_, environment)) = changes.next_if(|(round, _)| **round == played) {
                let arms = environment.arms().iter();
                bandits.change(arms.map(|arm| &*arm.rewards as &dyn Rewards));
            }
        }
        for (instance, mut record) in instances.iter().zip(records) {
            record.set_first_miss(None);
            if scenario.environment.is_random() {
                arms::rank(instance, &mut record);
            }
        }
        Ok(())
    }
}
