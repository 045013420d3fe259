use crate::Stream;
use crate::ties::fair_turn;

/// A tournament over one score for each arm, in which a change or a query costs about log K.
pub(super) struct Ranking {
    /// Node i is over nodes 2i and 2i + 1, and the second half are the arms.
    nodes: Vec<Best>,
}

/// The highest score under a node, and the number of arms that have it.
#[derive(Clone, Copy, PartialEq)]
struct Best {
    score: f64,
    ties: usize,
}

impl Ranking {
    /// No arm has a score yet.
    pub fn new(arms: usize) -> Self {
        let (score, ties) = (f64::NEG_INFINITY, 0);
        let nodes = vec![Best { score, ties }; 2 * arms.next_power_of_two()];
        Self { nodes }
    }

    fn first_leaf(&self) -> usize {
        self.nodes.len() / 2
    }

    /// A score that is not a number counts as the lowest.
    pub fn set(&mut self, arm: usize, score: f64) {
        let (score, mut node) = (score.max(f64::NEG_INFINITY), self.first_leaf() + arm);
        let mut best = Best { score, ties: 1 };
        while node > 0 && self.nodes[node] != best {
            self.nodes[node] = best;
            let sibling = self.nodes[node ^ 1];
            if sibling.score > best.score {
                best = sibling;
            } else if sibling.score == best.score {
                best.ties += sibling.ties;
            }
            node /= 2;
        }
    }

    /// The highest score, and the number of arms that have it.
    pub fn best(&self) -> (f64, usize) {
        (self.nodes[1].score, self.nodes[1].ties)
    }

    /// What [`fair_argmax`](crate::fair_argmax) gives for the same scores.
    pub fn leader(&self, rng: &mut Stream) -> usize {
        let (best, ties) = self.best();
        let (mut turn, mut node) = (fair_turn(ties, rng), 1);
        while node < self.first_leaf() {
            node *= 2;
            let left = self.nodes[node];
            let ties = if left.score == best { left.ties } else { 0 };
            if turn >= ties {
                (turn, node) = (turn - ties, node + 1);
            }
        }
        node - self.first_leaf()
    }

    /// The first arm, counting on `from` this one, whose score is at least `bar`.
    pub fn next_reaching(&self, from: usize, bar: f64) -> Option<usize> {
        let reaches = |node: usize| self.nodes[node].score >= bar && self.nodes[node].ties > 0;
        let mut node = Some(self.first_leaf() + from).filter(|&node| node < self.nodes.len())?;
        while !reaches(node) {
            // Up to the nearest left child, and across to its sibling.
            node = Some(node >> node.trailing_ones()).filter(|&left| left > 0)? + 1;
        }
        while node < self.first_leaf() {
            node = 2 * node + usize::from(!reaches(2 * node));
        }
        Some(node - self.first_leaf())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::Ranking;
    use crate::{fair_argmax, stream};

    #[test]
    fn it_answers_as_a_scan_does() {
        let mut rng = stream(&[1]);
        for arms in [1, 2, 3, 8, 21] {
            let (mut ranking, mut scores) = (Ranking::new(arms), vec![f64::NAN; arms]);
            for _ in 0..1000 {
                let [arm, from] = [arms, arms + 1].map(|end| rng.random_range(0..end));
                let [score, bar] = [0; 2].map(|_| f64::from(rng.random_range(0..6)).ln());
                ranking.set(arm, score);
                scores[arm] = score;
                assert_eq!(
                    ranking.leader(&mut rng.clone()),
                    fair_argmax(&scores, &mut rng)
                );
                let scanned = (from..arms).find(|&arm| scores[arm] >= bar);
                assert_eq!(ranking.next_reaching(from, bar), scanned);
            }
        }
    }
}
