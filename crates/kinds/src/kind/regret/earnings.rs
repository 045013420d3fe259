//! The curves that do not follow from the gaps alone: reward, realised regret and simple regret.
//!
//! The rewards are read again from the arms' tapes, so no loop has to report them.

use catalog::arms::{Arm, Environment, magnitude};
use policies::{Feedback, Rewards, Tape};

use super::requests::Recommendation;
use super::scenario::Scenario;

/// What the arms of one run have paid, up to the last checkpoint.
pub(super) struct Earnings<'a> {
    arms: &'a [Arm],
    gaps: Vec<f64>,
    recommendation: Option<Recommendation>,
    /// Empty if no reward is needed.
    tapes: Vec<Tape<'a>>,
    pulls: Vec<u64>,
    /// Each arm's rewards less the origin, which keeps their digits if they are far from zero.
    sums: Vec<f64>,
    origin: f64,
    /// The sum of the means of the arms played, and how far the rewards exceed it.
    expected: f64,
    luck: f64,
    /// The record's `reward`, `realised` and `simple_regret`, each empty unless it is wanted.
    curves: [&'a mut [f64]; 3],
}

impl<'a> Earnings<'a> {
    /// For the run numbered `run` on its `instance`, if any of the `curves` is wanted.
    pub fn new(
        scenario: &Scenario,
        instance: &'a Environment,
        run: u64,
        curves: [&'a mut [f64]; 3],
    ) -> Option<Self> {
        let (arms, requests) = (instance.arms(), scenario.requests);
        let laws = instance
            .rewards(run)
            .take_while(|_| requests.adds_up_rewards());
        curves.iter().any(|curve| !curve.is_empty()).then(|| Self {
            arms,
            gaps: instance.gaps(),
            recommendation: requests.recommendation,
            tapes: laws.map(|(law, rng)| Tape::new(law, rng)).collect(),
            pulls: vec![0; arms.len()],
            sums: vec![0.0; arms.len()],
            origin: magnitude::origin(arms),
            expected: 0.0,
            luck: 0.0,
            curves,
        })
    }

    /// Fills in one `checkpoint`, at which the arms have these `pulls` and the run this `regret`.
    pub fn record(&mut self, checkpoint: usize, pulls: &[u64], regret: f64) {
        for (arm, &count) in pulls.iter().enumerate() {
            let (new, mean) = (
                count - std::mem::replace(&mut self.pulls[arm], count),
                self.arms[arm].mean,
            );
            self.expected += new as f64 * mean;
            if let Some(tape) = self.tapes.get_mut(arm) {
                let sum: f64 = (0..new)
                    .map(|_| tape.draw(&Feedback::default()) - self.origin)
                    .sum();
                self.sums[arm] += sum;
                self.luck += sum - new as f64 * (mean - self.origin);
            }
        }
        let simple_regret = self.recommendation.map_or(0.0, |rule| match rule {
            Recommendation::MostPlayed => self.gap_of_highest(|arm| pulls[arm] as f64),
            Recommendation::EmpiricalBest => {
                self.gap_of_highest(|arm| self.sums[arm] / pulls[arm] as f64)
            }
            Recommendation::InProportion => regret / pulls.iter().sum::<u64>() as f64,
        });
        let values = [self.expected, regret - self.luck, simple_regret];
        for (curve, value) in self
            .curves
            .iter_mut()
            .zip(values)
            .filter(|(curve, _)| !curve.is_empty())
        {
            curve[checkpoint] = value;
        }
    }

    /// Takes the arms after a change.
    pub fn change(&mut self, environment: &'a Environment) {
        self.arms = environment.arms();
        for (tape, arm) in self.tapes.iter_mut().zip(self.arms) {
            tape.change(&*arm.rewards as &dyn Rewards);
        }
    }

    /// The mean gap of the arms with the highest `score`. An arm whose score is NaN takes no part.
    fn gap_of_highest(&self, score: impl Fn(usize) -> f64) -> f64 {
        let arms = 0..self.gaps.len();
        let highest = arms.clone().map(&score).fold(f64::NEG_INFINITY, f64::max);
        let tied = arms.filter(|&arm| score(arm) == highest);
        let (total, count) = tied.fold((0.0, 0.0), |(total, count), arm| {
            (total + self.gaps[arm], count + 1.0)
        });
        total / count
    }
}
