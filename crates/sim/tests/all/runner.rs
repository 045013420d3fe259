//! Progress, cancellation and failure.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use policies::{Bandit, Policy, Stream, play_plain};
use sim::policy::{Blueprint, Strategy};
use sim::registry::Entry;
use sim::{Document, Error, Experiment, Registry, Runner};

use crate::support::{TWO_ARMS, build, config};

#[test]
fn a_long_run_reports_progress_and_can_be_cancelled() {
    let endless = config(
        "horizon = 1e11\nruns = 1\nengine = 'plain'",
        TWO_ARMS,
        &["type = 'ucb'"],
    );
    let outcome = Runner::new(Some(1))
        .unwrap()
        .run(&build(&endless).unwrap(), &mut |done| {
            assert!((0.0..1.0).contains(&done));
            if done > 0.0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

/// Stays on the first arm, and plays the rounds as its function says.
struct Scripted(fn(&mut Self, &mut Bandit, &mut Stream));

impl Policy for Scripted {
    fn choose(&mut self, _: &mut Stream) -> usize {
        0
    }

    fn observe(&mut self, _: usize, _: f64) {}

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        self.0(self, bandit, rng);
    }
}

/// UCB, and then `strategy`.
fn against_ucb(top: &str, strategy: impl Strategy + Copy + 'static) -> Experiment {
    let mut registry = Registry::default();
    registry.policies.add(Entry {
        name: "scripted",
        title: "Scripted",
        formula: "Plays as it is told.",
        paper: None,
        params: Vec::new(),
        build: Arc::new(move |_, _| Ok(Blueprint::new(strategy))),
    });
    let text = config(top, TWO_ARMS, &["type = 'ucb'", "type = 'scripted'"]);
    Experiment::new(&Document::parse("a.toml", &text).unwrap(), &registry).unwrap()
}

#[test]
fn the_replay_of_a_traced_run_can_be_cancelled() {
    static PLAYED: AtomicBool = AtomicBool::new(false);
    static REPLAYING: AtomicBool = AtomicBool::new(false);
    let instant_then_endless = || {
        Scripted(|policy, bandit, rng| {
            if PLAYED.swap(true, Relaxed) {
                REPLAYING.store(true, Relaxed);
                play_plain(policy, bandit, rng);
            } else {
                bandit.commit(0);
            }
        })
    };
    let experiment = against_ucb("horizon = 1e12\nruns = 1\ntrace = 1", instant_then_endless);
    let outcome = Runner::new(Some(1)).unwrap().run(&experiment, &mut |_| {
        if REPLAYING.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn a_failed_run_stops_the_experiment_with_its_own_error() {
    let experiment = against_ucb("horizon = 50", || Scripted(|_, _, _| {}));
    let outcome = Runner::new(Some(2))
        .unwrap()
        .run(&experiment, &mut |_| ControlFlow::Continue(()));
    let error = outcome.unwrap_err();
    assert_eq!(error.exit_status(), 1);
    assert!(error.to_string().contains("50 rounds unplayed"), "{error}");
}
