//! The laws that arms draw from, one round or one block of rounds at a time.

mod bernoulli;
mod bounded;
mod discrete;
mod gamma;
mod gaussian;
mod poisson;
mod transformed;

pub use bernoulli::BernoulliRewards;
pub use bounded::{BetaRewards, UniformRewards};
pub use discrete::DiscreteRewards;
pub use gamma::GammaRewards;
pub use gaussian::GaussianRewards;
pub use poisson::PoissonRewards;
pub use transformed::{ParetoRewards, WeibullRewards};

use bounds::Transform;

use crate::Stream;

/// Under this many rounds, single draws are cheaper than a block.
const SHORTEST_BLOCK: u64 = 8;

/// An arm's law. [`fill`](Self::fill) makes one.
pub trait Rewards {
    /// Overwrites `rewards` with independent draws.
    fn fill(&self, rng: &mut Stream, rewards: &mut [f64]);

    /// Draws up to `limit` rounds at once, exactly in law, along a walk that starts at `room` and
    /// moves by each reward less `fence`.
    ///
    /// Only the block's last round may leave the walk under zero. The block may end sooner, or be
    /// empty, for any reason that does not depend on later rewards. For a law with a least value,
    /// [`leap_over_floor`] does this.
    fn leap(&self, _rng: &mut Stream, _room: f64, _fence: f64, _limit: u64) -> Block {
        Block::default()
    }

    /// As [`leap`](Self::leap), with each reward's transform in its place.
    fn leap_transformed(
        &self,
        _transform: Transform,
        _rng: &mut Stream,
        _room: f64,
        _fence: f64,
        _limit: u64,
    ) -> Block {
        Block::default()
    }
}

/// Consecutive rounds on one arm.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Block {
    /// How many.
    pub rounds: u64,
    /// Their total reward.
    pub sum: f64,
}

/// [`Rewards::leap`] for a law whose rewards are never under `floor`.
///
/// It takes as many rounds as the walk would survive if each paid the floor, and repeats. `draw`
/// returns a block of any length from 1 to the one that it is given, or a longer one within `limit`
/// in which no more than that many rewards are under the fence.
#[inline]
pub fn leap_over_floor(
    floor: f64,
    room: f64,
    fence: f64,
    limit: u64,
    mut draw: impl FnMut(u64) -> Block,
) -> Block {
    if fence <= floor && limit >= SHORTEST_BLOCK {
        return draw(limit);
    }
    let rounds_per_room = (fence - floor).recip();
    let (mut total, mut room) = (Block::default(), room);
    loop {
        let safe = ((room * rounds_per_room) as i64).min((limit - total.rounds) as i64);
        if safe < SHORTEST_BLOCK as i64 {
            return total;
        }
        let block = draw(safe as u64);
        total.rounds += block.rounds;
        total.sum += block.sum;
        room += block.sum - fence * (block.rounds as i64 as f64);
    }
}

/// Passes a law's parameter. `rand_distr` accepts some that are infinite or NaN.
fn positive(parameter: f64) -> f64 {
    assert!(
        parameter.is_finite() && parameter > 0.0,
        "{parameter} is not finite and positive"
    );
    parameter
}
