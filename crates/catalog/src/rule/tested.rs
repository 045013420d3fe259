//! The rules that stop by the pairwise test, and differ in how they sample.

use std::sync::Arc;

use bounds::family::Gaussian;
use bounds::{Interval, JointGaussian};
use input::Result;
use input::config::{Param, Positive, Section};
use policies::best_arm::{
    EmpiricalTopTwo, Goal, OptimisticTopTwo, PairwiseTest, RoundRobin, Rule, Sampler, Tested,
    Threshold, TopTwo, Tracking,
};

use super::builder::{is_heuristic, with_caveat};
use super::comparable::{Laws, check_comparable};
use super::following::Following;
use super::{Blueprint, Design, RuleBuilder};
use crate::arms::LinearArms;
use crate::bound::C;
use crate::family::rescaled::{self, SUPPORT};
use crate::family::{self, Assumption, FAMILY, Families, gaussian};
use crate::policy::{self, Problem, Strategy};
use crate::{Entry, blueprint, with_families};

const THRESHOLD: Param = Param::optional(
    "threshold",
    "\"bregman\"",
    "\"bregman\", which is δ-correct, or \"heuristic\", which has no guarantee",
);
const BETA: Param =
    Param::optional("beta", "0.5", "β: the probability of drawing the leader").shown_as("β");
const EXPLORATION: Param = Param::optional(
    "exploration",
    "2.64",
    "the factor of ln t in the leader's level",
);

pub(super) fn entries() -> [Entry<RuleBuilder>; 6] {
    [
        Entry {
            name: "track-and-stop",
            title: "Track-and-Stop",
            formula: "D-tracking: draw the least drawn arm if it has under √t − K/2 draws, and otherwise the arm with the highest t·w − n, where w are the shares that would name the leader soonest if the sample means were true. Stop by the pairwise test.",
            paper: Some(
                "Garivier and Kaufmann, Optimal best arm identification with fixed confidence (2016), with another stopping rule by default",
            ),
            params: family::params(&[THRESHOLD, C, SUPPORT]),
            build: Arc::new(|section, problem, goal| {
                build(section, problem, goal, Sampling::Tracking)
            }),
        },
        Entry {
            name: "top-two-thompson",
            title: "Top-two Thompson",
            formula: "Find the best arm of one draw from the posteriors. With probability β draw it, and otherwise the best arm of another draw, on condition that it differs. An arm with a gamma kernel of shape k is first drawn 2/k times. Stop by the pairwise test.",
            paper: Some(
                "Russo, Simple Bayesian algorithms for best arm identification (2016), for the sampling rule",
            ),
            params: family::params(&[BETA, THRESHOLD, C, SUPPORT]),
            build: Arc::new(|section, problem, goal| {
                let sampling = Sampling::TopTwo(beta(section)?);
                build(section, problem, goal, sampling)
            }),
        },
        empirical(
            "eb-tc",
            "EB-TC",
            "With probability β draw the leader a, and otherwise the arm b with the least W(a, b). Stop by the pairwise test.",
            false,
        ),
        empirical(
            "eb-tci",
            "EB-TCI",
            "With probability β draw the leader a, and otherwise the arm b with the least W(a, b) + ln n_b. Stop by the pairwise test.",
            true,
        ),
        Entry {
            name: "ttucb",
            title: "TTUCB",
            formula: "The arm a with the highest μ such that n·KL(mean, μ) ≤ exploration·ln t leads. Draw it if that has happened in at most a share β of the rounds in which it led, this one included, and otherwise the arm b with the least W(a, b). Stop by the pairwise test.",
            paper: Some(
                "Jourdan and Degenne, Non-asymptotic analysis of a UCB-based top two algorithm (2023), for the sampling rule",
            ),
            params: family::params(&[BETA, EXPLORATION, THRESHOLD, C, SUPPORT]),
            build: Arc::new(|section, problem, goal| {
                let (beta, Positive(exploration)) = (beta(section)?, section.get(&EXPLORATION)?);
                let fresh = OptimisticTopTwo::new(problem.arms.len(), beta, exploration);
                build(section, problem, goal, Sampling::Optimistic(fresh))
            }),
        },
        Entry {
            name: "uniform",
            title: "Uniform",
            formula: "Draw every arm once in each pass, in a random order. Stop by the pairwise test.",
            paper: None,
            params: family::params(&[THRESHOLD, C, SUPPORT]),
            build: Arc::new(|section, problem, goal| {
                build(section, problem, goal, Sampling::Uniform)
            }),
        },
    ]
}

fn empirical(
    name: &'static str,
    title: &'static str,
    formula: &'static str,
    is_penalised: bool,
) -> Entry<RuleBuilder> {
    Entry {
        name,
        title,
        formula,
        paper: Some(
            "Jourdan, Degenne, Baudry, de Heide and Kaufmann, Top two algorithms revisited (2022), for the sampling rule",
        ),
        params: family::params(&[BETA, THRESHOLD, C, SUPPORT]),
        build: Arc::new(move |section, problem, goal| {
            let beta = beta(section)?;
            let sampling = Sampling::Empirical(EmpiricalTopTwo { beta, is_penalised });
            build(section, problem, goal, sampling)
        }),
    }
}

fn beta(section: &mut Section) -> Result<f64> {
    let beta = section.get(&BETA)?;
    if 0.0 < beta && beta < 1.0 {
        return Ok(beta);
    }
    Err(section.fault(
        &BETA,
        format!("must be strictly between 0 and 1, not {beta}"),
    ))
}

/// The keys that [`sampling_by`] reads.
pub fn test_params() -> Vec<Param> {
    family::params(&[THRESHOLD, C])
}

/// The rule that draws as `policy` plays, and stops by the pairwise test.
pub fn sampling_by(
    policy: policy::Blueprint,
    section: &mut Section,
    problem: &Problem,
    goal: Goal,
) -> Result<Blueprint> {
    let terms = blueprint::Blueprint::of(()).relying_on(&policy);
    let sampling = Sampling::Policy(policy.design.strategy);
    Ok(build(section, problem, goal, sampling)?.relying_on(&terms))
}

enum Sampling {
    Tracking,
    TopTwo(f64),
    Empirical(EmpiricalTopTwo),
    Optimistic(OptimisticTopTwo),
    Uniform,
    Policy(Box<dyn Strategy>),
}

struct PairwiseTested {
    sampling: Sampling,
    families: Families,
    laws: Laws,
    goal: Goal,
    threshold: Threshold,
    /// The martingale of Gaussian arms whose sds are unknown.
    joint: Option<JointGaussian>,
}

fn build(
    section: &mut Section,
    problem: &Problem,
    goal: Goal,
    sampling: Sampling,
) -> Result<Blueprint> {
    let heuristic = is_heuristic(section, &THRESHOLD, "bregman")?;
    let (threshold, c) = match heuristic {
        true => (Threshold::Heuristic, 1.0),
        false => (Threshold::Martingale, section.get(&C)?),
    };
    // A user's policy is shown the true rewards.
    let assume = match sampling {
        Sampling::Policy(_) => family::assume,
        _ => rescaled::assume,
    };
    let mut joint = None;
    let (families, assumption) = if gaussian::is_joint(section, problem.registry, problem.arms)? {
        check_joint(section, &sampling, heuristic)?;
        joint = Some(section.check(&C, JointGaussian::new(c))?);
        // These serve only to shift a mean by ε.
        let unit = Gaussian::new(1.0).expect("1 is an sd");
        let assumption = Assumption::members(family::JOINT, Interval::REAL, problem.arms);
        (
            Families::Gaussian(vec![unit; problem.arms.len()]),
            assumption,
        )
    } else {
        assume(section, problem.registry, problem.arms)?
    };
    let Some(laws) = Laws::new(&families, c) else {
        return Err(section.fault_here(
            "the pairwise test cannot be sure of its minimum in this family; use `bregman-lucb` or `bregman-racing`",
        ));
    };
    check_comparable(&families).map_err(|fault| section.fault_here(fault))?;
    let design = Box::new(PairwiseTested {
        sampling,
        laws: section.check(&C, laws)?,
        families,
        goal: assumption.rescale(goal),
        threshold,
        joint,
    });
    Ok(with_caveat(
        Blueprint::of(design).assuming(assumption),
        heuristic,
    ))
}

/// Refuses what needs the arms' sds to be known.
fn check_joint(section: &Section, sampling: &Sampling, heuristic: bool) -> Result<()> {
    if heuristic {
        return Err(section.fault(&THRESHOLD, "must be \"bregman\" if the sds are unknown"));
    }
    match sampling {
        Sampling::Empirical(_) | Sampling::Uniform | Sampling::Policy(_) => Ok(()),
        _ => Err(section.fault(
            &FAMILY,
            "this rule samples by the arms' known sds; `eb-tc`, `eb-tci`, `uniform` and `bregman-lucb` need none",
        )),
    }
}

impl Design for PairwiseTested {
    fn start(&self, _: Option<&LinearArms>) -> Box<dyn Rule + '_> {
        let laws = self.laws.each();
        let mut test = PairwiseTest::new(&laws, self.goal, self.threshold);
        if let Some(joint) = self.joint {
            test = test.with_unknown_sds(joint);
        }
        let sampler: Box<dyn Sampler> = match self.sampling {
            Sampling::Policy(ref strategy) => {
                return Box::new(Following::new(test, strategy.start()));
            }
            Sampling::Tracking => Box::new(Tracking::new(&laws, self.goal.epsilon)),
            Sampling::TopTwo(beta) => {
                with_families!(&self.families, |each| Box::new(TopTwo::new(each, beta)))
            }
            Sampling::Empirical(sampler) => Box::new(sampler),
            Sampling::Optimistic(ref fresh) => Box::new(fresh.clone()),
            Sampling::Uniform => Box::new(RoundRobin::default()),
        };
        Box::new(Tested::new(test, sampler))
    }
}
