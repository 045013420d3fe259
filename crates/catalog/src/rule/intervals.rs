//! LUCB and racing, over any bound in the registry that holds at all times.

use std::sync::Arc;

use bounds::validity::{Anytime, Holds};
use bounds::{AnyBound, Bound, Delta};
use input::Result;
use input::config::{Param, Section, distinct};
use policies::best_arm::{Goal, Lucb, Racing, Rule, Sequence, Spending, Streamed, Summed};

use super::builder::{is_heuristic, with_caveat};
use super::{Blueprint, Design, RuleBuilder};
use crate::Entry;
use crate::arms::LinearArms;
use crate::bound::{self, Context, ETA, Method};
use crate::family::rescaled::SUPPORT;
use crate::family::{self, Parameter};
use crate::policy::Problem;

const BOUND: Param = Param::optional(
    "bound",
    "\"bregman\"",
    "a bound on the mean that holds at all times; the keys below are the bounds' own",
);
const UNPROVEN: Param = Param::optional(
    bound::UNPROVEN,
    "false",
    "stop by a bound that has no theorem, such as a formula, with no guarantee on the error rate",
);
const THRESHOLD: Param = Param::optional(
    "threshold",
    "\"peeling\"",
    "\"peeling\", which is δ-correct, or \"heuristic\", which has no guarantee",
);

const LUCB: &str = "Kalyanakrishnan, Tewari, Auer and Stone, PAC subset selection in stochastic multi-armed bandits (2012), with another bound";
const RACING: &str = "Even-Dar, Mannor and Mansour, Action elimination and stopping conditions for the multi-armed bandit and reinforcement learning problems (2006), with another bound";
const KL: &str = "Kaufmann and Kalyanakrishnan, Information complexity in bandit subset selection (2013), with another threshold";

pub(super) fn entries() -> [Entry<RuleBuilder>; 6] {
    let entry = |name, title, formula, paper, shape: Shape, source: Source| Entry {
        name,
        title,
        formula,
        paper: Some(paper),
        params: match source {
            Source::Named => bound::params(&[BOUND, UNPROVEN]),
            Source::Bregman => distinct(&bound::bregman_params(), [SUPPORT]),
            Source::Kl => family::params(&[THRESHOLD, ETA, SUPPORT]),
        },
        build: Arc::new(move |section: &mut Section, problem: &Problem, goal| {
            build(section, problem, goal, shape, source)
        }) as Arc<RuleBuilder>,
    };
    [
        entry(
            "lucb",
            "LUCB",
            "Each arm has an interval from the named bound, whose two ends hold together at δ/K. Each round, draw the leader and the other arm with the highest upper end. Name the leader once its lower end, plus ε, is over that.",
            LUCB,
            Shape::Lucb,
            Source::Named,
        ),
        entry(
            "bregman-lucb",
            "Bregman-LUCB",
            "LUCB over the sets ln Mₙ(μ) ≤ ln(K/δ).",
            LUCB,
            Shape::Lucb,
            Source::Bregman,
        ),
        entry(
            "kl-lucb",
            "KL-LUCB",
            "LUCB over the sets n·KL(mean, μ) ≤ (1 + η) ln(2K ln n · ln((1 + η) n) / (δ ln²(1 + η))). The heuristic threshold has ln((ln t + 1)/δ) on the right.",
            KL,
            Shape::Lucb,
            Source::Kl,
        ),
        entry(
            "racing",
            "Racing",
            "Each arm has an interval from the named bound, whose two ends hold together at δ/K. Each round, draw every remaining arm, and drop those whose upper end is under the leader's lower end. Name the leader once its lower end, plus ε, is over every remaining upper end.",
            RACING,
            Shape::Racing,
            Source::Named,
        ),
        entry(
            "bregman-racing",
            "Bregman-Racing",
            "Racing over the sets of bregman-lucb.",
            RACING,
            Shape::Racing,
            Source::Bregman,
        ),
        entry(
            "kl-racing",
            "KL-Racing",
            "Racing over the sets of kl-lucb, in which a round can drop only the arm with the lowest sample mean. The heuristic threshold has the number of rounds for t.",
            KL,
            Shape::RacingTheWorst,
            Source::Kl,
        ),
    ]
}

#[derive(Clone, Copy)]
enum Shape {
    Lucb,
    Racing,
    RacingTheWorst,
}

/// Where a rule's bound comes from.
#[derive(Clone, Copy)]
enum Source {
    Named,
    Bregman,
    Kl,
}

/// What each arm's sequence starts from.
enum Start {
    Summed(AnyBound),
    Streamed(Streamed),
}

struct OverIntervals {
    shape: Shape,
    starts: Vec<Start>,
    spending: Spending,
    goal: Goal,
}

fn build(
    section: &mut Section,
    problem: &Problem,
    goal: Goal,
    shape: Shape,
    source: Source,
) -> Result<Blueprint> {
    let Problem { arms, registry, .. } = *problem;
    let share = Delta::new(goal.delta.get() / arms.len() as f64);
    let context = Context {
        arms,
        // A bound that leant on the cap would let the cap change the runs that never reach it.
        horizon: None,
        delta: share.map_err(|cause| section.fault_here(format!("δ/K is too small: {cause}")))?,
        side: None,
        rescales: true,
        registry,
    };
    let heuristic = matches!(source, Source::Kl) && is_heuristic(section, &THRESHOLD, "peeling")?;
    let built_in =
        |name| (registry.bounds().find(name)).expect("a registry keeps its built-in bounds");
    let entry = match source {
        Source::Named => registry.bounds().select(section, &BOUND, None)?,
        Source::Bregman => built_in("bregman"),
        Source::Kl if heuristic => built_in("chernoff"),
        Source::Kl => built_in("peeling"),
    };
    let unfit = |section: &Section, holds| {
        let (name, holds) = (entry.name, bound::when(holds));
        let fault = format!(
            "a stopping rule needs a bound that holds at all times, and {name} holds only {holds}"
        );
        section.fault(&BOUND, fault)
    };
    let is_proven = entry.build.is_proven();
    if !is_proven && !section.get::<bool>(&UNPROVEN)? {
        let fault = "is unproven, so nothing would keep the error rate under δ; add `unproven = true` to stop by it anyway";
        return Err(section.fault(&BOUND, format!("{} {fault}", entry.name)));
    } else if is_proven && !heuristic && entry.build.holds != Holds::AtAllTimes {
        return Err(unfit(section, entry.build.holds));
    }
    let blueprint = (entry.build.read)(section, &context)?;
    if blueprint.design.parameter == Parameter::SD {
        let fault = "estimates the sd, so it cannot rank arms by their means";
        return Err(section.fault(&BOUND, fault));
    }
    let mut spending = match heuristic {
        true => Spending::Heuristic,
        false => Spending::Fixed(context.delta.level()),
    };
    let mut starts = Vec::new();
    for method in &blueprint.design.methods {
        starts.push(match method {
            Method::Tallied(bound) if heuristic => Start::Summed(bound.clone()),
            Method::Tallied(bound) if !is_proven => {
                spending = Spending::Fixed(bound.level_of_each_end(context.delta));
                Start::Summed(bound.clone())
            }
            Method::Tallied(bound) => {
                let sequence = bound.promising::<Anytime, false>();
                let sequence = sequence.ok_or_else(|| unfit(section, bound.holds()))?;
                spending = Spending::shared(&sequence, goal.delta, arms.len());
                Start::Summed(bound.clone())
            }
            Method::Sequential { .. } => {
                let stream = section.check(&BOUND, method.stream(context.delta))?;
                let stream = if is_proven {
                    stream
                } else {
                    stream.claimed_at_all_times()
                };
                let holds = stream.holds();
                Start::Streamed(Streamed::new(stream).ok_or_else(|| unfit(section, holds))?)
            }
        });
    }
    let kept = blueprint.design.bytes_an_observation * problem.horizon;
    let design = Box::new(OverIntervals {
        shape,
        starts,
        spending,
        goal: blueprint.assumption.rescale(goal),
    });
    let blueprint = blueprint.map(|_| design as Box<dyn Design>).keeping(kept);
    Ok(with_caveat(blueprint, heuristic))
}

impl Design for OverIntervals {
    fn start(&self, _: Option<&LinearArms>) -> Box<dyn Rule + '_> {
        let sequences = self.starts.iter().map(|start| -> Box<dyn Sequence> {
            match start {
                Start::Summed(bound) => Box::new(Summed::new(bound)),
                Start::Streamed(fresh) => Box::new(fresh.clone()),
            }
        });
        let sequences = sequences.collect();
        match self.shape {
            Shape::Lucb => Box::new(Lucb::new(sequences, self.spending, self.goal)),
            Shape::Racing => Box::new(Racing::new(sequences, self.spending, self.goal)),
            Shape::RacingTheWorst => {
                Box::new(Racing::new(sequences, self.spending, self.goal).testing_only_the_worst())
            }
        }
    }
}
