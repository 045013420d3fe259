//! The laws of arms, the families that policies assume of them, and the ways to lay out means.

use std::collections::HashSet;

use sim::arms::{Arm, Environment};
use sim::bound::Parameter;
use sim::config::Section;
use sim::{Document, Registry};
use statrs::distribution::{Beta, Continuous, ContinuousCDF, Gamma, Normal};

use crate::support::{by_policy, config, refusal, repository, run};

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

#[test]
fn an_arm_knows_its_parameter_in_each_family() {
    let exponential = arm("exponential", "means = 2");
    for family in ["exponential", "gamma", "weibull", "chi-square"] {
        assert_eq!(exponential.parameter(family), Some(2.0));
    }
    assert_eq!(exponential.parameter("pareto"), None);
    assert_eq!(
        arm("chi-square", "degrees = 5").parameter("chi-square"),
        Some(5.0)
    );
    assert_eq!(
        arm("gaussian", "means = 1\nsd = 3").parameter("gaussian-sd"),
        Some(3.0)
    );
    assert_eq!(
        Parameter::MEAN.truth(&arm("beta", "alpha = 1\nbeta = 3")),
        Some(0.25)
    );
    let heavy = arm("pareto", "shape = 0.5");
    assert_eq!(
        (heavy.parameter("pareto"), heavy.mean),
        (Some(0.5), f64::INFINITY)
    );
    assert!(
        arm("exponential", "means = 2\nclip = [0, 9]")
            .memberships
            .is_empty()
    );
}

#[test]
fn each_family_finds_the_best_arm_at_the_rate_of_its_own_divergence() {
    let divergence = |ratio: f64| ratio - 1.0 - ratio.ln();
    // The second arm is the worse one; each case has its KL from that arm to the best mean.
    for (arms, kl) in [
        ("'poisson'\nmeans = [3, 2]", 2.0 * (2f64 / 3.0).ln() + 1.0),
        ("'exponential'\nmeans = [1.5, 1]", divergence(1.0 / 1.5)),
        (
            "'gamma'\nshape = [1, 4]\nscale = [5, 1]",
            4.0 * divergence(0.8),
        ),
        ("'weibull'\nshape = 2\nscale = [1.25, 1]", divergence(0.64)),
        (
            "'pareto'\nshape = [2, 3]\nminimum = 5",
            divergence(2.0 / 3.0),
        ),
    ] {
        let (arms, policies) = (
            format!("distribution = {arms}"),
            ["type = 'kl-ucb'", "type = 'bregman-ucb'"],
        );
        let report = run(&config("horizon = 20000\nruns = 30", &arms, &policies));
        let (gap, pulls) = (
            report.tables.get("arms").unwrap().reals("gap").unwrap()[1],
            2e4f64.ln() / kl,
        );
        let line = report
            .tables
            .get("lai_robbins")
            .unwrap()
            .reals("regret")
            .unwrap();
        assert_close(*line.last().unwrap(), gap * pulls);
        for (policy, found) in by_policy(&report, "pulls", "mean") {
            assert!(
                (0.5..2.0).contains(&(found[1] / pulls)),
                "{policy}: {found:?}, {arms}"
            );
        }
    }
}

#[test]
fn bad_arms_and_broken_assumptions_are_refused_by_name() {
    for (arms, policy, cause) in [
        ("'pareto'\nshape = [2, 1]", "", "arm 2 has no finite mean"),
        ("'pareto'\nshape = 2\nminimum = [1, 2]", "", "one `minimum`"),
        ("'weibull'\nshape = [2, 3]", "", "one `shape`"),
        (
            "'weibull'\nshape = [2, 3]",
            "shape = 2",
            "arm 2 has shape = 3",
        ),
        (
            "'weibull'\nshape = 200\nscale = 1e3",
            "",
            "change their unit",
        ),
        (
            "'gamma'\nshape = [1, 2]",
            "family = 'exponential'",
            "arm 2 is not in it",
        ),
        (
            "'gaussian'\nmeans = [1, 2]",
            "family = 'gaussian-sd'",
            "cannot rank",
        ),
        (
            "'poisson'\nmeans = [1, 2]",
            "family = 'gaussian'\nsd = 9",
            "not sub-Gaussian",
        ),
        (
            "'exponential'\nmeans = [1, 2]\nclip = [1, inf]",
            "",
            "no one family",
        ),
        (
            "'exponential'\nmeans = [1, 0]",
            "",
            "arm 2: an exponential mean",
        ),
        (
            "'gamma'\nshape = [1, 2]\nscale = [1, 2, 3]",
            "",
            "2 values for 3 arms",
        ),
        ("'gamma'\nshape = 0.001", "", "from 0.05"),
        ("'uniform'\nlow = 2", "", "must be over `low`"),
        (
            "'discrete'\nvalues = [0, 1]\nprobabilities = [0.5, 0.6]",
            "",
            "add up to 1",
        ),
        (
            "'discrete'\nvalues = [0, 1]\ntruncate = [0.2, 0.8]",
            "",
            "no mass",
        ),
        ("'bernoulli'\nmeans = 0\ntruncate = [0.5, 1]", "", "no mass"),
        (
            "'beta'\nalpha = 1\nbeta = 1\ntruncate = [1, 0]",
            "",
            "must rise",
        ),
        (
            "'bernoulli'\ncount = 3\nbest = 0.1\ngap = 0.2",
            "",
            "arms.gap: arm 2",
        ),
        (
            "'bernoulli'\ncount = 3\nbest = 0.1\nworst = 0.2",
            "",
            "over `best`",
        ),
        (
            "'bernoulli'\nmeans = [0.5]\ngap = 0.2",
            "",
            "cannot be given with `means`",
        ),
        (
            "'bernoulli'\nbest = 0.5\ngap = 0.2",
            "",
            "`count` is missing",
        ),
        (
            "'bernoulli'\ncount = 2\nrandom_means = [0, 2]",
            "",
            "from 0 to 1",
        ),
    ] {
        let (arms, policy) = (
            format!("distribution = {arms}"),
            format!("type = 'kl-ucb'\n{policy}"),
        );
        let message = refusal(&config("horizon = 10", &arms, &[policy]));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_misspecified_family_runs_on_any_arms() {
    let arms = "distribution = 'gaussian'\nmeans = [3, -1]";
    for family in [
        "'poisson'",
        "'exponential'",
        "'weibull'\nshape = 2",
        "'pareto'",
    ] {
        let policy = |name| format!("type = '{name}'\nmisspecified = true\nfamily = {family}");
        let report = run(&config(
            "horizon = 300\nruns = 8",
            arms,
            &["kl-ucb", "bregman-ucb"].map(policy),
        ));
        for (policy, pulls) in by_policy(&report, "pulls", "mean") {
            assert!(pulls[0] > 200.0, "{policy}: {pulls:?}");
        }
    }
}

#[test]
fn bounded_arms_share_the_constant_of_their_joint_range() {
    for (keys, sd) in [
        ("low = [0.2, 0.3]\nhigh = 0.4", 0.5),
        ("low = [-2, 3]\nhigh = [0, 4]", 3.0),
    ] {
        let text = config(
            "horizon = 9",
            &format!("distribution = 'uniform'\n{keys}"),
            &["type = 'ucb'"],
        );
        let experiment = crate::support::build(&text).unwrap();
        assert_eq!(experiment.config()["policy"][0]["sd"].as_float(), Some(sd));
    }
}

#[test]
fn means_can_be_laid_out_by_a_gap_or_evenly() {
    let means = |keys: &str| -> Vec<f64> {
        let environment = environment(&format!("distribution = 'poisson'\nbest = 4\n{keys}"));
        environment
            .unwrap()
            .arms()
            .iter()
            .map(|arm| arm.mean)
            .collect()
    };
    assert_eq!(means("count = 3\ngap = 0.5"), [4.0, 3.5, 3.5]);
    assert_eq!(means("count = 5\nworst = 0"), [4.0, 3.0, 2.0, 1.0, 0.0]);
    assert_eq!(means("count = 1\nworst = 0"), [4.0]);
}

const RANDOM: &str = "distribution = 'bernoulli'\ncount = 4\nrandom_means = [0, 1]";

#[test]
fn random_arms_are_described_by_rank() {
    // In four rounds an index policy plays each arm once, so a run's regret is the sum of its gaps.
    let report = run(&config(
        "horizon = 4\nruns = 2000",
        RANDOM,
        &["type = 'ucb'", "type = 'kl-ucb'"],
    ));
    let regrets = by_policy(&report, "runs", "regret");
    assert_eq!(regrets[0].1, regrets[1].1);
    let distinct: HashSet<_> = regrets[0].1.iter().map(|regret| regret.to_bits()).collect();
    assert_eq!(distinct.len(), 2000);
    assert!(averages(regrets[0].1, 1.2));
    let arms = report.tables.get("arms").unwrap();
    assert_eq!(arms.counts("arm").unwrap(), [1, 2, 3, 4]);
    for (mean, expected) in arms.reals("mean").unwrap().iter().zip([0.8, 0.6, 0.4, 0.2]) {
        assert!((mean - expected).abs() < 4.5 * 0.2 / 2000f64.sqrt());
    }
    assert_close(
        arms.reals("gap").unwrap().iter().sum(),
        by_policy(&report, "summary", "mean")[0].1[0],
    );
    assert!(report.tables.find("lai_robbins").is_none());

    let longer = run(&config(
        "horizon = 500\nruns = 100",
        RANDOM,
        &["type = 'kl-ucb'"],
    ));
    assert!(
        by_policy(&longer, "pulls", "mean")[0]
            .1
            .is_sorted_by(|a, b| a > b)
    );
}

#[test]
fn an_experiment_that_needs_fixed_means_refuses_random_ones() {
    let message = environment(RANDOM).err().unwrap().to_string();
    assert!(message.contains("a new mean in each run"), "{message}");
}
