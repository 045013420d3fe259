//! The Slurm scripts, under a stand-in for `sbatch`. `.ci/slurm` tries them on the real one.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::assert_says;
use crate::support::{Outcome, Scratch, config, small};

/// Notes its arguments, and runs the script at once for each index of its array.
const SBATCH: &str = r#"#!/bin/sh
printf '%s\n' "$@" >>"$CALLS"
for script; do :; done
last=$(sed -n 's/^#SBATCH --array=1-//p' "$script")
for index in $(seq "${last:-1}"); do SLURM_ARRAY_TASK_ID=$index sh "$script" >&2 || exit; done
echo '42;cluster'
"#;

#[test]
fn the_scripts_run_every_shard_and_keep_paths_as_data() {
    const ODD: &str = "it's a \"$(touch x)\" `y` %j\n#SBATCH; *";
    let scratch = Scratch::with(&small());
    let config = format!("{ODD}/{ODD}.toml");
    scratch.write(&config, &small());
    scratch.write("bin/sbatch", SBATCH);
    fs::set_permissions(scratch.path("bin/sbatch"), Permissions::from_mode(0o755)).unwrap();
    let path = format!(
        "{}:{}",
        scratch.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = scratch.command("slurm --shards 3 --runs 9 --submit");
    command
        .env("PATH", path)
        .env("CALLS", scratch.path("calls"));
    let outcome = Outcome::of(command.args([&config, "--", "--comment=a 'b' $c"]));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let calls = scratch.read("calls");
    assert_says(&calls, "--comment=a 'b' $c\nshards.sbatch\n");
    assert_says(&calls, "--dependency=afterok:42\n");
    scratch.succeeds("a.toml --runs 9 --out local");
    assert!(scratch.tables(&format!("results/{ODD}")) == scratch.tables("local"));
}

#[test]
fn scripts_are_only_written_unless_asked_and_an_edited_one_is_kept() {
    let scratch = Scratch::with(&small());
    assert_says(
        &scratch.succeeds("slurm a.toml --shards 2 --out out"),
        "submit.sh",
    );
    scratch.succeeds("slurm a.toml --shards 4 --threads 8 --out out");
    let script = scratch.read("out/slurm/shards.sbatch");
    assert_says(&script, "--array=1-4\n#SBATCH --cpus-per-task=8\n");
    assert_eq!(scratch.saved_runs("out"), 0);

    scratch.write(
        "out/slurm/shards.sbatch",
        &script.replace("\nexec", "\nmodule load gcc\nexec"),
    );
    let edited = scratch.files("out/slurm");
    scratch.refuses("slurm a.toml --shards 5 --out out", "shards.sbatch");
    assert!(scratch.files("out/slurm") == edited);
    scratch.refuses("slurm a.toml --shards 0", "--shards");
}

#[test]
fn an_edit_does_not_reach_the_shards_that_are_waiting() {
    let arms = "distribution = 'replay'\nfile = 't.csv'";
    let scratch = Scratch::with(&config("horizon = 50", arms, &["type = 'ucb'"]));
    scratch.write("t.csv", "x,y\n0.1,0.5\n0.9,0.7\n");
    scratch.succeeds("a.toml --runs 6 --out local");
    scratch.succeeds("slurm a.toml --runs 6 --shards 2 --out out");
    scratch.succeeds("clean a.toml --runs 6 --out out");
    scratch.write("a.toml", &small());
    fs::remove_file(scratch.path("t.csv")).unwrap();
    for (script, index) in [("shards", "1"), ("shards", "2"), ("merge", "")] {
        let mut shell = Command::new("sh");
        shell.arg(scratch.path(&format!("out/slurm/{script}.sbatch")));
        let outcome = Outcome::of(shell.env("SLURM_ARRAY_TASK_ID", index));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    }
    assert!(scratch.tables("out") == scratch.tables("local"));
}
