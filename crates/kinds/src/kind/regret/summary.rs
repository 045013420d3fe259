//! One policy's rows of the regret tables.

use bounds::Interval;
use bounds::summary::{ErrorBars, Moments, QuantileCurves, Tail, quantiles};
use laws::widest_gap;
use output::{Table, Tables};

use super::other_regrets::OtherRegrets;
use super::player::Player;
use super::rounds::Rounds;
use super::{arms, audit, trace};
use crate::job::{Layout, Pulse, Summariser};
use crate::kind::contest::risks;
use crate::kind::curves::Curves;

pub(super) const PULLS: &str = "pulls";
const QUANTILES: [&str; 3] = ["q05", "median", "q95"];
const LEVELS: [f64; 3] = [0.05, 0.5, 0.95];
const INTERVALS: [&str; 4] = ["mean_lower", "mean_upper", "optimal_lower", "optimal_upper"];
/// What happens in this many of n runs on average is missing from one sample in 40: it is ln 40.
const UNSEEN_RUNS: f64 = 3.69;

pub(super) struct Summary {
    player: Player,
    regret: Moments,
    quantiles: QuantileCurves<3>,
    /// The pulls of arms that were not the best.
    worse: Moments,
    pulls: Moments,
    /// Those of random arms, and what they are ranked by.
    means: Moments,
    values: Moments,
    rounds: Rounds,
    others: OtherRegrets,
    finals: Vec<f64>,
    first_misses: Vec<f64>,
    /// The largest gap that any run has had, if the arms are random.
    widest_drawn: f64,
}

impl Summary {
    pub fn new(player: Player, runs: u64) -> Self {
        let scenario = &player.scenario;
        let lengths = scenario.fields(|length| length);
        Self {
            regret: Moments::new(lengths.regret),
            quantiles: QuantileCurves::new(LEVELS, lengths.regret, runs),
            worse: Moments::new(lengths.worse_pulls),
            pulls: Moments::new(lengths.pulls),
            means: Moments::new(lengths.means),
            values: Moments::new(lengths.means),
            rounds: Rounds::new(scenario),
            others: OtherRegrets::new(&lengths),
            finals: Vec::with_capacity(runs as usize),
            first_misses: Vec::new(),
            widest_drawn: 0.0,
            player,
        }
    }

    /// The regret at each checkpoint of a run that always plays the worst arms.
    fn worst_regrets(&self) -> Vec<f64> {
        let scenario = &self.player.scenario;
        let mut checkpoints = scenario.checkpoints.iter().copied().peekable();
        let (mut regrets, mut start, mut before) = (Vec::new(), 0, 0.0);
        for (end, environment) in scenario.segments() {
            let gap = if environment.is_random() {
                self.widest_drawn
            } else if environment.is_labelled() {
                1.0
            } else {
                widest_gap(environment.gaps().into_iter(), scenario.plays())
            };
            let by = |round: u64| before + gap * (round - start) as f64;
            let within = std::iter::from_fn(|| checkpoints.next_if(|&round| round <= end));
            regrets.extend(within.map(by));
            (start, before) = (end, by(end));
        }
        regrets
    }

    /// The upper tail of the regret at each checkpoint.
    ///
    /// In a scale family, or where a tail is exponential or heavier, one reward is enough evidence to
    /// neglect the best arm for x rounds, with a chance of about 1/x, whatever the policy's theorem.
    /// Summed up to round t, those runs add as much to the mean regret as a chance of ln t / t of the
    /// worst run would.
    ///
    /// One wrong choice can also cost a whole wait for rewards, in a share of runs too small to be seen.
    fn tails(&self) -> Vec<Tail> {
        let scenario = &self.player.scenario;
        let arms = scenario.environment.arms();
        let can_mislead = (arms.iter())
            .any(|arm| arm.sub_gaussian.is_none() && arm.membership("poisson").is_none());
        let tail = |(&t, limit): (&u64, f64)| {
            let (wait, t) = (scenario.rules.wait(t), t as f64);
            let stuck = (UNSEEN_RUNS / self.finals.len() as f64).min(1.0) * wait / t;
            let misled = if can_mislead { t.ln() / t } else { 0.0 };
            Tail {
                limit,
                outlier_chance: self.player.settling_chance.max(misled).max(stuck),
            }
        };
        let checkpoints = scenario.checkpoints.iter();
        checkpoints.zip(self.worst_regrets()).map(tail).collect()
    }

    /// The [`INTERVALS`] at each checkpoint, where the regret has these `tails`.
    fn intervals(&self, tails: &[Tail]) -> Vec<[f64; 4]> {
        let bars = ErrorBars::new(self.finals.len() as u64);
        let row = |(checkpoint, tail): (usize, &Tail)| {
            let t = self.player.scenario.checkpoints[checkpoint] as f64;
            let up_to = |most| Tail::both(Interval::new(0.0, most), tail.outlier_chance);
            let (lower, upper) = bars.of_mean(&self.regret.shapes()[checkpoint], up_to(tail.limit));
            let (fewest, most) = bars.of_mean(&self.worse.shapes()[checkpoint], up_to(t));
            [lower, upper, (t - most) / t, (t - fewest) / t]
        };
        tails.iter().enumerate().map(row).collect()
    }
}

impl Summariser for Summary {
    fn add(&mut self, record: &[f64]) {
        let record = self.player.scenario.read(record);
        self.regret.add(record.regret);
        self.quantiles.add(record.regret);
        self.finals.extend(record.regret.last());
        self.worse.add(record.worse_pulls);
        self.pulls.add(record.pulls);
        self.means.add(record.means);
        self.first_misses.extend(record.first_miss);
        self.rounds.add(&record);
        self.others.add(&record);
        let values = if record.values.is_empty() {
            record.means
        } else {
            record.values
        };
        self.values.add(values);
        let widest = widest_gap(values.iter().copied(), self.player.scenario.plays());
        self.widest_drawn = self.widest_drawn.max(widest);
    }

    fn finish(self: Box<Self>, pulse: &mut Pulse) -> Tables {
        let scenario = &self.player.scenario;
        let (checkpoints, environment) = (&scenario.checkpoints, &scenario.environment);
        let (last, tails) = (checkpoints.len() - 1, self.tails());
        let intervals = self.intervals(&tails);
        let mut tables = Curves::new("t", checkpoints, self.finals.len());
        tables.push("mean", self.regret.means());
        tables.push("se", self.regret.standard_errors());
        (tables.summary).push("sd", vec![self.regret.shapes()[last].sd()]);
        // Every final regret is kept, so the last point is exact for any number of runs.
        let finals = || self.finals.iter().copied();
        let exact = QUANTILES.into_iter().zip(quantiles(finals(), LEVELS));
        for ((name, at_horizon), mut curve) in exact.zip(self.quantiles.finish()) {
            curve[last] = at_horizon;
            // Regret never falls, so an earlier point above the exact one is an error of rank.
            curve.iter_mut().for_each(|own| *own = own.min(at_horizon));
            tables.push(name, curve);
        }
        (tables.summary).push("max", vec![finals().fold(0.0, f64::max)]);
        tables.runs.push("regret", self.finals);
        let rounds = checkpoints.iter().map(|&t| t as f64);
        let shares = (rounds.zip(self.worse.shapes()))
            .map(|(t, worse)| [(t - worse.mean()) / t, worse.standard_error() / t]);
        tables.push_rows(["optimal", "optimal_se"], &Vec::from_iter(shares));
        if scenario.is_audited {
            audit::extend(&mut tables, &self.player, &self.first_misses);
        }
        tables.push_rows(INTERVALS, &intervals);
        self.rounds.extend(&mut tables);
        let widest_gap = tails[last].limit / scenario.horizon as f64;
        self.others.extend(&mut tables, &tails, widest_gap);

        let pulls = arms::keyed(Table::new(PULLS), environment)
            .with("mean", self.pulls.means())
            .with("se", self.pulls.standard_errors());
        let arms = (environment.is_random())
            .then(|| arms::table(scenario, self.means.means(), self.values.means()));
        let trace = (scenario.traced).map(|run| trace::table(&self.player, run, pulse));
        tables.and([pulls, risks(tails)].into_iter().chain(arms).chain(trace))
    }
}
