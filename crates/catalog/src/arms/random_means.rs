//! The law from which each run draws its arms' means.

use std::sync::Arc;

use bounds::Interval;
use input::Result;
use input::config::{Param, Positive, Range, Section};
use laws::{BetaRewards, GaussianRewards, Law, Stream};
use rand::RngExt;

use super::keys::{BETA_SHAPES, within};

pub(super) const RANDOM: Param = Param::derived(
    "random_means",
    "none",
    "with `count`: the law of each mean, drawn afresh for each run. `[low, high]` is uniform; the others are `{ law = \"normal\", mean = 0, sd = 1 }` and `{ law = \"beta\", alpha = 1, beta = 1 }`",
);
const LAW: Param = Param::required("law", "\"normal\" or \"beta\"");
const MEAN: Param = Param::optional("mean", "0", "the mean of the arms' means");
const SD: Param = Param::optional("sd", "1", "their standard deviation");
const ALPHA: Param = Param::required("alpha", "the first shape");
const BETA: Param = Param::required("beta", "the second shape");

#[derive(Clone)]
pub(super) enum RandomMeans {
    Uniform(Interval),
    Other(Arc<dyn Law>),
}

impl RandomMeans {
    pub fn read(section: &mut Section) -> Result<Self> {
        if !section.is_table(&RANDOM) {
            let Range(range) = section.get(&RANDOM)?;
            if !range.width().is_finite() {
                return Err(section.fault(&RANDOM, "must have finite ends"));
            }
            return Ok(Self::Uniform(range));
        }
        let mut laws = section.tables(&RANDOM, 1, |section| -> Result<Arc<dyn Law>> {
            if section.choice(&LAW, None, &[("normal", true), ("beta", false)])? {
                section.allow(&[MEAN, SD])?;
                let (mean, Positive(sd)) = (section.get(&MEAN)?, section.get(&SD)?);
                return Ok(Arc::new(GaussianRewards::new(mean, sd)));
            }
            section.allow(&[ALPHA, BETA])?;
            let [alpha, beta] = [ALPHA, BETA].map(|key| {
                let shape = section.get(&key)?;
                section.check(&key, within(BETA_SHAPES, shape))
            });
            Ok(Arc::new(BetaRewards::new(alpha?, beta?)))
        })?;
        Ok(Self::Other(laws.remove(0)))
    }

    /// Every mean lies in here.
    pub fn support(&self) -> Interval {
        match self {
            Self::Uniform(range) => *range,
            Self::Other(law) => law.support(),
        }
    }

    /// The mean of the means.
    pub fn centre(&self) -> f64 {
        match self {
            Self::Uniform(range) => range.lower.midpoint(range.upper),
            Self::Other(law) => law.mean(),
        }
    }

    pub fn draw(&self, rng: &mut Stream) -> f64 {
        match self {
            Self::Uniform(range) => rng.random_range(range.lower..=range.upper),
            Self::Other(law) => {
                let mut mean = [0.0];
                law.fill(rng, &mut mean);
                mean[0]
            }
        }
    }
}
