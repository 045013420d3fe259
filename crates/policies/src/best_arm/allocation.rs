use super::Law;
use super::duel::{Duel, Meeting};

/// Newton's method ends on a relative step this small, which it still takes.
const LAST_STEP: f64 = 1e-7;
/// It takes about three steps from the last solution. Past this many, brackets take over.
const NEWTON_STEPS: usize = 40;
/// A relative step under this is short enough to tell the error that it leaves.
const SHORT_STEP: f64 = 0.05;

/// The shares of the draws that prove soonest that one arm is within ε of every other.
///
/// They maximise, over w, the least over rivals b of the minimum over λ_a + ε ≤ λ_b of
/// w_a·KL(μ_a, λ_a) + w_b·KL(μ_b, λ_b). At the optimum that cost is the same for every rival, and
/// the ratios KL(μ_a, λ_a)/KL(μ_b, λ_b) add up to 1 (Garivier and Kaufmann 2016, theorem 5).
/// Each solution starts from the last.
pub struct Allocation<'a> {
    laws: Vec<&'a dyn Law>,
    epsilon: f64,
    /// The candidate of the duels.
    arm: usize,
    /// Each with its last meeting, until that is out of date.
    duels: Vec<(Duel<'a>, Option<Meeting>)>,
    /// For each rival, the best guess at its duel's place.
    places: Vec<f64>,
    weights: Vec<f64>,
}

impl<'a> Allocation<'a> {
    /// Takes one law for each arm, and ε.
    pub fn new(laws: &[&'a dyn Law], epsilon: f64) -> Self {
        Self {
            laws: laws.to_vec(),
            epsilon,
            arm: 0,
            duels: Vec::new(),
            places: vec![0.5; laws.len()],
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
        self.solve_until(means, arm, |_, _| false)
    }

    /// As [`solve`](Self::solve), but it stops early once `is_enough` accepts some shares, given a
    /// generous estimate of their relative error.
    pub fn solve_until(
        &mut self,
        means: &[f64],
        arm: usize,
        is_enough: impl FnMut(&[f64], f64) -> bool,
    ) -> Option<f64> {
        if self.pair_up(means, arm).is_none() {
            self.duels.clear();
            return None;
        }
        let (law, mean) = (self.laws[arm], means[arm]);
        let range = law.means();
        let top = range.upper - self.epsilon;
        // Until they are scaled, the weights are those that make every duel cost 1.
        if mean == range.lower {
            // The candidate cannot be lower than it is, so drawing it proves nothing.
            let raised = law.shift(mean, self.epsilon).mean;
            self.weights[arm] = 0.0;
            for (duel, _) in &self.duels {
                let gap = duel.laws[1].divergence(duel.means[1], raised);
                let kl = if gap.slope > 0.0 { gap.value } else { 0.0 };
                self.weights[duel.rival] = kl.recip();
            }
        } else if self.epsilon > 0.0 && self.duels.iter().any(|(duel, _)| duel.far >= top) {
            // A rival cannot be higher than it is, so the candidate must be shown to be near the top.
            self.weights.fill(0.0);
            self.weights[arm] = law.divergence(mean, top).value.recip();
        } else if let Some(time) = self.newton(is_enough) {
            return Some(time);
        } else {
            self.bracket();
        }
        self.scale()
    }

    /// Makes the weights add up to 1, and returns what they did.
    fn scale(&mut self) -> Option<f64> {
        let time: f64 = self.weights.iter().sum();
        let scale = time.recip();
        self.weights.iter_mut().for_each(|weight| *weight *= scale);
        time.is_normal().then_some(time)
    }

    /// Brings the duels up to date. A rival's draw changes only its own. `None` if one is lost.
    fn pair_up(&mut self, means: &[f64], arm: usize) -> Option<()> {
        let (law, mean, epsilon) = (self.laws[arm], means[arm], self.epsilon);
        let range = law.means();
        let fresh = |rival: usize| {
            let lowered = law.shift(means[rival], -epsilon).mean;
            let duel = Duel {
                rival,
                laws: [law, self.laws[rival]],
                means: [mean, means[rival]],
                epsilon,
                near: mean.min(range.upper - epsilon),
                far: lowered.max(range.lower),
            };
            let is_lost = lowered >= mean && (epsilon == 0.0 || mean > range.lower);
            (!is_lost).then_some((duel, None))
        };
        if self.duels.is_empty() || arm != self.arm {
            (self.arm, self.places[arm]) = (arm, 0.5);
            self.duels.clear();
            for rival in (0..means.len()).filter(|&rival| rival != arm) {
                self.duels.push(fresh(rival)?);
            }
        }
        for entry in &mut self.duels {
            if entry.0.means != [mean, means[entry.0.rival]] {
                *entry = fresh(entry.0.rival)?;
            }
        }
        Some(())
    }

    /// Moves all the places at once. A cost is nearly linear in its place, and so is √F/(1 + √F)
    /// for the sum F of the balances: for two Gaussian arms, exactly.
    fn newton(&mut self, mut is_enough: impl FnMut(&[f64], f64) -> bool) -> Option<f64> {
        for _ in 0..NEWTON_STEPS {
            let (mut total, mut sensitivity, mut weighted_cost) = (0.0, 0.0, 0.0);
            for (duel, meeting) in &mut self.duels {
                let meeting = meeting.get_or_insert_with(|| duel.meet(self.places[duel.rival]));
                total += meeting.balance;
                sensitivity += meeting.balance_slope;
                weighted_cost += meeting.balance_slope * meeting.cost;
            }
            let cost = (total.sqrt() * (1.0 - total) + weighted_cost) / sensitivity;
            if !cost.is_finite() {
                return None;
            }
            let relative_step = |meeting: &Meeting| ((cost - meeting.cost) * meeting.strain).abs();
            let (mut longest, per_cost) = (0f64, cost.recip());
            self.weights[self.arm] = per_cost;
            for (duel, meeting) in &self.duels {
                let meeting = meeting.as_ref()?;
                let rise = cost - meeting.cost;
                self.places[duel.rival] = match meeting.place + rise * meeting.place_slope {
                    next if next > 0.0 => next.min(meeting.place.midpoint(1.0)),
                    _ => 0.25 * meeting.place,
                };
                self.weights[duel.rival] = (meeting.odds + rise * meeting.odds_slope) * per_cost;
                longest = longest.max(relative_step(meeting).min(f64::INFINITY));
            }
            if longest < SHORT_STEP {
                // Convergence is quadratic only where the slopes are exact.
                let error = 8.0 * longest * if self.epsilon == 0.0 { longest } else { 1.0 };
                let time = self.scale()?;
                if longest <= LAST_STEP || is_enough(&self.weights, error.max(1e-10)) {
                    return Some(time);
                }
            }
            // A duel that has hardly moved keeps its tangent, so most draws cost few divergences.
            let slight = longest.min(SHORT_STEP) / 16.0;
            for (_, meeting) in &mut self.duels {
                *meeting = meeting.filter(|meeting| relative_step(meeting) < slight);
            }
        }
        None
    }

    /// Solves the same equations one inside the other, which is slow and sure.
    fn bracket(&mut self) {
        let duels = self.duels.iter().map(|(duel, _)| duel);
        let Duel {
            laws, means, near, ..
        } = self.duels[0].0;
        let kl_to = |x| laws[0].divergence(means[0], x).value;
        let nearest = duels.clone().map(|duel| duel.far).fold(f64::MIN, f64::max);
        let (least, most) = (kl_to(near), kl_to(nearest));
        let scale = kl_to(near.midpoint(nearest));
        let cost_at = |share: f64| match most.is_finite() {
            true => least + share * (most - least),
            false => least + scale * share / (1.0 - share),
        };
        let meeting_at = |duel: &Duel, cost: f64| {
            duel.meet(unit_root(&|place| {
                0.5 - cost / (cost + duel.meet(place).cost)
            }))
        };
        let cost = cost_at(unit_root(&|share| {
            let balances = duels
                .clone()
                .map(|duel| meeting_at(duel, cost_at(share)).balance);
            0.5 - (1.0 + balances.sum::<f64>().sqrt()).recip()
        }));
        for (duel, meeting) in &mut self.duels {
            let Meeting {
                place,
                divergences: [own, other],
                ..
            } = meeting_at(duel, cost);
            self.weights[duel.rival] = ((1.0 - own / cost) / other).max(0.0);
            (self.places[duel.rival], *meeting) = (place, None);
        }
        self.weights[self.arm] = cost.recip();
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
