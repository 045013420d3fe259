//! The linear policies that draw their arms at random.

use std::sync::Arc;

use bounds::regression::Ellipsoid;
use input::config::{Param, Positive};
use input::limits;
use policies::linear::{InformationDirected, LinMed, LinPhe, LinearThompson};

use super::optimistic::CHECKED;
use super::setup::{DELTA, LAMBDA, NORM, PER_ARM, SD, Setup};
use crate::Entry;
use crate::policy::{PolicyBuilder, probability};

const LEADER_SHARE: Param = Param::optional(
    "leader_share",
    "0.5",
    "the share of q on the arm with the best estimate",
);
const DESIGN_SHARE: Param = Param::optional("design_share", "0.25", "the share of q on the design");
const A: Param = Param::optional("a", "1", "the coins for each reward, at most 1000");
const SAMPLES: Param = Param::optional(
    "samples",
    "1000",
    "the draws from the posterior in each round",
);

pub(super) fn thompson() -> Entry<PolicyBuilder> {
    Entry {
        name: "linear-thompson",
        title: "Linear Thompson",
        formula: "Each round, draw θ from N(θ̂, σ²V⁻¹), where θ̂ is the ridge estimate, and play the arm with the largest x·θ.",
        paper: Some(
            "Agrawal and Goyal, Thompson sampling for contextual bandits with linear payoffs (2013)",
        ),
        params: vec![LAMBDA, SD, PER_ARM],
        build: Arc::new(|section, problem| {
            let setup = Setup::read_linear(section, problem)?;
            let (ridge, sd, sharing) = (setup.ridge(section)?, setup.sd(section)?, setup.sharing);
            let blueprint =
                setup.policy(move |_| LinearThompson::new(sharing.of(ridge.clone()), sd));
            // A posterior that is too narrow can neglect the best arm for very long.
            let is_wide = problem.arms[0].sub_gaussian.is_some_and(|own| own <= sd);
            Ok(blueprint.settling_at_most(if is_wide { 0.0 } else { 1.0 }))
        }),
    }
}

pub(super) fn linmed() -> Entry<PolicyBuilder> {
    Entry {
        name: "linmed",
        title: "LinMED",
        formula: "Draw an arm in proportion to qf. f = exp(−Δ²/w²), where Δ is its estimated gap and w is OFUL's bonus for its difference from the leader. q mixes the leader, a near-optimal design for the points √f·x, and all the arms evenly.",
        paper: Some(
            "Balagopalan and Jun, Minimum empirical divergence for sub-Gaussian linear bandits (2025)",
        ),
        params: vec![LAMBDA, DELTA, NORM, LEADER_SHARE, DESIGN_SHARE, SD, PER_ARM],
        build: Arc::new(|section, problem| {
            let mut setup = Setup::read_linear(section, problem)?;
            let (settings, sharing) = (setup.settings(section)?, setup.sharing);
            let Positive(leader) = section.get(&LEADER_SHARE)?;
            let design = probability(section, &DESIGN_SHARE, None)?;
            if leader + design > 1.0 {
                let fault =
                    format!("and `design_share` must add up to at most 1, not {leader} + {design}");
                return Err(section.fault(&LEADER_SHARE, fault));
            }
            let sets = move |norm| sharing.of(Ellipsoid::oful(settings(norm)).expect(CHECKED));
            Ok((setup.policy(move |norm| LinMed::new(sets(norm), leader, design))).never_skips())
        }),
    }
}

pub(super) fn linphe() -> Entry<PolicyBuilder> {
    Entry {
        name: "linphe",
        title: "LinPHE",
        formula: "First play arms that span the others. Then, each round, give an arm with n pulls ⌈an⌉ more rewards of ±σ from a fair coin, refit, and play the arm with the best estimate.",
        paper: Some(
            "Kveton, Szepesvári, Ghavamzadeh and Boutilier, Perturbed-history exploration in stochastic linear bandits (2019)",
        ),
        params: vec![LAMBDA, A, SD, PER_ARM],
        build: Arc::new(|section, problem| {
            let setup = Setup::read_linear(section, problem)?;
            let (ridge, Positive(a)) = (setup.ridge(section)?, section.get(&A)?);
            if a > 1e3 {
                return Err(section.fault(&A, format!("must be at most 1000, not {a}")));
            }
            let is_fresh = problem.linear.is_some_and(|arms| arms.is_fresh);
            if is_fresh && problem.horizon > limits::FRESH_PHE_HORIZON {
                return Err(section.fault_here(format!(
                    "on fresh arms LinPHE refits its whole history in each round, so the horizon can be at most {:e}",
                    limits::FRESH_PHE_HORIZON
                )));
            }
            let kept = if is_fresh {
                8 * (setup.dimension as u64 + 10) * problem.horizon
            } else {
                0
            };
            let (sd, sharing) = (setup.sd(section)?, setup.sharing);
            let blueprint = setup.policy(move |_| LinPhe::new(&sharing.of(ridge.clone()), a, sd));
            Ok(blueprint.keeping(kept).never_skips())
        }),
    }
}

pub(super) fn ids() -> Entry<PolicyBuilder> {
    Entry {
        name: "ids",
        title: "IDS",
        formula: "Play the mixture of two arms with the least (mean gap)²/(mean gain). An arm's gain is the variance, over which arm is the best, of its posterior mean given that. Both are estimated from draws of the posterior.",
        paper: Some(
            "Russo and Van Roy, Learning to optimize via information-directed sampling (2018)",
        ),
        params: vec![LAMBDA, SAMPLES, SD, PER_ARM],
        build: Arc::new(|section, problem| {
            let setup = Setup::read_linear(section, problem)?;
            let (ridge, samples) = (
                setup.ridge(section)?,
                section.count(&SAMPLES, limits::POSTERIOR_DRAWS)?,
            );
            let (sd, sharing, arms) =
                (setup.sd(section)?, setup.sharing, problem.arms.len() as u64);
            let start =
                move |_| InformationDirected::new(sharing.of(ridge.clone()), sd, samples as usize);
            Ok(setup
                .policy(start)
                .keeping(8 * arms * arms.min(samples))
                .never_skips())
        }),
    }
}
