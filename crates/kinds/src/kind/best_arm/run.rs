//! One run of one rule.

use std::ops::ControlFlow;
use std::sync::Arc;

use catalog::rule::{BudgetRule, Design};
use input::{Error, Result};
use policies::best_arm::identify;
use policies::{Bandit, Feedback, Recorder};

use super::scenario::Scenario;
use super::summary::Summary;
use crate::job::{Layout, Pulse, Simulation, Summariser};

/// When a rule names its arm.
pub(super) enum Rule {
    /// Once it is sure enough.
    Stopping(Box<dyn Design>),
    /// At the cap, which is its budget. The number is that of its random stream.
    Spending(BudgetRule, u64),
}

/// One rule in the scenario.
pub(super) struct RuleSimulation {
    pub scenario: Arc<Scenario>,
    pub rule: Rule,
    /// What the rule is shown of the rewards.
    pub feedback: Feedback,
}

/// Records nothing, and ends a run that is cancelled. The number is the run's draws, or +∞ for a rule
/// that may stop at any draw.
struct Listener<'a, 'p>(&'a mut Pulse<'p>, f64);

impl Recorder for Listener<'_, '_> {
    fn record(&mut self, _round: u64, _pulls: &[u64]) -> u64 {
        u64::MAX
    }

    fn pulse(&mut self, round: u64) -> ControlFlow<()> {
        self.0.beat(round as f64 / self.1)
    }
}

impl Simulation for RuleSimulation {
    fn width(&self) -> usize {
        self.scenario.width()
    }

    fn run(&self, run: u64, record: &mut [f64], pulse: &mut Pulse) -> Result<()> {
        let instance = self.scenario.environment.instance(run)?;
        let (cap, bell) = (self.scenario.cap, pulse.bell());
        let mut recorder = match self.rule {
            Rule::Stopping(_) => Listener(pulse, f64::INFINITY),
            Rule::Spending(..) => Listener(pulse, cap as f64),
        };
        let bandit = &mut Bandit::new(instance.rewards(run), cap, &mut recorder)
            .showing(self.feedback)
            .listening_to(bell);
        let named = match &self.rule {
            Rule::Stopping(rule) => {
                let mut rng = instance.policy_stream(run);
                let mut rule = rule.start(instance.linear());
                identify(&mut *rule, bandit, &mut rng, &mut |_| {
                    ControlFlow::Continue(())
                })
                .map_err(|cause| Error::Failure(format!("run {}: {cause}", run + 1)))?
            }
            Rule::Spending(rule, stream) => {
                let mut rng = instance.policy_stream(stream << 32 | run);
                Some(rule(bandit, &instance, &mut rng)?)
            }
        };
        (self.scenario).record(&instance, named, bandit.pulls(), record);
        Ok(())
    }

    fn summariser(&self, _runs: u64) -> Box<dyn Summariser> {
        let has_budget = matches!(self.rule, Rule::Spending(..));
        Box::new(Summary::new(Arc::clone(&self.scenario), has_budget))
    }
}
