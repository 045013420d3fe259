//! The laws of arms.

mod families;
mod means;

use sim::arms::{Arm, Environment};
use sim::config::Section;
use sim::{Document, Registry};
use statrs::distribution::{Beta, Continuous, ContinuousCDF, Gamma, Normal};

use crate::support::repository;

fn environment(arms: &str) -> sim::Result<Environment> {
    let document = Document::parse(repository("configs/test.toml"), &format!("[arms]\n{arms}"))?;
    Environment::read_with_any_mean(&mut Section::root(&document), &Registry::default(), 1)
}

fn arm(law: &str, keys: &str) -> Arm {
    let environment = environment(&format!("distribution = '{law}'\n{keys}"));
    environment.unwrap().arms()[0].clone()
}

fn draws(arm: &Arm, count: usize) -> Vec<f64> {
    let mut rewards = vec![0.0; count];
    arm.rewards.fill(&mut policies::stream(&[3]), &mut rewards);
    rewards
}

/// Whether the average of `values` is within 4.5 of its standard errors of `truth`.
fn averages(values: &[f64], truth: f64) -> bool {
    let count = values.len() as f64;
    let excess = values.iter().map(|value| value - truth).sum::<f64>() / count;
    let squares: f64 = values
        .iter()
        .map(|value| (value - truth - excess).powi(2))
        .sum();
    excess.abs() <= 4.5 * squares.sqrt() / count + 1e-12 * truth.abs()
}

/// Arms of each law, and a window that cuts them all.
const EXAMPLES: [(&str, &str, &str); 12] = [
    ("bernoulli", "means = [0.01, 0.5, 1]", "[0.5, 2]"),
    ("gaussian", "means = [0, 0.9, 3]\nsd = [1, 3, 2]", "[0, 1]"),
    ("poisson", "means = [0.1, 4, 13]", "[0.5, 9]"),
    ("exponential", "means = [0.3, 1, 1e3]", "[0, 1]"),
    (
        "gamma",
        "shape = [0.05, 1, 7.5]\nscale = [3, 2, 0.1]",
        "[0.1, inf]",
    ),
    ("weibull", "shape = [0.6, 1, 5]\nscale = 2", "[1, 3]"),
    ("pareto", "shape = [6, 9]\nminimum = [1, 0.8]", "[-inf, 2]"),
    ("chi-square", "degrees = [0.1, 2, 5]", "[1, 10]"),
    (
        "beta",
        "alpha = [0.05, 2, 30]\nbeta = [0.05, 0.5, 70]",
        "[0.25, 1]",
    ),
    ("uniform", "low = [-3, 0]\nhigh = [2, 1]", "[0.5, 5]"),
    (
        "discrete",
        "values = [4, -1, 0.5]\nprobabilities = [[0.2, 0.8, 0], [0.333, 0.333, 0.333]]",
        "[0, 9]",
    ),
    (
        "replay",
        "file = 'replay.csv'\narm_column = 'layout'",
        "[20, 40]",
    ),
];

#[test]
fn each_arm_pays_its_stated_mean_and_variance_within_its_support() {
    for entry in Registry::default().arms.entries() {
        let example = EXAMPLES.iter().find(|example| example.0 == entry.name);
        let (law, keys, window) = example.expect("each law has an example");
        for cut in [
            String::new(),
            format!("truncate = {window}"),
            format!("clip = {window}"),
        ] {
            let text = format!("distribution = '{law}'\n{keys}\n{cut}");
            for (index, arm) in environment(&text).unwrap().arms().iter().enumerate() {
                let rewards = draws(arm, 40_000);
                let case = format!(
                    "arm {index}, mean {}, variance {}:\n{text}",
                    arm.mean, arm.variance
                );
                assert!(rewards.iter().all(|&x| arm.support.contains(x)), "{case}");
                assert!(averages(&rewards, arm.mean), "{case}");
                let squares: Vec<_> = rewards.iter().map(|x| (x - arm.mean).powi(2)).collect();
                assert!(averages(&squares, arm.variance), "{case}");
            }
        }
    }
}

#[test]
fn beta_draws_follow_the_beta_law() {
    for (a, b) in [
        (0.05, 0.3),
        (0.5, 3.0),
        (4.0, 0.7),
        (1.0, 1.0),
        (2.0, 5.0),
        (300.0, 70.0),
    ] {
        let mut rewards = draws(&arm("beta", &format!("alpha = {a}\nbeta = {b}")), 20_000);
        rewards.sort_by(f64::total_cmp);
        let law = Beta::new(a, b).unwrap();
        // statrs takes a point under 1e-15 for 0.
        for (rank, &reward) in rewards.iter().enumerate().filter(|(_, x)| **x > 1e-14) {
            let distance = (law.cdf(reward) - rank as f64 / 2e4).abs();
            assert!(distance < 2.23 / 2e4f64.sqrt(), "{a}, {b}: {reward}");
        }
    }
}

fn assert_close(found: f64, exact: f64) {
    assert!(
        (found - exact).abs() <= 1e-8 * exact.abs(),
        "{found} is not {exact}"
    );
}

#[test]
fn cut_laws_have_the_means_of_the_closed_forms() {
    let normal = Normal::standard();
    let mass = normal.cdf(2.0) - normal.cdf(-0.5);
    let gaussian = arm("gaussian", "means = 1\nsd = 2\ntruncate = [0, 5]");
    assert_close(
        gaussian.mean,
        1.0 + 2.0 * (normal.pdf(-0.5) - normal.pdf(2.0)) / mass,
    );
    assert_close(
        arm("exponential", "means = 4\nclip = [0, 10]").mean,
        4.0 * (1.0 - (-2.5f64).exp()),
    );
    for shape in [0.05, 3.0] {
        let below = |shape| Gamma::new(shape, 1.0).unwrap().cdf(2.0);
        let cut = arm("gamma", &format!("shape = {shape}\ntruncate = [0, 2]"));
        assert_close(cut.mean, shape * below(shape + 1.0) / below(shape));
    }
    for (a, b) in [(0.05, 0.05), (1.0, 0.05), (4.0, 9.0)] {
        let above = |a| Beta::new(a, b).unwrap().sf(0.1);
        let cut = arm(
            "beta",
            &format!("alpha = {a}\nbeta = {b}\ntruncate = [0.1, 1]"),
        );
        assert_close(cut.mean, a / (a + b) * above(a + 1.0) / above(a));
    }
    // Most of these means come from where the density is negligible.
    assert_close(
        arm("pareto", "shape = 1.01\ntruncate = [5, inf]").mean,
        505.0,
    );
    assert_close(
        arm("pareto", "shape = 0.5\ntruncate = [1, 1e40]").mean,
        1e20,
    );
    assert_close(
        arm("pareto", "shape = 1\nclip = [1, 1e30]").mean,
        1.0 + 1e30f64.ln(),
    );
    assert_eq!(
        arm("pareto", "shape = 1.5\nclip = [2, inf]").variance,
        f64::INFINITY
    );
    assert_eq!(
        arm("pareto", "shape = 1\ntruncate = [2, inf]").mean,
        f64::INFINITY
    );
    assert_close(
        arm("poisson", "means = 2\ntruncate = [1, inf]").mean,
        2.0 / (1.0 - (-2f64).exp()),
    );
}

#[test]
fn a_window_far_in_a_tail_is_drawn_from_exactly() {
    // Past z, a standard normal's excess is exponential with mean 1/z, to a part in z².
    for (law, keys, start, excess) in [
        ("gaussian", "means = 0\ntruncate = [1e5, inf]", 1e5, 1e-5),
        ("exponential", "means = 2\ntruncate = [1e6, 2e6]", 1e6, 2.0),
        ("weibull", "shape = 2\ntruncate = [1e4, inf]", 1e4, 5e-5),
    ] {
        let arm = arm(law, keys);
        assert!(((arm.mean - start) / excess - 1.0).abs() < 1e-5, "{law}");
        assert!((arm.variance.sqrt() / excess - 1.0).abs() < 1e-5, "{law}");
        let mut rewards = draws(&arm, 20_000);
        rewards.sort_by(f64::total_cmp);
        for (rank, reward) in rewards.iter().enumerate() {
            let cdf = 1.0 - ((start - reward) / excess).exp();
            assert!(
                (cdf - rank as f64 / 2e4).abs() < 2.23 / 2e4f64.sqrt(),
                "{law}"
            );
        }
    }
    let counts = arm("poisson", "means = 1\ntruncate = [1000, inf]");
    assert!((counts.mean - 1000.001).abs() < 1e-5);
}
