//! Listening to an arm's rewards without changing them.

use std::cell::RefCell;

use bounds::{Tally, Transform};
use policies::rewards::{Block, Corridor, Walk};
use policies::{Rewards, Stream};

/// An arm's law, with a tally of what it has paid.
///
/// A bandit draws ahead in batches, and asks for more only when it has used them up. So all but
/// the last batch has been played.
pub(super) struct ObservedArm<'a> {
    law: &'a dyn Rewards,
    statistic: Box<dyn Fn(f64) -> f64 + 'a>,
    played: RefCell<Paid>,
    last_batch: RefCell<Vec<f64>>,
}

/// Some of an arm's first rewards.
#[derive(Clone, Copy, Default)]
pub(super) struct Paid {
    /// The pulls that they are from. Some may have had no reward drawn.
    pub pulls: u64,
    pub rewards: Tally,
    pub statistics: Tally,
}

impl<'a> ObservedArm<'a> {
    /// Tallies the rewards of `law`, and the `statistic` of each.
    pub fn new(law: &'a dyn Rewards, statistic: impl Fn(f64) -> f64 + 'a) -> Self {
        Self {
            law,
            statistic: Box::new(statistic),
            played: RefCell::default(),
            last_batch: RefCell::default(),
        }
    }

    /// The first `pulls` rewards; or, if the last of them is inside the block just drawn, which has
    /// only a sum, all those up to the end of that block.
    pub fn sample(&self, pulls: u64) -> Paid {
        let mut sample = *self.played.borrow();
        let more = pulls.saturating_sub(sample.pulls) as usize;
        sample.pulls = sample.pulls.max(pulls);
        for &reward in self.last_batch.borrow().iter().take(more) {
            sample.rewards.push_without_scatter(reward);
            sample.statistics.push((self.statistic)(reward));
        }
        sample
    }

    /// Adds a block of statistics.
    fn count(&self, block: Block) -> Block {
        self.use_up_batch();
        let mut played = self.played.borrow_mut();
        played.pulls += block.rounds;
        add(&mut played.statistics, block);
        block
    }

    /// Adds a block of rewards. A policy asks for one only if they are its statistics.
    fn count_rewards(&self, block: Block) -> Block {
        self.count(block);
        add(&mut self.played.borrow_mut().rewards, block);
        block
    }

    fn use_up_batch(&self) {
        let drawn = self.played.borrow().pulls + self.last_batch.borrow().len() as u64;
        self.played.replace(self.sample(drawn));
        self.last_batch.borrow_mut().clear();
    }
}

impl Rewards for ObservedArm<'_> {
    fn fill(&self, rng: &mut Stream, rewards: &mut [f64]) {
        self.use_up_batch();
        self.law.fill(rng, rewards);
        self.last_batch.borrow_mut().extend_from_slice(rewards);
    }

    fn sum_batches(&self, rng: &mut Stream, walk: Walk) -> Block {
        self.count_rewards(self.law.sum_batches(rng, walk))
    }

    fn draw_block(&self, rng: &mut Stream, walk: Walk) -> Block {
        self.count_rewards(self.law.draw_block(rng, walk))
    }

    fn draw_block_within(&self, rng: &mut Stream, corridor: Corridor) -> Block {
        self.count_rewards(self.law.draw_block_within(rng, corridor))
    }

    fn draw_transformed_block(&self, transform: Transform, rng: &mut Stream, walk: Walk) -> Block {
        self.count((self.law).draw_transformed_block(transform, rng, walk))
    }
}

fn add(tally: &mut Tally, block: Block) {
    tally.n += block.rounds as f64;
    tally.sum += block.sum;
}
