use super::Law;

/// The candidate a against one rival b. The least likely truth λ under which b is ahead by ε lies
/// on the way from `near` to `far`, at a place that the two arms' weights decide.
#[derive(Clone, Copy)]
pub(super) struct Duel<'a> {
    pub rival: usize,
    /// The candidate's, then the rival's.
    pub laws: [&'a dyn Law; 2],
    pub means: [f64; 2],
    pub epsilon: f64,
    /// λ_a if the rival has no weight.
    pub near: f64,
    /// λ_a if the rival has all of it.
    pub far: f64,
}

/// A duel at one place.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub place: f64,
    /// KL(μ_a, λ_a) and KL(μ_b, λ_b).
    pub divergences: [f64; 2],
    /// The w_b/w_a for which this place is the minimum.
    pub odds: f64,
    /// That minimum, over w_a.
    pub cost: f64,
    /// The ratio of the divergences.
    pub balance: f64,
    /// Derivatives in the cost. Two of them are exact only at ε = 0 and for Gaussian laws.
    pub place_slope: f64,
    pub odds_slope: f64,
    pub balance_slope: f64,
    /// The change of cost that would take the place to the nearer end, inverted.
    pub strain: f64,
}

impl Duel<'_> {
    /// `place` runs from 0 at `near` to 1 at `far`.
    pub fn meet(&self, place: f64) -> Meeting {
        let ([mean, rival_mean], span) = (self.means, self.near - self.far);
        let x = self.near - place * span;
        let raised = self.laws[0].shift(x, self.epsilon);
        let own = self.laws[0].divergence(mean, x);
        let other = self.laws[1].divergence(rival_mean, raised.mean);
        let (pull, per_kl) = (other.slope * raised.slope, other.value.recip());
        let (odds, balance) = (-own.slope / pull, own.value * per_kl);
        let (fall, rise) = (mean - x, raised.mean - rival_mean);
        let place_slope = per_kl * (fall * rise) / (odds * span * (rise + raised.slope * fall));
        Meeting {
            place,
            divergences: [own.value, other.value],
            odds,
            // At the top of the range the odds vanish faster than the divergence grows.
            cost: own.value + (odds * other.value).max(0.0),
            balance,
            place_slope,
            odds_slope: per_kl,
            balance_slope: span * (balance * pull - own.slope) * per_kl * place_slope,
            strain: place_slope / place.min(1.0 - place),
        }
    }
}
