//! What keeps a user's own data from a bound that they do not fit.

use bounds::fit::Misfit;
use input::config::{Document, KeyPath, Origin, Param, Section};
use input::{Error, Result};

use super::{FAMILY, FamilyLookup};

/// The key that turns the check of fit off.
pub const MISSPECIFIED: Param = Param::optional(
    "misspecified",
    "false",
    "go on even if the data plainly contradict what is assumed of them",
);

/// The advice where only a family can be chosen.
pub const RESCALE: &str = "For the mean of any data, scale them to [0, 1] by a range that you know \
    beforehand, and use `family` bernoulli";

/// The checks that the settings ask for.
#[derive(Clone, Copy)]
pub struct Screen {
    only_coins: bool,
    is_waived: bool,
}

/// The settings with the family bernoulli, if they name no family, no family's key and none of `others`.
pub fn for_coins(
    settings: &Document,
    registry: &dyn FamilyLookup,
    others: &[Param],
) -> Result<Option<Document>> {
    let theirs = registry
        .families()
        .entries()
        .iter()
        .flat_map(|entry| &entry.params);
    let mut keys = theirs.chain(others).chain([&FAMILY]);
    if keys.any(|key| settings.values().contains_key(key.name)) {
        return Ok(None);
    }
    let (mut settings, origin) = (settings.clone(), Origin::Argument(FAMILY.name.to_owned()));
    settings.set(
        &KeyPath::root().key(FAMILY.name),
        "bernoulli".into(),
        origin,
    )?;
    Ok(Some(settings))
}

impl Screen {
    /// Reads [`MISSPECIFIED`]. `only_coins` says that the family came from [`for_coins`].
    pub fn read(section: &mut Section, only_coins: bool) -> Result<Self> {
        let is_waived = section.get(&MISSPECIFIED)?;
        Ok(Self {
            only_coins,
            is_waived,
        })
    }

    /// Refuses an observation whose family the user has to name.
    #[inline]
    pub fn admit(self, observation: f64) -> std::result::Result<(), bounds::Error> {
        let rule = "0 or 1 unless you name a family (such as exponential for waiting times, poisson \
                    for counts, or bernoulli for any data in [0, 1]; for an interval on data of \
                    unknown law, name the bound asymptotic)";
        let passes = !self.only_coins || observation == 0.0 || observation == 1.0;
        bounds::Error::unless(passes, "an observation", observation, rule).map(drop)
    }

    /// Refuses a `misfit`, with `advice` on what would fit.
    pub fn judge(self, misfit: Option<Misfit>, advice: &str) -> Result<()> {
        match misfit {
            Some(misfit) if !self.is_waived => Err(Error::Input(format!(
                "the data contradict what the bound assumes: {misfit}. {advice}. To go on anyway, \
                 add `misspecified`"
            ))),
            _ => Ok(()),
        }
    }
}
