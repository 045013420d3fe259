//! The ways to give the means of arms whose law is named by its mean.

use std::sync::Arc;

use bounds::Interval;
use input::config::{EachArm, Param, Section, Table};
use input::{Result, limits};
use laws::largest_variance;

use super::keys::{COUNT, short};
use super::random_means::{RANDOM, RandomMeans};
use super::{Arm, MEANS};

const BEST: Param = Param::derived(
    "best",
    "none",
    "with `count`, and `gap` or `worst`: the first arm's mean",
);
const GAP: Param = Param::derived("gap", "none", "how far every other arm is under `best`");
const WORST: Param = Param::derived(
    "worst",
    "none",
    "the last arm's mean; the others are evenly spaced from `best`",
);

/// The means of one table's arms.
pub struct Means {
    /// For a random instance, the mean of their law.
    each: Vec<f64>,
    random: Option<RandomMeans>,
    /// The keys to blame for the first arm's mean, and for the others'.
    keys: [Param; 2],
}

impl Means {
    /// The keys that [`read`](Self::read) reads, followed by a law's `own`.
    pub fn params(own: &[Param]) -> Vec<Param> {
        [&[MEANS, COUNT, BEST, GAP, WORST, RANDOM], own].concat()
    }

    /// Reads the means, in whichever way they are given.
    pub fn read(section: &mut Section) -> Result<Self> {
        let mut ways = [MEANS, GAP, WORST, RANDOM].into_iter();
        let way = ways.find(|way| section.has(way));
        if let Some((way, other)) = way.zip(ways.find(|other| section.has(other))) {
            let fault = format!("cannot be given with `{}`; keep one of them", way.name);
            return Err(section.fault(&other, fault));
        }
        let fixed = |each, keys| Self {
            each,
            random: None,
            keys,
        };
        let Some(way) = way.filter(|way| way.name != MEANS.name) else {
            if way.is_none() && section.has(&BEST) {
                return Err(section.fault(&BEST, "needs `gap` or `worst`, for the other arms"));
            }
            let EachArm(each) = section.get(&MEANS)?;
            return Ok(fixed(each, [MEANS; 2]));
        };
        let count = section.count(&COUNT, limits::ARMS as u64)? as usize;
        if way.name == RANDOM.name {
            let law = RandomMeans::read(section)?;
            return Ok(Self {
                each: vec![law.centre(); count],
                random: Some(law),
                keys: [RANDOM; 2],
            });
        }
        let (best, value): (f64, f64) = (section.get(&BEST)?, section.get(&way)?);
        let is_gap = way.name == GAP.name;
        let last = if is_gap { best - value } else { value };
        if last > best {
            let fault = format!("puts an arm at {last}, which is over `best`");
            return Err(section.fault(&way, fault));
        }
        let mean = |arm: usize| match arm {
            0 => best,
            _ if is_gap => last,
            _ => last + (best - last) * (count - 1 - arm) as f64 / (count - 1) as f64,
        };
        Ok(fixed((0..count).map(mean).collect(), [BEST, way]))
    }

    /// Drops the way in which the `earlier` keys give the means, if `section` has one of its own.
    pub(super) fn give_way(earlier: &mut Table, section: &Section) {
        let ways = [MEANS, GAP, WORST, RANDOM];
        if ways.iter().any(|way| section.has(way)) {
            earlier.retain(|key, _| ways.iter().all(|way| way.name != key));
        } else if section.has(&BEST) {
            earlier.remove(MEANS.name);
        }
    }

    /// The number of arms.
    pub fn count(&self) -> usize {
        self.each.len()
    }

    /// The arms that `law` makes from an arm's index and mean. The `title` law's means are those
    /// in `allowed`.
    pub fn arms(
        self,
        section: &Section,
        title: &str,
        allowed: Interval,
        law: impl Fn(usize, f64) -> Arm + Send + Sync + 'static,
    ) -> Result<Vec<Arm>> {
        self.check(section, title, allowed)?;
        Ok(self.arms_by(Arc::new(law)))
    }

    fn check(&self, section: &Section, title: &str, allowed: Interval) -> Result<()> {
        let refusal = |key: &Param, subject: &str, mean: f64| {
            let [lower, upper] = [allowed.lower, allowed.upper].map(short);
            let fault = format!("{subject}{title} mean must be from {lower} to {upper}");
            section.fault(key, format!("{fault}, not {mean}"))
        };
        let supports = self.random.iter().map(RandomMeans::support);
        let mut ends = supports.flat_map(|range| [range.lower, range.upper]);
        if let Some(end) = ends.find(|&end| !allowed.contains(end)) {
            let unbounded = "a normal law has no bounds, but ";
            let subject = if end.is_finite() { "" } else { unbounded };
            return Err(refusal(&RANDOM, subject, end));
        }
        let Some(arm) = self.each.iter().position(|&mean| !allowed.contains(mean)) else {
            return Ok(());
        };
        let subject = format!("arm {}: ", arm + 1);
        Err(refusal(&self.keys[arm.min(1)], &subject, self.each[arm]))
    }

    fn arms_by(self, law: Arc<dyn Fn(usize, f64) -> Arm + Send + Sync>) -> Vec<Arm> {
        let arm = |(index, mean): (usize, f64)| {
            let mut arm = law(index, mean);
            if let Some(random) = self.random.clone() {
                let range = random.support().map(|end| end.clamp(f64::MIN, f64::MAX));
                // A family that holds the law at just one mean does not hold the arm.
                let other = law(index, range.lower);
                (arm.memberships).retain(|member| other.membership(member.family).is_some());
                arm.variance =
                    largest_variance(range, |mean| law(index, mean).variance).max(arm.variance);
                let law = Arc::clone(&law);
                arm.redraw = Some(Arc::new(move |rng| Ok(law(index, random.draw(rng)))));
            }
            arm
        };
        self.each.iter().copied().enumerate().map(arm).collect()
    }
}
