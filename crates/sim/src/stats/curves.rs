//! Pointwise quantiles of many curves, in bounded memory.

use super::quantiles::{Key, select};

/// Up to this many runs, [`QuantileCurves`] are exact.
pub const EXACT_RUNS: usize = 4096;

/// Pointwise quantiles of one curve a run.
///
/// Runs are taken in equal blocks of at most [`EXACT_RUNS`], and the result is the mean of the
/// blocks' exact quantiles. Its sampling error falls as that of the exact quantile does, and it
/// has only the small bias of one block.
#[derive(Clone, Debug)]
pub struct QuantileCurves<const LEVELS: usize> {
    levels: [f64; LEVELS],
    /// The runs of the open block and of those after it.
    runs_left: usize,
    /// The runs that the open block has so far.
    filled: usize,
    /// For each point, `stride` places for its values in the open block.
    block: Vec<Key>,
    stride: usize,
    points: Vec<[Pool; LEVELS]>,
}

impl<const LEVELS: usize> QuantileCurves<LEVELS> {
    /// For `runs` curves of `points` points. Both must be at least one.
    pub fn new(levels: [f64; LEVELS], points: usize, runs: u64) -> Self {
        // An odd number of cache lines keeps the points from competing for the same few.
        let stride = 8 * (next_block(runs as usize).div_ceil(8) | 1);
        Self {
            levels,
            runs_left: runs as usize,
            filled: 0,
            block: vec![Key::new(0.0); points * stride],
            stride,
            points: vec![[Pool::default(); LEVELS]; points],
        }
    }

    /// Takes in one run.
    pub fn add(&mut self, curve: &[f64]) {
        for (column, &value) in self.block.chunks_exact_mut(self.stride).zip(curve) {
            column[self.filled] = Key::new(value);
        }
        self.filled += 1;
        if self.filled == next_block(self.runs_left) {
            self.close_block();
        }
    }

    /// One curve for each level, once every run has been added.
    pub fn finish(self) -> [Vec<f64>; LEVELS] {
        assert_eq!(self.runs_left, 0, "some runs were not added");
        std::array::from_fn(|level| {
            self.points
                .iter()
                .map(|pools| pools[level].value())
                .collect()
        })
    }

    fn close_block(&mut self) {
        let runs = std::mem::take(&mut self.filled);
        for (pools, column) in self
            .points
            .iter_mut()
            .zip(self.block.chunks_exact_mut(self.stride))
        {
            for (pool, quantile) in pools
                .iter_mut()
                .zip(select(&mut column[..runs], self.levels))
            {
                pool.add(quantile);
            }
        }
        self.runs_left -= runs;
    }
}

/// The size of the first of the fewest equal blocks that hold `runs`. A small last block would let
/// a few runs from a heavy tail move the result.
fn next_block(runs: usize) -> usize {
    runs.div_ceil(runs.div_ceil(EXACT_RUNS))
}

/// One quantile of each block so far.
#[derive(Clone, Copy, Debug, Default)]
struct Pool {
    /// The mean of the finite ones.
    mean: f64,
    finite: u32,
    /// How many were −∞, and how many +∞.
    infinite: [u32; 2],
}

impl Pool {
    fn add(&mut self, quantile: f64) {
        if quantile.is_infinite() {
            self.infinite[usize::from(quantile > 0.0)] += 1;
        } else {
            self.finite += 1;
            self.mean += (quantile - self.mean) / f64::from(self.finite);
        }
    }

    /// One infinite block among many would make any mean infinite, so the commonest kind decides.
    fn value(self) -> f64 {
        match self.infinite {
            [below, above] if self.finite > below.max(above) => self.mean,
            [below, above] if below > above => f64::NEG_INFINITY,
            _ => f64::INFINITY,
        }
    }
}
