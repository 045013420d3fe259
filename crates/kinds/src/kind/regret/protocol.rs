//! The keys `delay`, `batch` and `plays`, and which policies can play under them.

use catalog::Catalog;
use catalog::arms::{Arm, ArmsBuilder, Environment, read_laws};
use catalog::policy::Strategy;
use input::config::{Param, Section, Setting, Value};
use input::{Result, limits};
use policies::{Batches, Delay, Game, Protocol};

pub(super) const DELAY: Param = Param::derived(
    "delay",
    "0",
    "d: the reward of round t is first known in round t + d + 1. Or a table with the keys of one arm's law, whose draws are rounded down",
);
pub(super) const BATCH: Param = Param::derived(
    "batch",
    "1",
    "b: rewards become known after rounds b, 2b, and so on. Or a list of rounds, or `{ grid = \"minimax\", batches = M }` for M batches on a \"minimax\", \"geometric\" or \"even\" grid",
);
pub(super) const PLAYS: Param = Param::derived(
    "plays",
    "1",
    "L: the number of different arms that each round plays. Regret is against the L best, and a policy's t and T count pulls",
);
const GRID: Param = Param::required("grid", "\"minimax\", \"geometric\" or \"even\"");
const COUNT: Param = Param::required("batches", "the number of batches");

/// A vector's own bytes, and those that the allocator adds.
const FEATURES_OVERHEAD: u64 = 16;

/// The protocol of a scenario.
pub(super) struct Rules {
    pub protocol: Protocol,
    /// The mean delay, counting none for more than the horizon. For a heavy tail it is an upper bound.
    mean_delay: f64,
}

impl Rules {
    /// Reads the three keys from the top level of a config.
    pub fn read(
        root: &mut Section,
        laws: &Catalog<ArmsBuilder>,
        environment: &Environment,
        horizon: u64,
    ) -> Result<Self> {
        let (delay, mean_delay) = if root.is_table(&DELAY) {
            let law = root
                .tables(&DELAY, 1, |section| read_law(section, laws))?
                .remove(0);
            (
                Delay::Random(law.rewards.clone()),
                capped_mean(&law, horizon),
            )
        } else {
            let rounds = root.get_if_given(&DELAY)?.unwrap_or(0);
            (Delay::Fixed(rounds), rounds.min(horizon) as f64)
        };
        let batches = if root.is_table(&BATCH) {
            root.tables(&BATCH, 1, |section| read_grid(section, horizon))?
                .remove(0)
        } else {
            root.get_if_given(&BATCH)?
                .map_or(Batches::Every(1), |Given(batches)| batches)
        };
        let (plays, arms) = (
            root.get_if_given(&PLAYS)?.unwrap_or(1_u64),
            environment.arms().len(),
        );
        let fault = if !(1..=arms as u64).contains(&plays) {
            format!("must be from 1 to the number of arms, which is {arms}, not {plays}")
        } else if plays * horizon > limits::HORIZON {
            format!(
                "makes {} pulls in a run, and the limit is {:e}",
                plays * horizon,
                limits::HORIZON
            )
        } else {
            let plays = plays as usize;
            let protocol = Protocol {
                plays,
                delay,
                batches,
            };
            return Ok(Self {
                protocol,
                mean_delay,
            });
        };
        Err(root.fault(&PLAYS, fault))
    }

    /// About the longest that a policy waits for a reward within the first `rounds` rounds.
    pub fn wait(&self, rounds: u64) -> f64 {
        (self.mean_delay + (self.protocol.batches.longest(rounds) - 1) as f64).min(rounds as f64)
    }

    /// The key that is to blame for a wait.
    fn cause_of_wait(&self) -> &'static str {
        let is_batch_longer = matches!(self.protocol.batches, Batches::Every(size @ 2..) if size as f64 > self.mean_delay);
        if self.protocol.has_delay() && !is_batch_longer {
            DELAY.name
        } else {
            BATCH.name
        }
    }

    /// Refuses a policy that has not said that it can play under these rules.
    pub fn check(&self, strategy: &dyn Strategy) -> Result<(), String> {
        let (can_wait, can_play_several) = match strategy.linear() {
            Some(linear) => (linear.can_wait, false),
            None => {
                let policy = strategy.start();
                (policy.can_wait(), policy.can_play_several())
            }
        };
        if self.protocol.plays > 1 && strategy.linear().is_some() {
            Err(
                "reads features, and such a policy plays one arm in a round; remove `plays`"
                    .to_owned(),
            )
        } else if self.protocol.plays > 1 && !can_play_several {
            Err(
                "chooses one arm in a round, and has no index by which to take several; \
                 remove `plays`, or use an index policy or Thompson sampling. \
                 A Python class needs the method `indexes`, and a Rust policy `choose_several`"
                    .to_owned(),
            )
        } else if self.protocol.makes_wait() && !can_wait {
            Err(format!(
                "needs each reward before its next choice, which `{}` does not allow. \
                 If a policy of your own stays right without that, say so with `can_wait`",
                self.cause_of_wait()
            ))
        } else {
            Ok(())
        }
    }

    /// The memory of the rewards that a run holds back one by one, or why they are too many. A run
    /// that [`is_counted`](Game::counts) holds one count for each arm and stretch of a batch.
    pub fn pending_bytes(
        &self,
        environment: &Environment,
        horizon: u64,
        is_counted: bool,
    ) -> Result<u64, String> {
        // What is paid in the last batch is never known, and so is not kept.
        let shown = match &self.protocol.batches {
            Batches::Every(size) => (horizon - 1) / size * size,
            Batches::After(ends) => ends
                .iter()
                .copied()
                .rfind(|&end| end < horizon)
                .unwrap_or(0),
        };
        if shown == 0 || !self.protocol.makes_wait() {
            return Ok(0);
        }
        let mut pending = (self.wait(shown) * self.protocol.plays as f64) as u64;
        if is_counted {
            let batches = match &self.protocol.batches {
                Batches::Every(size) => self.mean_delay as u64 / size,
                Batches::After(ends) => ends.len() as u64 * u64::from(self.protocol.has_delay()),
            };
            pending = pending.min(2 * (batches + 1) * environment.arms().len() as u64);
        }
        if pending > limits::PENDING {
            return Err(format!(
                "would have about {pending} rewards pending at once, and the limit is {:e}; shorten `{}`",
                limits::PENDING,
                self.cause_of_wait()
            ));
        }
        let fresh = environment.linear().filter(|arms| arms.is_fresh);
        let features = fresh.map_or(0, |arms| FEATURES_OVERHEAD + 8 * arms.dimension as u64);
        Ok(pending * (Game::PENDING_BYTES + features))
    }
}

fn read_law(section: &mut Section, laws: &Catalog<ArmsBuilder>) -> Result<Arm> {
    let fault = match &read_laws(section, laws)?[..] {
        [law] if law.redraw.is_some() => "must be the same law in each run; give `means`",
        [law] if law.support.lower < 0.0 => {
            "can be negative under this law; add `clip = [0, inf]` or `truncate = [0, inf]`"
        }
        [law] => return Ok(law.clone()),
        _ => "must be one law, which all the arms share; give one value for each of its keys",
    };
    Err(section.fault_here(fault))
}

/// At least the mean of the lesser of a draw and `horizon`, and at most about twice that.
fn capped_mean(arm: &Arm, horizon: u64) -> f64 {
    let doublings = (0..=horizon.ilog2()).map(|power| f64::from(power).exp2());
    let by_tail =
        (arm.law.as_ref()).map(|law| 1.0 + doublings.map(|x| x * (1.0 - law.cdf(x))).sum::<f64>());
    by_tail
        .unwrap_or(f64::INFINITY)
        .min(arm.mean)
        .min(horizon as f64)
}

fn read_grid(section: &mut Section, horizon: u64) -> Result<Batches> {
    type Grid = fn(u64, u64) -> Batches;
    let grids: [(&str, Grid); 3] = [
        ("minimax", Batches::minimax),
        ("geometric", Batches::geometric),
        ("even", Batches::even),
    ];
    section.allow(&[GRID, COUNT])?;
    let grid = section.choice(&GRID, None, &grids)?;
    Ok(grid(section.count(&COUNT, limits::GRID_BATCHES)?, horizon))
}

/// A size, or a list of rounds.
struct Given(Batches);

impl Setting for Given {
    fn read(value: &Value) -> Result<Self, String> {
        let rounds = Vec::<u64>::read(value)?;
        match (
            &rounds[..],
            rounds.windows(2).find(|pair| pair[0] >= pair[1]),
        ) {
            ([], _) => Err("must list at least one round".to_owned()),
            ([0, ..], _) => Err("must be at least 1; rounds count from 1".to_owned()),
            (_, Some([earlier, later])) => Err(format!(
                "lists the rounds at which batches end, so it must rise, but {later} follows {earlier}"
            )),
            _ if value.is_array() => Ok(Self(Batches::After(rounds))),
            _ => Ok(Self(Batches::Every(rounds[0]))),
        }
    }

    fn resolved(&self) -> Value {
        match &self.0 {
            Batches::Every(size) => size.resolved(),
            Batches::After(rounds) => rounds.resolved(),
        }
    }
}
