//! The key that ranks arms, and counts regret, by something other than the mean.

use input::Result;
use input::config::{Param, Section, Setting, Table as Settings};
use laws::Risk;

pub(super) const OBJECTIVE: Param = Param::derived(
    "objective",
    "the mean",
    "`{ cvar = 0.1 }` or `{ quantile = 0.5 }`: arms are ranked, and regret is counted, by that measure of their laws; see docs/risk.md",
);
const CVAR: Param = Param::required("cvar", "the share of lowest rewards that are averaged");
const QUANTILE: Param =
    Param::required("quantile", "the share of rewards at or under the quantile");

type Measure = (Param, fn(f64) -> Risk);
const MEASURES: [Measure; 2] = [(CVAR, Risk::Cvar), (QUANTILE, Risk::Quantile)];

/// Reads [`OBJECTIVE`].
pub(super) fn read(root: &mut Section) -> Result<Option<Risk>> {
    const FORMS: &str =
        "must be one measure with its level, such as `{ cvar = 0.1 }` or `{ quantile = 0.5 }`";
    if root.has(&OBJECTIVE) && !root.is_table(&OBJECTIVE) {
        return Err(root.fault(&OBJECTIVE, FORMS));
    }
    let mut risks = root.tables(&OBJECTIVE, 1, |section| {
        section.allow(&[CVAR, QUANTILE])?;
        let given: Vec<_> = MEASURES
            .into_iter()
            .filter(|(key, _)| section.has(key))
            .collect();
        let [(key, measure)] = given[..] else {
            return Err(section.fault_here(FORMS));
        };
        let risk = measure(section.get(&key)?);
        section.check(&key, risk.checked())
    })?;
    Ok(risks.pop())
}

/// That of a checked `config`, unless it is the mean.
pub(super) fn of(config: &Settings) -> Option<Risk> {
    let table = config.get(OBJECTIVE.name)?;
    let given = |(key, measure): Measure| Some(measure(f64::read(table.get(key.name)?).ok()?));
    MEASURES.into_iter().find_map(given)?.unless_mean()
}

/// What an axis calls the regret.
pub(super) fn regret_in(config: &Settings) -> String {
    of(config).map_or("regret".to_owned(), |risk| {
        format!("{} regret", risk.name())
    })
}
