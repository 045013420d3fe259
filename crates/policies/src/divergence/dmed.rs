use bounds::Family;

use super::Samples;
use super::lead::{Lead, Threshold};
use crate::ties::Queue;
use crate::{Bandit, Policy, Stream};

/// Lists the arms with n·KL(their mean, the best mean) ≤ level, plays each once in a random order,
/// and repeats. The first list holds every arm.
///
/// Honda and Takemura (2010), *An asymptotically optimal bandit algorithm for bounded support
/// models*. The names, and the making of each list in one go, are those of Garivier and Cappé (2011).
#[derive(Clone, Debug)]
pub struct Dmed<'a, F> {
    samples: Samples<'a, F>,
    threshold: Threshold,
    list: Queue,
}

impl<'a, F: Family> Dmed<'a, F> {
    /// DMED, whose level is ln t. The families are as for [`Imed`](super::Imed).
    pub fn new(families: &'a [F]) -> Self {
        Self {
            samples: Samples::new(families),
            threshold: Threshold::Time,
            list: Queue::opening(families.len()),
        }
    }

    /// DMED+, whose level is ln(t/n).
    pub fn plus(families: &'a [F]) -> Self {
        Self {
            threshold: Threshold::TimeOverPulls,
            ..Self::new(families)
        }
    }
}

impl<F: Family + Clone> Policy for Dmed<'_, F> {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        if self.list.is_empty() {
            let samples = &self.samples;
            let best = samples.means.best();
            let clock = (samples.rounds as f64).ln();
            for arm in 0..samples.len() {
                if samples.divergence(arm, best) <= clock - self.threshold.offset(samples, arm) {
                    self.list.push(arm);
                }
            }
            self.list.shuffle(rng);
        }
        self.list.pop().expect("the best arm is listed")
    }

    fn observe(&mut self, arm: usize, reward: f64) {
        self.samples.push(arm, reward);
    }

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        let mut lead = Lead::new(self.threshold, self.samples.len());
        while bandit.remaining() > 0 {
            if !(self.list.is_empty() && lead.play(&mut self.samples, bandit)) {
                let arm = self.choose(rng);
                self.observe(arm, bandit.pull(arm));
            }
        }
    }
}
