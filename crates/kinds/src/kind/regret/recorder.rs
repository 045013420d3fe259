//! Turning a run's pulls into its record, at each checkpoint.

use std::ops::ControlFlow;

use catalog::arms::Environment;
use laws::signed_gaps;
use policies::Recorder;

use super::earnings::Earnings;
use super::scenario::{Record, Scenario};
use crate::job::Pulse;

/// A short run has a checkpoint at every round, so this does as little as it can at each.
pub(super) struct RegretRecorder<'a, 'p> {
    scenario: &'a Scenario,
    checkpoints: &'a [u64],
    recorded: usize,
    /// The parts of the record.
    regret: &'a mut [f64],
    worse: &'a mut [f64],
    pulls: &'a mut [f64],
    earnings: Option<Earnings<'a>>,
    segment: Segment,
    /// Runs in step have none, since their group beats as one.
    pulse: Option<&'a mut Pulse<'p>>,
}

/// The stretch since the last change.
struct Segment {
    /// Its number, from 0, and the rounds after which it and the next start.
    number: usize,
    start: u64,
    end: u64,
    /// The arms that are worse than the last of the best ones in it, whose pulls cost their gaps.
    worse: Vec<CostlyArm>,
    /// With several plays, those that are better than it, whose gaps are lost in each round without them.
    better: Vec<CostlyArm>,
    /// The regret and the pulls of worse arms before it.
    banked: (f64, u64),
}

struct CostlyArm {
    arm: usize,
    gap: f64,
    /// Its pulls before the segment.
    banked: u64,
}

impl<'a, 'p> RegretRecorder<'a, 'p> {
    /// For the run numbered `run`, whose first arms are `instance`.
    pub fn new(
        scenario: &'a Scenario,
        (instance, run): (&'a Environment, u64),
        record: &'a mut Record<&mut [f64]>,
        pulse: Option<&'a mut Pulse<'p>>,
    ) -> Self {
        let curves = [&mut *record.reward, record.realised, record.simple_regret];
        Self {
            scenario,
            checkpoints: &scenario.checkpoints,
            recorded: 0,
            regret: record.regret,
            worse: record.worse_pulls,
            pulls: record.pulls,
            earnings: Earnings::new(scenario, instance, run, curves),
            segment: Segment::new(scenario, 0, instance, |_| 0, (0.0, 0)),
            pulse,
        }
    }

    #[cold]
    fn change(&mut self, pulls: &[u64]) {
        let Segment { number, .. } = self.segment;
        let environment = &self.scenario.timeline.environments[number];
        if let Some(earnings) = &mut self.earnings {
            earnings.change(environment);
        }
        let totals = self.segment.totals(self.segment.end, pulls);
        self.segment = Segment::new(
            self.scenario,
            number + 1,
            environment,
            |arm| pulls[arm],
            totals,
        );
    }

    #[cold]
    fn end(&mut self, pulls: &[u64]) -> u64 {
        for (slot, &count) in self.pulls.iter_mut().zip(pulls) {
            *slot = count as f64;
        }
        u64::MAX
    }
}

impl Segment {
    fn new(
        scenario: &Scenario,
        number: usize,
        environment: &Environment,
        pulls_before: impl Fn(usize) -> u64,
        banked: (f64, u64),
    ) -> Self {
        let gaps = signed_gaps(environment.values(), scenario.plays());
        let (mut worse, mut better) = (Vec::with_capacity(gaps.len()), Vec::new());
        for (arm, gap) in gaps.into_iter().enumerate().filter(|&(_, gap)| gap != 0.0) {
            let side = if gap > 0.0 { &mut worse } else { &mut better };
            let (gap, banked) = (gap.abs(), pulls_before(arm));
            side.push(CostlyArm { arm, gap, banked });
        }
        let start = (number.checked_sub(1)).map_or(0, |before| scenario.timeline.rounds[before]);
        let end = scenario
            .timeline
            .rounds
            .get(number)
            .copied()
            .unwrap_or(u64::MAX);
        Self {
            number,
            start,
            end,
            worse,
            better,
            banked,
        }
    }

    /// The regret and the pulls of worse arms from the start of the run to this `round`.
    #[inline]
    fn totals(&self, round: u64, pulls: &[u64]) -> (f64, u64) {
        let missed = |own: &CostlyArm| (round - self.start - (pulls[own.arm] - own.banked)) as f64;
        let regret =
            (self.better.iter()).fold(self.banked.0, |regret, own| regret + missed(own) * own.gap);
        self.worse
            .iter()
            .fold((regret, self.banked.1), |(regret, worse), own| {
                let count = pulls[own.arm] - own.banked;
                // Going through i64 is one instruction, and no count comes near its limit.
                (regret + count as i64 as f64 * own.gap, worse + count)
            })
    }
}

impl Recorder for RegretRecorder<'_, '_> {
    fn record(&mut self, clock: u64, pulls: &[u64]) -> u64 {
        if clock > 0 {
            let round = self.checkpoints[self.recorded];
            let (regret, worse) = self.segment.totals(round, pulls);
            self.regret[self.recorded] = regret;
            self.worse[self.recorded] = worse as i64 as f64 / self.scenario.plays() as i64 as f64;
            if let Some(earnings) = &mut self.earnings {
                earnings.record(self.recorded, pulls, regret);
            }
            self.recorded += 1;
            if round == self.segment.end {
                self.change(pulls);
            }
        }
        match self.checkpoints.get(self.recorded) {
            Some(&next) => self.scenario.pulls_in(next),
            None => self.end(pulls),
        }
    }

    fn pulse(&mut self, clock: u64) -> ControlFlow<()> {
        let end = self.scenario.pulls_in(self.scenario.horizon);
        let beat = |pulse: &mut &mut Pulse| pulse.beat(clock as f64 / end as f64);
        self.pulse.as_mut().map_or(ControlFlow::Continue(()), beat)
    }
}
