//! Reading a regret experiment's scenario and policies, and refusing what cannot go together.

use std::sync::Arc;

use catalog::arms::{ARMS, Environment, Terms, Timeline, magnitude};
use catalog::blueprint::Cost;
use catalog::policy::{self, Design, POLICY, Problem, TYPE};
use input::config::{Param, Section, same_name};
use input::{Result, limits};
use laws::Risk;
use policies::Feedback;

use super::audit::AUDIT;
use super::player::Player;
use super::protocol::Rules;
use super::requests::Requests;
use super::scenario::{Engine, Scenario};
use super::trace::{self, TRACE};
use super::{linear, objective};
use crate::kind::plan::problem;
use crate::kind::{Budget, HORIZON, Lookup, PlannedJob, checkpoints};

pub(super) const ENGINE: Param = Param::optional(
    "engine",
    "\"skipping\"",
    "\"skipping\" skips rounds whose choice is certain; \"plain\" plays each one. Their results have the same law",
);
const ENGINES: [(&str, Engine); 2] = [("skipping", Engine::Skipping), ("plain", Engine::Plain)];

/// Reads every top-level key but the policies.
pub(super) fn scenario(
    root: &mut Section,
    registry: &dyn Lookup,
    seed: u64,
    budget: Budget,
) -> Result<Scenario> {
    let horizon = root.count(&HORIZON, limits::HORIZON)?;
    let engine = root.choice(&ENGINE, None, &ENGINES)?;
    let objective = objective::read(root)?;
    let risk = objective.and_then(Risk::unless_mean);
    let requests = Requests::read(root, horizon, risk)?;
    let draws_singly = requests.draws_singly(horizon);
    let environment =
        Environment::read_on(root, registry.arms(), seed, Terms { risk, draws_singly })?;
    budget.check_arms(root, Timeline::least_footprint(root, &environment)?)?;
    let timeline = Timeline::read(root, registry.arms(), &environment, horizon)?;
    budget.check_arms(root, timeline.footprint)?;
    requests.check(root, &environment, !timeline.rounds.is_empty())?;
    let rules = Rules::read(root, registry.arms(), &environment, horizon)?;
    requests.check_under(root, &rules.protocol)?;
    let mut checkpoints = checkpoints(horizon);
    checkpoints.extend(&timeline.rounds);
    checkpoints.extend((1..horizon).take_while(|_| requests.every_round));
    checkpoints.sort_unstable();
    checkpoints.dedup();
    checkpoints.shrink_to_fit();
    let scenario = Scenario {
        horizon,
        engine,
        is_audited: root.get(&AUDIT)?,
        traced: trace::read(root, environment.arms().len())?,
        requests,
        rules,
        has_objective: objective.is_some(),
        checkpoints,
        timeline,
        environment,
    };
    for (_, environment) in scenario.segments() {
        root.check(&ARMS, magnitude::check_digits(environment.arms(), horizon))?;
    }
    check_watching(root, &scenario).map(|()| scenario)
}

/// Refuses an audit or a trace that would have no meaning.
fn check_watching(root: &Section, scenario: &Scenario) -> Result<()> {
    let key = match (scenario.is_audited, scenario.traced) {
        (true, _) => &AUDIT,
        (_, Some(_)) => &TRACE,
        _ => return Ok(()),
    };
    if scenario.has_changes() {
        let fault = "holds each arm's bound against its one true mean, which arms that change do not have; remove it";
        return Err(root.fault(key, fault));
    } else if let Some(risk) = scenario.environment.risk() {
        let fault = format!(
            "holds each arm's bound against its mean, but `objective` ranks the arms by their {risk}; remove one of them"
        );
        return Err(root.fault(key, fault));
    } else if scenario.traced.is_some() && !scenario.rules.protocol.is_usual() {
        let fault = "shows one pull in each round, with its reward known at once, so it cannot go with `delay`, `batch` or `plays`";
        return Err(root.fault(&TRACE, fault));
    }
    Ok(())
}

/// Reads the `[[policy]]` tables.
pub(super) fn players(
    root: &mut Section,
    registry: &dyn Lookup,
    scenario: &Arc<Scenario>,
    budget: Budget,
) -> Result<Vec<PlannedJob>> {
    let environment = &scenario.environment;
    let problem = Problem {
        arms: &scenario.timeline.lasting_facts(environment.arms()),
        changes: &scenario.timeline.rounds,
        ..problem(environment, scenario.pulls_in(scenario.horizon), registry)
    };
    let mut has_optimist = false;
    let players = budget.read_jobs(root, &POLICY, &mut |section, labels| {
        if let Some(advice) = way_to(&section.as_written(&TYPE), registry) {
            return Err(section.fault(&TYPE, advice));
        }
        let admitted = policy::read(section, &problem, labels)?;
        let (feedback, mut identity) = (admitted.feedback(), admitted.identity);
        let player = player(scenario, admitted.design, feedback, &mut identity.cost)
            .map_err(|fault| section.fault_here(format!("{} {fault}", identity.label)))?;
        has_optimist |= player.promise().is_some();
        Ok((identity, Box::new(player)))
    })?;
    if scenario.is_audited && !has_optimist {
        let fault = "needs a policy whose index is a confidence bound on a count and a sum, such as `bregman-ucb`";
        return Err(root.fault(&AUDIT, fault));
    }
    Ok(players)
}

/// The policy in the scenario, or why it cannot play there. What that costs it is added to `cost`.
fn player(
    scenario: &Arc<Scenario>,
    design: Design,
    feedback: Feedback,
    cost: &mut Cost,
) -> Result<Player, String> {
    let engine = match design.may_skip {
        true => scenario.engine,
        false => Engine::Plain,
    };
    let linear = design.strategy.linear();
    if let Some(fault) = linear::objection(linear, scenario) {
        return Err(fault.to_owned());
    }
    cost.is_steady |= matches!(engine, Engine::Plain)
        || scenario.requests.draws_singly(scenario.horizon)
        || linear.is_some_and(|own| linear::is_audited(own, scenario));
    let player = Player {
        scenario: Arc::clone(scenario),
        strategy: design.strategy.into(),
        engine,
        settling_chance: design.settling_chance,
        stream: design.stream,
        feedback: Feedback {
            flips: design.flips,
            origin: scenario.origin(design.sums)?,
            ..feedback
        },
    };
    if player.runs_in_step() > 1 && scenario.traced.is_some() {
        return Err("plays its runs in step, so `trace` cannot play one of them again".to_owned());
    }
    cost.kept_bytes += player.bytes_in_step();
    player.admit_to_protocol(cost).map(|()| player)
}

/// How to get an algorithm that is no type of policy. The nearest name would be another algorithm.
fn way_to(name: &str, registry: &dyn Lookup) -> Option<String> {
    if (registry.policies().entries().iter()).any(|policy| same_name(policy.name, name)) {
        return None;
    } else if same_name(name, "kl-ucb+") {
        return Some("KL-UCB+ is `type = \"kl-ucb\"` with `delta = \"n/t\"`".to_owned());
    }
    let mut rules = registry.rules().entries().iter();
    let rule = rules.find(|rule| same_name(rule.name, name))?.name;
    Some(format!(
        "`{rule}` is a best-arm rule; put `experiment = \"best-arm\"` at the top"
    ))
}
