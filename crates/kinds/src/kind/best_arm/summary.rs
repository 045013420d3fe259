//! One rule's rows of the best-arm tables, and the quantities in them.

use std::sync::Arc;

use bounds::Interval;
use bounds::summary::{ErrorBars, Moments, Shape, Tail, quantiles};
use output::{Column, Table, Tables};

use super::scenario::Scenario;
use crate::job::{Layout, Pulse, Summariser};
use crate::kind::contest::risks;
use crate::kind::{Quantity, Spread};

pub(super) const TABLES: [&str; 3] = ["summary", "runs", "pulls"];
/// On a budget, the column that is 1 for a run that named an arm which is not good.
pub(super) const ERROR: &str = "error";

pub(super) const DRAWS: Quantity = Quantity::summary("draws", "Draws to stop");
pub(super) const ERROR_RATE: Quantity = Quantity::new("error_rate", "Error rate", Spread::Share);
pub(super) const CAPPED_RATE: Quantity =
    Quantity::new("capped_rate", "Share of runs capped", Spread::Share);
pub(super) const SIMPLE_REGRET: Quantity = Quantity::new(
    "simple_regret",
    "Simple regret",
    Spread::Mean("simple_regret_se"),
);
pub(super) const PULLS: Quantity = Quantity::summary("pulls", "Draws of the arm").of_each_arm();
pub(super) const SHARE: Quantity =
    Quantity::new("share", "Share of the draws", Spread::Mean("share_se")).of_each_arm();

/// How a run ended, in the order of [`OUTCOMES`].
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Right,
    Wrong,
    Capped,
}

const OUTCOMES: [&str; 3] = ["right", "wrong", "capped"];

pub(super) struct Summary {
    scenario: Arc<Scenario>,
    /// Each arm's draws, and its share of the run's.
    pulls: Moments,
    shares: Moments,
    draws: Vec<u64>,
    /// The arm named in each run, from 1, or 0 for none.
    named: Vec<u64>,
    outcomes: Vec<Outcome>,
    /// On a budget, the gap of that arm.
    regrets: Option<Vec<f64>>,
    largest_gap: f64,
}

impl Summary {
    pub fn new(scenario: Arc<Scenario>, has_budget: bool) -> Self {
        let arms = scenario.environment.arms().len();
        Self {
            scenario,
            pulls: Moments::new(arms),
            shares: Moments::new(arms),
            draws: Vec::new(),
            named: Vec::new(),
            outcomes: Vec::new(),
            regrets: has_budget.then(Vec::new),
            largest_gap: 0.0,
        }
    }

    /// The runs that were wrong, those that were capped, and all of them.
    fn counts(&self) -> [u64; 3] {
        let count = |wanted| self.outcomes.iter().filter(|&&own| own == wanted).count();
        [
            count(Outcome::Wrong),
            count(Outcome::Capped),
            self.draws.len(),
        ]
        .map(|count| count as u64)
    }

    /// A capped run might have gone either way, so the interval allows for both.
    fn with_error_rate(&self, summary: Table, bars: &ErrorBars) -> Table {
        let [errors, capped, _] = self.counts();
        let [rate, most] = [errors, errors + capped].map(|count| count as f64 / bars.runs());
        let row = [rate, bars.of_share(rate).0, bars.of_share(most).1];
        summary.with_rows([ERROR_RATE.name, "error_lower", "error_upper"], &[row])
    }

    fn at_a_confidence(&self, summary: Table, bars: &ErrorBars) -> Table {
        let draws = self.draws.iter().map(|&draws| draws as f64);
        let (total, counts @ [_, capped, _]) = (Shape::from_iter(draws.clone()), self.counts());
        let interval = bars.of_mean(&total, Tail::both(Interval::new(0.0, f64::INFINITY), 0.0));
        let moments = [total.mean(), total.standard_error(), total.sd()];
        let quantiles = quantiles(draws, [0.05, 0.5, 0.95, 1.0]);
        let summary = summary
            .with_rows(["mean", "se", "sd"], &[moments])
            .with_rows(["q05", "median", "q95", "max"], &[quantiles]);
        self.with_error_rate(summary, bars)
            .with(CAPPED_RATE.name, vec![capped as f64 / bars.runs()])
            .with_rows(["errors", "capped", "runs"], &[counts])
            .with_rows(["mean_lower", "mean_upper"], &[interval.into()])
    }

    fn on_a_budget(&self, summary: Table, regrets: &[f64], bars: &ErrorBars) -> Table {
        let regret = Shape::from_iter(regrets.iter().copied());
        // Runs that were all right do not rule out one that names the worst arm.
        let tails = Tail::both(Interval::new(0.0, self.largest_gap), 1.0);
        let ([errors, _, runs], (lower, upper)) = (self.counts(), bars.of_mean(&regret, tails));
        self.with_error_rate(summary, bars)
            .with(SIMPLE_REGRET.name, vec![regret.mean()])
            .with("simple_regret_se", vec![regret.standard_error()])
            .with("simple_regret_lower", vec![lower])
            .with("simple_regret_upper", vec![upper])
            .with_rows(["errors", "runs"], &[[errors, runs]])
            .with("budget", vec![self.scenario.cap])
            .with("epsilon", vec![self.scenario.epsilon])
    }
}

impl Summariser for Summary {
    fn add(&mut self, record: &[f64]) {
        let record = self.scenario.read(record);
        let draws: f64 = record.pulls.iter().sum();
        self.pulls.add(record.pulls);
        (self.shares).add(&Vec::from_iter(record.pulls.iter().map(|own| own / draws)));
        self.draws.push(draws as u64);
        self.named.push(record.named[0] as u64);
        self.outcomes.push(match [record.named, record.is_good] {
            [[0.0], _] => Outcome::Capped,
            [_, [0.0]] => Outcome::Wrong,
            _ => Outcome::Right,
        });
        if let Some(regrets) = &mut self.regrets {
            regrets.push(record.gap[0]);
            self.largest_gap = self.largest_gap.max(record.largest_gap[0]);
        }
    }

    fn finish(self: Box<Self>, _: &mut Pulse) -> Tables {
        let [summary, runs, pulls] = TABLES.map(Table::new);
        let bars = ErrorBars::new(self.draws.len() as u64);
        let summary = match &self.regrets {
            Some(regrets) => self.on_a_budget(summary, regrets, &bars),
            None => self.at_a_confidence(summary, &bars),
        };
        let pulls = pulls
            .with("arm", Column::numbering(self.pulls.shapes().len()))
            .with("mean", self.pulls.means())
            .with("se", self.pulls.standard_errors())
            .with("share", self.shares.means())
            .with("share_se", self.shares.standard_errors());
        let mut runs = runs
            .with("run", Column::numbering(self.draws.len()))
            .with("draws", self.draws)
            .with("named", self.named);
        let outcomes = self.outcomes.iter().copied();
        let [_, tail] = if let Some(regrets) = self.regrets {
            let errors = outcomes.map(|own| u64::from(own == Outcome::Wrong));
            runs.push(ERROR, Vec::from_iter(errors));
            runs.push(SIMPLE_REGRET.name, regrets);
            Tail::both(Interval::UNIT, 1.0)
        } else {
            let names = outcomes.map(|own| OUTCOMES[own as usize]);
            runs.push("outcome", Column::Text(names.collect()));
            // A capped run might have gone on for any number of draws.
            let is_capped = self.outcomes.contains(&Outcome::Capped);
            Tail::both(Interval::new(0.0, f64::INFINITY), is_capped.into())
        };
        Tables::from_iter([summary, runs, pulls, risks([tail])])
    }
}
