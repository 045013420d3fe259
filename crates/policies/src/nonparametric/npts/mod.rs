mod draw;
mod race;
mod sample;

use self::draw::Draw;
use self::race::Race;
use self::sample::{Sample, Tilt};
use crate::floats::smaller;
use crate::ties::fair_turn;
use crate::{Bandit, Policy, Stream, fair_argmax};

/// A race takes about as long to set up as ten plain rounds, so it lasts for at least this many.
const SHORTEST_RACE: u64 = 64;
/// A race ends early once its pivot has proved too high in this many rounds.
const MOST_MISSES: u32 = 4;

/// How to run a [`Race`]. It changes the speed, and never the law.
struct Plan {
    pivot: f64,
    odds: f64,
    rounds: u64,
}

/// Adds the greatest possible reward to each arm's sample, draws the sample's mean under
/// Dirichlet(1, …, 1) weights, and plays the arm with the highest draw.
///
/// [`play`](Policy::play) draws only the weights that can change the choice. It keeps 16 bytes for
/// each reward, unless its arm pays fewer than 32 distinct values.
///
/// Riou and Honda (2020), *Bandit algorithms based on Thompson sampling for bounded reward
/// distributions*.
#[derive(Clone, Debug)]
pub struct NonParametricThompson {
    samples: Vec<Sample>,
    means: Vec<f64>,
    rounds: u64,
}

impl NonParametricThompson {
    /// For arms whose rewards are at most `top`.
    pub fn new(arms: usize, top: f64) -> Self {
        Self {
            samples: vec![Sample::new(top); arms],
            means: vec![top; arms],
            rounds: 0,
        }
    }

    /// Arms that have paid nothing but the top always draw it, and no other arm does.
    fn play_flawless_arms(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        let is_flawless = |&arm: &usize| self.samples[arm].whole().size() == 1.0;
        let mut flawless: Vec<usize> = (0..self.samples.len()).filter(is_flawless).collect();
        while !flawless.is_empty() && bandit.remaining() > 0 {
            let turn = fair_turn(flawless.len(), rng);
            let arm = flawless[turn];
            self.observe(arm, bandit.pull(arm));
            if self.samples[arm].whole().size() > 1.0 {
                flawless.swap_remove(turn);
            }
        }
    }

    /// Plays one race, and plans the next.
    fn race(&mut self, plan: Plan, bandit: &mut Bandit, rng: &mut Stream) -> Plan {
        let mut race = Race::new(&self.samples, plan.pivot, plan.odds, rng);
        let (mut rounds, mut least, mut sum) = (0, f64::INFINITY, 0.0);
        let (mut last, mut repeats) = (0, 0);
        while bandit.remaining() > 0
            && (rounds < SHORTEST_RACE || rounds < plan.rounds && race.misses < MOST_MISSES)
        {
            let (arm, mean) = if race.saves_nothing {
                let arm = self.choose(rng);
                (arm, self.means[arm])
            } else {
                race.run(&mut self.samples, rng)
            };
            (rounds, least, sum) = (rounds + 1, smaller(mean, least), sum + mean);
            (last, repeats) = (arm, repeats + u64::from(arm == last));
            self.observe(arm, bandit.pull(arm));
            race.update(arm, &self.samples[arm]);
        }
        let (pivot, odds) = if 8 * repeats > 7 * rounds {
            // A lone leader needs no draw while its first bracket is over the pivot.
            let (odds, mut draw) = (self.odds(1.0), Draw::default());
            draw.restart(&self.samples[last], odds.ln());
            (draw.centre - 1.25 * draw.radius, odds)
        } else {
            (least - 0.3 * (sum / rounds as f64 - least), self.odds(0.06))
        };
        let rounds = self.rounds / 4;
        Plan {
            pivot,
            odds,
            rounds,
        }
    }

    /// Checking a bracket takes time in proportion to the rounds so far, so its odds must be too.
    /// Where arms are close, narrow brackets are worth a smaller `share`.
    fn odds(&self, share: f64) -> f64 {
        share * self.rounds as f64 + self.samples.len() as f64 + 8.0
    }
}

impl Policy for NonParametricThompson {
    fn choose(&mut self, rng: &mut Stream) -> usize {
        for (mean, sample) in self.means.iter_mut().zip(&self.samples) {
            *mean = sample.draw(Sample::WHOLE, Tilt::default(), rng);
        }
        fair_argmax(&self.means, rng)
    }

    #[inline]
    fn observe(&mut self, arm: usize, reward: f64) {
        self.samples[arm].push(reward);
        self.rounds += 1;
    }

    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        self.play_flawless_arms(bandit, rng);
        let mut plan = Plan {
            pivot: f64::NEG_INFINITY,
            odds: self.odds(1.0),
            rounds: 0,
        };
        while bandit.remaining() > 0 {
            plan = self.race(plan, bandit, rng);
        }
    }
}
