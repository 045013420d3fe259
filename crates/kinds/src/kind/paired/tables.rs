//! The tables of paired differences, for one cell.

use std::borrow::Cow;

use bounds::summary::{DOUBT, Difference, Differences, Tail, holm};
use input::Result;
use output::{Column, Outputs, Table, Tables, Texts};
use rayon::prelude::*;

use super::verdict::{Standing, Verdict};
use crate::kind::contest::{Contest, RISKS, tails};
use crate::kind::plan::Kind;

/// A row for each pair. The first rows set the other jobs against the baseline.
pub const COMPARISONS: &str = "comparisons";
/// A row for each recorded round of each job but the baseline.
pub(super) const DIFFERENCES: &str = "differences";
/// The figure of the differences from the baseline over time.
pub const FIGURE: &str = "difference";
/// The column that names the second job of a pair.
pub const VERSUS: &str = "versus";
const ESTIMATES: [&str; 4] = ["difference", "se", "lower", "upper"];

/// The files of a `contest`. Only one that `is_drawn` has curves and a figure.
pub fn outputs(contest: Contest, is_drawn: bool) -> Outputs {
    let curves = (is_drawn && contest.has_curves).then_some(DIFFERENCES);
    Outputs::new(
        [COMPARISONS].into_iter().chain(curves),
        is_drawn.then_some(FIGURE),
    )
}

fn estimates(own: &Difference) -> [f64; 4] {
    [own.estimate, own.se, own.interval.lower, own.interval.upper]
}

/// One job against another, before any correction.
struct Pair {
    jobs: [usize; 2],
    difference: Difference,
    /// The p-value if neither job has a run far worse than those seen.
    p_seen: f64,
    runs_needed: f64,
}

/// Adds the comparisons of the jobs called `labels`, and their standings, to the `tables` of a cell.
pub fn compare(
    kind: &dyn Kind,
    tables: &mut Tables,
    (subject, labels): (&str, &[&str]),
    baseline: usize,
) -> Result<()> {
    if labels.len() > 1 {
        let (contest, headline) = (kind.profile().contest, kind.profile().quantities[0]);
        let pairs = pairs(contest, tables, labels.len(), baseline)?;
        let (comparisons, verdicts) = tabulate(contest, &pairs, (subject, labels));
        let objections = kind.objections(tables)?;
        let competes = |&job: &usize| {
            let mut own = objections.iter().filter(|(label, _)| label == labels[job]);
            own.all(|(_, objection)| contest.tolerated_objection == Some(objection))
        };
        let summary = tables.get_mut(headline.table)?;
        let mut field = summary.ranked(headline.column)?;
        field.retain(competes);
        let standings = standings(&pairs, &verdicts, &field, labels.len());
        summary.push(Standing::COLUMN, standings);
        tables.stack(comparisons);
    }
    tables.remove(RISKS);
    Ok(())
}

/// The table of `pairs`, and their verdicts.
fn tabulate(
    contest: Contest,
    pairs: &[Pair],
    (subject, labels): (&str, &[&str]),
) -> (Table, Vec<Verdict>) {
    let corrected = holm(pairs.iter().map(|pair| pair.difference.p_value));
    let seen = holm(pairs.iter().map(|pair| pair.p_seen));
    let (mut reals, mut counts) = (Vec::new(), Vec::new());
    let (mut verdicts, mut needed) = (Vec::new(), Vec::new());
    for (row, pair) in pairs.iter().enumerate() {
        let own = &pair.difference;
        let verdict = Verdict::new(own.estimate, corrected[row], seen[row]);
        reals.push([own.p_value, corrected[row], seen[row]]);
        counts.push([own.wins, own.losses]);
        verdicts.push(verdict);
        needed.push(match verdict.is_provisional() {
            true => pair.runs_needed,
            false => f64::NAN,
        });
    }
    let names = |side: usize| Texts::from_iter(pairs.iter().map(|pair| labels[pair.jobs[side]]));
    let differences = Vec::from_iter(pairs.iter().map(|pair| estimates(&pair.difference)));
    let words = Texts::from_iter(verdicts.iter().map(|own| own.name(contest.words)));
    let table = Table::new(COMPARISONS)
        .with(subject, names(0))
        .with(VERSUS, names(1))
        .with_rows(ESTIMATES, &differences)
        .with_rows(["p_value", "p_corrected", "p_seen"], &reals)
        .with_rows(["wins", "losses"], &counts)
        .with("verdict", words)
        .with("runs_needed", needed);
    (table, verdicts)
}

/// How each of so many `jobs` stands to the first of the `field`, which holds those that compete.
fn standings(pairs: &[Pair], verdicts: &[Verdict], field: &[usize], jobs: usize) -> Texts {
    let mut standings = vec![Standing::None; jobs];
    for (pair, &verdict) in pairs.iter().zip(verdicts) {
        let (job, verdict) = match (pair.jobs, field.first()) {
            ([job, versus], Some(&best)) if versus == best => (job, verdict),
            ([versus, job], Some(&best)) if versus == best => (job, verdict.reversed()),
            _ => continue,
        };
        if field.contains(&job) && verdict != Verdict::None {
            (standings[job], standings[field[0]]) = (Standing::new(verdict), Standing::Best);
        }
    }
    standings.into_iter().map(Standing::name).collect()
}

/// Every pair of so many `jobs`, with the `baseline` always second.
fn pairs(contest: Contest, tables: &Tables, jobs: usize, baseline: usize) -> Result<Vec<Pair>> {
    let runs = tables.get("runs")?;
    let scores: Cow<[f64]> = match runs.column(contest.score) {
        Some(Column::Count(counts)) => counts.iter().map(|&count| count as f64).collect(),
        _ => runs.reals(contest.score)?.into(),
    };
    let scores: Vec<_> = scores.chunks(scores.len() / jobs).collect();
    let tails = (!contest.is_by_median)
        .then(|| tails(tables, jobs))
        .transpose()?;
    let mut order: Vec<_> = (0..jobs).collect();
    order[..=baseline].rotate_right(1);
    let later = |nth: usize| order[nth + 1..].iter().zip(std::iter::repeat(order[nth]));
    let pairs: Vec<_> = (0..jobs)
        .flat_map(later)
        .map(|(&job, versus)| [job, versus])
        .collect();
    // Under this, a p-value passes Holm's correction whatever the others are.
    let level = DOUBT / pairs.len() as f64;
    let compare = |jobs: [usize; 2]| {
        let [own, other] = jobs.map(|job| scores[job].iter().copied());
        let Some(tails) = &tails else {
            let difference = Difference::of_median(own.zip(other));
            return Pair {
                jobs,
                difference,
                p_seen: difference.p_value,
                runs_needed: f64::NAN,
            };
        };
        let runs: Differences = own.zip(other).collect();
        let tails = jobs.map(|job| tails[job][tails[job].len() - 1]);
        let difference = runs.of_mean(tails);
        let as_seen = |tail| Tail {
            outlier_chance: 0.0,
            ..tail
        };
        let p_seen = runs.of_mean(tails.map(as_seen)).p_value;
        let may_need_more = p_seen <= DOUBT && difference.p_value > level;
        let runs_needed = if may_need_more {
            runs.runs_needed(tails, level)
        } else {
            f64::NAN
        };
        Pair {
            jobs,
            difference,
            p_seen,
            runs_needed,
        }
    };
    Ok(pairs.into_par_iter().map(compare).collect())
}

/// The table of each job's `curves` of differences from the `baseline`, which has none itself.
pub fn over_time(
    tables: &Tables,
    (subject, labels): (&str, &[&str]),
    baseline: usize,
    curves: &[Vec<Differences>],
) -> Result<Table> {
    let (tails, rounds) = (
        tails(tables, labels.len())?,
        tables.get("curves")?.counts("t")?,
    );
    let (mut names, mut rows) = (Texts::default(), Vec::new());
    for (job, curve) in curves.iter().enumerate() {
        names.push(labels[job], curve.len());
        let at = |(point, runs): (usize, &Differences)| {
            estimates(&runs.of_mean([job, baseline].map(|own| tails[own][point])))
        };
        rows.extend(curve.iter().enumerate().map(at));
    }
    Ok(Table::new(DIFFERENCES)
        .with(subject, names)
        .with(VERSUS, Texts::repeated(labels[baseline], rows.len()))
        .with("t", rounds[..rows.len()].to_vec())
        .with_rows(ESTIMATES, &rows))
}
