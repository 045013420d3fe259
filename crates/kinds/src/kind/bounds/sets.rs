//! Confidence sets for θ, on arms with features. A `[[bound]]` names the optimistic policy whose set
//! it is, so each set has one entry.

use std::ops::ControlFlow;
use std::sync::Arc;

use bounds::Delta;
use bounds::regression::{dot, norm};
use bounds::validity::Holds;
use catalog::arms::{ARMS, Environment, Footprint, LinearArms};
use catalog::bound::DELTA;
use catalog::policy::{self, Design};
use input::config::{EachArm, Param, Section};
use input::{Error, Result};
use laws::Stream;
use laws::linear::{Contexts, Features};
use policies::linear::{FreshBandit, Played};

use super::scenario::{BOUND, Scenario, Subject};
use super::summary::Summary;
use crate::job::{Labels, Layout, Pulse, Simulation, Summariser};
use crate::kind::plan::problem;
use crate::kind::{Budget, Lookup, PlannedJob};

pub(super) const SAMPLING: Param = Param::derived(
    "sampling",
    "\"uniform\"",
    "on arms with features: \"uniform\" gives every set the arms in turn, and \"optimistic\" lets each play the arm with its highest bound",
);
pub(super) const DIRECTION: Param = Param::derived(
    "direction",
    "the first arm's features, or the first axis if the arms are fresh",
    "on arms with features: the x of the interval for x·θ",
);

/// Whether the config gives its arms by their features.
pub(super) fn is_asked(root: &Section) -> bool {
    let arms = root.document().values().get(ARMS.name);
    let mut tables = arms.into_iter().flat_map(input::config::items);
    tables.any(|table| table.get("features").or(table.get("theta")).is_some())
}

/// Reads the arms, the question and the sets. Returns a job for each set, and the number of arms.
pub(super) fn read(
    root: &mut Section,
    registry: &dyn Lookup,
    seed: u64,
    budget: Budget,
    horizon: u64,
) -> Result<(Vec<PlannedJob>, usize)> {
    let environment = Environment::read_with_contexts(root, registry.arms(), seed)?;
    budget.check_arms(root, Footprint::of(environment.arms()))?;
    let arms = environment.linear().expect("the arms have features");
    let (count, dimension) = (arms.count, arms.dimension);
    let rules = [("uniform", false), ("optimistic", true)];
    let is_optimistic = root.choice(&SAMPLING, Some(rules[0].0), &rules)?;
    let direction: Option<Vec<f64>> = root.get_if_given(&DIRECTION)?.map(|EachArm(x)| x);
    if (direction.as_ref()).is_some_and(|x| x.len() != dimension || norm(x) == 0.0) {
        let fault = format!("must be {dimension} numbers, as many as θ has, and not all 0");
        return Err(root.fault(&DIRECTION, fault));
    }
    let question = Question {
        scenario: Scenario::new(environment, horizon, None),
        delta: root.get(&DELTA)?,
        is_optimistic,
        direction,
    };
    let jobs = budget.read_jobs(root, &BOUND, &mut |section, labels| {
        question.job(section, registry, labels)
    })?;
    Ok((jobs, count))
}

/// What all the sets are asked.
#[derive(Clone)]
struct Question {
    scenario: Arc<Scenario>,
    delta: Delta,
    is_optimistic: bool,
    direction: Option<Vec<f64>>,
}

impl Question {
    /// Reads one `[[bound]]` table.
    fn job(
        &self,
        section: &mut Section,
        registry: &dyn Lookup,
        labels: &mut Labels,
    ) -> Result<PlannedJob> {
        let environment = &self.scenario.environment;
        let mut problem = problem(environment, self.scenario.horizon, registry);
        problem.delta = Some(self.delta);
        let advice = "on arms with features, `type` is the policy whose set for θ you want: linear-bregman-ucb, \
                      oful, amm-ucb or cmm-ucb, or for Bernoulli and Poisson arms glm-mixture-ucb, ofuglb or ofulog+";
        let entry = registry.policies().select(section, &policy::TYPE, None);
        if entry.is_err() {
            return Err(section.fault(&policy::TYPE, advice));
        } else if section.has(&DELTA) {
            let fault = "all the sets share one δ, so move it above the first [section]";
            return Err(section.fault(&DELTA, fault));
        }
        let admitted = policy::read(section, &problem, labels)?;
        let (mut identity, design) = (admitted.identity, admitted.design);
        let arms = environment.linear().expect("the arms have features");
        let has_set = design.strategy.linear().is_some_and(|set| {
            let origin = vec![0.0; arms.dimension];
            set.promise.is_some_and(|delta| !delta.is_nan())
                && set.start_for(1.0).holds(&origin).is_some()
        });
        if !has_set {
            let label = identity.label;
            let fault = format!("{label} has no one confidence set for θ; {advice}");
            return Err(section.fault_here(fault));
        }
        identity.cost.is_steady = true;
        let truth = self.truth(arms);
        let subject = Subject {
            scenario: Arc::clone(&self.scenario),
            parameter: truth.map_or("centred x·θ", |_| "value of x·θ"),
            truth: truth.unwrap_or(0.0),
            holds: Some(Holds::AtAllTimes),
            // A breach of its assumption leaves it free to settle on a wrong arm.
            is_valid: design.settling_chance < 1.0,
        };
        let simulation = SetSimulation {
            question: self.clone(),
            design,
            subject,
        };
        Ok((identity, Box::new(simulation)))
    }

    fn direction(&self, arms: &LinearArms) -> Option<Vec<f64>> {
        let first_axis = || (0..arms.dimension).map(|k| f64::from(k == 0)).collect();
        (self.direction.clone())
            .or_else(|| arms.features().map(|features| features.row(0)))
            .or_else(|| arms.is_fresh.then(first_axis))
    }

    /// x·θ, unless it is random.
    fn truth(&self, arms: &LinearArms) -> Option<f64> {
        Some(dot(&self.direction(arms)?, arms.theta()?))
    }
}

/// The same arms in every round.
struct FixedArms<'a> {
    features: &'a Features,
    theta: &'a [f64],
    is_shown: bool,
}

impl Contexts for FixedArms<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.features.count(), self.theta.len())
    }

    fn next(&mut self, _: &mut Stream, features: &mut Features, scores: &mut [f64]) {
        if !std::mem::replace(&mut self.is_shown, true) {
            features.clone_from(self.features);
            features.products(self.theta, scores);
        }
    }
}

/// One set in the scenario.
struct SetSimulation {
    question: Question,
    design: Design,
    subject: Subject,
}

impl Simulation for SetSimulation {
    fn width(&self) -> usize {
        self.subject.scenario.width()
    }

    fn run(&self, run: u64, record: &mut [f64], pulse: &mut Pulse) -> Result<()> {
        let (question, scenario) = (&self.question, &*self.subject.scenario);
        let (instance, record) = (scenario.environment.instance(run)?, scenario.write(record));
        let known = "an instance has its features and θ";
        let arms = instance.linear().expect(known);
        let (theta, x) = arms.theta().zip(question.direction(arms)).expect(known);
        let opposite: Vec<f64> = x.iter().map(|x| -x).collect();
        let shift = self.subject.truth - dot(&x, theta);
        let strategy = self.design.strategy.linear().expect("it has a set");
        let mut set = strategy.start_for(norm(theta));
        let mut contexts: Box<dyn Contexts> = match arms.contexts() {
            Some(fresh) => fresh,
            None => Box::new(FixedArms {
                features: arms.features().expect(known),
                theta,
                is_shown: false,
            }),
        };
        let (draws, mut rng) = (instance.context_stream(run), instance.policy_stream(run));
        let mut watch = |_: Played| ControlFlow::Continue(());
        let horizon = scenario.horizon;
        let mut bandit =
            FreshBandit::new(&mut *contexts, arms.response, draws, horizon, &mut watch);
        let mut checkpoint = 0;
        record.first_miss[0] = f64::INFINITY;
        for n in 1..=horizon {
            let arm = if question.is_optimistic {
                set.choose(bandit.arms(), &mut rng)
            } else {
                ((n - 1) % arms.count as u64) as usize
            };
            let fault = |cause: &str| Error::Input(format!("draw {n} of run {}: {cause}", run + 1));
            let (features, reward) = bandit
                .pull(arm)
                .ok_or_else(|| fault("a mean is too large to draw from"))?;
            set.observe(arm, features, reward);
            set.failure().map_or(Ok(()), |cause| Err(fault(cause)))?;
            if record.first_miss[0].is_infinite() && set.holds(theta) == Some(false) {
                record.first_miss[0] = n as f64;
            }
            if n == scenario.checkpoints[checkpoint] {
                let mut upper = |x| set.upper(0, x).expect("it has a set");
                let (lower, upper) = (shift - upper(&opposite), shift + upper(&x));
                (record.lower[checkpoint], record.upper[checkpoint]) = (lower, upper);
                record.estimate[checkpoint] = lower.midpoint(upper);
                checkpoint += 1;
            }
            if (n % 1024 == 0 || pulse.is_due()) && pulse.beat(n as f64 / horizon as f64).is_break()
            {
                break;
            }
        }
        Ok(())
    }

    fn summariser(&self, runs: u64) -> Box<dyn Summariser> {
        Box::new(Summary::new(self.subject.clone(), runs))
    }
}
