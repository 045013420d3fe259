//! Submitting the shards and their merge, each with those of the user's options that suit it.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use input::{Error, Result};

use self::Target::{Array, Both, Merge, Neither, Shards};
use super::stdout::print;

/// The highest index of a job array under Slurm's default MaxArraySize of 1,001.
pub(super) const LONGEST_ARRAY: u32 = 1000;
/// The same as `--array`, in the environment.
const ARRAY_VARIABLE: &str = "SBATCH_ARRAY_INX";

/// Which job an option is for.
#[derive(Clone, Copy)]
enum Target {
    Both,
    Shards,
    Merge,
    /// It would hide the job's number, which the merge needs.
    Neither,
    /// It is rewritten for each array of shards.
    Array,
}

/// The options that are not for both jobs: each one's name, its shortest abbreviation, and its letter.
const SPECIAL: [(&str, &str, Option<&str>, Target); 15] = [
    ("--array", "--ar", Some("-a"), Array),
    ("--begin", "--be", Some("-b"), Shards),
    ("--cpus-per-task", "--cpus-per-t", Some("-c"), Shards),
    ("--dependency", "--dep", Some("-d"), Shards),
    ("--error", "--er", Some("-e"), Shards),
    ("--exclusive", "--exclus", None, Shards),
    ("--hold", "--ho", Some("-H"), Shards),
    ("--mincpus", "--min", None, Shards),
    ("--nodes", "--nodes", Some("-N"), Shards),
    ("--ntasks", "--ntasks", Some("-n"), Shards),
    ("--ntasks-per-node", "--ntasks-per-n", None, Shards),
    ("--ntasks-per-socket", "--ntasks-per-s", None, Shards),
    ("--output", "--ou", Some("-o"), Shards),
    ("--quiet", "--qu", Some("-Q"), Neither),
    ("--wait", "--wait", Some("-W"), Merge),
];
/// The letters that take no value, and so may have others joined on, as in `-Ha1-9`.
const FLAGS: [char; 6] = ['H', 'O', 'Q', 's', 'v', 'W'];

/// The user's options, sorted by the job that they go to.
#[derive(Default)]
pub(super) struct Options {
    shards: Vec<String>,
    merge: Vec<String>,
    /// The most shards that may run at once.
    throttle: Option<u32>,
}

impl Options {
    /// Sorts `words`, for an experiment of so many `shards`.
    pub fn sort(words: &[String], shards: u32) -> Result<Self> {
        let (mut options, mut array) = (Self::default(), env::var(ARRAY_VARIABLE).ok());
        let mut target = Both;
        for word in words.iter().flat_map(|word| unbundle(word)) {
            // A word that is no option is a value, and goes where its option went.
            if word.starts_with('-') {
                target = target_of(&word);
            }
            match target {
                Both => {
                    options.shards.push(word.clone());
                    options.merge.push(word);
                }
                Shards => options.shards.push(word),
                Merge => options.merge.push(word),
                Neither => {}
                Array => array = Some(value_in(&word).to_owned()),
            }
        }
        options.throttle = array.map_or(Ok(None), |array| throttle(&array, shards))?;
        Ok(options)
    }
}

/// `-Ha1-9` as `-H` and `-a1-9`.
fn unbundle(word: &str) -> Vec<String> {
    let rest = word.strip_prefix('-');
    match rest.and_then(|rest| rest.strip_prefix(FLAGS)) {
        None | Some("") => vec![word.to_owned()],
        Some(rest) => [vec![word[..2].to_owned()], unbundle(&format!("-{rest}"))].concat(),
    }
}

fn target_of(option: &str) -> Target {
    let name = option.split_once('=').map_or(option, |(name, _)| name);
    let found = SPECIAL.iter().find(|&&(full, shortest, letter, _)| {
        (full.starts_with(name) && name.starts_with(shortest))
            || (letter.is_some() && letter == name.get(..2))
    });
    found.map_or(Both, |&(.., target)| target)
}

/// The `1-9` of `--array=1-9`, of `-a1-9`, or of itself.
fn value_in(word: &str) -> &str {
    let joined = word.split_once('=').map(|(_, value)| value);
    joined.or(word.strip_prefix("-a")).unwrap_or(word)
}

/// The number after the `%` of an `--array`, whose range must be that of all the shards.
fn throttle(array: &str, shards: u32) -> Result<Option<u32>> {
    let (range, limit) =
        (array.split_once('%')).map_or((array, None), |(range, limit)| (range, Some(limit)));
    let whole = [
        String::new(),
        format!("1-{shards}"),
        format!("1-{shards}:1"),
        format!("0-{}", shards - 1),
    ];
    let is_whole = whole.iter().any(|own| own == range) || (shards, range) == (1, "1");
    match limit.map(str::parse).transpose() {
        // To Slurm, a limit of 0 is none.
        Ok(limit) if is_whole => Ok(limit.filter(|&limit| limit > 0)),
        _ => Err(Error::Input(format!(
            "--array={array}: the merge needs all {shards} shards, and finished ones end at once. \
             To run 50 at a time, write --array=1-{shards}%50"
        ))),
    }
}

/// What `submit.sh` is a call of.
#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// The folder of the scripts
    place: PathBuf,
    /// The same, as Slurm's patterns for logs spell it
    logs: String,
    /// The number of shards
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    shards: u32,
    /// Options for sbatch
    #[arg(last = true)]
    options: Vec<String>,
}

pub(super) fn submit(arguments: &Arguments) -> Result<()> {
    let Arguments { logs, shards, .. } = arguments;
    let options = Options::sort(&arguments.options, *shards)?;
    let after = |jobs: &[String]| {
        [
            format!("--dependency=afterok:{}", jobs.join(":")),
            "--kill-on-invalid-dep=yes".to_owned(),
        ]
    };
    let mut arrays: Vec<String> = Vec::new();
    for before in (0..*shards).step_by(LONGEST_ARRAY as usize) {
        let size = LONGEST_ARRAY.min(shards - before);
        let mut words = vec![format!("--output={logs}/shard-%A-%a.log")];
        words.extend_from_slice(&options.shards);
        match options.throttle {
            Some(limit) => words.push(format!("--array=1-{size}%{limit}")),
            None if before > 0 => words.push(format!("--array=1-{size}")),
            None => {}
        }
        // A throttle holds within one array, so throttled arrays take turns.
        if options.throttle.is_some() && before > 0 {
            words.extend(after(&arrays[arrays.len() - 1..]));
        }
        words.push("shards.sbatch".to_owned());
        words.extend((before > 0).then(|| before.to_string()));
        // With --test-only, sbatch gives an estimate and no job.
        let Some(job) = arguments.sbatch(&words)? else {
            return Ok(());
        };
        let (first, last) = (before + 1, before + size);
        print(&format!("Shards {first} to {last} are job {job}.\n"))?;
        arrays.push(job);
    }
    let mut words = vec![format!("--output={logs}/merge-%j.log")];
    words.extend(options.merge.into_iter().chain(after(&arrays)));
    words.push("merge.sbatch".to_owned());
    let job = arguments.sbatch(&words)?.unwrap_or_default();
    print(&format!("The merge is job {job}.\n"))
}

impl Arguments {
    /// The number of the job that `sbatch` makes of these `words`.
    fn sbatch(&self, words: &[String]) -> Result<Option<String>> {
        let mut sbatch = Command::new("sbatch");
        sbatch.arg("--parsable").args(words);
        let printed = output_of(sbatch.current_dir(&self.place).env_remove(ARRAY_VARIABLE))?;
        // The number may be followed by `;` and a cluster's name.
        let line = printed.lines().last();
        Ok(line.and_then(|line| line.split(';').next().map(str::to_owned)))
    }
}

/// What `command` prints, if it succeeds. Its own errors go straight to the user.
pub(super) fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let fault = match command.stderr(Stdio::inherit()).output() {
        Ok(done) if done.status.success() => {
            return Ok(String::from_utf8_lossy(&done.stdout).into());
        }
        Ok(done) => format!("{name} failed ({})", done.status),
        Err(cause) => format!("cannot start {name}: {cause}"),
    };
    Err(Error::Failure(fault))
}
