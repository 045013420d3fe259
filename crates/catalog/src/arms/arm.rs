//! One arm, and the facts about its law.

use std::sync::Arc;

use bounds::Interval;
use input::config::Section;
use laws::{BATCH, Density, Law, Membership, OwnFamily, Rewards, Stream, hoeffding_sd, stream};

/// One arm: its true law, and the facts that regret and a bound's assumptions rest on.
#[derive(Clone)]
pub struct Arm {
    /// Draws its rewards.
    pub rewards: Arc<dyn Rewards + Send + Sync>,
    /// The mean of what is drawn, which may be infinite, or NaN if there is none.
    pub mean: f64,
    /// The variance of what is drawn, which may be +∞. For a random mean, the largest it can be.
    pub variance: f64,
    /// Every reward lies in here.
    pub support: Interval,
    /// A σ for which every law of its kind is σ-sub-Gaussian, if there is one.
    pub sub_gaussian: Option<f64>,
    /// The exponential family that its law is named after, if any.
    pub family: Option<OwnFamily>,
    /// Every family that its law is in.
    pub memberships: Vec<Membership>,
    /// Its whole law, without which it has no quantiles, and cannot be truncated or clipped.
    pub law: Option<Arc<dyn Law>>,
    /// What the user's data calls it.
    pub name: Option<String>,
    /// Draws the arm that takes its place in one run, if it is new in each. Only the facts that
    /// do not depend on the mean are then true of every run.
    pub redraw: Option<Arc<Redraw>>,
}

/// Makes the arms of one `[arms]` table.
pub type ArmsBuilder = dyn Fn(&mut Section) -> input::Result<Vec<Arm>> + Send + Sync;

/// Draws an arm at random, or says why the one drawn is no law.
pub type Redraw = dyn Fn(&mut Stream) -> Result<Arm, String> + Send + Sync;

impl From<Arc<dyn Law>> for Arm {
    fn from(law: Arc<dyn Law>) -> Self {
        Self {
            rewards: law.clone(),
            mean: law.mean(),
            variance: law.variance(),
            support: law.support(),
            sub_gaussian: law.sub_gaussian(),
            family: law.family(),
            memberships: law.memberships(),
            law: Some(law),
            name: None,
            redraw: None,
        }
    }
}

impl Arm {
    /// The arm that pays by `law`.
    pub fn of(law: impl Law + 'static) -> Self {
        Self::from(Arc::new(law) as Arc<dyn Law>)
    }

    /// An arm with only a sampler, in no family. A bounded `support` makes it sub-Gaussian.
    pub fn new(
        rewards: impl Rewards + Send + Sync + 'static,
        mean: f64,
        variance: f64,
        support: Interval,
    ) -> Self {
        Self {
            rewards: Arc::new(rewards),
            mean,
            variance,
            support,
            sub_gaussian: hoeffding_sd(support),
            family: None,
            memberships: Vec::new(),
            law: None,
            name: None,
            redraw: None,
        }
    }

    /// Sets [`family`](Self::family).
    #[must_use]
    pub fn named_after(
        mut self,
        name: &'static str,
        kl_to: impl Fn(f64) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.family = Some(OwnFamily::new(name, kl_to));
        self
    }

    /// Adds a [`Membership`].
    #[must_use]
    pub fn member_of(mut self, family: &'static str, parameter: f64, known: Option<f64>) -> Self {
        self.memberships
            .push(Membership::new(family, parameter, known));
        self
    }

    /// How its law spreads its mass, if that is known.
    pub fn density(&self) -> Option<Density> {
        self.law.as_ref()?.density()
    }

    /// Whether it pays by the same law as `other`. A law with no density is known by its moments
    /// and by what it draws.
    pub(crate) fn pays_as(&self, other: &Self) -> bool {
        let facts = |arm: &Self| (arm.mean.to_bits(), arm.variance, arm.support);
        let draws = |arm: &Self| {
            let mut rewards = [0.0; 8 * BATCH];
            arm.rewards.fill(&mut stream(&[]), &mut rewards);
            rewards
        };
        facts(self) == facts(other)
            && match (self.density(), other.density()) {
                (None, None) => draws(self) == draws(other),
                (own, theirs) => own == theirs,
            }
    }

    /// Its place in the family of this name, if its law is in it.
    pub fn membership(&self, family: &str) -> Option<Membership> {
        let mut memberships = self.memberships.iter().copied();
        memberships.find(|membership| membership.family == family)
    }

    /// The true value of what the bounds of `family` estimate, if its law is in that family.
    pub fn parameter(&self, family: &str) -> Option<f64> {
        Some(self.membership(family)?.parameter)
    }
}

/// Whether rewards in `range` are taken to lie in \[0, 1\] by default. Those that would all be
/// under a thousandth of it apart are on a scale of their own.
pub(crate) fn suits_unit_range(range: Interval) -> bool {
    let is_tiny = range.width() > 0.0 && range.width() < 1e-3;
    range.intersect(Interval::UNIT) == range && !is_tiny
}
