//! The optimal shares and T*.

use bounds::Family;
use bounds::family::{Bernoulli, Gamma, Gaussian, Pareto, Poisson, Weibull};
use policies::best_arm::{Allocation, Comparable, Law, LowerBound};
use policies::stream;
use rand::RngExt;

use super::{goal, law};

#[test]
fn the_weights_are_those_that_garivier_and_kaufmann_publish() {
    let means = [0.5, 0.45, 0.43, 0.4];
    let bound = LowerBound::new(&[law(Bernoulli); 4], &means, &[0], goal(0.1, 0.0)).unwrap();
    for (ours, theirs) in bound.weights.iter().zip([0.417, 0.390, 0.136, 0.057]) {
        assert!((ours - theirs).abs() <= 0.0005, "{:?}", bound.weights);
    }
    assert!((bound.draws / bound.time - 0.8 * 9f64.ln()).abs() < 1e-12);
}

#[test]
fn two_gaussian_arms_have_their_closed_form() {
    let laws = [1.0, 3.0].map(|sd| law(Gaussian::new(sd).unwrap()));
    for (epsilon, good) in [(0.0, &[1][..]), (0.2, &[1]), (0.7, &[0, 1])] {
        let bound = LowerBound::new(&laws, &[0.0, 0.5], good, goal(0.01, epsilon)).unwrap();
        let time = 2.0 * (4.0 / (0.5 + epsilon)).powi(2);
        assert!((bound.time / time - 1.0).abs() < 1e-10);
        assert!((bound.weights[0] - 0.25).abs() < 1e-10);
        let kl = Bernoulli.kl(0.99 / good.len() as f64, 0.01);
        assert!((bound.draws / (time * kl) - 1.0).abs() < 1e-10);
    }
}

/// The minimum of a function with one valley on [`low`, `high`].
fn ternary(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..70 {
        let (left, right) = (low + 0.4 * (high - low), high - 0.4 * (high - low));
        if function(left) < function(right) {
            high = right;
        } else {
            low = left;
        }
    }
    function(low.midpoint(high))
}

/// Checks the solution for the first arm against the max-min that defines it, in the coordinates
/// of the mean reward. `statistic` maps a mean reward to the statistic's mean.
fn check<F: Comparable + Copy + Send + Sync + 'static>(
    families: &[F],
    statistic: impl Fn(f64) -> f64,
    rewards: &[f64],
    epsilon: f64,
) {
    let laws: Vec<_> = families.iter().map(|&family| law(family)).collect();
    let means: Vec<_> = rewards.iter().map(|&reward| statistic(reward)).collect();
    let range = families[0]
        .range()
        .map(|mean| families[0].expectation(mean));
    let value = |weights: &[f64]| {
        let kl =
            |arm: usize, to| weights[arm] * families[arm].kl(means[arm], statistic(to)).min(1e300);
        let costs = (1..means.len()).map(|rival| {
            let low = (rewards[rival] - epsilon).max(range.lower);
            let high = rewards[0].min(range.upper - epsilon);
            ternary(low, high, |x| kl(0, x) + kl(rival, x + epsilon))
        });
        costs.fold(f64::INFINITY, f64::min) / weights.iter().sum::<f64>()
    };
    let mut allocation = Allocation::new(&laws, epsilon);
    let time = allocation.solve(&means, 0).expect("a finite time");
    let (weights, mut rng) = (allocation.weights(), stream(&[1]));
    let name = format!("{rewards:?}, ε = {epsilon}: {weights:?}");
    assert!((value(weights) * time - 1.0).abs() < 1e-6, "{name}");
    // The value is concave, so no better neighbour means no better weights at all.
    for size in [1e-1, 1e-2, 1e-3].into_iter().cycle().take(60) {
        let nudge = |weight: &f64| weight + size * (weight + 0.01) * rng.random::<f64>();
        let nearby: Vec<f64> = weights.iter().map(nudge).collect();
        assert!(value(&nearby) * time < 1.0 + 1e-6, "{name}");
    }
}

#[test]
fn the_weights_attain_the_max_min_in_every_family() {
    let same = |mean| mean;
    for epsilon in [0.0, 0.03, 0.3] {
        for means in [
            [0.5, 0.45, 0.43],
            [1.0, 0.5, 0.0],
            [0.99, 0.98, 0.1],
            [0.002, 0.001, 0.0],
            [0.6, 0.5999, 0.01],
        ] {
            check(&[Bernoulli; 3], same, &means, epsilon);
        }
        check(&[Poisson; 4], same, &[4.0, 3.0, 0.0, 3.0], epsilon);
        let sds = [0.1, 1.0, 5.0].map(|sd| Gaussian::new(sd).unwrap());
        check(&sds, same, &[1.0, 0.9, -4.0], epsilon);
        let shapes = [0.3, 1.0, 20.0].map(|shape| Gamma::new(shape).unwrap());
        check(&shapes, same, &[3.0, 0.001, 2.0], epsilon);
        let weibull = [Weibull::new(0.5).unwrap(); 3];
        check(
            &weibull,
            |mean| (mean / 2.0).sqrt(),
            &[3.0, 2.0, 0.1],
            epsilon,
        );
        let pareto = [Pareto::new(2.0).unwrap(); 3];
        check(&pareto, |mean| 1.0 - 2.0 / mean, &[9.0, 4.0, 2.1], epsilon);
    }
    for means in [
        [0.0; 3],
        [1.0, 1.0, 0.5],
        [0.5, 0.5, 0.55],
        [0.0, 0.05, 0.0],
    ] {
        check(&[Bernoulli; 3], same, &means, 0.1);
    }
}

#[test]
fn a_warm_start_gives_the_same_weights() {
    let (laws, mut rng) = ([law(Bernoulli); 5], stream(&[2]));
    for epsilon in [0.0, 0.05] {
        let mut warm = Allocation::new(&laws, epsilon);
        for _ in 0..2000 {
            let means: [f64; 5] = std::array::from_fn(|_| rng.random::<f64>().powi(3));
            let best = policies::fair_argmax(&means, &mut rng);
            let mut cold = Allocation::new(&laws, epsilon);
            let times = [&mut warm, &mut cold].map(|own| own.solve(&means, best).unwrap());
            assert!((times[0] / times[1] - 1.0).abs() < 1e-6, "{means:?}");
            let mut pairs = warm.weights().iter().zip(cold.weights());
            assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-6), "{means:?}");
        }
    }
}

#[test]
fn a_tie_at_zero_epsilon_has_no_allocation() {
    let mut allocation = Allocation::new(&[law(Bernoulli); 3], 0.0);
    for means in [[0.5, 0.5, 0.1], [0.0; 3], [1.0; 3], [0.2, 0.5, 0.1]] {
        assert_eq!(allocation.solve(&means, 0), None);
    }
}

/// The worst error of any rough shares, over the error that they were said to have.
fn worst_overrun(laws: &[&dyn Law], start: &[f64], epsilon: f64) -> f64 {
    let (mut rough, mut exact) = (
        Allocation::new(laws, epsilon),
        Allocation::new(laws, epsilon),
    );
    let (mut means, mut rng, mut worst) = (start.to_vec(), stream(&[3]), 0f64);
    for _ in 0..3000 {
        let (arm, size) = (
            rng.random_range(0..means.len()),
            10f64.powf(rng.random_range(-4.0..-0.5)),
        );
        means[arm] = start[arm] * (1.0 - size * rng.random::<f64>());
        let best = policies::fair_argmax(&means, &mut rng);
        exact.solve(&means, best).unwrap();
        rough.solve_until(&means, best, |shares, error| {
            for (share, truth) in shares.iter().zip(exact.weights()) {
                worst = worst.max((truth / share - 1.0).abs() / error);
            }
            error < 1e-5 || rng.random_bool(0.7)
        });
    }
    worst
}

#[test]
fn rough_shares_are_well_within_their_stated_error() {
    let sds = [0.1, 1.0, 5.0].map(|sd| law(Gaussian::new(sd).unwrap()));
    let shapes = [0.3, 1.0, 20.0].map(|shape| law(Gamma::new(shape).unwrap()));
    let many: Vec<f64> = (0..30).map(|arm| 0.9 - 0.03 * f64::from(arm)).collect();
    let cases: [(&[&dyn Law], &[f64]); 10] = [
        (&[law(Bernoulli); 4], &[0.5, 0.45, 0.43, 0.4]),
        (&[law(Bernoulli); 3], &[1.0, 0.9, 0.0]),
        (&[law(Bernoulli); 3], &[0.002, 0.001, 0.0]),
        (&[law(Bernoulli); 30], &many),
        (&[law(Poisson); 3], &[4.0, 3.0, 0.01]),
        (&sds, &[1.0, 0.9, -4.0]),
        (&shapes, &[3.0, 0.001, 2.0]),
        (&shapes[1..], &[1e-4, 5.0]),
        (&[law(Weibull::new(0.5).unwrap()); 3], &[1.2, 1.0, 0.2]),
        (&[law(Pareto::new(2.0).unwrap()); 3], &[0.8, 0.5, 0.05]),
    ];
    let overruns = cases
        .map(|(laws, means)| [0.0, 0.03, 0.3].map(|epsilon| worst_overrun(laws, means, epsilon)));
    assert!(
        overruns.as_flattened().iter().all(|&overrun| overrun < 0.5),
        "{overruns:?}"
    );
}
