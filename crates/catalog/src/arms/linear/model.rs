//! Features and θ, given or random, or else a labelled table.

use std::sync::Arc;

use bounds::regression::norm;
use laws::linear::{Contexts, Features, FreshArms, LabelledTable, Response, VectorLaw};
use laws::{BernoulliRewards, GaussianRewards, PoissonRewards, Stream};

use crate::arms::Arm;
use crate::arms::keys::{numbered, short};

/// The largest mean of a Poisson arm, as without features.
const LARGEST_COUNT: f64 = 1e9;

/// A value, or the law from which each run draws its own.
#[derive(Clone)]
pub(super) enum Source<T> {
    Given(Arc<T>),
    Random(VectorLaw),
}

/// Where the features and the means come from.
#[derive(Clone)]
pub(super) enum Origin {
    Theta {
        features: Source<Features>,
        theta: Source<Vec<f64>>,
    },
    /// With the name of each class, and its number of rows.
    Table(Arc<LabelledTable>, Arc<[(String, usize)]>),
}

/// Arms with features.
#[derive(Clone)]
pub struct LinearArms {
    /// How x·θ gives a reward.
    pub response: Response,
    /// K.
    pub count: usize,
    /// d.
    pub dimension: usize,
    /// Whether the features are drawn anew in each round.
    pub is_fresh: bool,
    pub(super) origin: Origin,
}

impl<T> Source<T> {
    pub fn map<U>(self, convert: impl FnOnce(&T) -> U) -> Source<U> {
        match self {
            Self::Given(value) => Source::Given(Arc::new(convert(&value))),
            Self::Random(law) => Source::Random(law),
        }
    }

    pub fn given(&self) -> Option<&T> {
        match self {
            Self::Given(value) => Some(value),
            Self::Random(_) => None,
        }
    }
}

impl LinearArms {
    pub(super) fn labelled(table: LabelledTable, classes: Vec<(String, usize)>) -> Self {
        let (count, dimension) = table.contexts().shape();
        Self {
            response: Response::Exact,
            count,
            dimension,
            is_fresh: true,
            origin: Origin::Table(Arc::new(table), classes.into()),
        }
    }

    /// Whether the arms are the classes of a labelled table. They then have no θ.
    pub fn is_labelled(&self) -> bool {
        matches!(self.origin, Origin::Table(..))
    }

    /// The number of rows, if there is a labelled table.
    pub fn rows(&self) -> Option<usize> {
        match &self.origin {
            Origin::Theta { .. } => None,
            Origin::Table(_, classes) => Some(classes.iter().map(|(_, rows)| rows).sum()),
        }
    }

    /// The features, unless they are random. Those of a run's instance are known unless they are fresh.
    pub fn features(&self) -> Option<&Features> {
        match &self.origin {
            Origin::Theta { features, .. } => features.given(),
            Origin::Table(..) => None,
        }
    }

    /// θ, unless it is random or the arms are classes. An instance has drawn its own.
    pub fn theta(&self) -> Option<&[f64]> {
        match &self.origin {
            Origin::Theta { theta, .. } => theta.given().map(Vec::as_slice),
            Origin::Table(..) => None,
        }
    }

    /// The rounds of an instance whose features are fresh.
    pub fn contexts(&self) -> Option<Box<dyn Contexts + '_>> {
        match self.origin {
            Origin::Table(ref table, _) => Some(Box::new(table.contexts())),
            Origin::Theta {
                features: Source::Random(law),
                ..
            } if self.is_fresh => {
                let (count, theta) = (self.count, self.theta()?);
                Some(Box::new(FreshArms { law, count, theta }))
            }
            Origin::Theta { .. } => None,
        }
    }

    /// The largest ‖θ‖ of any run, which may be +∞. It is 0 if there is no θ.
    pub fn largest_norm(&self) -> f64 {
        let Origin::Theta { theta, .. } = &self.origin else {
            return 0.0;
        };
        match theta {
            Source::Given(theta) => norm(theta),
            Source::Random(law) => law.largest_norm(self.dimension),
        }
    }

    /// The arms of one run, drawn from two of its streams.
    pub(in crate::arms) fn draw(&self, [mut for_theta, mut for_features]: [Stream; 2]) -> Self {
        let mut drawn = self.clone();
        let Origin::Theta { features, theta } = &mut drawn.origin else {
            return drawn;
        };
        if let Source::Random(law) = *theta {
            let mut vector = vec![0.0; self.dimension];
            law.draw(&mut for_theta, &mut vector);
            *theta = Source::Given(Arc::new(vector));
        }
        if let (&Source::Random(law), false) = (&*features, self.is_fresh) {
            let mut rows = Features::zeros(self.count, self.dimension);
            law.draw_each(&mut for_features, &mut rows);
            *features = Source::Given(Arc::new(rows));
        }
        drawn
    }

    /// Each arm with its law. If the means are random, it has only the facts that hold at any mean.
    /// A class has its law over all the rows.
    pub(in crate::arms) fn arms(&self) -> Result<Vec<Arm>, String> {
        if let (Origin::Table(_, classes), Some(all)) = (&self.origin, self.rows()) {
            let class = |(name, rows): &(String, usize)| Arm {
                name: Some(name.replace(char::is_control, " ")),
                ..Arm::of(BernoulliRewards::new(*rows as f64 / all as f64))
            };
            return Ok(classes.iter().map(class).collect());
        }
        let Some((features, theta)) = self.features().zip(self.theta()) else {
            let mut arm = self.arm(0.0)?;
            if self.response == Response::Poisson {
                arm.variance = f64::INFINITY;
            }
            arm.redraw = Some(Arc::new(|_| {
                Err("it is drawn with the other arms".to_owned())
            }));
            return Ok(vec![arm; self.count]);
        };
        numbered(features.scores(theta).into_iter().map(|it| self.arm(it)))
    }

    fn arm(&self, score: f64) -> Result<Arm, String> {
        let mean = self.response.mean(score);
        Ok(match self.response {
            Response::Gaussian(sd) => Arm::of(GaussianRewards::new(mean, sd)),
            Response::Bernoulli => Arm::of(BernoulliRewards::new(mean)),
            Response::Poisson if mean <= LARGEST_COUNT => Arm::of(PoissonRewards::new(mean)),
            Response::Poisson => {
                return Err(format!(
                    "x·theta is {}, but its exponential is a Poisson mean, which can be at most {LARGEST_COUNT:e}",
                    short(score)
                ));
            }
            Response::Exact => return Err("its rewards have no law".to_owned()),
        })
    }
}
