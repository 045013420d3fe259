//! One run of one policy.

use std::cell::Cell;
use std::ops::Range;

use input::Result;

use super::audit::MISSED;
use super::player::Player;
use super::recorder::RegretRecorder;
use super::summary::Summary;
use super::{arms, linear};
use crate::job::{Layout, Pulse, Simulation, Summariser};

impl Simulation for Player {
    fn width(&self) -> usize {
        self.scenario.width()
    }

    fn points(&self) -> usize {
        let scenario = &self.scenario;
        let trace = scenario.checkpoints.len() * scenario.environment.arms().len();
        self.width() + scenario.traced.map_or(0, |_| trace)
    }

    fn run(&self, run: u64, record: &mut [f64], pulse: &mut Pulse) -> Result<()> {
        let scenario = &*self.scenario;
        let instance = scenario.environment.instance(run)?;
        let (mut record, bell) = (scenario.write(record), pulse.bell());
        if let Some((strategy, arms)) = self.strategy.linear().zip(instance.linear())
            && let Some(mut contexts) = arms.contexts()
        {
            let first_miss = Cell::new(None);
            let mut policy = linear::start(strategy, scenario, arms, &first_miss);
            linear::play_fresh(
                &mut *policy,
                (&mut *contexts, arms.response),
                scenario,
                [
                    scenario.environment.context_stream(run),
                    self.rng(run),
                    scenario.environment.delay_stream(run),
                ],
                &mut record,
                pulse,
            )?;
            record.set_first_miss(first_miss.get());
            return Ok(());
        }
        let mut recorder =
            RegretRecorder::new(scenario, (&instance, run), &mut record, Some(pulse));
        let first_miss = self.play(run, &instance, instance.rewards(run), &mut recorder, bell)?;
        record.set_first_miss(first_miss);
        if scenario.environment.is_random() {
            arms::rank(&instance, &mut record);
        }
        Ok(())
    }

    fn curve<'a>(&self, record: &'a [f64]) -> &'a [f64] {
        self.scenario.read(record).regret
    }

    fn replays(&self) -> bool {
        self.scenario.traced.is_some()
    }

    fn runs_in_step(&self) -> usize {
        Player::runs_in_step(self)
    }

    fn run_in_step(&self, runs: Range<u64>, records: &mut [f64], pulse: &mut Pulse) -> Result<()> {
        match self.in_step() {
            Some(policy) => self.play_in_step(policy, runs, records, pulse),
            None => self.run(runs.start, records, pulse),
        }
    }

    fn lacks(&self, quantity: &str) -> Option<&'static str> {
        if quantity != MISSED {
            self.scenario.requests.lacks(quantity)
        } else if self.promise().is_none() {
            Some("only a policy whose index is a confidence bound can be audited")
        } else {
            (!self.scenario.is_audited).then_some("put `audit = true` at the top of the config")
        }
    }

    fn summariser(&self, runs: u64) -> Box<dyn Summariser> {
        Box::new(Summary::new(self.clone(), runs))
    }
}
