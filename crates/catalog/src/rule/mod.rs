//! The rules that a best-arm config can name. Their mathematics is in [`policies::best_arm`].

mod builder;
pub mod comparable;
pub mod fixed_budget;
mod following;
mod intervals;
mod linear;
mod tested;

use crate::Entry;

pub use builder::read;
pub use builder::{Blueprint, Design, RuleBuilder};
pub use fixed_budget::most_played;
pub use fixed_budget::{BUDGET_NOTATION, BudgetRule, BudgetRuleBuilder};
pub use tested::{sampling_by, test_params};

/// The built-in rules for a fixed confidence.
pub fn built_in() -> Vec<Entry<RuleBuilder>> {
    let unstructured = intervals::entries().into_iter().chain(tested::entries());
    unstructured.chain(linear::entries()).collect()
}

/// The symbols of the rules' formulas.
pub const NOTATION: &str = "The key `type` in `[[policy]]`, in a best-arm experiment. Every rule \
    first draws each arm once, and breaks ties at random. K is the number of arms, t the number of \
    draws, n those of one arm, and the leader the arm with the highest sample mean. The pairwise \
    test names arm a once, for each other arm b, the minimum over μ_a + ε ≤ μ_b of \
    ln M_a(μ_a) + ln M_b(μ_b) exceeds ln((K − 1)/δ), where M is the Bregman martingale of the \
    rule's family. With the heuristic threshold it has n·KL for ln M, and ln((ln t + 1)/δ) for \
    that level. With the family gaussian-joint, M is the least over the sd of the martingale for \
    the mean and sd together. W(a, b) is the least n_a·KL(mean_a, μ_a) + n_b·KL(mean_b, μ_b) over \
    those pairs; in that family, n·KL is (n/2) ln(1 + (mean − μ)²/variance). On arms with features x, V = Σ xxᵀ and the leader has the highest x·θ̂. The gap \
    test names it once no θ in the Bregman set of the regression puts another arm more than ε over \
    it. The other thresholds give a gap y·θ̂ the width β√(yᵀV⁻¹y): \"xu\" has \
    β = σ√(ln det(V/λ) + 2 ln(K²/δ)) + √λ‖θ‖, and \"heuristic\" has β = σ√(2 ln((ln t + 1)/δ)).";
