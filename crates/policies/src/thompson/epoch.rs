//! Rounds in which most draws are on a known side of one pivot, and are never made.
//!
//! A quiet arm's draw is under the pivot unless it [strays](super::envelope), and a leader's is
//! over it unless it strays. All proposals of strays come from one Poisson process. Only when no draw
//! is over the pivot do the quiet arms' values matter.

use bounds::{Side, Tally};
use rand::RngExt;
use rand_distr::Exp1;

use super::envelope::Envelope;
use super::{Belief, Conjugate, Thompson};
use crate::ties::Highest;
use crate::weights::Weights;
use crate::{Bandit, Policy, Stream};

/// An arm that is drawn in every round gets a chance to go quiet after this many pulls.
const REVIEW: u64 = 16;
/// With no leader, a pivot that is over every draw this many times has gone stale.
const MOST_MISSES: u32 = 8;
/// A plan can go stale at any time, so none is kept for much more work than this many plain rounds.
pub const PATIENCE: u64 = 4096;

/// An arm whose draw is seldom under the pivot.
#[derive(Clone, Copy)]
pub struct Lead {
    pub arm: usize,
    /// The epoch ends if its sample mean falls under this.
    pub fence: f64,
    /// The heaviest that its lower tail can be until then.
    pub worst: Envelope,
}

pub struct Epoch {
    pivot: f64,
    lead: Option<Lead>,
    /// The upper tails of the quiet arms.
    envelopes: Vec<Option<Envelope>>,
    /// The other arms but the leader. They are drawn in every round.
    loud: Vec<usize>,
    hazards: Weights,
    /// The arms of this round's proposals. An arm that comes twice counts once.
    proposed: Vec<usize>,
    misses: u32,
    /// How many more rounds may be looked at one by one.
    looks_left: u64,
}

impl Epoch {
    pub fn new(beliefs: &[impl Belief], pivot: f64, lead: Option<Lead>) -> Self {
        let mut envelopes: Vec<_> = (beliefs.iter())
            .map(|belief| upper_tail(belief, pivot))
            .collect();
        let mut hazards = Weights::new(envelopes.iter().map(hazard));
        let mut loud: Vec<_> = (0..beliefs.len())
            .filter(|&arm| envelopes[arm].is_none())
            .collect();
        if let Some(lead) = lead {
            envelopes[lead.arm] = None;
            hazards.set(lead.arm, lead.worst.hazard());
            loud.retain(|&arm| arm != lead.arm);
        }
        Self {
            pivot,
            lead,
            envelopes,
            loud,
            hazards,
            proposed: Vec::new(),
            misses: 0,
            looks_left: PATIENCE * beliefs.len() as u64,
        }
    }

    /// About what a round costs, in draws. Stopping to look at one costs as much as a proposal.
    pub fn cost(&self, proposal_cost: f64) -> f64 {
        let (loud, proposals) = (self.loud.len() as f64, self.hazards.total());
        let (looks, misses) = match self.lead {
            Some(lead) => ((loud + proposals).min(1.0), lead.worst.mass),
            None => (1.0, (-0.5 * (loud + proposals)).exp()),
        };
        let arms = self.envelopes.len() as f64;
        loud + proposal_cost * (proposals + looks) + 0.5 * misses * arms
    }

    /// Plays until the bandit's round `end` at the latest.
    pub fn play<F: Conjugate>(
        mut self,
        policy: &mut Thompson<'_, F>,
        end: u64,
        bandit: &mut Bandit,
        rng: &mut Stream,
    ) {
        let leader = self.lead.map(|lead| lead.arm);
        while self.holds(&policy.tallies, end, bandit) {
            // The time of the next proposal, in rounds from now.
            let mut wait = self.wait(rng);
            if let Some(Lead { arm, fence, .. }) = self.lead
                && self.loud.is_empty()
                && wait >= 1.0
            {
                let quiet = (wait as u64).min(end - bandit.round());
                let (family, tally) = (&policy.families[arm], &mut policy.tallies[arm]);
                bandit.pull_above(arm, quiet, fence, family, tally);
                if !self.holds(&policy.tallies, end, bandit) {
                    break;
                }
                wait -= quiet as f64;
            }
            self.looks_left -= 1;
            let arm = self.choose(policy, wait, rng);
            let reward = bandit.pull(arm);
            if Some(arm) == leader {
                // Its belief is worked out only when it is needed.
                policy.tallies[arm].push_plainly(policy.families[arm].statistic(reward));
            } else {
                policy.observe(arm, reward);
                if self.envelopes[arm].is_some() || bandit.pulls()[arm].is_multiple_of(REVIEW) {
                    self.review(arm, &policy.beliefs[arm]);
                }
            }
        }
        if let Some(arm) = leader {
            policy.beliefs[arm] = policy.latest_belief(arm);
        }
    }

    #[inline]
    fn holds(&self, tallies: &[Tally], end: u64, bandit: &Bandit) -> bool {
        let suits = match self.lead {
            Some(Lead { arm, fence, .. }) => tallies[arm].sum >= fence * tallies[arm].n,
            None => self.misses < MOST_MISSES,
        };
        suits && self.looks_left > 0 && bandit.round() < end && bandit.remaining() > 0
    }

    #[inline]
    fn wait(&self, rng: &mut Stream) -> f64 {
        rng.sample::<f64, _>(Exp1) / self.hazards.total()
    }

    fn review(&mut self, arm: usize, belief: &impl Belief) {
        let envelope = upper_tail(belief, self.pivot);
        match (&self.envelopes[arm], &envelope) {
            (Some(_), None) => self.loud.push(arm),
            (None, Some(_)) => self.loud.retain(|&other| other != arm),
            _ => {}
        }
        self.hazards.set(arm, hazard(&envelope));
        self.envelopes[arm] = envelope;
    }

    /// The choice in a round whose first proposal comes at the time `wait`, if that is under 1.
    #[inline]
    fn choose<F: Conjugate>(
        &mut self,
        policy: &Thompson<'_, F>,
        mut wait: f64,
        rng: &mut Stream,
    ) -> usize {
        let (pivot, beliefs) = (self.pivot, &policy.beliefs);
        let mut best = Highest::NONE;
        for &arm in &self.loud {
            best.offer(arm, beliefs[arm].sample(rng), rng);
        }
        self.proposed.clear();
        while wait < 1.0 {
            wait += self.wait(rng);
            self.proposed.push(self.hazards.draw(rng));
        }
        let mut leader_stray = None;
        for (nth, &arm) in self.proposed.iter().enumerate() {
            if self.proposed[..nth].contains(&arm) {
                continue;
            }
            if let Some(envelope) = &self.envelopes[arm] {
                if let Some(draw) = envelope.stray(&beliefs[arm], pivot, best.score, rng) {
                    best.offer(arm, draw, rng);
                }
            } else if let Some(lead) = &self.lead {
                leader_stray = lead.stray(&policy.latest_belief(arm), pivot, rng);
            }
        }
        match (self.lead, leader_stray) {
            (Some(Lead { arm, .. }), Some(draw)) => best.offer(arm, draw, rng),
            (Some(Lead { arm, .. }), None) if best.score < pivot => return arm,
            (Some(Lead { arm, .. }), None) => {
                let draw = sample_on(Side::Upper, &policy.latest_belief(arm), pivot, rng);
                best.offer(arm, draw, rng);
            }
            (None, _) => {}
        }
        if best.score < pivot {
            self.misses += 1;
            for arm in (0..beliefs.len()).filter(|&arm| self.envelopes[arm].is_some()) {
                best.offer(arm, sample_on(Side::Lower, &beliefs[arm], pivot, rng), rng);
            }
        }
        best.arm
    }
}

impl Lead {
    /// Thins a proposal that was made at the worst rate down to the belief's own lower tail.
    fn stray(&self, belief: &impl Belief, pivot: f64, rng: &mut Stream) -> Option<f64> {
        let envelope = Envelope::new(belief, pivot, f64::NEG_INFINITY)
            .filter(|envelope| envelope.mass <= self.worst.mass)
            .expect("the leader's tail is at its heaviest on the fence");
        if rng.random::<f64>() * self.worst.mass < envelope.mass {
            envelope.stray(belief, pivot, f64::NEG_INFINITY, rng)
        } else {
            None
        }
    }
}

#[inline]
fn upper_tail(belief: &impl Belief, pivot: f64) -> Option<Envelope> {
    Envelope::new(belief, pivot, belief.top())
}

#[inline]
fn hazard(envelope: &Option<Envelope>) -> f64 {
    envelope.as_ref().map_or(0.0, Envelope::hazard)
}

/// A draw, given that it is on the likely `side` of the pivot.
#[inline]
fn sample_on(side: Side, belief: &impl Belief, pivot: f64, rng: &mut Stream) -> f64 {
    loop {
        let draw = belief.sample(rng);
        if (draw - pivot) * side.sign() >= 0.0 {
            return draw;
        }
    }
}

#[cfg(test)]
mod tests {
    use bounds::family::Bernoulli;

    use super::*;
    use crate::stream;

    /// In a frozen state, with pivots at which every branch is common.
    #[test]
    fn a_round_picks_each_arm_as_often_as_the_plain_loop_does() {
        const ROUNDS: u32 = 200_000;
        let (families, mut rng) = ([Bernoulli; 7], stream(&[]));
        let mut policy = Thompson::new(&families);
        let counts = [(60, 45), (0, 0), (1, 1), (9, 4), (30, 16), (20, 14), (4, 1)];
        for (arm, (pulls, wins)) in counts.into_iter().enumerate() {
            (0..pulls).for_each(|pull| policy.observe(arm, f64::from(pull < wins)));
        }
        let mut plain = [0.0; 7];
        (0..ROUNDS).for_each(|_| plain[policy.choose(&mut rng)] += 1.0);

        let mut worst = Envelope::new(&policy.beliefs[0], 0.67, f64::NEG_INFINITY).unwrap();
        worst.mass *= 1.5;
        let (arm, fence) = (0, 0.0);
        for (pivot, lead) in [
            (0.67, Some(Lead { arm, fence, worst })),
            (0.8, None),
            (0.88, None),
        ] {
            let (mut epoch, mut ours) = (Epoch::new(&policy.beliefs, pivot, lead), [0.0_f64; 7]);
            for _ in 0..ROUNDS {
                let wait = epoch.wait(&mut rng);
                ours[epoch.choose(&policy, wait, &mut rng)] += 1.0;
            }
            assert!(epoch.misses > ROUNDS / 1000 && epoch.loud.len() < 5);
            for (ours, plain) in ours.into_iter().zip(plain) {
                let allowed = 4.0 * (ours + plain).sqrt();
                assert!((ours - plain).abs() < allowed, "{pivot}: {ours}, {plain}");
            }
        }
    }
}
