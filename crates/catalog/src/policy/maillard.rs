//! Maillard sampling and KL-Maillard sampling: MED with a family's KL.

use std::sync::Arc;

use bounds::Family;
use policies::{AnyPolicy, Med, Parametric};

use super::{Blueprint, PolicyBuilder};
use crate::family::gaussian::{self, SD};
use crate::family::rescaled::{self, SUPPORT};
use crate::{Entry, family, with_families};

pub(super) fn entry() -> Entry<PolicyBuilder> {
    Entry {
        name: "maillard",
        title: "Maillard",
        formula: "Play each arm once, then each in proportion to exp(−n (the best sample mean − S/n)²/(2 sd²)).",
        paper: Some("Bian and Jun, Maillard sampling: Boltzmann exploration done optimally (2022)"),
        params: vec![SD],
        build: Arc::new(|section, problem| {
            let (families, assumption) = gaussian::assume(section, problem.arms)?;
            Ok(over(families).summing_under(assumption).keeps_exploring())
        }),
    }
}

pub(super) fn with_kl() -> Entry<PolicyBuilder> {
    Entry {
        name: "kl-maillard",
        title: "KL-Maillard",
        formula: "Play each arm once, then each in proportion to exp(−n KL(S/n, the best sample mean)).",
        paper: Some(
            "Qin, Jun and Zhang, Kullback-Leibler Maillard sampling for multi-armed bandits with bounded rewards (2023)",
        ),
        params: family::params(&[SUPPORT]),
        build: Arc::new(|section, problem| {
            let (families, assumption) = rescaled::assume(section, problem.registry, problem.arms)?;
            let blueprint = with_families!(families, |each| over(each));
            Ok(blueprint.summing_under(assumption).keeps_exploring())
        }),
    }
}

/// MED with the KL of each arm's family.
pub(super) fn over<F: Family + Clone + Send + Sync + 'static>(families: Vec<F>) -> Blueprint {
    Blueprint::borrowing(families, |each| {
        AnyPolicy::accelerated(Med::over(Parametric::each(each)))
    })
}
