//! What was settled before the data came: the control, the groups and their sizes.

use bounds::multivariate::{Categorical, Region, Totals};
use bounds::{Delta, Tuning, tuned_c};
use catalog::bound::{C, DELTA, target};
use input::config::{Param, Positive, Section, Setting, Value, advice, place_of, same_name};
use input::data::{Label, distinct_names, quoted_name};
use input::{Error, Result, limits};
use unicode_normalization::UnicodeNormalization;

const CONTROL: Param = Param::derived(
    "control",
    "a group called control, or else the first by name",
    "the group that the others are compared with [default: a group called control, or else the first by name]",
);
const SHARES: Param = Param::derived(
    "shares",
    "none",
    "the planned share of each group, such as old=9,new=1; the sizes are tested against them, and a target follows them",
);
const GROUPS: Param = Param::derived(
    "groups",
    "those in the data",
    "the most groups that there will ever be, if some are yet to appear",
);
const TARGET: Param = Param::derived(
    "target",
    "none",
    "make the intervals narrowest when the control has this many observations; choose it before you see them",
);
pub(super) const KEYS: [Param; 6] = [CONTROL, DELTA, C, TARGET, SHARES, GROUPS];
/// The keys that hold names of groups, which must reach a query as they were typed.
pub const TEXT_KEYS: [Param; 2] = [CONTROL, SHARES];

#[derive(Clone)]
pub(super) struct Plan {
    pub delta: Delta,
    pub control: Option<String>,
    c: f64,
    target: Option<f64>,
    shares: Option<Vec<(String, f64)>>,
    /// The most groups that there will be.
    pub groups: Option<usize>,
}

impl Plan {
    /// Reads [`KEYS`].
    pub fn read(section: &mut Section) -> Result<Self> {
        let (delta, target) = (section.get(&DELTA)?, target(section, &C)?);
        let c = match target {
            Some(size) => section.check(&TARGET, tuned_c(size, delta))?,
            None => section.get(&C)?,
        };
        section.check(&C, Categorical::new(c))?;
        let groups = (section.has(&GROUPS)).then(|| section.count(&GROUPS, limits::GROUPS as u64));
        Ok(Self {
            delta,
            control: Label::given(section, &CONTROL)?.map(|name| name.trim().nfc().collect()),
            c,
            target,
            shares: section.get_if_given(&SHARES)?.map(|Shares(shares)| shares),
            groups: groups.transpose()?.map(|groups| groups as usize),
        })
    }

    /// Refuses a group that was not planned, given the number of those `before` it.
    pub fn admit(&self, name: &str, before: usize) -> Result<(), String> {
        let fault = if self.groups == Some(before) {
            format!("is one more than the {before} that `groups` allows")
        } else if let (Some(shares), None) = (&self.shares, self.share(name)) {
            let names = Vec::from_iter(shares.iter().map(|share| quoted_name(&share.0)));
            format!(
                "is not in `shares`, which names only {}; correct or add it there",
                names.join(", ")
            )
        } else {
            return Ok(());
        };
        Err(format!("group {} {fault}", quoted_name(name)))
    }

    fn share(&self, name: &str) -> Option<f64> {
        let shares = self.shares.as_ref()?;
        let named = |same: fn(&str, &str) -> bool| shares.iter().find(|share| same(&share.0, name));
        (named(|a, b| a == b).or_else(|| named(same_name))).map(|share| share.1)
    }

    /// The control's place among the `names`, which are in order.
    pub fn control(&self, names: &[&str]) -> Result<usize> {
        let Some(typed) = &self.control else {
            return Ok(place_of("group", "control", names).unwrap_or(0));
        };
        place_of("group", typed, names).map_err(|fault| Error::Input(format!("`control`: {fault}")))
    }

    /// The tuning for the control and another group, by their `names`.
    pub fn tuning(&self, names: [&str; 2]) -> Tuning {
        let [control, other] = names.map(|name| self.share(name).unwrap_or(1.0));
        match self.target {
            Some(size) => Tuning::Sizes([size, size * other / control], self.delta),
            None => Tuning::Regulariser(self.c),
        }
    }

    /// The log e-value against the groups' `sizes` having been drawn by their shares, if they have any.
    pub fn test_shares(&self, names: &[&str], sizes: Vec<f64>) -> Result<Option<f64>> {
        let Some(planned) = &self.shares else {
            return Ok(None);
        };
        let is_absent = |planned: &&String| !names.iter().any(|name| same_name(planned, name));
        if let Some(name) = planned.iter().map(|share| &share.0).find(is_absent) {
            let (advice, name) = (advice(name, names), quoted_name(name));
            return Err(Error::Input(format!(
                "`shares`: the data have no values for group {name}; {advice}"
            )));
        }
        let shares: Vec<f64> = names.iter().filter_map(|name| self.share(name)).collect();
        let total: f64 = shares.iter().sum();
        let chances: Vec<f64> = shares.iter().map(|share| share / total).collect();
        let test =
            || Categorical::new(self.c)?.log_martingale(&Totals::of_counts(sizes)?, &chances);
        (test().map(Some)).map_err(|cause| Error::Input(format!("`shares`: {cause}")))
    }
}

/// A table of a positive number for each name, or text such as `old=9,new=1`.
struct Shares(Vec<(String, f64)>);

impl Setting for Shares {
    fn read(value: &Value) -> Result<Self, String> {
        const FORM: &str = "must give each group's name and a positive share, such as old=9,new=1";
        let share = |name: &str, share: &Value| {
            let Positive(share) = Positive::read(share).ok()?;
            Some((String::from_iter(name.trim().nfc()), share))
        };
        let shares: Option<Vec<_>> = match value {
            Value::Table(table) => table.iter().map(|(name, it)| share(name, it)).collect(),
            Value::String(text) => (text.split(',').map(|pair| pair.rsplit_once('=')))
                .map(|pair| share(pair?.0, &Value::Float(pair?.1.trim().parse().ok()?)))
                .collect(),
            _ => None,
        };
        let shares = shares.ok_or(FORM)?;
        distinct_names(&Vec::from_iter(shares.iter().map(|it| &*it.0)), "group")?;
        Ok(Self(shares))
    }

    fn resolved(&self) -> Value {
        let entry = |(name, share): &(String, f64)| (name.clone(), share.resolved());
        Value::Table(self.0.iter().map(entry).collect())
    }
}
