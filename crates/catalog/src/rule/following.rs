//! A policy as the sampler of the pairwise test, which is δ-correct whatever the sampler does.

use policies::best_arm::{PairwiseTest, Rule, Step};
use policies::{AnyPolicy, Stream};

use crate::fault;

/// The policy makes every draw, the first ones too. The test waits until it has seen each arm.
pub(super) struct Following<'a> {
    test: PairwiseTest<'a>,
    policy: AnyPolicy<'a>,
    undrawn: usize,
}

impl<'a> Following<'a> {
    pub fn new(test: PairwiseTest<'a>, policy: AnyPolicy<'a>) -> Self {
        let undrawn = test.tallies().len();
        Self {
            test,
            policy,
            undrawn,
        }
    }
}

impl Rule for Following<'_> {
    fn step(&mut self, rng: &mut Stream) -> Step {
        if self.undrawn == 0
            && let Some(arm) = self.test.verdict(rng)
        {
            return Step::Name(arm);
        }
        let arm = self.policy.choose(rng);
        let Some(failure) = self.policy.failure() else {
            return Step::Draw(arm);
        };
        fault::raise(failure.to_owned());
        Step::Name(0)
    }

    fn observe(&mut self, arm: usize, reward: f64, rng: &mut Stream) -> Result<(), bounds::Error> {
        self.undrawn -= usize::from(self.test.tallies()[arm].n == 0.0);
        self.test.observe(arm, reward, rng);
        self.policy.observe(arm, reward);
        Ok(())
    }
}
