//! What the entries of the policies for arms with features share.

use bounds::Level;
use bounds::regression::{Ridge, Settings};
use input::Result;
use input::config::{Param, Positive, Section};
use laws::linear::Response;
use policies::linear::{LinearPolicy, Models};

use crate::family::Assumption;
use crate::policy::{Blueprint, LinearStrategy, Problem};

pub(super) const LAMBDA: Param = Param::optional(
    "lambda",
    "1",
    "λ: the ridge, with V = λI + Σ xxᵀ. As a prior on θ, it is N(0, σ²I/λ)",
)
.shown_as("λ");
pub(super) const DELTA: Param =
    Param::optional("delta", "0.05", "δ: a number above 0, and at most 1").shown_as("δ");
pub(super) const NORM: Param = Param::derived(
    "norm",
    "each run's own ‖θ‖",
    "S: a bound on ‖θ‖. A labelled table needs it",
)
.shown_as("S");
pub(super) const SD: Param =
    Param::derived("sd", "that of the arms", "σ: the scale of the noise").shown_as("σ");
pub(super) const PER_ARM: Param = Param::derived(
    "per_arm",
    "false, or true on a labelled table",
    "fit a θ for each arm, in place of one for all",
)
.shown_as("per arm");

/// A policy's table, as far as it has been read.
pub(super) struct Setup<'a> {
    problem: &'a Problem<'a>,
    pub response: Response,
    pub sharing: Sharing,
    pub dimension: usize,
    pub can_wait: bool,
    assumption: Assumption,
    caveat: Option<&'static str>,
    /// The chance of a miss that its sets promise together, if they promise one.
    promise: Option<f64>,
}

/// The number of models.
#[derive(Clone, Copy)]
pub(super) struct Sharing(pub usize);

impl Sharing {
    /// A copy of `model` for each.
    pub fn of<M: Clone>(self, model: M) -> Models<M> {
        Models::per_arm(model, self.0)
    }
}

impl<'a> Setup<'a> {
    /// Refuses arms without features.
    pub fn new(section: &Section, problem: &'a Problem<'a>) -> Result<Self> {
        let Some(arms) = problem.linear else {
            let fault =
                "this policy needs arms with features; give `features` and `theta` under [arms]";
            return Err(section.fault_here(fault));
        };
        Ok(Self {
            problem,
            response: arms.response,
            sharing: Sharing(1),
            dimension: arms.dimension,
            assumption: Assumption::NONE,
            can_wait: true,
            caveat: None,
            promise: None,
        })
    }

    /// As [`new`](Self::new), and reads [`PER_ARM`].
    pub fn read(section: &mut Section, problem: &'a Problem<'a>) -> Result<Self> {
        let mut setup = Self::new(section, problem)?;
        let is_labelled = problem.linear.is_some_and(|arms| arms.is_labelled());
        if section.get_or(&PER_ARM, Some(is_labelled))? {
            setup.sharing = Sharing(problem.arms.len());
        } else if is_labelled {
            let fault = "must be true on a labelled table, whose arms all have the same features";
            return Err(section.fault(&PER_ARM, fault));
        }
        Ok(setup)
    }

    /// As [`read`](Self::read), for a policy that takes the mean reward to be x·θ.
    pub fn read_linear(section: &mut Section, problem: &'a Problem<'a>) -> Result<Self> {
        let mut setup = Self::read(section, problem)?;
        let link = match setup.response {
            Response::Bernoulli => "logistic",
            Response::Poisson => "exponential",
            Response::Gaussian(_) | Response::Exact => return Ok(setup),
        };
        setup.breach(format!(
            "assumes that the mean is x·θ, but these arms have its {link}"
        ));
        Ok(setup)
    }

    /// Has the config refused unless it is `misspecified`. The phrase follows the policy's name.
    pub fn breach(&mut self, phrase: String) {
        self.assumption.breach.get_or_insert(phrase);
    }

    /// Reads [`SD`], as a tuning.
    pub fn sd(&self, section: &mut Section) -> Result<f64> {
        let own = self.problem.arms[0].sub_gaussian.unwrap_or(1.0);
        Ok(section.get_or(&SD, Some(Positive(own)))?.0)
    }

    /// Reads [`SD`], as a bound on the noise.
    pub fn sd_bound(&mut self, section: &mut Section) -> Result<f64> {
        let sd = self.sd(section)?;
        if let Some(own) = self.problem.arms[0].sub_gaussian.filter(|&own| own > sd) {
            self.breach(format!(
                "assumes noise with a scale of at most {sd}, but the arms have {own}"
            ));
        }
        Ok(sd)
    }

    /// Reads [`LAMBDA`].
    pub fn ridge(&self, section: &mut Section) -> Result<Ridge> {
        let Positive(lambda) = section.get(&LAMBDA)?;
        section.check(&LAMBDA, Ridge::new(self.dimension, lambda))
    }

    /// Reads [`DELTA`], as the chance that a set ever loses θ.
    pub fn promised_level(&mut self, section: &mut Section) -> Result<Level> {
        let (level, delta) = match self.problem.delta {
            Some(delta) => (delta.level(), delta.get()),
            None => (level(section)?, section.get(&DELTA)?),
        };
        self.promise = Some(delta * self.sharing.0 as f64);
        Ok(level)
    }

    /// Reads [`NORM`], and returns what gives S from a run's own ‖θ‖.
    pub fn norm(&mut self, section: &mut Section) -> Result<impl Fn(f64) -> f64 + use<>> {
        let given = section.get_if_given(&NORM)?.map(|Positive(norm)| norm);
        let largest = self.problem.linear.map_or(0.0, |arms| arms.largest_norm());
        match given {
            None if self.problem.linear.is_some_and(|arms| arms.is_labelled()) => {
                return Err(section.fault_here(
                    "`norm` is missing; add it: a labelled table has no true θ to take it from, so give a bound on ‖θ‖ for each arm's model",
                ));
            }
            None => {
                self.caveat =
                    Some("It is told each run's own ‖θ‖, which a real learner would not know.")
            }
            // A norm that is typed in full may differ from ours in its last digits.
            Some(norm) if norm < largest * (1.0 - 1e-12) => self.breach(match largest {
                f64::INFINITY => format!(
                    "assumes that ‖θ‖ is at most `norm` = {norm}, but a normal θ has no bound"
                ),
                _ => {
                    format!("assumes that ‖θ‖ is at most `norm` = {norm}, but it reaches {largest}")
                }
            }),
            Some(_) => {}
        }
        Ok(move |own: f64| given.unwrap_or(own.min(1e100)))
    }

    /// Reads the keys of OFUL's set, and returns what gives its settings from a run's own ‖θ‖.
    pub fn settings(&mut self, section: &mut Section) -> Result<impl Fn(f64) -> Settings + use<>> {
        let (dimension, Positive(lambda)) = (self.dimension, section.get(&LAMBDA)?);
        let (level, norm) = (self.promised_level(section)?, self.norm(section)?);
        let sd = self.sd_bound(section)?;
        Ok(move |own| Settings {
            dimension,
            sd,
            lambda,
            norm: norm(own),
            level,
        })
    }

    /// The policy that `start` makes for a run, from its ‖θ‖.
    pub fn policy<P: LinearPolicy + 'static>(
        self,
        start: impl Fn(f64) -> P + Send + Sync + 'static,
    ) -> Blueprint {
        self.finish(LinearStrategy::new(move |norm| Box::new(start(norm))))
    }

    /// As [`policy`](Self::policy), for one whose indexes are upper bounds on x·θ.
    pub fn optimist<P: LinearPolicy + 'static>(
        self,
        start: impl Fn(f64) -> P + Send + Sync + 'static,
    ) -> Blueprint {
        let mut strategy = LinearStrategy::new(move |norm| Box::new(start(norm)));
        strategy.promise = Some(self.promise.unwrap_or(f64::NAN));
        self.finish(strategy)
    }

    fn finish(self, mut strategy: LinearStrategy) -> Blueprint {
        strategy.can_wait = self.can_wait;
        // A fit, its fast form and their scratch come to a few matrices, and so do the features.
        let numbers = self.dimension * (8 * self.dimension + 4 * self.problem.arms.len())
            + 3 * self.sharing.0 * self.dimension.pow(2)
            // A run keeps its own order of a table's rows.
            + self.problem.linear.and_then(|arms| arms.rows()).unwrap_or(0);
        let mut blueprint = Blueprint::new(strategy)
            .assuming(self.assumption)
            .keeping(8 * numbers as u64);
        blueprint.caveats.extend(self.caveat.map(str::to_owned));
        blueprint.cost.is_steady =
            self.sharing.0 > 1 || self.problem.linear.is_some_and(|arms| arms.is_fresh);
        // While its set holds θ, a policy cannot settle on a wrong arm.
        blueprint.settling_at_most(self.promise.map_or(1.0, |promise| promise.min(1.0)))
    }
}

/// Reads [`DELTA`].
pub(super) fn level(section: &mut Section) -> Result<Level> {
    match section.get::<f64>(&DELTA)? {
        delta if delta > 0.0 && delta <= 1.0 => Ok(Level::new(delta.ln().abs())),
        delta => Err(section.fault(
            &DELTA,
            format!("must be above 0 and at most 1, not {delta}"),
        )),
    }
}
