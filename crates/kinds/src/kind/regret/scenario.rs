//! The arms and rounds that every policy faces, and what is recorded of a run on them.

use catalog::arms::{Environment, Timeline, magnitude};
use catalog::policy::Sums;

use super::protocol::Rules;
use super::requests::Requests;
use crate::job::Layout;

#[derive(Clone, Copy)]
pub(super) enum Engine {
    Skipping,
    Plain,
}

/// What all the policies face.
pub(super) struct Scenario {
    pub environment: Environment,
    pub timeline: Timeline,
    pub horizon: u64,
    /// They include the round of each change.
    pub checkpoints: Vec<u64>,
    pub engine: Engine,
    pub is_audited: bool,
    /// The run to trace, from 0.
    pub traced: Option<u64>,
    pub requests: Requests,
    pub rules: Rules,
    /// Whether the config has `objective`, even if that is the mean.
    pub has_objective: bool,
}

impl Scenario {
    pub fn has_changes(&self) -> bool {
        !self.timeline.rounds.is_empty()
    }

    pub fn plays(&self) -> usize {
        self.rules.protocol.plays
    }

    /// The pulls in so many rounds, which a bandit's clock counts.
    pub fn pulls_in(&self, rounds: u64) -> u64 {
        rounds * self.plays() as u64
    }

    /// Whether a run keeps its reward, because that is not one best mean a round less its regret.
    pub fn records_reward(&self) -> bool {
        self.environment.is_fresh() || self.environment.risk().is_some() || self.plays() > 1
    }

    /// The last round of each stretch without a change, and its arms.
    pub fn segments(&self) -> impl Iterator<Item = (u64, &Environment)> {
        let ends = self.timeline.rounds.iter().copied().chain([self.horizon]);
        ends.zip(
            [&self.environment]
                .into_iter()
                .chain(&self.timeline.environments),
        )
    }

    /// The point from which a policy with these `sums` is shown the rewards, or why none will do.
    pub fn origin(&self, sums: Sums) -> std::result::Result<f64, String> {
        let origin = match sums {
            Sums::Unknown => return Ok(0.0),
            Sums::Raw => 0.0,
            Sums::Centred => magnitude::origin(self.environment.arms()),
        };
        for (_, environment) in self.segments() {
            magnitude::check_sums(environment.arms(), origin, self.horizon)?;
        }
        Ok(origin)
    }
}

/// What is kept of one run.
pub(super) struct Record<F> {
    /// At each checkpoint.
    pub regret: F,
    /// The pulls of arms that were not among the best, by each checkpoint, over the plays of a round.
    pub worse_pulls: F,
    /// Of each arm, at the horizon. Random arms are in the order of their values, from the best.
    pub pulls: F,
    /// Of each arm in that order, if they are random.
    pub means: F,
    /// In an audit, the rounds that had been played at the first miss, or +∞.
    pub first_miss: F,
    /// The random arms' values under a risk, in the order of `means`.
    pub values: F,
    /// At each checkpoint, if they are wanted. The reward is the sum of the means of the arms played.
    pub reward: F,
    pub realised: F,
    pub simple_regret: F,
}

impl Record<&mut [f64]> {
    /// Takes the rounds that had been played at the first miss, if there was one.
    pub fn set_first_miss(&mut self, played: Option<u64>) {
        (self.first_miss).fill(played.map_or(f64::INFINITY, |played| played as f64));
    }
}

impl Layout for Scenario {
    type Record<F> = Record<F>;

    fn fields<F>(&self, mut field: impl FnMut(usize) -> F) -> Record<F> {
        let arms = self.environment.arms().len();
        let curve = |is_wanted| self.checkpoints.len() * usize::from(is_wanted);
        let ranked = arms * usize::from(self.environment.is_random());
        Record {
            regret: field(self.checkpoints.len()),
            worse_pulls: field(self.checkpoints.len()),
            pulls: field(arms),
            means: field(ranked),
            first_miss: field(usize::from(self.is_audited)),
            values: field(self.environment.risk().map_or(0, |_| ranked)),
            reward: field(curve(self.records_reward())),
            realised: field(curve(self.requests.realised)),
            simple_regret: field(curve(self.requests.recommendation.is_some())),
        }
    }
}
