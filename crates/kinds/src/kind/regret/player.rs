//! One policy at play in a scenario.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use catalog::arms::Environment;
use catalog::blueprint::Cost;
use catalog::policy::{Optimist, Strategy};
use input::{Error, Result};
use laws::linear::Features;
use policies::linear::OnFixedArms;
use policies::{AnyPolicy, Bandit, Feedback, Game, Recorder, Rewards, Stream, Waiting, play_plain};

use super::linear;
use super::scenario::{Engine, Scenario};

/// A linear policy that takes more memory than this is not started just to ask about it.
const MOST_TRIED_BYTES: u64 = 1 << 26;

/// One policy in the scenario.
#[derive(Clone)]
pub(super) struct Player {
    pub scenario: Arc<Scenario>,
    pub strategy: Arc<dyn Strategy>,
    /// The scenario's, unless the policy cannot be trusted to skip.
    pub engine: Engine,
    /// At most the chance that a run settles on a wrong arm for good.
    pub settling_chance: f64,
    /// The number of its random stream.
    pub stream: u64,
    /// What the policy is shown of the rewards.
    pub feedback: Feedback,
}

impl Player {
    /// The policy's own random draws in this run. No run's number needs more than 32 bits.
    pub fn rng(&self, run: u64) -> Stream {
        self.scenario
            .environment
            .policy_stream(self.stream << 32 | run)
    }

    /// The policy's bounds, unless clipping keeps them from being about the arms' true means.
    pub fn optimist(&self) -> Option<&dyn Optimist> {
        (self.strategy.optimist()).filter(|_| self.feedback.clip.is_none())
    }

    /// If it can be audited, the chance of a miss that it promises, or else NaN.
    pub fn promise(&self) -> Option<f64> {
        if let Some(linear) = self.strategy.linear() {
            return linear.promise;
        }
        let arms = self.scenario.environment.arms().len() as f64;
        Some((self.optimist()?.constant_delta()).map_or(f64::NAN, |delta| delta * arms))
    }

    /// Adds to `cost` what delays, batches and several plays cost it, or says why it cannot have them.
    pub fn admit_to_protocol(&self, cost: &mut Cost) -> Result<(), String> {
        let (scenario, rules) = (&*self.scenario, &self.scenario.rules);
        if rules.protocol.is_usual() {
            return Ok(());
        }
        rules.check(&*self.strategy)?;
        let counts = |form: Box<dyn Waiting + '_>| Game::counts(&rules.protocol, &*form);
        let counts = match self.strategy.linear() {
            _ if matches!(self.engine, Engine::Plain) || scenario.environment.is_fresh() => None,
            _ if scenario.is_audited && self.promise().is_some() => None,
            Some(_) if cost.kept_bytes > MOST_TRIED_BYTES => None,
            Some(linear) => (linear.start_for(1.0).waiting(&Features::zeros(1, 1))).map(counts),
            None => self.strategy.start().waiting().map(counts),
        };
        cost.is_steady |= counts.is_none();
        let (arms, is_counted) = (&scenario.environment, counts == Some(true));
        cost.kept_bytes += rules.pending_bytes(arms, scenario.horizon, is_counted)?;
        Ok(())
    }

    /// Plays the run numbered `run` on its `instance`, whose arms pay `rewards`, and returns any first miss.
    pub fn play<'a>(
        &'a self,
        run: u64,
        instance: &Environment,
        rewards: impl Iterator<Item = (&'a dyn Rewards, Stream)>,
        recorder: &'a mut dyn Recorder,
        bell: &'a AtomicBool,
    ) -> Result<Option<u64>> {
        let scenario = &*self.scenario;
        let first_end = scenario
            .timeline
            .rounds
            .first()
            .unwrap_or(&scenario.horizon);
        let mut bandit = Bandit::new(rewards, scenario.pulls_in(*first_end), recorder)
            .showing(self.feedback)
            .listening_to(bell);
        self.play_segments(run, instance, &mut bandit)
    }

    fn play_segments<'a>(
        &'a self,
        run: u64,
        instance: &Environment,
        bandit: &mut Bandit<'a>,
    ) -> Result<Option<u64>> {
        let scenario = &*self.scenario;
        let mut rng = self.rng(run);
        let audited = self
            .optimist()
            .filter(|_| scenario.is_audited)
            .map(|optimist| {
                let means = instance
                    .arms()
                    .iter()
                    .map(|arm| self.feedback.shown_mean(arm.mean));
                (optimist, optimist.audit(&Vec::from_iter(means)))
            });
        let first_miss = Cell::new(None);
        let mut policy = match (&audited, self.strategy.linear().zip(instance.linear())) {
            (Some((optimist, audit)), _) => optimist.start_audited(audit),
            (None, Some((strategy, arms))) => {
                let policy = linear::start(strategy, scenario, arms, &first_miss);
                let features = arms.features().expect("an instance has its features");
                AnyPolicy::accelerated(OnFixedArms::new(policy, features))
            }
            (None, None) => self.strategy.start(),
        };
        let (protocol, delays) = (&scenario.rules.protocol, || instance.delay_stream(run));
        let mut game = (!protocol.is_usual())
            .then(|| Game::new(protocol, instance.arms().len(), scenario.horizon, delays()));
        for (nth, (end, environment)) in scenario.segments().enumerate() {
            if nth > 0 {
                bandit.change(
                    environment
                        .arms()
                        .iter()
                        .map(|arm| &*arm.rewards as &dyn Rewards),
                    scenario.pulls_in(end),
                );
            }
            match (&mut game, &audited, self.engine) {
                (None, _, Engine::Skipping) => policy.play(bandit, &mut rng),
                (None, _, Engine::Plain) => play_plain(&mut *policy, bandit, &mut rng),
                (Some(game), None, Engine::Skipping) => game.play(&mut policy, bandit, &mut rng),
                (Some(game), None, Engine::Plain) => {
                    game.play_plain(&mut *policy, bandit, &mut rng)
                }
                // The audit counts rewards, which here are not the rounds.
                (Some(game), Some((_, audit)), _) => {
                    while game.play_round(&mut *policy, bandit, &mut rng) {
                        first_miss.set(
                            first_miss
                                .get()
                                .or(audit.first_miss().map(|_| game.round() - 1)),
                        );
                    }
                }
            }
            if let Some(cause) = policy.failure() {
                return Err(Error::Input(cause.to_owned()));
            }
            if let left @ 1.. = bandit.remaining() {
                let fault = format!("a policy's `play` left {left} rounds unplayed");
                return Err(Error::Failure(fault));
            }
        }
        Ok(first_miss
            .get()
            .or_else(|| audited.as_ref()?.1.first_miss()))
    }
}
