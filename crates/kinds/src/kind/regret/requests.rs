//! What a config may ask to have recorded, beyond the usual.

use catalog::arms::Environment;
use input::config::{Param, Section};
use input::{Result, limits};
use laws::Risk;
use policies::{Protocol, Tape};

pub(super) const EVERY_ROUND: Param = Param::optional(
    "every_round",
    "false",
    "record the curves in every round of a short run, and give the run's mean reward",
);
pub(super) const REALISED: Param = Param::optional(
    "realised",
    "false",
    "also record realised regret: the best mean less the reward that was paid, summed over the rounds",
);
pub(super) const RECOMMENDATION: Param = Param::derived(
    "recommendation",
    "none",
    "also record simple regret: the gap of the arm that is \"most-played\", of the \"empirical-best\" arm, or of one drawn \"in-proportion\" to the pulls",
);

/// The three of Bubeck, Munos and Stoltz (2009), *Pure exploration in multi-armed bandits problems*.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Recommendation {
    MostPlayed,
    EmpiricalBest,
    InProportion,
}

const RECOMMENDATIONS: [(&str, Recommendation); 3] = [
    ("most-played", Recommendation::MostPlayed),
    ("empirical-best", Recommendation::EmpiricalBest),
    ("in-proportion", Recommendation::InProportion),
];

#[derive(Clone, Copy)]
pub(super) struct Requests {
    pub every_round: bool,
    pub realised: bool,
    pub recommendation: Option<Recommendation>,
}

impl Requests {
    /// Reads the keys, for a run of `horizon` rounds whose arms are ranked by any `risk`.
    pub fn read(root: &mut Section, horizon: u64, risk: Option<Risk>) -> Result<Self> {
        let asked = root.has(&RECOMMENDATION);
        let requests = Self {
            every_round: root.get(&EVERY_ROUND)?,
            realised: root.get(&REALISED)?,
            recommendation: asked
                .then(|| root.choice(&RECOMMENDATION, None, &RECOMMENDATIONS))
                .transpose()?,
        };
        let too_long = |key, why, limit: u64| {
            let fault = format!("{why}, so the horizon can be at most {limit:e}, not {horizon}");
            Err(root.fault(key, fault))
        };
        let adder = if requests.realised {
            &REALISED
        } else {
            &RECOMMENDATION
        };
        match risk {
            _ if requests.every_round && horizon > limits::RECORDED_ROUNDS => {
                too_long(&EVERY_ROUND, "keeps a point for each round", limits::RECORDED_ROUNDS)
            }
            _ if !requests.adds_up_rewards() => Ok(requests),
            Some(risk) => Err(root.fault(adder, format!("rests on sums of rewards, which say nothing of the {risk} that `objective` counts"))),
            None if horizon > limits::OBSERVATIONS => too_long(adder, "draws every reward", limits::OBSERVATIONS),
            None => Ok(requests),
        }
    }

    /// Refuses what has no meaning on these arms.
    pub fn check(self, root: &Section, environment: &Environment, has_changes: bool) -> Result<()> {
        if self.recommendation.is_some() && (has_changes || environment.is_fresh()) {
            let fault = "names one arm for the whole run, so the arms cannot change or be new in each round";
            return Err(root.fault(&RECOMMENDATION, fault));
        } else if self.realised && environment.is_fresh() {
            let fault = "is not recorded for arms that are new in each round";
            return Err(root.fault(&REALISED, fault));
        }
        Ok(())
    }

    /// Refuses what has no meaning under this protocol.
    pub fn check_under(self, root: &Section, protocol: &Protocol) -> Result<()> {
        let fault = match self.recommendation {
            Some(_) if protocol.plays > 1 => "names one arm, and `plays` seeks several",
            Some(Recommendation::EmpiricalBest) if protocol.makes_wait() => {
                "would count rewards that are not yet known; use \"most-played\""
            }
            _ => return Ok(()),
        };
        Err(root.fault(&RECOMMENDATION, fault))
    }

    /// How to ask for `quantity`, if it is one that has not been asked for.
    pub fn lacks(self, quantity: &str) -> Option<&'static str> {
        match quantity {
            "reward" if !self.every_round => {
                Some("put `every_round = true` at the top of the config")
            }
            "realised" if !self.realised => Some("put `realised = true` at the top of the config"),
            "simple_regret" if self.recommendation.is_none() => {
                Some("give a `recommendation` at the top of the config")
            }
            _ => None,
        }
    }

    /// Whether the record needs the rewards that were paid.
    pub fn adds_up_rewards(self) -> bool {
        self.realised || self.recommendation == Some(Recommendation::EmpiricalBest)
    }

    /// Whether a run of `horizon` rounds must then draw singly what it could have drawn as sums.
    pub fn draws_singly(self, horizon: u64) -> bool {
        self.adds_up_rewards() && horizon > Tape::LENGTH
    }
}
