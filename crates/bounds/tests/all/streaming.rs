//! Streams, their boxes and their running intersections.

use bounds::family::{Bernoulli, Gaussian};
use bounds::validity::Holds;
use bounds::{Bound, Bregman, Chernoff, Delta, Interval, Peeling, Stream, Tally};
use rand::RngExt;

use crate::coverage::seeded;

fn delta() -> Delta {
    Delta::new(0.05).unwrap()
}

#[test]
fn a_stream_gives_the_interval_of_its_tally_and_contains_just_that() {
    fn check(bound: impl Bound + Copy) {
        let (mut stream, mut tally, mut rng) = (bound.stream(delta()), Tally::default(), seeded());
        for _ in 0..200 {
            let interval = bound.interval(&tally, delta());
            assert_eq!(stream.interval(), interval);
            let near = |end: f64| [end - 1e-7, end + 1e-7];
            let odd = [-1.0, 0.0, 1.0, f64::NAN];
            for x in [&near(interval.lower)[..], &near(interval.upper), &odd].concat() {
                assert_eq!(stream.contains(x), interval.contains(x), "{x} {tally:?}");
            }
            let toss = f64::from(rng.random_bool(0.8));
            stream.update(toss).unwrap();
            tally.push(toss);
        }
    }
    check(Bregman::new(Bernoulli, 1.0).unwrap());
    check(Chernoff::new(Gaussian::new(0.5).unwrap()));
    check(Peeling::new(Chernoff::new(Bernoulli), 3.0).unwrap());
}

#[test]
fn a_known_range_cuts_the_interval_and_what_it_contains() {
    let laplace = Bregman::new(Gaussian::new(0.5).unwrap(), 1.0).unwrap();
    let mut whole = laplace.stream(delta()).boxed();
    (0..10).for_each(|_| whole.update(1.0).unwrap());
    let cut = whole.clone().within(Interval::UNIT);
    assert_eq!(cut.interval(), Interval::new(whole.interval().lower, 1.0));
    assert!(whole.contains(1.1) && !cut.contains(1.1) && cut.contains(0.9));
}

#[test]
fn a_refused_observation_changes_nothing() {
    let mut stream = Chernoff::new(Gaussian::new(1.0).unwrap()).stream(delta());
    stream.update(f64::MAX).unwrap();
    let before = stream;
    for bad in [f64::NAN, f64::INFINITY, f64::MAX] {
        assert!(stream.update(bad).is_err());
        assert_eq!(stream, before);
    }
}

#[test]
fn the_running_intersection_is_that_of_every_interval_and_may_be_empty() {
    let mut plain = Bregman::new(Bernoulli, 1.0).unwrap().stream(delta());
    let mut running = plain.boxed().running_intersection().unwrap();
    assert_eq!(running.holds(), Holds::AtAllTimes);
    let (mut expected, mut rng) = (Interval::UNIT, seeded());
    for (p, ends_empty) in [(0.8, false), (0.1, true)] {
        for _ in 0..500 {
            let toss = f64::from(rng.random_bool(p));
            plain.update(toss).unwrap();
            running.update(toss).unwrap();
            expected = expected.intersect(plain.interval());
            let Interval { lower, upper } = running.interval();
            assert!((lower - expected.lower).abs() + (upper - expected.upper).abs() < 1e-9);
        }
        assert_eq!(running.interval().is_empty(), ends_empty);
    }
    assert_eq!(running.interval().width(), 0.0);
    assert!((0..=100).all(|k| !running.contains(f64::from(k) / 100.0)));
    assert!(running.interval().map(|x| -x).is_empty());
}
