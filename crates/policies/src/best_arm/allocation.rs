use bounds::Family;
use bounds::family::Bernoulli;

use super::{Goal, Law};

/// Newton's method ends on a relative step this small, which it still takes.
const LAST_STEP: f64 = 1e-7;
/// It takes about three steps from the last solution. Past this many, brackets take over.
const NEWTON_STEPS: usize = 30;

/// The shares of the draws that prove soonest that one arm is within ε of every other.
///
/// They maximise, over w, the least over rivals b of the minimum over λ_a + ε ≤ λ_b of
/// w_a·KL(μ_a, λ_a) + w_b·KL(μ_b, λ_b). At the optimum that cost is the same for every rival, and
/// the ratios KL(μ_a, λ_a)/KL(μ_b, λ_b) add up to 1 (Garivier and Kaufmann 2016, theorem 5).
/// Each solution starts from the last.
pub struct Allocation<'a> {
    laws: Vec<&'a dyn Law>,
    epsilon: f64,
    duels: Vec<Duel>,
    /// For each arm, where λ_a was last found on its duel's way from `near` to `far`.
    places: Vec<f64>,
    meetings: Vec<Meeting>,
    weights: Vec<f64>,
}

/// The candidate against one rival.
#[derive(Clone, Copy)]
struct Duel {
    arm: usize,
    rival: usize,
    mean: f64,
    rival_mean: f64,
    /// λ_a if the rival has no weight.
    near: f64,
    /// λ_a if the rival has all of it.
    far: f64,
}

/// A duel at one place.
#[derive(Clone, Copy)]
struct Meeting {
    /// KL(μ_a, λ_a) and KL(μ_b, λ_b).
    divergences: [f64; 2],
    /// The w_b/w_a for which this place is the minimum.
    odds: f64,
    /// That minimum, over w_a.
    cost: f64,
    /// The ratio of the divergences.
    balance: f64,
    /// Derivatives in the place. That of the odds is exact at ε = 0 and for Gaussian laws.
    odds_slope: f64,
    balance_slope: f64,
}

impl<'a> Allocation<'a> {
    /// Takes one law for each arm, and ε.
    pub fn new(laws: &[&'a dyn Law], epsilon: f64) -> Self {
        Self {
            laws: laws.to_vec(),
            epsilon,
            duels: Vec::new(),
            places: vec![0.5; laws.len()],
            meetings: Vec::new(),
            weights: vec![0.0; laws.len()],
        }
    }

    /// The shares that [`solve`](Self::solve) last found.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Finds the shares for naming `arm`, when the statistics have these `means`, and returns the
    /// characteristic time: the draws needed for each unit of ln(1/δ).
    /// `None` if a rival is ahead by ε or more, or if the time is not a positive float.
    pub fn solve(&mut self, means: &[f64], arm: usize) -> Option<f64> {
        let (law, mean, epsilon) = (self.laws[arm], means[arm], self.epsilon);
        let range = law.means();
        let top = range.upper - epsilon;
        self.duels.clear();
        for (rival, &rival_mean) in means.iter().enumerate().filter(|&(b, _)| b != arm) {
            let lowered = law.shift(rival_mean, -epsilon).mean;
            if lowered >= mean && (epsilon == 0.0 || mean > range.lower) {
                return None;
            }
            self.duels.push(Duel {
                arm,
                rival,
                mean,
                rival_mean,
                near: mean.min(top),
                far: lowered.max(range.lower),
            });
        }
        self.places[arm] = 0.5;
        // Until they are scaled, the weights are those that make every duel cost 1.
        self.weights.fill(0.0);
        if mean == range.lower {
            // The candidate cannot be lower than it is, so drawing it proves nothing.
            let raised = law.shift(mean, epsilon).mean;
            for duel in &self.duels {
                let gap = self.laws[duel.rival].divergence(duel.rival_mean, raised);
                let kl = if gap.slope > 0.0 { gap.value } else { 0.0 };
                self.weights[duel.rival] = kl.recip();
            }
        } else if self.duels.iter().any(|duel| duel.far >= top) {
            // A rival cannot be higher than it is, so the candidate must be shown to be near the top.
            self.weights[arm] = law.divergence(mean, top).value.recip();
        } else if self.newton().is_none() {
            self.bracket();
        }
        let time: f64 = self.weights.iter().sum();
        let scale = time.recip();
        self.weights.iter_mut().for_each(|weight| *weight *= scale);
        time.is_normal().then_some(time)
    }

    fn meet(&self, duel: &Duel, place: f64) -> Meeting {
        let (law, span) = (self.laws[duel.arm], duel.near - duel.far);
        let x = duel.near - place * span;
        let raised = law.shift(x, self.epsilon);
        let own = law.divergence(duel.mean, x);
        let other = self.laws[duel.rival].divergence(duel.rival_mean, raised.mean);
        let (pull, per_kl) = (other.slope * raised.slope, other.value.recip());
        let (odds, balance) = (-own.slope / pull, own.value * per_kl);
        let (fall, rise) = (duel.mean - x, raised.mean - duel.rival_mean);
        Meeting {
            divergences: [own.value, other.value],
            odds,
            // At the top of the range the odds vanish faster than the divergence grows.
            cost: own.value + (odds * other.value).max(0.0),
            balance,
            odds_slope: odds * span * (rise + raised.slope * fall) / (fall * rise),
            balance_slope: span * (balance * pull - own.slope) * per_kl,
        }
    }

    /// Moves all the places at once. A cost is nearly linear in its place, and so is √F/(1 + √F)
    /// for the sum F of the balances: for two Gaussian arms, exactly.
    fn newton(&mut self) -> Option<()> {
        for _ in 0..NEWTON_STEPS {
            let (mut total, mut sensitivity, mut weighted_cost) = (0.0, 0.0, 0.0);
            self.meetings.clear();
            for duel in &self.duels {
                let meeting = self.meet(duel, self.places[duel.rival]);
                let rate = meeting.balance_slope / meeting.cost_slope();
                total += meeting.balance;
                sensitivity += rate;
                weighted_cost += rate * meeting.cost;
                self.meetings.push(meeting);
            }
            let cost = (total.sqrt() * (1.0 - total) + weighted_cost) / sensitivity;
            if !cost.is_finite() {
                return None;
            }
            let (mut is_settled, per_cost) = (true, cost.recip());
            for (duel, meeting) in self.duels.iter().zip(&self.meetings) {
                let place = &mut self.places[duel.rival];
                let step = (cost - meeting.cost) / meeting.cost_slope();
                is_settled &= step.abs() <= LAST_STEP * place.min(1.0 - *place);
                *place = match *place + step {
                    next if next > 0.0 => next.min(place.midpoint(1.0)),
                    _ => 0.25 * *place,
                };
                self.weights[duel.rival] = (meeting.odds + step * meeting.odds_slope) * per_cost;
                self.weights[duel.arm] = per_cost;
            }
            if is_settled {
                return Some(());
            }
        }
        None
    }

    /// Solves the same equations one inside the other, which is slow and sure.
    fn bracket(&mut self) {
        let Duel {
            arm, mean, near, ..
        } = self.duels[0];
        let kl_to = |x| self.laws[arm].divergence(mean, x).value;
        let nearest = self
            .duels
            .iter()
            .map(|duel| duel.far)
            .fold(f64::MIN, f64::max);
        let (least, most) = (kl_to(near), kl_to(nearest));
        let scale = kl_to(near.midpoint(nearest));
        let cost_at = |share: f64| match most.is_finite() {
            true => least + share * (most - least),
            false => least + scale * share / (1.0 - share),
        };
        let place_at = |duel: &Duel, cost: f64| {
            unit_root(&|place| 0.5 - cost / (cost + self.meet(duel, place).cost))
        };
        let cost = cost_at(unit_root(&|share| {
            let balance = |duel| self.meet(duel, place_at(duel, cost_at(share))).balance;
            0.5 - (1.0 + self.duels.iter().map(balance).sum::<f64>().sqrt()).recip()
        }));
        let places: Vec<f64> = self.duels.iter().map(|duel| place_at(duel, cost)).collect();
        for (duel, place) in self.duels.iter().zip(places) {
            let [own, other] = self.meet(duel, place).divergences;
            self.weights[duel.rival] = ((1.0 - own / cost) / other).max(0.0);
            self.places[duel.rival] = place;
        }
        self.weights[arm] = cost.recip();
    }
}

impl Meeting {
    fn cost_slope(&self) -> f64 {
        self.divergences[1] * self.odds_slope
    }
}

/// Where a function that rises from about −½ to ½ on (0, 1) passes 0, by the Illinois method.
fn unit_root(function: &dyn Fn(f64) -> f64) -> f64 {
    let mut ends = [(0.0, -0.5), (1.0, 0.5)];
    let (mut x, mut last_side) = (0.5, 2);
    for _ in 0..100 {
        let value = function(x);
        if value.abs() < 1e-13 || value.is_nan() {
            break;
        }
        let side = usize::from(value > 0.0);
        ends[side] = (x, value);
        if side == last_side {
            ends[1 - side].1 *= 0.5;
        }
        last_side = side;
        let [(low, under), (high, over)] = ends;
        let next = low + (high - low) * under / (under - over);
        if next <= low || next >= high {
            break;
        }
        x = next;
    }
    x
}

/// The fewest draws that a δ-correct rule can take on average.
#[derive(Clone, Debug, PartialEq)]
pub struct LowerBound {
    /// T*: the least characteristic time of a good arm.
    pub time: f64,
    /// The shares of the draws that attain it.
    pub weights: Vec<f64>,
    /// T*·kl((1 − δ)/m, δ) for m good arms, or 0 if (1 − δ)/m ≤ δ. A rule names one of them with
    /// probability at least (1 − δ)/m, and could do so only with probability δ were it not good.
    /// For one good arm this is Garivier and Kaufmann's T*·kl(δ, 1 − δ).
    pub draws: f64,
}

impl LowerBound {
    /// The bound for arms whose statistics have these `means`, of which those listed are `good`.
    /// `None` unless T* is finite and positive.
    pub fn new(laws: &[&dyn Law], means: &[f64], good: &[usize], goal: Goal) -> Option<Self> {
        let mut allocation = Allocation::new(laws, goal.epsilon);
        let times = (good.iter()).filter_map(|&arm| Some((arm, allocation.solve(means, arm)?)));
        let (easiest, _) = times.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let time = allocation.solve(means, easiest)?;
        let delta = goal.delta.get();
        let named = ((1.0 - delta) / good.len() as f64).max(delta);
        Some(Self {
            time,
            weights: allocation.weights,
            draws: time * Bernoulli.kl(named, delta),
        })
    }
}
