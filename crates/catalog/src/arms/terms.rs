//! What an experiment asks of every arm, in each run and after each change.

use std::sync::Arc;

use input::limits;
use laws::{Rewards, Risk, Stream, Window};

use super::Arm;

/// How arms are ranked and drawn.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    /// What ranks them, unless their means do.
    pub risk: Option<Risk>,
    /// Whether no sum of rewards may be drawn in a block, so that an arm's whole run is on one tape.
    pub draws_singly: bool,
}

impl Terms {
    /// Readies `arms`, and returns their values under any risk, or else their means.
    pub(super) fn apply(self, arms: &mut [Arm]) -> Result<Vec<f64>, String> {
        for arm in arms.iter_mut().filter(|_| self.draws_singly) {
            arm.rewards = Arc::new(Singly(Arc::clone(&arm.rewards)));
        }
        let means = || Ok(arms.iter().map(|arm| arm.mean).collect());
        self.risk.map_or_else(means, |risk| values(risk, arms))
    }
}

fn values(risk: Risk, arms: &[Arm]) -> Result<Vec<f64>, String> {
    let laws = || arms.iter().filter_map(|arm| arm.law.as_deref());
    if matches!(risk, Risk::Cvar(_))
        && laws().map(Window::values_to_list).sum::<f64>() > limits::ATOMS as f64
    {
        return Err(format!(
            "a CVaR of these Poisson arms would add up over {:e} likely values",
            limits::ATOMS
        ));
    }
    let value = |(arm, number): (&Arm, usize)| match arm.law.as_ref().and_then(|law| risk.of(law)) {
        Some(value) if value.abs() <= limits::MAGNITUDE => Ok(value),
        Some(_) => Err(format!(
            "the tail of arm {number} is so heavy that its {risk} is infinite, or past {:e} in size",
            limits::MAGNITUDE
        )),
        None => Err(format!(
            "the law of arm {number} does not give its exact {risk}"
        )),
    };
    let mut values: Vec<f64> = arms.iter().zip(1..).map(value).collect::<Result<_, _>>()?;
    // An arm that the computation cannot tell from the best is a best arm.
    let each = values.iter().copied().zip(laws());
    let (best, law) = (each.max_by(|a, b| a.0.total_cmp(&b.0))).expect("a bandit has an arm");
    let least = best - risk.resolution(law);
    let tied = values.iter_mut().filter(|value| **value >= least);
    tied.for_each(|value| *value = best);
    Ok(values)
}

/// A sampler without its block sums.
struct Singly(Arc<dyn Rewards + Send + Sync>);

impl Rewards for Singly {
    fn fill(&self, rng: &mut Stream, rewards: &mut [f64]) {
        self.0.fill(rng, rewards);
    }
}
