use bounds::Family;

use super::Samples;
use super::lead::{Lead, Threshold};
use crate::standings::Standings;
use crate::{Bandit, Policy, Stream};

/// Plays each arm once, and then the arm with the least n·KL(its mean, the best mean) + ln n.
///
/// Honda and Takemura (2015), *Non-asymptotic analysis of a new bandit algorithm for semi-bounded
/// rewards*, with the divergence of an exponential family.
#[derive(Clone, Debug)]
pub struct Imed<'a, F> {
    samples: Samples<'a, F>,
    scores: Standings,
    /// The best mean against which the scores are up to date, or NaN.
    scored_at: f64,
}

impl<'a, F: Family> Imed<'a, F> {
    /// Takes one family for each arm. Their statistics' means must be on one scale, which rises
    /// with the mean reward.
    pub fn new(families: &'a [F]) -> Self {
        Self {
            samples: Samples::new(families),
            scores: Standings::new(families.len()),
            scored_at: f64::NAN,
        }
    }
}

/// Minus the arm's index, so that the highest is played.
#[inline]
fn score<F: Family>(samples: &Samples<F>, arm: usize) -> f64 {
    -(samples.divergence(arm, samples.means.best()) + samples.log_pulls[arm])
}

impl<F: Family + Clone> Policy for Imed<'_, F> {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        let samples = &self.samples;
        if samples.is_opening() {
            return samples.rounds as usize;
        }
        if self.scored_at != samples.means.best() {
            self.scored_at = samples.means.best();
            (self.scores).set_all((0..samples.len()).map(|arm| score(samples, arm)));
        }
        self.scores.pick(rng)
    }

    fn observe(&mut self, arm: usize, reward: f64) {
        self.samples.push(arm, reward);
        if self.scored_at == self.samples.means.best() {
            self.scores.set(arm, score(&self.samples, arm));
        } else {
            self.scored_at = f64::NAN;
        }
    }

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        let mut lead = Lead::new(Threshold::LeadOverPulls, self.samples.len());
        let mut last = 0;
        while bandit.remaining() > 0 {
            // While rivals are played and the best mean stands still, a round is cheap.
            let may_lead =
                self.scored_at.is_nan() || self.samples.means.score(last) == self.scored_at;
            if may_lead && lead.play(&mut self.samples, bandit) {
                self.scored_at = f64::NAN;
            } else {
                last = self.choose(rng);
                self.observe(last, bandit.pull(last));
            }
        }
    }
}
