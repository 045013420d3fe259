//! Published values in a config, and the verdicts on them.

use crate::support::{Scratch, build, by_policy, refusal, run, small};

fn with_published(top: &str, values: &str) -> String {
    let source = "source = 'A paper'\nruns = 80";
    format!(
        "{}[[published]]\n{source}\n{top}\nvalues = [{values}]",
        small()
    )
}

/// The verdict on one value for KL-UCB, and the difference that was allowed.
fn verdict(top: &str, value: &str) -> (String, f64) {
    let report = run(&with_published(
        top,
        &format!("{{ policy = 'KL-UCB', {value} }}"),
    ));
    let table = report.tables.get("published").unwrap();
    let verdict = table.texts("verdict").unwrap()[0].to_string();
    assert_eq!(report.check_published().is_err(), verdict == "DIFFERS");
    (verdict, table.reals("allowed").unwrap()[0])
}

#[test]
fn values_agree_within_three_and_a_half_combined_errors_and_the_reading_error() {
    let report = run(&small());
    let [mean, sd] = ["mean", "sd"].map(|name| by_policy(&report, "summary", name)[0].1[0]);
    for (key, their_sd) in [("", sd), (", sd = 9", 9.0)] {
        let allowed = 3.5 * (sd * sd / 20.0 + their_sd * their_sd / 80.0).sqrt() + 0.5;
        for (share, expected) in [(0.999, "agrees"), (1.001, "DIFFERS"), (-1.001, "DIFFERS")] {
            let value = format!("mean = {}{key}", mean + share * allowed);
            assert_eq!(verdict("read_from = 'figure'", &value).0, expected);
        }
    }
}

#[test]
fn a_value_from_a_table_is_good_to_half_its_last_written_digit() {
    let allowed =
        |from, mean| verdict(&format!("read_from = '{from}'"), &format!("mean = {mean}")).1;
    let sampling = allowed("figure", "4") - 0.5;
    for (mean, half) in [("4", 0.5), ("4.0", 0.05), ("4.10", 0.005), ("1.2e3", 50.0)] {
        assert!(
            (allowed("table", mean) - sampling - half).abs() < 1e-9,
            "{mean}"
        );
    }
}

#[test]
fn the_pulls_of_one_arm_can_be_compared() {
    let pulls = by_policy(&run(&small()), "pulls", "mean")[0].1[1];
    for (arm, expected) in [(2, "agrees"), (1, "DIFFERS")] {
        let top = format!("read_from = 'figure'\nquantity = 'pulls'\narm = {arm}");
        assert_eq!(verdict(&top, &format!("mean = {pulls}")).0, expected);
    }
}

#[test]
fn a_mismatch_fails_the_command_after_everything_is_written() {
    let far = "{ policy = 'KL-UCB', mean = 500 }";
    let scratch = Scratch::with(&with_published("read_from = 'table'", far));
    scratch.write("b.toml", &small());
    let outcome = scratch.sim("a.toml b.toml");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stdout.contains("Against A paper") && outcome.stdout.contains("DIFFERS"));
    assert!(outcome.stderr.contains("1 published value"));
    assert!(scratch.read("results/a/published.csv").contains("DIFFERS"));
    assert!(scratch.path("results/b/regret.png").exists());

    for arguments in ["a.toml --horizon 100", "a.toml --runs 1"] {
        assert!(scratch.succeeds(arguments).contains("No verdict"));
    }
    let known = far.replace('}', ", known_difference = 'They count otherwise.' }");
    scratch.write("a.toml", &with_published("read_from = 'table'", &known));
    assert!(
        scratch
            .succeeds("a.toml")
            .contains("KL-UCB: They count otherwise.")
    );
}

#[test]
fn published_values_are_checked_and_leave_the_jobs_as_they_were() {
    let with = |value| with_published("read_from = 'table'", value);
    let message = refusal(&with("{ policy = 'KL', mean = 5 }"));
    assert!(message.contains("published[1].values[1].policy") && message.contains("\"KL-UCB\""));
    let fingerprint = |text: &str| build(text).unwrap().jobs()[0].fingerprint;
    let valid = with("{ policy = 'KL-UCB', mean = 5 }");
    assert_eq!(fingerprint(&valid), fingerprint(&small()));
}

/// Laplace's bound on 50 Gaussian samples of 100, with one published value from 3,000 runs.
fn on_a_bound(quantity: &str, mean: f64) -> String {
    format!(
        "experiment = 'bounds'\nhorizon = 100\nruns = 50\ndelta = 1e-9\n\
         arms = {{ distribution = 'gaussian', means = 0 }}\nbound = [{{ type = 'laplace' }}]\n\
         [[published]]\nsource = 'A paper'\nruns = 3000\nread_from = 'table'\n\
         quantity = '{quantity}'\nvalues = [{{ bound = 'Laplace', mean = {mean} }}]"
    )
}

fn verdict_on_a_bound(quantity: &str, mean: f64) -> String {
    let report = run(&on_a_bound(quantity, mean));
    let table = report.tables.get("published").unwrap();
    table.texts("verdict").unwrap()[0].to_string()
}

#[test]
fn a_share_is_judged_by_the_pooled_share_when_we_see_no_events() {
    assert_eq!(verdict_on_a_bound("missed", 0.001), "agrees");
    assert_eq!(verdict_on_a_bound("missed", 0.55), "DIFFERS");
    assert!(refusal(&on_a_bound("missed", 3.7)).contains("from 0 to 1"));
}

#[test]
fn medians_are_judged_and_a_ratio_is_refused() {
    // The radius is √(2 · 1.01 · ln(√101 · 10⁹) / 100) = 0.682.
    for (quantity, truth) in [("width", 1.36), ("lower", -0.68), ("upper", 0.68)] {
        assert_eq!(verdict_on_a_bound(quantity, truth), "agrees");
        assert_eq!(verdict_on_a_bound(quantity, 5.25), "DIFFERS");
    }
    assert!(refusal(&on_a_bound("ratio", 1.5)).contains("cannot be judged"));
}

#[test]
fn an_arm_that_its_cell_lacks_is_refused_before_the_run() {
    let top = "read_from = 'table'\nquantity = 'pulls'\narm = 3";
    let fault = "published[1].arm: must be the number of an arm, from 1 to 2, not 3";
    let message = refusal(&with_published(top, "{ policy = 'KL-UCB', mean = 9 }"));
    assert!(message.contains(fault), "{message}");

    let swept = |at: &str| {
        with_published(
            top,
            &format!("{{ policy = 'KL-UCB', mean = 9, at = [{at}] }}"),
        )
        .replace("means = [0.7, 0.4]", "best = 0.7\ngap = 0.3")
            + "\n[[sweep]]\nkey = 'arms.count'\nvalues = [2, 3]"
    };
    assert!(refusal(&swept("2")).contains(fault));
    assert!(build(&swept("3")).is_ok());
}
