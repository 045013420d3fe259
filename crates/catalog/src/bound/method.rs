//! A configured bound for one source of observations, and the streams that it starts.

use std::sync::Arc;

use bounds::validity::{Anytime, Asymptotic, FixedTime, Validity};
use bounds::{AnyBound, Bound, BoxedStream, Delta, Error, Model, OneEnd, Side, Stream, Tally};

/// Starts a stream that has no sufficient statistic.
type Start = dyn Fn(Delta) -> Result<BoxedStream, Error> + Send + Sync;

/// How a bound follows one source of observations.
#[derive(Clone)]
pub enum Method {
    /// From a [`Tally`], at any level. Such a bound can be a bandit's index.
    Tallied(AnyBound),
    /// From the observations in order, at a δ fixed beforehand.
    Sequential {
        /// Makes its stream.
        start: Arc<Start>,
        /// The estimate from a tally of the observations.
        estimate: fn(&Tally) -> f64,
    },
}

impl Method {
    /// The method of a bound that has a sufficient statistic.
    pub fn tallied<B: Bound + PartialEq + Send + Sync + 'static>(bound: B) -> Self {
        Self::Tallied(AnyBound::new(bound))
    }

    /// The method whose streams `start` makes.
    pub fn sequential<S: Stream + Clone + Send + Sync + 'static>(
        estimate: fn(&Tally) -> f64,
        start: impl Fn(Delta) -> Result<S, Error> + Send + Sync + 'static,
    ) -> Self {
        let start = Arc::new(move |delta| start(delta).map(Stream::boxed));
        Self::Sequential { start, estimate }
    }

    /// The bound, if it has a sufficient statistic.
    pub fn bound(&self) -> Option<&AnyBound> {
        match self {
            Self::Tallied(bound) => Some(bound),
            Self::Sequential { .. } => None,
        }
    }

    /// The same method reduced to one end, if it has a sufficient statistic. The other end is the
    /// edge of the parameter's range. A bound that holds for both ends together keeps its end as it
    /// was, and any other spends all of δ there.
    pub fn one_end(&self, side: Side) -> Option<Self> {
        fn keep<V: Validity + 'static>(bound: &AnyBound, side: Side) -> Option<Method> {
            let typed = bound.promising::<V, false>()?;
            Some(Method::tallied(OneEnd::new(typed, side)))
        }
        let bound = self.bound()?;
        keep::<Anytime>(bound, side)
            .or_else(|| keep::<FixedTime>(bound, side))
            .or_else(|| keep::<Asymptotic>(bound, side))
    }

    /// A stream with no observations yet, which fails with probability at most `delta`.
    pub fn stream(&self, delta: Delta) -> Result<BoxedStream, Error> {
        fn typed<V: Validity + 'static>(bound: &AnyBound, delta: Delta) -> Option<BoxedStream> {
            Some(bound.promising::<V, false>()?.stream(delta).boxed())
        }
        match self {
            Self::Sequential { start, .. } => start(delta),
            Self::Tallied(bound) => Ok(typed::<Anytime>(bound, delta)
                .or_else(|| typed::<FixedTime>(bound, delta))
                .unwrap_or_else(|| bound.clone().stream(delta).boxed())),
        }
    }

    /// What an observation adds to the tally that [`estimate`](Self::estimate) reads.
    pub fn statistic(&self, observation: f64) -> f64 {
        (self.bound()).map_or(observation, |bound| bound.statistic(observation))
    }

    /// The maximum-likelihood estimate, or the sample mean where there is no family.
    pub fn estimate(&self, tally: &Tally) -> f64 {
        match self {
            Self::Tallied(bound) => bound.parameter(tally.mean()),
            Self::Sequential { estimate, .. } => estimate(tally),
        }
    }
}
