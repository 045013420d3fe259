//! The stretches between changes, as a table and on the figures.

use catalog::arms::Environment;
use figure::{Axis, Mark, Panel, Plot, Series};
use input::Result;
use laws::Risk;
use output::{Table, Tables};

use super::arms::with_objective;
use super::objective::OBJECTIVE;
use super::scenario::Scenario;

pub(super) const TABLE: &str = "segments";
/// The figure of the arms' means over time.
pub(super) const FIGURE: &str = "means";

/// More arms than this are drawn in grey, with no names.
const NAMED_ARMS: usize = 10;
/// The figure leaves out any more.
const MOST_ARMS: usize = 200;

/// Each arm's mean and gap in each segment.
pub(super) fn table(scenario: &Scenario) -> Table {
    let (mut counts, mut reals, mut first) = (Vec::new(), Vec::new(), 1);
    for (last, environment) in scenario.segments() {
        for (number, (arm, gap)) in (1..).zip(environment.arms().iter().zip(environment.gaps())) {
            counts.push([first, last, number]);
            reals.push([arm.mean, gap]);
        }
        first = last + 1;
    }
    let values = scenario
        .segments()
        .flat_map(|(_, environment)| environment.values());
    let table = Table::new(TABLE)
        .with_rows(["first", "last", "arm"], &counts)
        .with_rows(["mean", "gap"], &reals);
    with_objective(table, scenario, values.collect())
}

/// What `of` gives for each arm, averaged over the rounds.
pub(super) fn average(scenario: &Scenario, of: impl Fn(&Environment) -> Vec<f64>) -> Vec<f64> {
    let (mut averages, mut start) = (vec![0.0; scenario.environment.arms().len()], 0);
    for (end, environment) in scenario.segments() {
        let share = (end - start) as f64 / scenario.horizon as f64;
        for (average, own) in averages.iter_mut().zip(of(environment)) {
            *average += share * own;
        }
        start = end;
    }
    averages
}

/// The last round before each change.
pub(super) fn changes(tables: &Tables) -> Result<Vec<u64>> {
    let Some(table) = tables.find(TABLE) else {
        return Ok(Vec::new());
    };
    let mut rounds = table.counts("last")?.to_vec();
    rounds.dedup();
    rounds.pop();
    Ok(rounds)
}

/// A vertical line at each change.
pub(super) fn events(tables: &Tables) -> Result<Vec<Mark>> {
    let event = |round| Mark::Event {
        series: None,
        x: round as f64,
        note: "change".to_owned(),
    };
    Ok(changes(tables)?.into_iter().map(event).collect())
}

/// The arms' means over time, or their values under a `risk`, if they change.
pub(super) fn panel(tables: &Tables, risk: Option<Risk>) -> Result<Option<Panel>> {
    let Some(table) = tables.find(TABLE) else {
        return Ok(None);
    };
    let (firsts, lasts, means) = (
        table.counts("first")?,
        table.counts("last")?,
        table.reals(risk.map_or("mean", |_| OBJECTIVE.name))?,
    );
    let arms = firsts.partition_point(|&first| first == 1);
    let mut marks = events(tables)?;
    marks.extend((0..arms.min(MOST_ARMS)).map(|arm| {
        let rows = (arm..means.len()).step_by(arms);
        let ends = |row: usize| [firsts[row] - 1, lasts[row]].map(|t| (t as f64, means[row]));
        let points = rows.flat_map(ends).collect();
        if arms > NAMED_ARMS {
            return Mark::Background { points };
        }
        let series = Series::new(arm, format!("Arm {}", arm + 1));
        Mark::Curve { series, points }
    }));
    let mut y = risk.map_or("Mean reward".to_owned(), |risk| format!("Reward's {risk}"));
    if arms > MOST_ARMS {
        y += &format!(" of the first {MOST_ARMS} arms");
    }
    Ok(Some(Panel::new(
        Axis::linear("Round"),
        Axis::linear(y),
        Plot::Marks(marks),
    )))
}
