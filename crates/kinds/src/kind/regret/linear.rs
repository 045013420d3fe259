//! A run of a policy for arms with features.

use std::cell::Cell;
use std::ops::ControlFlow;

use bounds::regression::norm;
use catalog::arms::LinearArms;
use catalog::policy::LinearStrategy;
use input::{Error, Result};
use laws::linear::{Contexts, Response};
use policies::Stream;
use policies::linear::{
    Audited, FreshBandit, LinearPolicy, Played, play_fresh_late, play_fresh_plain,
};

use super::scenario::{Engine, Record, Scenario};
use crate::job::Pulse;

/// The rounds of a run whose fresh arms give the table of means by rank. Sorting more would be slow.
const RANKED_ROUNDS: u64 = 64;

/// Why a policy, which is `linear` or not, cannot play in `scenario`.
pub(super) fn objection(
    linear: Option<&LinearStrategy>,
    scenario: &Scenario,
) -> Option<&'static str> {
    let is_labelled = scenario.environment.is_labelled();
    match linear {
        None if is_labelled => Some(
            "learns one mean for each arm, but in a labelled table the arm that pays depends on the row; use a policy that reads the features, such as `linucb`",
        ),
        Some(_) if is_labelled && scenario.is_audited => {
            Some("cannot be audited on a labelled table, which has no true θ; remove `audit`")
        }
        None if scenario.environment.is_fresh() => Some(
            "learns a mean for each arm, but `fresh` arms are new in each round; use a policy that reads their features, such as `oful`",
        ),
        Some(_) if scenario.traced.is_some() => {
            Some("has no interval of each arm's own for `trace` to show; remove one of them")
        }
        _ => None,
    }
}

pub(super) fn is_audited(strategy: &LinearStrategy, scenario: &Scenario) -> bool {
    scenario.is_audited && strategy.promise.is_some()
}

/// The policy before its first round on an instance. An audit sets `first_miss`.
pub(super) fn start<'a>(
    strategy: &LinearStrategy,
    scenario: &Scenario,
    arms: &'a LinearArms,
    first_miss: &'a Cell<Option<u64>>,
) -> Box<dyn LinearPolicy + 'a> {
    let theta = arms.theta().unwrap_or_default();
    let policy = strategy.start_for(norm(theta));
    if is_audited(strategy, scenario) {
        return Box::new(Audited::new(policy, theta, first_miss));
    }
    policy
}

/// Plays a run on fresh arms, and fills in its record. Pulls are counted by the arm's rank in its round,
/// or by class on a labelled table.
pub(super) fn play_fresh(
    policy: &mut dyn LinearPolicy,
    (contexts, response): (&mut dyn Contexts, Response),
    scenario: &Scenario,
    [for_arms, mut rng, delays]: [Stream; 3],
    record: &mut Record<&mut [f64]>,
    pulse: &mut Pulse,
) -> Result<()> {
    let ranked_rounds = RANKED_ROUNDS.min(scenario.horizon);
    let (mut regret, mut worse_pulls, mut recorded) = (0.0, 0.0, 0);
    let (mut reward, is_labelled) = (0.0, scenario.environment.is_labelled());
    record.pulls.fill(0.0);
    record.means.fill(0.0);
    let mut watch = |Played {
                         round,
                         arm,
                         gap,
                         scores,
                     }: Played| {
        regret += gap;
        reward += response.mean(scores[arm]);
        worse_pulls += f64::from(gap > 0.0);
        let rank = || scores.iter().filter(|&&score| score > scores[arm]).count();
        record.pulls[if is_labelled { arm } else { rank() }] += 1.0;
        if round <= ranked_rounds {
            let mut ranked = scores.to_vec();
            ranked.sort_unstable_by(|a, b| b.total_cmp(a));
            for (mean, score) in record.means.iter_mut().zip(ranked) {
                *mean += response.mean(score) / ranked_rounds as f64;
            }
        }
        if round == scenario.checkpoints[recorded] {
            (record.regret[recorded], record.worse_pulls[recorded]) = (regret, worse_pulls);
            record.reward[recorded] = reward;
            recorded += 1;
        }
        if pulse.is_due() || round.is_multiple_of(1024) {
            return pulse.beat(round as f64 / scenario.horizon as f64);
        }
        ControlFlow::Continue(())
    };
    let mut bandit = FreshBandit::new(contexts, response, for_arms, scenario.horizon, &mut watch);
    let protocol = &scenario.rules.protocol;
    match scenario.engine {
        _ if protocol.makes_wait() => {
            play_fresh_late(policy, (protocol, delays), &mut bandit, &mut rng)
        }
        Engine::Skipping => policy.play_fresh(&mut bandit, &mut rng),
        Engine::Plain => play_fresh_plain(policy, u64::MAX, &mut bandit, &mut rng),
    }
    if let Some(mean) = bandit.impossible_mean() {
        let fault = format!(
            "a fresh arm has the mean {mean:e}, which is too large to draw from; make `theta` or the features smaller"
        );
        return Err(Error::Input(fault));
    }
    (policy.failure()).map_or(Ok(()), |cause| Err(Error::Input(cause.to_owned())))
}
