use rand::RngExt;

use crate::{Bandit, Policy, Stream};

/// Shows a policy, in place of each reward in \[0, 1\], a coin flip with that chance of a 1.
///
/// The flips have the arm's mean, so Beta Thompson sampling keeps its guarantee on any such
/// rewards. Agrawal and Goyal (2012), *Analysis of Thompson sampling for the multi-armed bandit
/// problem*, Algorithm 2.
#[derive(Clone, Debug)]
pub struct Binarised<P> {
    inner: P,
    /// Drawn with the choice, since only that has the stream.
    threshold: f64,
}

impl<P: Policy> Binarised<P> {
    /// Wraps a policy that has not played yet.
    pub fn new(inner: P) -> Self {
        Self {
            inner,
            threshold: 0.5,
        }
    }
}

impl<P: Policy> Policy for Binarised<P> {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        self.threshold = rng.random();
        self.inner.choose(rng)
    }

    fn observe(&mut self, arm: usize, reward: f64) {
        self.inner.observe(arm, f64::from(self.threshold < reward));
    }

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        bandit.pay_in_flips();
        self.inner.play(bandit, rng);
    }
}
