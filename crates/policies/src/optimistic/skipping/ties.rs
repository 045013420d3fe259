//! The choices that are too close to prove, made exactly as the plain loop makes them.

use bounds::Bound;

use super::Engine;
use crate::optimistic::ceiling::{Ceiling, LOOSENESS};
use crate::optimistic::field::Line;
use crate::ties::fair_turn;
use crate::{Bandit, Stream};

/// Fewer tied arms than this are not worth pooling.
const POOLED: usize = 12;

#[derive(PartialEq)]
pub enum Tie {
    /// There is one best arm, or a pull will end the tie, or the pools make it cheap.
    Passing,
    /// Unlike arms share an index, as at the top of a range, and a pull may well leave it so.
    Lasting,
}

impl<B: Bound + PartialEq> Engine<'_, '_, B> {
    /// The choice, if `arm` and its twins are clear of all others. Discrete rewards make such ties
    /// common, and they need no solving.
    #[inline(never)]
    pub(super) fn choose_among_twins(&mut self, arm: usize, rng: &mut Stream) -> Option<usize> {
        let (first, ceiling) = (&self.policy.arms[arm], self.field.line(arm).at(self.clock));
        let looseness = LOOSENESS.min((4.0 / first.tally.n).powi(2));
        let pivot = ceiling - looseness * (ceiling - first.tally.mean());
        self.gather(pivot);
        let (first, twins) = (&self.policy.arms[arm], &self.contenders);
        let alike = twins
            .iter()
            .all(|&other| first.is_twin_of(&self.policy.arms[other]));
        (alike && !twins.is_empty() && self.probe(arm, pivot).clears).then(|| self.draw(rng))
    }

    /// Makes the best arms the contenders, solving only for those whose ceilings leave them a chance.
    #[inline(never)]
    pub(super) fn settle(&mut self) -> Tie {
        let (clock, tick) = (self.clock, self.tick());
        let first = self.field.top(clock).arm;
        let first_index = self.policy.arms[first].index(clock);
        self.gather(first_index);
        let (arms, first) = (&self.policy.arms, &self.policy.arms[first]);
        let mut contenders = std::mem::take(&mut self.contenders);
        let index = |&arm: &usize| match &arms[arm] {
            twin if twin.is_twin_of(first) => first_index,
            other => other.index(clock),
        };
        self.ledger.step(contenders.len() as u64);
        let mut indexes = std::mem::take(&mut self.policy.indexes);
        indexes.clear();
        indexes.extend(contenders.iter().map(index));
        let best = indexes.iter().copied().fold(first_index, f64::max);
        let is_shared = indexes.iter().filter(|&&index| index == best).count() > 1;
        let mut each = indexes.iter();
        contenders.retain(|&arm| {
            let index = *each.next().expect("an index for each contender");
            // Those that stay idle get tighter ceilings, or the next round would be no clearer.
            let may_idle = index < best || is_shared || !self.pools.followers(arm).is_empty();
            if may_idle && self.field.line(arm).at(clock) > index {
                let ceiling = self.policy.arms[arm].ceiling_under(index, best, clock, tick);
                self.enter(arm, ceiling);
            }
            index == best
        });
        let (arms, first) = (&self.policy.arms, &self.policy.arms[contenders[0]]);
        let lasts = contenders.iter().any(|&arm| !arms[arm].is_twin_of(first))
            && self.pools.count(&contenders) <= POOLED * contenders.len();
        (self.contenders, self.policy.indexes) = (contenders, indexes);
        if lasts { Tie::Lasting } else { Tie::Passing }
    }

    /// Plays plain rounds among the contenders alone, while they tie over all other arms.
    /// Returns the next candidate.
    #[inline(never)]
    pub(super) fn play_tied(&mut self, bandit: &mut Bandit, rng: &mut Stream) -> usize {
        for &arm in &self.contenders {
            self.field.set(arm, Line::ABSENT, self.clock);
            self.expiries[arm] = f64::INFINITY;
        }
        let members = self.pools.dissolve(&self.contenders).into_iter();
        let mut tied: Vec<usize> = members.map(|arm| arm as usize).collect();
        let mut indexes = Vec::new();
        while tied.len() > 1 {
            let arm = tied[fair_turn(tied.len(), rng)];
            self.policy.arms[arm].push(bandit.pull(arm));
            if !self.move_on(arm, 1, bandit) {
                return arm;
            }
            let (arms, clock) = (&self.policy.arms, self.clock);
            indexes.clear();
            indexes.extend(tied.iter().map(|&arm| arms[arm].index(clock)));
            let mut best = indexes[0];
            if indexes.iter().any(|&index| index != best) {
                best = indexes.iter().copied().fold(best, f64::max);
                let mut each = indexes.iter();
                for arm in tied.extract_if(.., |_| each.next() != Some(&best)) {
                    self.renew(arm);
                }
            }
            if best <= self.top().height {
                break;
            }
        }
        tied.into_iter().for_each(|arm| self.renew(arm));
        self.top().arm
    }

    /// Makes the arms whose ceilings reach `height` the contenders, in order.
    #[inline]
    fn gather(&mut self, height: f64) {
        self.ledger.step(0);
        self.field
            .reaching(height, self.clock, &mut self.contenders);
        if self.contenders.len() >= POOLED {
            self.pool_twins();
            self.contenders.sort_unstable();
        }
    }

    /// One arm of the contenders' pools, which all have the highest index.
    pub(super) fn draw(&mut self, rng: &mut Stream) -> usize {
        let count = self.pools.count(&self.contenders);
        let turn = fair_turn(count, rng);
        if count == self.contenders.len() && count < POOLED {
            return self.contenders[turn];
        }
        self.pool_twins();
        let (arm, heir) = self.pools.take(&self.contenders, turn);
        if let Some(heir) = heir {
            let ceiling = Ceiling {
                line: self.field.line(arm),
                until: self.expiries[arm],
            };
            self.enter(heir, ceiling);
        }
        arm
    }

    /// Joins the contenders that are twins, and keeps one contender for each pool.
    fn pool_twins(&mut self) {
        let arms = &self.policy.arms;
        let key = |&arm: &usize| {
            let tally = &arms[arm].tally;
            ([tally.n, tally.sum, tally.scatter].map(f64::to_bits), arm)
        };
        self.contenders.sort_unstable_by_key(key);
        let mut leaders = Vec::new();
        for twins in self
            .contenders
            .chunk_by(|&a, &b| arms[a].is_twin_of(&arms[b]))
        {
            let (&leader, others) = twins.split_last().expect("a chunk is not empty");
            if !others.is_empty() {
                self.pools.join(twins);
            }
            for &arm in others {
                self.field.set(arm, Line::ABSENT, self.clock);
                self.expiries[arm] = f64::INFINITY;
            }
            leaders.push(leader);
        }
        self.contenders = leaders;
    }
}
