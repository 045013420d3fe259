//! Thompson sampling without the draws that cannot matter, exactly in law.
//!
//! Time is cut into [epochs](super::epoch), and each takes the cheapest of three ways: a pivot under
//! a leader, a pivot that a few of many arms exceed in each round, or plain rounds. The choice rests
//! on the past alone, so it cannot change the law.

use bounds::Tally;

use super::envelope::Envelope;
use super::epoch::{Epoch, Lead, PATIENCE};
use super::{Belief, Conjugate, Thompson};
use crate::floats::{ROUNDING, larger};
use crate::policy::play_rounds;
use crate::{Bandit, Stream};

/// Planning costs about ten plain rounds, so it is not done more often than this.
const SHORTEST_EPOCH: u64 = 128;
/// The plain rounds whose draws place a crowd's pivot.
const SURVEYED_ROUNDS: usize = 4;
/// How far the leader's sample mean may fall in an epoch, in standard errors.
const FALL: f64 = 0.5;
/// Or, if that is more, this share of the way to the highest that a rival is likely to draw.
const CLEARANCE_SHARE: f64 = 0.25;
/// The leader's envelope shrinks as its count and mean rise. This covers the lower-order terms.
const HEADROOM: f64 = 1.25;

/// Plays the bandit's remaining rounds. Each arm must have a belief.
pub fn play<F: Conjugate>(policy: &mut Thompson<'_, F>, bandit: &mut Bandit, rng: &mut Stream) {
    let arms = policy.beliefs.len();
    if arms == 1 {
        bandit.commit(0);
    }
    while bandit.remaining() > 0 {
        let rounds = policy.tallies.iter().map(|tally| tally.n).sum::<f64>();
        let length = (rounds as u64 / 8).max(SHORTEST_EPOCH).max(arms as u64);
        let end = bandit.round() + length.min(bandit.remaining());
        match plan(policy, rounds, bandit, rng) {
            Some(epoch) => epoch.play(policy, end, bandit, rng),
            None => play_rounds(policy, length.min(PATIENCE), bandit, rng),
        }
    }
}

/// `None` if plain rounds are about as cheap as any epoch. Planning may play a few rounds.
fn plan<F: Conjugate>(
    policy: &mut Thompson<'_, F>,
    rounds: f64,
    bandit: &mut Bandit,
    rng: &mut Stream,
) -> Option<Epoch> {
    let (arms, tail_cost) = (policy.beliefs.len() as f64, F::Belief::TAIL_COST);
    // With c draws over a crowd's pivot, one round in eᶜ has none, and draws for every arm.
    let over_pivot = (arms / tail_cost).ln().max(1.0);
    let (plain_cost, crowd_cost) = (0.7 * arms + 1.0, 2.0 * tail_cost * (over_pivot + 1.0));
    let cheaper_than = |cost| move |epoch: &Epoch| epoch.cost(tail_cost) < cost;
    let led = under_leader(policy, rounds).filter(cheaper_than(plain_cost.min(crowd_cost)));
    if led.is_some() || crowd_cost > plain_cost {
        return led;
    }
    Some(among_crowd(policy, over_pivot, bandit, rng)).filter(cheaper_than(plain_cost))
}

/// `None` while no arm's posterior is sharp enough to lead.
fn under_leader<F: Conjugate>(policy: &Thompson<'_, F>, rounds: f64) -> Option<Epoch> {
    let spreads = policy.beliefs.iter().map(Belief::spread);
    let assured = spreads.map(|(mean, sd)| mean - 2.0 * sd).enumerate();
    let (arm, _) = assured.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let n = policy.tallies[arm].n;
    if n < 10.0 {
        return None;
    }
    let fence = fence(policy, arm, rounds);
    let worst_mean = fence - ROUNDING * fence.abs();
    let belief = policy.families[arm].belief(&Tally::new(n, n * worst_mean));
    let with_rarity = |rarity: f64| {
        let (pivot, worst) = rare_lower_tail(&belief, rarity.max(1.125))?;
        let lead = Lead { arm, fence, worst };
        Some(Epoch::new(&policy.beliefs, pivot, Some(lead)))
    };
    // A stray by the leader costs K draws. A lower pivot means fewer of them, and more by its
    // rivals, whose rate is about K/t.
    let arms = policy.beliefs.len() as f64;
    let rarity = (rounds / (50.0 * arms.min(20.0))).max(0.3 * arms).ln();
    let cost = |epoch: &Epoch| epoch.cost(F::Belief::TAIL_COST);
    let usual = with_rarity(rarity)?;
    if cost(&usual) * rounds < 8.0 * PATIENCE as f64 * arms {
        return Some(usual);
    }
    // A rival may be much closer than that, as a former leader is after the arms have changed.
    let higher = [0.7, 0.5, 0.35, 0.25].map(|share| with_rarity(share * rarity));
    (higher.into_iter().flatten().chain([usual])).min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// How low the leader's sample mean may fall in an epoch. It is under that mean, for all rounding.
fn fence<F: Conjugate>(policy: &Thompson<'_, F>, leader: usize, rounds: f64) -> f64 {
    // Even an exponential tail is seldom this many standard deviations long.
    let far = rounds.ln() + 3.0;
    let rivals = (policy.beliefs.iter().enumerate()).filter(|&(arm, _)| arm != leader);
    let reaches = (rivals.map(|(_, belief)| belief.spread())).map(|(mean, sd)| mean + far * sd);
    let (centre, sd) = policy.beliefs[leader].spread();
    let clearance = (centre - reaches.fold(f64::NEG_INFINITY, larger)) / sd;

    let (family, tally) = (&policy.families[leader], policy.tallies[leader]);
    let (mean, errors) = (tally.mean(), larger(CLEARANCE_SHARE * clearance, FALL));
    let fall = errors * (family.variance(mean) / tally.n).sqrt();
    let fence = (mean - fall).max(family.range().lower.midpoint(mean));
    fence.min(mean - ROUNDING * mean.abs())
}

/// A pivot that about one draw in exp(`rarity`) is under, and an envelope of those draws.
fn rare_lower_tail(belief: &impl Belief, rarity: f64) -> Option<(f64, Envelope)> {
    let (mean, sd) = belief.spread();
    let lower_tail = |pivot| Envelope::new(belief, pivot, f64::NEG_INFINITY);
    let mut pivot = mean - (sd * (2.0 * rarity).sqrt()).max(ROUNDING * mean.abs());
    let mut tail = lower_tail(pivot)?;
    // A tail that is heavier than a Gaussian's, as after nothing but successes, needs more room.
    let further = pivot - (tail.mass.ln() + rarity) / tail.slope;
    if further < pivot
        && let Some(lighter) = lower_tail(further)
    {
        (pivot, tail) = (further, lighter);
    }
    tail.mass *= HEADROOM;
    Some((pivot, tail))
}

/// Plays a few plain rounds, and puts the pivot where about `over_pivot` draws of each exceed it.
fn among_crowd<F: Conjugate>(
    policy: &mut Thompson<'_, F>,
    over_pivot: f64,
    bandit: &mut Bandit,
    rng: &mut Stream,
) -> Epoch {
    let mut draws = Vec::new();
    for _ in 0..SURVEYED_ROUNDS {
        play_rounds(policy, 1, bandit, rng);
        draws.extend_from_slice(&policy.draws);
    }
    let rank = SURVEYED_ROUNDS as f64 * over_pivot;
    let (_, &mut pivot, _) = draws.select_nth_unstable_by(rank as usize, |a, b| b.total_cmp(a));
    Epoch::new(&policy.beliefs, pivot, None)
}
