//! The rules that spend a budget of draws, and then name an arm.

use std::sync::Arc;

use input::config::{Param, Positive, Section};
use input::{Error, Result};
use policies::best_arm::{self, halvings};
use policies::{Bandit, Stream, fair_argmax, play_plain};

use crate::arms::Environment;
use crate::policy::{self, Problem};
use crate::{Entry, blueprint};

/// Makes a rule's blueprint from its `[[policy]]` table, for a goal's ε. The budget is the problem's horizon.
pub type BudgetRuleBuilder =
    dyn Fn(&mut Section, &Problem, f64) -> Result<blueprint::Blueprint<BudgetRule>> + Send + Sync;

/// Spends up to the bandit's remaining rounds on one instance of the arms, and names an arm. It is
/// shown the rewards less a constant.
pub type BudgetRule =
    Box<dyn Fn(&mut Bandit, &Environment, &mut Stream) -> Result<usize> + Send + Sync>;

/// The symbols of their formulas.
pub const BUDGET_NOTATION: &str = "The key `type` in `[[policy]]`, in a best-arm experiment with a \
    `budget` of T draws. K is the number of arms, and n the draws of one. Ties are broken at random. \
    Any of the policies may be named too, unless it reads features. It plays T rounds, and names the \
    arm that it played most.";

const C: Param = Param::optional("c", "1", "the factor of T/H₁ in the index");
const COMPLEXITY: Param = Param::derived(
    "complexity",
    "each run's own Σ 1/gap², in which a best arm has the least positive gap, and no gap is under ε",
    "H₁: how hard the rule takes the problem to be",
)
.shown_as("H₁");
const AUDIBERT: &str =
    "Audibert, Bubeck and Munos, Best arm identification in multi-armed bandits (2010)";

/// The built-in rules for a fixed budget.
pub fn built_in() -> Vec<Entry<BudgetRuleBuilder>> {
    vec![
        Entry {
            name: "successive-rejects",
            title: "Successive rejects",
            formula: "In phase k of K − 1, bring each remaining arm up to ⌈(T − K)/(h (K + 1 − k))⌉ draws, where h = ½ + Σ 1/i over i from 2 to K. Then drop the arm with the worst sample mean.",
            paper: Some(AUDIBERT),
            params: Vec::new(),
            build: in_phases(best_arm::successive_rejects, |arms| arms as u64 + 1),
        },
        Entry {
            name: "sequential-halving",
            title: "Sequential halving",
            formula: "In each of R = ⌈log₂ K⌉ phases, draw each of the s remaining arms ⌊T/(sR)⌋ times, and keep the ⌈s/2⌉ with the best means in that phase alone.",
            paper: Some(
                "Karnin, Koren and Somekh, Almost optimal exploration in multi-armed bandits (2013)",
            ),
            params: Vec::new(),
            build: in_phases(best_arm::sequential_halving, |arms| {
                arms as u64 * halvings(arms)
            }),
        },
        Entry {
            name: "ucb-e",
            title: "UCB-E",
            formula: "Draw each arm once, and then the arm with the highest mean + √(cT/(H₁n)). Name the arm with the best sample mean.",
            paper: Some(AUDIBERT),
            params: vec![C, COMPLEXITY],
            build: Arc::new(ucb_e),
        },
        Entry {
            name: "uniform",
            title: "Uniform",
            formula: "Draw each arm ⌊T/K⌋ times, and the remaining draws from different arms at random. Name the arm with the best sample mean.",
            paper: None,
            params: Vec::new(),
            build: in_phases(best_arm::uniform_allocation, |arms| arms as u64),
        },
    ]
}

/// `least` gives the budget that `rule` needs for so many arms.
fn in_phases(
    rule: fn(&mut Bandit, &mut Stream) -> usize,
    least: fn(usize) -> u64,
) -> Arc<BudgetRuleBuilder> {
    Arc::new(move |section, problem, _| {
        check_budget(section, problem, least(problem.arms.len()))?;
        let rule: BudgetRule = Box::new(move |bandit, _, rng| Ok(rule(bandit, rng)));
        Ok(blueprint::Blueprint::of(rule))
    })
}

fn check_budget(section: &Section, problem: &Problem, least: u64) -> Result<()> {
    let (arms, budget) = (problem.arms.len(), problem.horizon);
    if budget >= least {
        return Ok(());
    }
    Err(section.fault_here(format!(
        "this rule needs a budget of at least {least} to draw each of the {arms} arms, not {budget}"
    )))
}

fn ucb_e(
    section: &mut Section,
    problem: &Problem,
    epsilon: f64,
) -> Result<blueprint::Blueprint<BudgetRule>> {
    check_budget(section, problem, problem.arms.len() as u64)?;
    let scale = section.get::<Positive>(&C)?.0 * problem.horizon as f64;
    let given = section.get_if_given::<Positive>(&COMPLEXITY)?;
    let rule: BudgetRule = Box::new(move |bandit, instance, rng| {
        let own = || best_arm::complexity(&instance.gaps(), epsilon);
        // Where all the arms are best, any index will do.
        let a = (scale / given.map_or_else(own, |given| given.0)).clamp(1e-190, 1e190);
        best_arm::ucb_e(a, bandit, rng).map_err(|cause| Error::Input(format!("UCB-E: {cause}")))
    });
    // Every arm gets a fixed share of the draws, so the lead changes too often for long blocks.
    let blueprint = blueprint::Blueprint::of(rule).never_skips();
    Ok(match given {
        Some(_) => blueprint,
        None => blueprint.caveat("It is told H₁, which a real learner would not know."),
    })
}

/// The rule that plays as a regret `policy` does, and names the arm that it played most.
pub fn most_played(policy: policy::Design) -> BudgetRule {
    Box::new(move |bandit, _, rng| {
        let mut player = policy.strategy.start();
        match policy.may_skip {
            true => player.play(bandit, rng),
            false => play_plain(&mut *player, bandit, rng),
        }
        if let Some(cause) = player.failure() {
            return Err(Error::Input(cause.to_owned()));
        }
        let pulls = bandit.pulls().iter().map(|&pulls| pulls as f64);
        Ok(fair_argmax(&Vec::from_iter(pulls), rng))
    })
}
