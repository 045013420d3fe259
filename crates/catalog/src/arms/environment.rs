//! The bandit that the arms make together.

use std::borrow::Cow;
use std::sync::Arc;

use input::config::Section;
use input::{Error, Result, limits};
use laws::{
    OwnFamily, Rewards, Risk, Stream, anantharam_constant, gaps, lai_robbins_constant, stream,
};

use super::keys::{DISTRIBUTION, numbered};
use super::linear::{self, FEATURES, LinearArms, labelled};
use super::table::{Objection, SHARED, has_no_fixed_mean, has_no_mean, is_random, read_law};
use super::{ARMS, Arm, ArmsBuilder, Footprint, Terms};
use crate::Catalog;

/// The arms of a bandit, and the randomness of each run.
#[derive(Clone)]
pub struct Environment {
    arms: Vec<Arm>,
    seed: u64,
    is_random: bool,
    linear: Option<Arc<LinearArms>>,
    terms: Terms,
    values: Vec<f64>,
}

/// What a stream is for. It is part of the stream's key, so no two purposes share a stream.
#[derive(Clone, Copy)]
enum Purpose {
    Rewards = 0,
    Policy = 1,
    Instance = 2,
    Contexts = 3,
    Delays = 4,
}

impl Environment {
    fn new(arms: Vec<Arm>, seed: u64) -> Self {
        Self {
            is_random: arms.iter().any(|arm| arm.redraw.is_some()),
            values: arms.iter().map(|arm| arm.mean).collect(),
            arms,
            seed,
            linear: None,
            terms: Terms::default(),
        }
    }

    /// The same arms, ranked and drawn on these `terms`.
    fn on(mut self, terms: Terms) -> Result<Self, String> {
        if let (Some(risk), Some(_)) = (terms.risk, &self.linear) {
            return Err(format!(
                "features tell only of the arms' means, so these arms cannot be ranked by their {risk}; remove `objective`"
            ));
        }
        (self.terms, self.values) = (terms, terms.apply(&mut self.arms)?);
        Ok(self)
    }

    fn with_features(linear: LinearArms, seed: u64) -> Result<Self, String> {
        let mut environment = Self::new(linear.arms()?, seed);
        environment.linear = Some(Arc::new(linear));
        Ok(environment)
    }

    /// The arms that a change puts in the place of these. Its table holds [`ARMS`], or else the keys
    /// of one law itself.
    pub(super) fn read_next(
        &self,
        section: &mut Section,
        catalog: &Catalog<ArmsBuilder>,
    ) -> Result<Self> {
        let objection = if self.risk().is_some() {
            is_random
        } else {
            has_no_fixed_mean
        };
        let next = if section.has(&ARMS) {
            Self::read_unless(section, catalog, self.seed, objection)?.unless_fresh(section)?
        } else {
            let arms = read_law(section, catalog, objection, &mut Footprint::default())?;
            Self::new(arms, self.seed)
        };
        next.on(self.terms)
            .map_err(|fault| section.fault_here(fault))
    }

    /// Reads [`ARMS`] from the top level of a config, for an experiment that does not compare the
    /// arms' means. They are the same in each run.
    pub fn read_with_any_mean(
        root: &mut Section,
        catalog: &Catalog<ArmsBuilder>,
        seed: u64,
    ) -> Result<Self> {
        Self::read_unless(root, catalog, seed, is_random)?.unless_fresh(root)
    }

    /// Reads arms of finite means, for an experiment that takes each run's arms from
    /// [`instance`](Self::instance), so that they may be random.
    pub fn read_instances(
        root: &mut Section,
        catalog: &Catalog<ArmsBuilder>,
        seed: u64,
    ) -> Result<Self> {
        Self::read_with_contexts(root, catalog, seed)?.unless_fresh(root)
    }

    fn unless_fresh(self, root: &Section) -> Result<Self> {
        let fault = if self.is_labelled() {
            "only a regret experiment takes a labelled table"
        } else if self.is_fresh() {
            "only a regret experiment takes `fresh` arms, since none of them lasts beyond its round"
        } else {
            return Ok(self);
        };
        Err(root.fault(&ARMS, fault))
    }

    /// As [`read_instances`](Self::read_instances), where the arms may also be new in each round.
    pub fn read_with_contexts(
        root: &mut Section,
        catalog: &Catalog<ArmsBuilder>,
        seed: u64,
    ) -> Result<Self> {
        Self::read_on(root, catalog, seed, Terms::default())
    }

    /// As [`read_with_contexts`](Self::read_with_contexts). Arms that are ranked by a risk need no mean.
    pub fn read_on(
        root: &mut Section,
        catalog: &Catalog<ArmsBuilder>,
        seed: u64,
        terms: Terms,
    ) -> Result<Self> {
        let objection: Objection = if terms.risk.is_some() {
            |_| None
        } else {
            has_no_mean
        };
        let environment = Self::read_unless(root, catalog, seed, objection)?;
        root.check(&ARMS, environment.on(terms))
    }

    fn read_unless(
        root: &mut Section,
        catalog: &Catalog<ArmsBuilder>,
        seed: u64,
        objection: Objection,
    ) -> Result<Self> {
        let mut total = Footprint::default();
        let (is_alone, mut with_features) = (root.count_tables(&ARMS, limits::ARMS)? == 1, None);
        let groups = root.tables(&ARMS, limits::ARMS, |section| {
            let entry = catalog.select(section, &DISTRIBUTION, None)?;
            let arms = if is_alone && entry.name == labelled::NAME {
                section.allow(&entry.params)?;
                labelled::read(section)?
            } else if is_alone && linear::is_asked(section) {
                section.allow(entry.params.iter().chain(&SHARED))?;
                linear::read(section, entry.name)?
            } else {
                return read_law(section, catalog, objection, &mut total);
            };
            let environment = section.check(&FEATURES, Self::with_features(arms, seed))?;
            if objection(&environment.arms[0]).is_some() {
                return Err(section.fault_here(
                    "this experiment needs `features` and `theta` that are the same in each run",
                ));
            }
            with_features = Some(environment);
            Ok(Vec::new())
        })?;
        let arms = groups.into_iter().flatten().collect();
        Ok(with_features.unwrap_or_else(|| Self::new(arms, seed)))
    }

    /// The arms' features and θ, if they have any.
    pub fn linear(&self) -> Option<&LinearArms> {
        self.linear.as_deref()
    }

    /// Whether the arms are new in each round.
    pub fn is_fresh(&self) -> bool {
        self.linear().is_some_and(|arms| arms.is_fresh)
    }

    /// Whether the arms are the classes of a labelled table.
    pub fn is_labelled(&self) -> bool {
        self.linear().is_some_and(LinearArms::is_labelled)
    }

    /// The arms.
    pub fn arms(&self) -> &[Arm] {
        &self.arms
    }

    /// Gives each arm whose law is as it was `before` the sampler that it had, so that its
    /// [tape](policies::Tape::change) goes on.
    pub(super) fn keep_samplers(&mut self, before: &Self) {
        for (arm, earlier) in self.arms.iter_mut().zip(&before.arms) {
            if arm.pays_as(earlier) {
                arm.rewards = earlier.rewards.clone();
            }
        }
    }

    /// What ranks the arms, unless their means do.
    pub fn risk(&self) -> Option<Risk> {
        self.terms.risk
    }

    /// Whether some arm is new in each run.
    pub fn is_random(&self) -> bool {
        self.is_random
    }

    /// The arms of this run, which depend on nothing but the seed and the run's number.
    pub fn instance(&self, run: u64) -> Result<Cow<'_, Self>> {
        if !self.is_random() {
            return Ok(Cow::Borrowed(self));
        }
        let stream = |part| stream(&[self.seed, run, Purpose::Instance as u64, part]);
        let draw = |(arm, index): (&Arm, u64)| match &arm.redraw {
            Some(redraw) => redraw(&mut stream(index)),
            None => Ok(arm.clone()),
        };
        let drawn = match &self.linear {
            Some(linear) => Self::with_features(linear.draw([0, 1].map(stream)), self.seed),
            None => {
                numbered(self.arms.iter().zip(0..).map(draw)).map(|it| Self::new(it, self.seed))
            }
        };
        let instance = drawn.and_then(|drawn| drawn.on(self.terms)).map(Cow::Owned);
        instance.map_err(|fault| Error::Input(format!("run {}, {fault}", run + 1)))
    }

    /// What tables call the arms, if the user's data names any. The others go by their numbers.
    pub fn names(&self) -> Option<Vec<String>> {
        let name =
            |(arm, number): (&Arm, usize)| arm.name.clone().unwrap_or_else(|| number.to_string());
        let is_named = !self.is_random() && self.arms.iter().any(|arm| arm.name.is_some());
        is_named.then(|| self.arms.iter().zip(1..).map(name).collect())
    }

    /// What each arm is ranked by: its value under any [`risk`](Self::risk), or else its mean.
    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().copied()
    }

    /// How far each arm's value is under the best.
    pub fn gaps(&self) -> Vec<f64> {
        gaps(self.values(), 0.0)
    }

    /// Each arm's law, with its stream for this run.
    pub fn rewards(&self, run: u64) -> impl Iterator<Item = (&dyn Rewards, Stream)> {
        self.arms.iter().zip(0..).map(move |(arm, index)| {
            let key = [self.seed, run, Purpose::Rewards as u64, index];
            (&*arm.rewards as &dyn Rewards, stream(&key))
        })
    }

    /// The stream of this run's arms and rewards, if the arms are new in each round.
    pub fn context_stream(&self, run: u64) -> Stream {
        stream(&[self.seed, run, Purpose::Contexts as u64])
    }

    /// The stream of this run's delays, if they are random.
    pub fn delay_stream(&self, run: u64) -> Stream {
        stream(&[self.seed, run, Purpose::Delays as u64])
    }

    /// The policy's own stream for this run.
    pub fn policy_stream(&self, run: u64) -> Stream {
        stream(&[self.seed, run, Purpose::Policy as u64])
    }

    /// The arms' [`lai_robbins_constant`], if each is named after an exponential family.
    /// Random arms have none: it differs by run, and close means make its average infinite.
    /// It is no bound for arms with features, which teach about one another.
    pub fn lai_robbins_constant(&self) -> Option<f64> {
        lai_robbins_constant(&self.means_and_families()?)
    }

    /// Their [`anantharam_constant`] for so many `plays`, likewise.
    pub fn anantharam_constant(&self, plays: usize) -> Option<f64> {
        anantharam_constant(&self.means_and_families()?, plays)
    }

    fn means_and_families(&self) -> Option<Vec<(f64, &OwnFamily)>> {
        if self.is_random() || self.linear.is_some() {
            return None;
        }
        let arms = self.arms.iter();
        arms.map(|it| Some((it.mean, it.family.as_ref()?)))
            .collect()
    }
}
