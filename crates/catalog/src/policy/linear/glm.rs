//! The policies for logistic and Poisson rewards.

use std::sync::Arc;

use bounds::Level;
use bounds::regression::{LikelihoodSet, Link};
use input::Result;
use input::config::{Param, Positive, Section};
use laws::linear::Response;
use policies::linear::{GlmModel, GlmPolicy, GlmRule, LinearOptimistic};

use super::optimistic::CHECKED;
use super::setup::{DELTA, NORM, PER_ARM, Setup, level};
use crate::Entry;
use crate::policy::{Blueprint, PolicyBuilder, Problem};

const PRIOR: Param = Param::derived("lambda", "d/S²", "λ: the mixture is N(0, I/λ)").shown_as("λ");
const RIDGE: Param =
    Param::optional("lambda", "1", "λ: the fit's penalty is λ‖θ‖²/2").shown_as("λ");
const INFLATION: Param = Param::optional("a", "1", "the factor on the draw's spread");
const NOISE: Param = Param::optional("a", "0.5", "the sd of the noise on each reward");
const SLOPE: Param = Param::derived(
    "slope",
    "the least for ‖x‖ ≤ 1 and ‖θ‖ ≤ S",
    "κ: the least slope of the mean in x·θ. A larger one, such as the usual 0.25, voids the guarantee",
)
.shown_as("κ");

const RANDOMISED_PAPER: &str =
    "Kveton et al., Randomized exploration in generalized linear bandits (2020)";

pub(super) fn mixture() -> Entry<PolicyBuilder> {
    Entry {
        name: "glm-mixture-ucb",
        title: "GLM Mixture-UCB",
        formula: "With ℒ the negative log-likelihood, the index is the largest x·θ with ‖θ‖ ≤ S and ℒ(θ) ≤ −ln ∫ exp(−ℒ) dπ + ln(1/δ), for π = N(0, I/λ). The integral is replaced by a variational bound, which only widens the set.",
        paper: Some("Kirschner et al., arXiv 2502.14689 (2025)"),
        params: vec![PRIOR, DELTA, NORM, PER_ARM],
        build: Arc::new(|section, problem| {
            let given = section.get_if_given::<Positive>(&PRIOR)?;
            over_set(section, problem, move |link, d, norm, level| {
                let usual = (d as f64 / (norm * norm)).clamp(1e-100, 1e100);
                LikelihoodSet::mixture(link, d, norm, given.map_or(usual, |given| given.0), level)
            })
        }),
    }
}

pub(super) fn ofuglb() -> Entry<PolicyBuilder> {
    Entry {
        name: "ofuglb",
        title: "OFUGLB",
        formula: "With ℒ the negative log-likelihood and θ̂ the best fit with ‖θ‖ ≤ S, the index is the largest x·θ in that ball with ℒ(θ) − ℒ(θ̂) ≤ ln(1/δ) + d ln max(e, 2eSL/d). L is (1 + S/2)n after n Bernoulli rewards, and Σ ‖x‖ max(y, exp(S‖x‖)) for Poisson ones.",
        paper: Some(
            "Lee, Yun and Jun, A unified confidence sequence for generalized linear models, with applications to bandits (2024)",
        ),
        params: vec![DELTA, NORM, PER_ARM],
        build: Arc::new(|section, problem| over_set(section, problem, LikelihoodSet::ofuglb)),
    }
}

pub(super) fn ofulog_plus() -> Entry<PolicyBuilder> {
    Entry {
        name: "ofulog+",
        title: "OFULog+",
        formula: "OFUGLB's index after n Bernoulli rewards, with the radius 10d ln(e + Sn/(2d)) + 2(e − 2 + S) ln(1/δ).",
        paper: Some(
            "Lee, Yun and Jun, Improved regret bounds of (multinomial) logistic bandits via regret-to-confidence-set conversion (2024)",
        ),
        params: vec![DELTA, NORM, PER_ARM],
        build: Arc::new(|section, problem| {
            if problem
                .linear
                .is_some_and(|arms| arms.response == Response::Poisson)
            {
                return Err(section
                    .fault_here("OFULog+ is for Bernoulli arms; for Poisson ones use ofuglb"));
            }
            over_set(section, problem, |_, d, norm, level| {
                LikelihoodSet::ofulog_plus(d, norm, level)
            })
        }),
    }
}

pub(super) fn ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "glm-ucb",
        title: "GLM-UCB",
        formula: "It first plays arms that span the others. Then the index is x·θ̂ + (σ/κ)√((d/2) ln(1 + 2T/d) + ln(1/δ))√(xᵀV⁻¹x), where θ̂ is the penalised maximum likelihood estimate. σ is ½ for Bernoulli rewards. Poisson ones have no such scale, and take exp(S/2).",
        paper: Some(
            "Li, Lu and Zhou, Provably optimal algorithms for generalized linear contextual bandits (2017)",
        ),
        params: vec![RIDGE, DELTA, SLOPE, NORM, PER_ARM],
        build: Arc::new(|section, problem| {
            let (mut setup, link) = setup(section, problem)?;
            let (level, given) = (level(section)?, section.get_if_given::<Positive>(&SLOPE)?);
            let needs_norm = given.is_none() || link == Link::Poisson;
            let norm = needs_norm.then(|| setup.norm(section)).transpose()?;
            let (d, horizon) = (setup.dimension, problem.horizon);
            let start = on_fit(section, &setup, link, move |own| {
                let norm = norm.as_ref().map_or(0.0, |norm| norm(own));
                let sd = if link == Link::Poisson {
                    (0.5 * norm).exp()
                } else {
                    0.5
                };
                let slope = given.map_or(link.variance(-norm), |given| given.0);
                GlmRule::ucb(sd, slope, d, horizon, level)
            })?;
            Ok(costed(setup.optimist(start), problem))
        }),
    }
}

pub(super) fn thompson() -> Entry<PolicyBuilder> {
    Entry {
        name: "glm-thompson",
        title: "GLM-Thompson",
        formula: "It first plays arms that span the others. Then it is greedy on a draw from N(θ̂, a²H⁻¹), where θ̂ is the penalised maximum likelihood estimate, and H the Hessian there.",
        paper: Some(RANDOMISED_PAPER),
        params: vec![INFLATION, RIDGE, PER_ARM],
        build: Arc::new(|section, problem| {
            randomised(section, problem, &INFLATION, GlmRule::Thompson)
        }),
    }
}

pub(super) fn perturbed_leader() -> Entry<PolicyBuilder> {
    Entry {
        name: "glm-fpl",
        title: "GLM-FPL",
        formula: "It first plays arms that span the others. Then it adds new N(0, a²) noise to each reward so far, and is greedy on the penalised maximum likelihood estimate.",
        paper: Some(RANDOMISED_PAPER),
        params: vec![NOISE, RIDGE, PER_ARM],
        build: Arc::new(|section, problem| {
            randomised(section, problem, &NOISE, GlmRule::PerturbedLeader)
        }),
    }
}

fn setup<'a>(section: &mut Section, problem: &'a Problem<'a>) -> Result<(Setup<'a>, Link)> {
    let setup = Setup::read(section, problem)?;
    match setup.response {
        // A labelled table pays 0 or 1.
        Response::Bernoulli | Response::Exact => Ok((setup, Link::Logistic)),
        Response::Poisson => Ok((setup, Link::Poisson)),
        Response::Gaussian(_) => Err(section.fault_here(
            "this policy is for Bernoulli or Poisson arms; for Gaussian ones use a linear policy, such as oful",
        )),
    }
}

fn over_set(
    section: &mut Section,
    problem: &Problem,
    set: impl Fn(Link, usize, f64, Level) -> std::result::Result<LikelihoodSet, bounds::Error>
    + Send
    + Sync
    + 'static,
) -> Result<Blueprint> {
    let (mut setup, link) = setup(section, problem)?;
    let (level, norm) = (setup.promised_level(section)?, setup.norm(section)?);
    let (d, sharing) = (setup.dimension, setup.sharing);
    let sets = move |own| sharing.of(set(link, d, norm(own), level).expect(CHECKED));
    // A set that serves one arm keeps the fewest anchors.
    let each = if sharing.0 > 1 { 64 } else { 512 };
    let anchors = 16 * (each * d * d).min(1 << 22) as u64 * sharing.0 as u64;
    Ok(costed(
        setup.optimist(move |own| LinearOptimistic::new(sets(own))),
        problem,
    )
    .keeping(anchors))
}

fn randomised(
    section: &mut Section,
    problem: &Problem,
    key: &Param,
    rule: fn(f64) -> GlmRule,
) -> Result<Blueprint> {
    let ((setup, link), Positive(a)) = (setup(section, problem)?, section.get(key)?);
    let start = on_fit(section, &setup, link, move |_| rule(a))?;
    Ok(costed(setup.policy(start), problem))
}

/// Reads [`RIDGE`], and returns what starts a run from its ‖θ‖.
fn on_fit<R: Fn(f64) -> GlmRule>(
    section: &mut Section,
    setup: &Setup,
    link: Link,
    rule: R,
) -> Result<impl Fn(f64) -> GlmPolicy + use<R>> {
    let (Positive(lambda), sharing) = (section.get(&RIDGE)?, setup.sharing);
    let model = section.check(&RIDGE, GlmModel::new(link, setup.dimension, lambda))?;
    Ok(move |own| GlmPolicy::new(sharing.of(model.clone()), rule(own)))
}

/// A likelihood keeps each distinct x, in vectors that grow by doubling.
fn costed(blueprint: Blueprint, problem: &Problem) -> Blueprint {
    let arms = problem.linear.expect("the arms have features");
    let rows = match arms.rows() {
        // Each arm's model may come to hold every row of a table.
        Some(rows) => problem.horizon.min(rows as u64 * arms.count as u64),
        None if arms.is_fresh => problem.horizon,
        None => arms.count as u64,
    };
    blueprint
        .keeping(16 * (arms.dimension as u64 + 4) * rows)
        .never_skips()
}
