//! Sequences for a bounded mean that adapt as the sample grows.

use std::sync::Arc;

use bounds::validity::Holds;
use bounds::{EmpiricalBentkus, HedgedCapital, PredictableBernstein, PredictableHoeffding};

use super::BoundBuilder;
use super::assume::{SUPPORT, on_bounded_sample};
use crate::Entry;

pub(super) fn hedged_capital() -> Entry<BoundBuilder> {
    Entry {
        name: "hedged-capital",
        title: "Hedged capital",
        formula: "For both ends together, on the scale of [0, 1], the set of m with Π(1 + min(λᵢ, 1/(2m)) (xᵢ − m)) and Π(1 − min(λᵢ, 1/(2 (1 − m))) (xᵢ − m)) under 2/δ. The bet λᵢ is √(2 ln(2/δ) / (v i ln(1 + i))), where v estimates the variance from the earlier observations.",
        paper: Some(
            "Waudby-Smith and Ramdas, Estimating means of bounded random variables by betting (2024), theorem 3",
        ),
        params: vec![SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws in the support",
            read: |section, context| {
                // The observation and the bet for each end, and at times a distance for each.
                Ok(on_bounded_sample(section, context, HedgedCapital::new)?.keeping_for_each(40))
            },
        }),
    }
}

pub(super) fn predictable_bernstein() -> Entry<BoundBuilder> {
    Entry {
        name: "predictable-bernstein",
        title: "Predictable Bernstein",
        formula: "For both ends together, on the scale of [0, 1], (Σλᵢxᵢ ± (ln(2/δ) + Σ(xᵢ − mᵢ)² (−ln(1 − λᵢ) − λᵢ))) / Σλᵢ. The bets are those of hedged-capital, cut off at ½, and mᵢ estimates the mean from the earlier observations.",
        paper: Some(
            "Waudby-Smith and Ramdas, Estimating means of bounded random variables by betting (2024), theorem 2",
        ),
        params: vec![SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws in the support",
            read: |section, context| on_bounded_sample(section, context, PredictableBernstein::new),
        }),
    }
}

pub(super) fn predictable_hoeffding() -> Entry<BoundBuilder> {
    Entry {
        name: "predictable-hoeffding",
        title: "Predictable Hoeffding",
        formula: "For both ends together, on the scale of [0, 1], (Σλᵢxᵢ ± (ln(2/δ) + Σλᵢ²/8)) / Σλᵢ, where λᵢ = min(1, √(8 ln(2/δ) / (i ln(1 + i)))). Its form for one target size is fixed-lambda.",
        paper: Some(
            "Waudby-Smith and Ramdas, Estimating means of bounded random variables by betting (2024), proposition 1",
        ),
        params: vec![SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws in the support",
            read: |section, context| on_bounded_sample(section, context, PredictableHoeffding::new),
        }),
    }
}

pub(super) fn empirical_bentkus() -> Entry<BoundBuilder> {
    Entry {
        name: "empirical-bentkus",
        title: "Empirical Bentkus",
        formula: "For both ends together, Bentkus's bound on epochs that grow by 1.1, with an upper confidence bound for sd. Epoch k gets δ/(ζ(1.1) (k + 1)^1.1): a third for each end, and a third for the variance.",
        paper: Some(
            "Kuchibhotla and Zheng, Near-optimal confidence sequences for bounded random variables (2021)",
        ),
        params: vec![SUPPORT],
        build: Arc::new(BoundBuilder {
            holds: Holds::AtAllTimes,
            assumes: "draws in the support",
            read: |section, context| on_bounded_sample(section, context, EmpiricalBentkus::new),
        }),
    }
}
