//! Summaries against their definitions.

use sim::stats::{EXACT_RUNS, ErrorBars, Moments, QuantileCurves, quantile_of_sorted, quantiles};
use statrs::distribution::{Binomial, DiscreteCDF};

/// Evenly spread over [0, 1), in no order.
fn scattered(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(|i| (i as f64 * 0.618_033_988_749_895).fract())
}

#[test]
fn quantiles_interpolate_between_order_statistics() {
    let levels = [0.0, 0.25, 0.5, 1.0];
    assert_eq!(
        quantiles([8.0, 1.0, 4.0, 2.0], levels),
        [1.0, 1.75, 3.0, 8.0]
    );
    assert_eq!(quantiles([3.0], [0.95]), [3.0]);
    assert_eq!(quantiles([f64::INFINITY; 2], [0.5]), [f64::INFINITY]);
}

#[test]
fn selecting_gives_what_sorting_does() {
    let levels = [0.95, 0.0, 0.05, 0.5, 0.501, 1.0];
    for count in (1..200).chain([5000]) {
        let mut values: Vec<_> = scattered(count)
            .map(|x| (300.0 * x - 99.0).round())
            .collect();
        let selected = quantiles(values.clone(), levels);
        values.sort_by(f64::total_cmp);
        assert_eq!(
            selected,
            levels.map(|level| quantile_of_sorted(&values, level))
        );
    }
}

#[test]
fn quantile_curves_are_exact_for_one_block_and_close_beyond() {
    for (runs, tolerance) in [(7, 0.0), (EXACT_RUNS, 0.0), (5 * EXACT_RUNS + 1, 1e-3)] {
        let curve = |x: f64| {
            (1..=11)
                .map(|point| x.powf(0.2 * f64::from(point)))
                .collect::<Vec<_>>()
        };
        let mut curves = QuantileCurves::new([0.05, 0.5], 11, runs as u64);
        scattered(runs).for_each(|x| curves.add(&curve(x)));
        for (level, found) in [0.05, 0.5].into_iter().zip(curves.finish()) {
            for (point, found) in found.into_iter().enumerate() {
                let [exact] = quantiles(scattered(runs).map(|x| curve(x)[point]), [level]);
                assert!((found - exact).abs() <= tolerance);
            }
        }
    }
}

#[test]
fn a_few_huge_or_infinite_runs_do_not_move_a_quantile_curve() {
    let median = |values: Vec<f64>| {
        let mut curves = QuantileCurves::new([0.5], 1, values.len() as u64);
        values.iter().for_each(|&x| curves.add(&[x]));
        curves.finish()[0][0]
    };
    for outlier in [1e12, f64::INFINITY] {
        let found = median(scattered(EXACT_RUNS).chain([outlier]).collect());
        assert!((found - 0.5).abs() < 1e-3, "{found}");
    }
    let blocks = |values: [f64; 3]| median(values.map(|x| vec![x; EXACT_RUNS]).concat());
    assert_eq!(blocks([f64::INFINITY, 2.0, 2.0]), 2.0);
    assert_eq!(
        blocks([2.0, f64::NEG_INFINITY, f64::NEG_INFINITY]),
        f64::NEG_INFINITY
    );
}

#[test]
fn a_mean_of_few_runs_has_students_interval() {
    for (runs, t) in [(2, 12.706), (5, 2.776), (20_000_000, 1.960)] {
        let (lower, upper) = ErrorBars::new(runs).of_mean(10.0, 2.0);
        assert!((upper - 10.0 - 2.0 * t).abs() < 1e-3 && (lower + upper - 20.0).abs() < 1e-12);
    }
    assert!(ErrorBars::new(1).of_mean(10.0, f64::NAN).1.is_nan());
}

#[test]
fn each_end_of_a_shares_interval_leaves_a_tail_of_2_5_per_cent() {
    let at_most = |p, count| Binomial::new(p, 200).unwrap().cdf(count);
    let bars = ErrorBars::new(200);
    for count in [1, 6, 100, 6] {
        let (lower, upper) = bars.of_share(count as f64 / 200.0);
        assert!((at_most(lower, count - 1) - 0.975).abs() < 1e-6);
        assert!((at_most(upper, count) - 0.025).abs() < 1e-6);
    }
    assert_eq!((bars.of_share(0.0).0, bars.of_share(1.0).1), (0.0, 1.0));
}

#[test]
fn moments_keep_their_precision_far_from_zero() {
    let mut moments = Moments::new(2);
    for x in [2.0, 4.0, 6.0] {
        moments.add(&[x, x + 1e12]);
    }
    assert_eq!(moments.means(), [4.0, 4.0 + 1e12]);
    assert_eq!(moments.sds(), [2.0; 2]);
    assert_eq!(moments.standard_errors(), [2.0 / 3f64.sqrt(); 2]);
}

#[test]
fn the_error_of_a_uniform_median_is_one_over_twice_the_root_of_n() {
    let values = (0..400).map(|rank| f64::from(rank) / 400.0).collect();
    assert!((sim::stats::median_error(values) - 0.025).abs() < 1e-12);
    assert!(sim::stats::median_error(vec![1.0]).is_nan());
}
