//! What is taken for granted about the arms.

use bounds::Interval;
use bounds::fit::Premise;
use policies::best_arm::Goal;

use crate::arms::Arm;

/// What a policy takes for granted about rewards, and whether the arms grant it.
#[derive(Clone, Debug)]
pub struct Assumption {
    /// The rewards that the policy can take.
    pub support: Interval,
    /// How the arms break the assumption, if they do: a phrase that follows the policy's name.
    pub breach: Option<String>,
    /// What a user's own data must not contradict, beyond the support.
    pub premise: Option<Premise>,
    /// The range that is mapped onto \[0, 1\] before the policy is shown a reward, if any is.
    pub rescaling: Option<Interval>,
}

impl Assumption {
    /// What any rewards grant.
    pub const NONE: Self = Self {
        support: Interval::REAL,
        breach: None,
        premise: None,
        rescaling: None,
    };

    /// This and `other` together.
    pub fn and(self, other: Self) -> Self {
        Self {
            support: self.support.intersect(other.support),
            breach: self.breach.or(other.breach),
            premise: self.premise.or(other.premise),
            rescaling: self.rescaling.or(other.rescaling),
        }
    }

    /// `goal`, with its ε in the units that a rule is shown.
    pub fn rescale(&self, goal: Goal) -> Goal {
        let epsilon = goal.epsilon / self.rescaling.map_or(1.0, |range| range.width());
        Goal { epsilon, ..goal }
    }

    /// That every reward lies in `support`.
    pub fn rewards_within(support: Interval, arms: &[Arm]) -> Self {
        let fits = |arm: &Arm| [arm.support.lower, arm.support.upper].map(|x| support.contains(x));
        let breach = arms.iter().position(|arm| fits(arm) != [true, true]);
        let breach = breach.map(|index| {
            let (Interval { lower, upper }, arm) = (support, index + 1);
            format!("assumes rewards in [{lower}, {upper}], but arm {arm} can pay outside that")
        });
        Self {
            support,
            breach,
            ..Self::NONE
        }
    }

    /// That every arm's law is in `family`, whose observations lie in `support`.
    pub fn members(family: &str, support: Interval, arms: &[Arm]) -> Self {
        let outsider = arms.iter().position(|arm| arm.membership(family).is_none());
        let breach = outsider.map(|index| {
            format!(
                "assumes the {family} family, but the law of arm {} is not in it",
                index + 1
            )
        });
        Self {
            support,
            breach,
            ..Self::NONE
        }
    }
}
