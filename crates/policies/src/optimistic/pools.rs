//! Large sets of twins, each held in the field by one of its arms.
//!
//! Among thousands of arms with discrete rewards, thousands tie. Pooled, they cost no more than one.

/// Each pool is led by its highest-numbered arm. An arm in no pool leads a pool of one.
pub struct Pools {
    /// For each arm, the others that it leads, in order. Empty until there is a pool.
    followers: Vec<Vec<usize>>,
    arms: usize,
}

impl Pools {
    pub fn new(arms: usize) -> Self {
        Self {
            followers: Vec::new(),
            arms,
        }
    }

    #[inline]
    pub fn followers(&self, leader: usize) -> &[usize] {
        self.followers.get(leader).map_or(&[], Vec::as_slice)
    }

    /// Joins the pools of `leaders`, which are in order, under the last of them.
    pub fn join(&mut self, leaders: &[usize]) {
        self.followers.resize_with(self.arms, Vec::new);
        let mut members = self.dissolve(leaders);
        if let Some(leader) = members.pop() {
            self.followers[leader] = members;
        }
    }

    /// Breaks up the pools of `leaders`, and lists their arms in order.
    pub fn dissolve(&mut self, leaders: &[usize]) -> Vec<usize> {
        let mut members = Vec::new();
        for &leader in leaders {
            if let Some(followers) = self.followers.get_mut(leader) {
                members.append(followers);
            }
            members.push(leader);
        }
        // The stable sort merges sorted runs in linear time.
        members.sort();
        members
    }

    /// The number of arms in the pools of `leaders`.
    #[inline]
    pub fn count(&self, leaders: &[usize]) -> usize {
        leaders
            .iter()
            .map(|&leader| 1 + self.followers(leader).len())
            .sum()
    }

    /// Takes out the arm that comes `turn`th, from 0, in the pools of `leaders`. If that was a leader
    /// with followers, their new leader is the second value.
    pub fn take(&mut self, leaders: &[usize], turn: usize) -> (usize, Option<usize>) {
        let up_to = |arm: usize| -> usize {
            let in_pool = |&leader: &usize| {
                usize::from(leader <= arm)
                    + self
                        .followers(leader)
                        .partition_point(|&other| other <= arm)
            };
            leaders.iter().map(in_pool).sum()
        };
        let (mut arm, mut last) = (0, self.arms - 1);
        while arm < last {
            let middle = arm.midpoint(last);
            (arm, last) = if up_to(middle) > turn {
                (arm, middle)
            } else {
                (middle + 1, last)
            };
        }
        for &leader in leaders {
            if let Ok(position) = self.followers(leader).binary_search(&arm) {
                self.followers[leader].remove(position);
            }
        }
        let mut orphans = self
            .followers
            .get_mut(arm)
            .map(std::mem::take)
            .unwrap_or_default();
        let heir = orphans.pop();
        if let Some(heir) = heir {
            self.followers[heir] = orphans;
        }
        (arm, heir)
    }
}
