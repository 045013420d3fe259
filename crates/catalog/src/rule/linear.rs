//! The rules for fixed arms with features, which share one stopping rule.

use std::sync::Arc;

use bounds::regression::{BregmanRegression, Ellipsoid, LeastSquares, Ridge, Settings, norm};
use input::Result;
use input::config::{Param, Positive, Section};
use laws::linear::Response;
use policies::best_arm::{GapWidth, Goal, LinearRule, LinearSampling, Rule};

use super::builder::{HEURISTIC, with_caveat};
use super::{Blueprint, Design, RuleBuilder};
use crate::Entry;
use crate::arms::LinearArms;
use crate::bound::C;
use crate::policy::Problem;

const THRESHOLD: Param = Param::optional(
    "threshold",
    "\"bregman\"",
    "\"bregman\", which is δ-correct; \"xu\", which is too, but is told ‖θ‖; or \"heuristic\", which has no guarantee",
);
const LAMBDA: Param = Param::derived(
    "lambda",
    "1 for \"xu\", and no ridge for \"heuristic\"",
    "λ: the ridge under those two thresholds, with V = λI + Σ xxᵀ",
)
.shown_as("λ");

const TOLD_THE_NORM: &str = "Its width is that of Xu et al.'s code. It is told each run's own ‖θ‖, \
    which a real learner would not know.";
const DESIGNS_PAPER: &str = "Soare, Lazaric and Munos, Best-arm identification in linear bandits (2014), for the sampling rule";

pub(super) fn entries() -> [Entry<RuleBuilder>; 4] {
    let entry = |name, title, sampling, formula, paper| -> Entry<RuleBuilder> {
        Entry {
            name,
            title,
            formula,
            paper,
            params: vec![THRESHOLD, C, LAMBDA],
            build: Arc::new(move |section, problem, goal| build(section, problem, goal, sampling)),
        }
    };
    [
        entry(
            "lingape",
            "LinGapE",
            LinearSampling::LinGapE,
            "For arms with features. Let y be the leader's features less those of the arm that could be farthest over it. Draw the arm x with the least yᵀ(V + xxᵀ)⁻¹y. Stop by the gap test.",
            Some(
                "Xu, Honda and Sugiyama, A fully adaptive algorithm for pure exploration in linear bandits (2018), with another width by default",
            ),
        ),
        entry(
            "g-design",
            "G-design",
            LinearSampling::GDesign,
            "For arms with features. Draw the arm x with the least maximum of yᵀ(V + xxᵀ)⁻¹y over the arms y. Stop by the gap test.",
            Some(DESIGNS_PAPER),
        ),
        entry(
            "xy-design",
            "XY-design",
            LinearSampling::XyDesign,
            "For arms with features. Draw the arm x with the least maximum of yᵀ(V + xxᵀ)⁻¹y over the differences y of two arms. Stop by the gap test.",
            Some(DESIGNS_PAPER),
        ),
        entry(
            "linear-round-robin",
            "Linear round robin",
            LinearSampling::RoundRobin,
            "For arms with features. Draw every arm in turn. Stop by the gap test.",
            None,
        ),
    ]
}

#[derive(Clone, Copy, PartialEq)]
enum Threshold {
    Bregman,
    Xu,
    Heuristic,
}

struct OverFeatures {
    sampling: LinearSampling,
    /// The fit before its first draw. An ellipsoid still lacks the run's ‖θ‖.
    width: GapWidth,
    goal: Goal,
}

fn build(
    section: &mut Section,
    problem: &Problem,
    goal: Goal,
    sampling: LinearSampling,
) -> Result<Blueprint> {
    let Some(arms) = problem.linear else {
        let fault = "this rule needs arms with features; give `features` and `theta` under [arms]";
        return Err(section.fault_here(fault));
    };
    let Response::Gaussian(sd) = arms.response else {
        return Err(section.fault_here(
            "this rule needs Gaussian arms, since only their means are x·θ; use a rule that ignores the features, such as `track-and-stop`",
        ));
    };
    let (count, dimension) = (arms.count, arms.dimension);
    // A design weighs each arm against each direction, in every draw.
    let (most_arms, directions) = match sampling {
        LinearSampling::GDesign => (10_000, count),
        LinearSampling::XyDesign => (1_000, count * count / 2),
        LinearSampling::LinGapE | LinearSampling::RoundRobin => (count, 1),
    };
    if count > most_arms {
        return Err(section.fault_here(format!(
            "this design takes at most {most_arms} arms, not {count}; use `lingape`"
        )));
    }
    let thresholds = [
        ("bregman", Threshold::Bregman),
        ("xu", Threshold::Xu),
        (HEURISTIC, Threshold::Heuristic),
    ];
    let (threshold, level) = (
        section.choice(&THRESHOLD, None, &thresholds)?,
        goal.delta.level(),
    );
    let width = match threshold {
        Threshold::Bregman => {
            let Positive(c) = section.get(&C)?;
            let set = section.check(&C, BregmanRegression::new(dimension, sd, c, level))?;
            GapWidth::Bregman(Box::new(set))
        }
        Threshold::Xu => {
            let settings = Settings {
                dimension,
                sd,
                lambda: section.get_or(&LAMBDA, Some(Positive(1.0)))?.0,
                norm: 0.0,
                level: level.split((count * count) as f64),
            };
            GapWidth::Ellipsoid(section.check(&LAMBDA, Ellipsoid::oful(settings))?)
        }
        Threshold::Heuristic => match section.get_if_given(&LAMBDA)? {
            None => GapWidth::Heuristic(LeastSquares::new(dimension), sd),
            Some(Positive(lambda)) => {
                GapWidth::HeuristicRidge(section.check(&LAMBDA, Ridge::new(dimension, lambda))?, sd)
            }
        },
    };
    let design = Box::new(OverFeatures {
        sampling,
        width,
        goal,
    });
    let numbers = dimension * (4 * dimension + 3 * count) + 6 * directions;
    let blueprint = Blueprint::of(design).keeping(8 * numbers as u64);
    Ok(match threshold {
        Threshold::Xu => blueprint.caveat(TOLD_THE_NORM),
        _ => with_caveat(blueprint, threshold == Threshold::Heuristic),
    })
}

impl Design for OverFeatures {
    fn start(&self, linear: Option<&LinearArms>) -> Box<dyn Rule + '_> {
        let known = linear.and_then(|arms| arms.features().zip(arms.theta()));
        let (features, theta) = known.expect("a run's arms have fixed features");
        let mut width = self.width.clone();
        if let GapWidth::Ellipsoid(set) = &mut width {
            let told = Settings {
                norm: norm(theta).min(1e100),
                ..*set.settings()
            };
            *set = Ellipsoid::oful(told).expect("the settings were checked");
        }
        Box::new(LinearRule::new(features, self.sampling, width, self.goal))
    }
}
