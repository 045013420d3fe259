//! Policies that forget the past as it ages.

use std::sync::Arc;

use input::config::Param;
use input::limits;
use policies::switching::{Discount, Window};

use super::{BASE, forgetting, index_base};
use crate::Entry;
use crate::policy::{PolicyBuilder, probability};

const WINDOW: Param = Param::derived(
    "window",
    "⌈2 √(T ln T / Υ)⌉ for Υ changes, and T for none",
    "the number of rounds that are remembered",
);
const DISCOUNT: Param = Param::derived(
    "discount",
    "1 − √(Υ/T)/4 for Υ changes",
    "γ: the factor by which each round weighs down the past",
)
.shown_as("γ");

const GARIVIER_MOULINES: &str = "Garivier and Moulines, On upper-confidence bound policies for switching bandit problems (2011), over UCB; over KL-UCB, as in Besson et al. (2022)";

pub fn sliding_window() -> Entry<PolicyBuilder> {
    Entry {
        name: "sliding-window",
        title: "Sliding-window",
        formula: "The base's index, with n and S from the last `window` rounds, and min(t, window) for t. An arm with n = 0 is played first.",
        paper: Some(GARIVIER_MOULINES),
        params: vec![BASE, WINDOW],
        build: Arc::new(|section, problem| {
            let base = index_base(section, problem)?;
            let (horizon, changes) = (problem.horizon as f64, problem.changes.len() as f64);
            let tuned = (2.0 * (horizon * horizon.ln() / changes).sqrt())
                .ceil()
                .min(horizon);
            let window: u64 = section.get_or(&WINDOW, Some(tuned as u64))?;
            if window >= problem.horizon {
                return Ok(base);
            } else if !(1..=limits::WINDOW).contains(&window) {
                let fault = format!("must be from 1 to {:e}, not {window}", limits::WINDOW);
                return Err(section.fault(&WINDOW, fault));
            }
            let arms = problem.arms.len();
            // Each round in the window has its arm, its statistic and a tally.
            let memory = move || Window::new(arms, window as usize);
            Ok(forgetting(base, problem, memory).keeping(48 * window))
        }),
    }
}

pub fn discounted() -> Entry<PolicyBuilder> {
    Entry {
        name: "discounted",
        title: "Discounted",
        formula: "The base's index, with a round that is k rounds old weighed by γᵏ in n, S and t. An arm whose n falls under 1e-9 is forgotten, and played next.",
        paper: Some(GARIVIER_MOULINES),
        params: vec![BASE, DISCOUNT],
        build: Arc::new(|section, problem| {
            let base = index_base(section, problem)?;
            let rate = problem.changes.len() as f64 / problem.horizon as f64;
            let factor = probability(section, &DISCOUNT, Some(1.0 - 0.25 * rate.sqrt()))?;
            if factor == 1.0 {
                return Ok(base);
            }
            let arms = problem.arms.len();
            Ok(forgetting(base, problem, move || {
                Discount::new(arms, factor)
            }))
        }),
    }
}
