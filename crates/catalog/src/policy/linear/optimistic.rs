//! The linear policies that rest on an upper bound.

use std::sync::Arc;

use bounds::regression::{BregmanRegression, Cmm, Ellipsoid, Settings};
use input::Result;
use input::config::{Param, Positive, Section};
use policies::linear::{Band, LinImed, LinImedVersion, LinearOptimistic, Width};

use super::setup::{DELTA, LAMBDA, NORM, PER_ARM, SD, Setup, level};
use crate::Entry;
use crate::bound::C;
use crate::policy::{Blueprint, PolicyBuilder, Problem};

const ALPHA: Param = Param::optional("alpha", "1", "α: the width, which may be 0").shown_as("α");
const VERSION: Param = Param::optional("version", "3", "1 or 3, as the paper numbers them");

const OFUL_PAPER: &str =
    "Abbasi-Yadkori, Pál and Szepesvári, Improved algorithms for linear stochastic bandits (2011)";
const MIXTURES_PAPER: &str = "Flynn, Reeb, Kandemir and Peters, Improved algorithms for stochastic linear bandits using tail bounds for martingale mixtures (2023)";
const POSTERIOR_PAPER: &str =
    "Russo and Van Roy, Learning to optimize via posterior sampling (2014)";

pub(super) const CHECKED: &str = "the settings were checked";

pub(super) fn bregman() -> Entry<PolicyBuilder> {
    Entry {
        name: "linear-bregman-ucb",
        title: "Linear Bregman-UCB",
        formula: "With G = Σ xxᵀ and b = Σ yx, the index is x·G⁺b + σ√(ρ xᵀ(G⁺ + cG⁺²)x), where ρ = ln det(I + G/c) + 2 ln(1/δ). While some arms are outside the span of those played, it plays the farthest.",
        paper: Some(
            "Theorem 1 of Abbasi-Yadkori, Pál and Szepesvári, Improved algorithms for linear stochastic bandits (2011)",
        ),
        params: vec![C, DELTA, SD, PER_ARM],
        build: Arc::new(|section, problem| {
            let mut setup = Setup::read_linear(section, problem)?;
            let (Positive(c), level) = (section.get(&C)?, setup.promised_level(section)?);
            let set = BregmanRegression::new(setup.dimension, setup.sd_bound(section)?, c, level);
            let (set, sharing) = (section.check(&C, set)?, setup.sharing);
            Ok(setup.optimist(move |_| LinearOptimistic::elliptic(sharing.of(set.clone()))))
        }),
    }
}

pub(super) fn oful() -> Entry<PolicyBuilder> {
    Entry {
        name: "oful",
        title: "OFUL",
        formula: "With V = λI + Σ xxᵀ, the index is x·θ̂ + (σ√ρ + √λ S)√(xᵀV⁻¹x), where θ̂ is the ridge estimate and ρ = ln det(V/λ) + 2 ln(1/δ).",
        paper: Some(OFUL_PAPER),
        params: vec![LAMBDA, DELTA, NORM, SD, PER_ARM],
        build: Arc::new(|section, problem| over_ellipsoid(section, problem, Ellipsoid::oful)),
    }
}

pub(super) fn amm() -> Entry<PolicyBuilder> {
    Entry {
        name: "amm-ucb",
        title: "AMM-UCB",
        formula: "OFUL's index, with the radius √(σ²ρ + λS²).",
        paper: Some(MIXTURES_PAPER),
        params: vec![LAMBDA, DELTA, NORM, SD, PER_ARM],
        build: Arc::new(|section, problem| over_ellipsoid(section, problem, Ellipsoid::amm)),
    }
}

fn over_ellipsoid(
    section: &mut Section,
    problem: &Problem,
    set: fn(Settings) -> std::result::Result<Ellipsoid, bounds::Error>,
) -> Result<Blueprint> {
    let mut setup = Setup::read_linear(section, problem)?;
    let (settings, sharing) = (setup.settings(section)?, setup.sharing);
    let sets = move |norm| sharing.of(set(settings(norm)).expect(CHECKED));
    Ok(setup.optimist(move |norm| LinearOptimistic::elliptic(sets(norm))))
}

pub(super) fn cmm() -> Entry<PolicyBuilder> {
    Entry {
        name: "cmm-ucb",
        title: "CMM-UCB",
        formula: "The index is the largest x·θ with ‖θ‖ ≤ S and (θ − θ̂)ᵀV(θ − θ̂) ≤ σ²ρ + λ‖θ‖², in OFUL's notation.",
        paper: Some(MIXTURES_PAPER),
        params: vec![LAMBDA, DELTA, NORM, SD, PER_ARM],
        build: Arc::new(|section, problem| {
            let mut setup = Setup::read_linear(section, problem)?;
            let (settings, sharing) = (setup.settings(section)?, setup.sharing);
            let sets = move |norm| sharing.of(Cmm::new(settings(norm)).expect(CHECKED));
            Ok((setup.optimist(move |norm| LinearOptimistic::new(sets(norm)))).never_skips())
        }),
    }
}

pub(super) fn linucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "linucb",
        title: "LinUCB",
        formula: "The index is x·θ̂ + α√(xᵀV⁻¹x), where θ̂ is the ridge estimate.",
        paper: Some(
            "Li, Chu, Langford and Schapire, A contextual-bandit approach to personalized news article recommendation (2010)",
        ),
        params: vec![LAMBDA, ALPHA, PER_ARM],
        build: Arc::new(|section, problem| {
            over_band(section, problem, |section, _| {
                match section.get(&ALPHA)? {
                    alpha if alpha >= 0.0 => Ok(Width::Constant(alpha)),
                    alpha => {
                        Err(section.fault(&ALPHA, format!("must not be negative, but is {alpha}")))
                    }
                }
            })
        }),
    }
}

pub(super) fn gp_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "gp-ucb",
        title: "GP-UCB",
        formula: "In round t, the index is the posterior mean of x·θ plus √(2 ln(Kt²π²/(6δ))) of its standard deviations.",
        paper: Some(
            "Srinivas, Krause, Kakade and Seeger, Gaussian process optimization in the bandit setting: no regret and experimental design (2010)",
        ),
        params: vec![LAMBDA, DELTA, SD, PER_ARM],
        build: Arc::new(|section, problem| {
            over_band(section, problem, |section, setup| {
                let level = level(section)?.split(problem.arms.len() as f64);
                setup.sd(section).map(|sd| Width::GpUcb { sd, level })
            })
            .map(Blueprint::keeps_exploring)
        }),
    }
}

pub(super) fn bayes_ucb() -> Entry<PolicyBuilder> {
    Entry {
        name: "linear-bayes-ucb",
        title: "Linear Bayes-UCB",
        formula: "In round t, the index is the posterior's quantile of x·θ at 1 − 1/t, and its mean in round 1.",
        paper: Some(POSTERIOR_PAPER),
        params: vec![LAMBDA, SD, PER_ARM],
        build: Arc::new(|section, problem| {
            over_band(section, problem, |section, setup| {
                setup.sd(section).map(|sd| Width::BayesUcb { sd })
            })
            .map(Blueprint::keeps_exploring)
        }),
    }
}

fn over_band(
    section: &mut Section,
    problem: &Problem,
    width: impl FnOnce(&mut Section, &Setup) -> Result<Width>,
) -> Result<Blueprint> {
    let setup = Setup::read_linear(section, problem)?;
    let (band, sharing) = (
        Band::new(setup.ridge(section)?, width(section, &setup)?),
        setup.sharing,
    );
    Ok(setup.optimist(move |_| LinearOptimistic::elliptic(sharing.of(band.clone()))))
}

pub(super) fn linimed() -> Entry<PolicyBuilder> {
    Entry {
        name: "linimed",
        title: "LinIMED",
        formula: "Play the arm with the least Δ²/w² − ln w², where w is OFUL's bonus. Version 1 takes the gap Δ between estimates. Version 3 takes it between OFUL's indexes, and caps the leader at ln(30/max Δ²).",
        paper: Some(
            "Bian and Tan, Indexed minimum empirical divergence-based algorithms for linear bandits (2024)",
        ),
        params: vec![LAMBDA, DELTA, NORM, VERSION, SD, PER_ARM],
        build: Arc::new(|section, problem| {
            let mut setup = Setup::read_linear(section, problem)?;
            let (settings, sharing) = (setup.settings(section)?, setup.sharing);
            let version = match section.get::<u64>(&VERSION)? {
                1 => LinImedVersion::Estimates,
                3 => LinImedVersion::UpperBounds,
                other => {
                    return Err(section.fault(&VERSION, format!("must be 1 or 3, not {other}")));
                }
            };
            let sets = move |norm| sharing.of(Ellipsoid::oful(settings(norm)).expect(CHECKED));
            Ok((setup.policy(move |norm| LinImed::new(sets(norm), version))).never_skips())
        }),
    }
}
