//! The mean reward and the share of optimal pulls in each round, and not only so far.
//!
//! A row averages over the rounds since the row before it. So it follows from the curves that are
//! recorded anyway, and costs a run nothing.

use bounds::summary::Averages;
use output::Table;

use super::scenario::{Record, Scenario};
use crate::kind::curves::Curves;

/// Each is the name of a column, and of its figure.
pub(super) const REWARD: &str = "round_reward";
pub(super) const OPTIMAL: &str = "round_optimal";
/// The column of the mean reward over the whole run.
pub(super) const RUN_REWARD: &str = "reward";

pub(super) struct Rounds {
    /// The rounds from each checkpoint back to the one before.
    widths: Vec<f64>,
    /// The best mean at each checkpoint, where that is the same in each run and is needed, or else 0.
    best: Vec<f64>,
    reward: Averages,
    worse: Averages,
    run_reward: Averages,
    /// One run's values.
    rates: Vec<f64>,
}

impl Rounds {
    pub fn new(scenario: &Scenario) -> Self {
        let rounds = &scenario.checkpoints;
        let starts = [0].iter().chain(rounds);
        let mut best = Vec::with_capacity(rounds.len());
        for (end, environment) in scenario.segments() {
            let is_known = !environment.is_random() && !scenario.records_reward();
            let highest = environment.values().fold(f64::NEG_INFINITY, f64::max);
            let level = if is_known { highest } else { 0.0 };
            best.resize(rounds.partition_point(|&t| t <= end), level);
        }
        let widths = starts.zip(rounds).map(|(start, t)| (t - start) as f64);
        Self {
            widths: widths.collect(),
            best,
            reward: Averages::new(rounds.len()),
            worse: Averages::new(rounds.len()),
            run_reward: Averages::new(usize::from(scenario.requests.every_round)),
            rates: vec![0.0; rounds.len()],
        }
    }

    pub fn add(&mut self, record: &Record<&[f64]>) {
        self.differentiate(record.worse_pulls, |rate| rate);
        self.worse.add(&self.rates);
        if record.reward.is_empty() {
            let drawn_best = record.means.first().copied().unwrap_or(0.0);
            self.differentiate(record.regret, |gap| drawn_best - gap);
        } else {
            self.differentiate(record.reward, |rate| rate);
        }
        self.reward.add(&self.rates);
        if !self.run_reward.is_empty() {
            let total: f64 = self.rewards(&self.rates).sum();
            self.run_reward.add(&[total / self.rates.len() as f64]);
        }
    }

    /// Sets the rates to `map` of how much `curve` rises in a round.
    fn differentiate(&mut self, curve: &[f64], map: impl Fn(f64) -> f64) {
        self.rates[0] = map(curve[0] / self.widths[0]);
        let steps = curve[1..].iter().zip(curve).zip(&self.widths[1..]);
        for (rate, ((after, before), width)) in self.rates[1..].iter_mut().zip(steps) {
            *rate = map((after - before) / width);
        }
    }

    /// The reward in each round, from `rates` that leave out the best mean where that is known.
    fn rewards(&self, rates: &[f64]) -> impl Iterator<Item = f64> {
        rates.iter().zip(&self.best).map(|(rate, best)| rate + best)
    }

    /// Adds its columns to one policy's tables.
    pub fn extend(&self, tables: &mut Curves) {
        let push = |table: &mut Table, name: &str, means: Vec<f64>, averages: &Averages| {
            table.push(name, means);
            table.push(&format!("{name}_se"), averages.standard_errors());
        };
        if !self.run_reward.is_empty() {
            let means = self.run_reward.means().to_vec();
            push(&mut tables.summary, RUN_REWARD, means, &self.run_reward);
        }
        let rewards = self.rewards(self.reward.means()).collect();
        let shares = self.worse.means().iter().map(|worse| 1.0 - worse);
        push(&mut tables.curves, REWARD, rewards, &self.reward);
        push(&mut tables.curves, OPTIMAL, shares.collect(), &self.worse);
    }
}
