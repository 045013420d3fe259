use crate::{Bandit, Stream};

/// A decision rule's state during one run.
///
/// [`choose`](Self::choose) and [`observe`](Self::observe) make a policy.
pub trait Policy {
    /// The arm to play next. All of the policy's randomness must come from `rng`.
    fn choose(&mut self, rng: &mut Stream) -> usize;

    /// Learns what the chosen arm paid.
    fn observe(&mut self, arm: usize, reward: f64);

    /// Plays all of the bandit's remaining rounds. An override may skip work, but must keep the
    /// law of [`play_plain`].
    fn play(&mut self, bandit: &mut Bandit, rng: &mut Stream) {
        play_plain(self, bandit, rng);
    }

    /// The rounds that had been played when some arm's true mean first exceeded its index, if that
    /// has happened and the policy was asked to watch for it, as by
    /// [`Optimistic::audited`](crate::Optimistic::audited).
    fn first_miss(&self) -> Option<u64> {
        None
    }

    /// Why the policy cannot go on, such as an index that is not a number. It ends the run, and
    /// the choice that raised it is not played.
    fn failure(&self) -> Option<&str> {
        None
    }
}

/// Plays all of the bandit's remaining rounds, one at a time. This loop defines a policy's law.
pub fn play_plain<P: Policy + ?Sized>(policy: &mut P, bandit: &mut Bandit, rng: &mut Stream) {
    play_rounds(policy, u64::MAX, bandit, rng);
}

/// As [`play_plain`], for at most `rounds` rounds.
#[inline]
pub(crate) fn play_rounds<P: Policy + ?Sized>(
    policy: &mut P,
    mut rounds: u64,
    bandit: &mut Bandit,
    rng: &mut Stream,
) {
    while rounds > 0 && bandit.remaining() > 0 {
        rounds -= 1;
        let arm = policy.choose(rng);
        if policy.failure().is_some() {
            return;
        }
        let reward = bandit.pull(arm);
        policy.observe(arm, reward);
    }
}
