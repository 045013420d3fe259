//! The joint regions for a Gaussian's mean and standard deviation, along the first run's sample.

use bounds::{Delta, JointGaussian, Tally};
use catalog::bound::C;
use catalog::family::Parameter;
use figure::{Axis, Mark, Panel, Plot, Series};
use input::config::{Param, Positive, Section, Setting, Value};
use input::{Result, limits};
use output::{Table, Tables};

use super::scenario::Scenario;

pub(super) const REGIONS: Param = Param::derived(
    "regions",
    "none",
    "a `[regions]` table, to draw the first run's joint regions for a Gaussian mean and sd: `at` lists the sample sizes, and `c` (default 1) is the regulariser",
);
const AT: Param = Param::required("at", "the sample sizes, as a list");

pub(super) const NAME: &str = "regions";
const COLUMNS: [&str; 4] = ["mean", "sd", "true_mean", "true_sd"];
const MOST_REGIONS: usize = 20;
const OUTLINE_POINTS: usize = 200;

/// Sample sizes, in rising order.
struct Sizes(Vec<u64>);

impl Setting for Sizes {
    fn read(value: &Value) -> Result<Self, String> {
        let mut sizes: Vec<u64> = Setting::read(value)?;
        sizes.sort_unstable();
        sizes.dedup();
        let limit = limits::REGION_SIZE;
        let fit = sizes.iter().all(|size| (1..=limit).contains(size));
        if fit && (1..=MOST_REGIONS).contains(&sizes.len()) {
            return Ok(Self(sizes));
        }
        Err(format!(
            "must list from 1 to {MOST_REGIONS} sizes, each from 1 to {limit:e}"
        ))
    }

    fn resolved(&self) -> Value {
        self.0.resolved()
    }
}

/// Reads [`REGIONS`], and traces each outline.
pub(super) fn table(
    root: &mut Section,
    scenario: &Scenario,
    delta: Delta,
) -> Result<Option<Table>> {
    let mut tables = root.tables(&REGIONS, 1, |section| {
        section.allow(&[AT, C])?;
        let (Sizes(sizes), Positive(c)) = (section.get(&AT)?, section.get(&C)?);
        let joint = section.check(&C, JointGaussian::new(c))?;
        let arm = &scenario.environment.arms()[0];
        let sd = Parameter::SD.truth(arm);
        let sd = sd.ok_or_else(|| section.fault_here("the joint regions need a Gaussian arm"))?;
        let (mut sample, mut tally) = (scenario.sample(0), Tally::default());
        let (mut ns, mut outlines) = (Vec::new(), Vec::new());
        for n in sizes {
            let unseen = n as usize - tally.n as usize;
            (sample.by_ref().take(unseen)).for_each(|draw| tally.push(draw));
            if joint.sd_interval(&tally, delta).upper.is_infinite() {
                let fault = format!("the region at n = {n} is unbounded; choose larger sizes");
                return Err(section.fault(&AT, fault));
            }
            let outline = joint.boundary(&tally, delta, f64::INFINITY, OUTLINE_POINTS);
            let corners = section.check(&AT, outline)?.into_iter();
            outlines.extend(corners.map(|corner| [corner.0, corner.1, arm.mean, sd]));
            ns.resize(outlines.len(), n);
        }
        let table = Table::new(NAME).with("n", ns);
        Ok(table.with_rows(COLUMNS, &outlines))
    })?;
    Ok(tables.pop())
}

/// The regions' panel, if the report has their table.
pub(super) fn panel(tables: &Tables) -> Result<Option<Panel>> {
    let Some(table) = tables.find(NAME) else {
        return Ok(None);
    };
    let [means, sds, true_means, true_sds] = table.each_reals(COLUMNS)?;
    let mut corners = means.iter().copied().zip(sds.iter().copied());
    let regions = table.counts("n")?.chunk_by(|a, b| a == b).enumerate();
    let mut marks: Vec<Mark> = regions
        .map(|(index, ns)| Mark::Region {
            series: Series::new(index, format!("n = {}", ns[0])),
            outline: corners.by_ref().take(ns.len()).collect(),
        })
        .collect();
    if let ([mean, ..], [sd, ..]) = (true_means, true_sds) {
        let (label, at) = ("True mean and sd".to_owned(), (*mean, *sd));
        marks.push(Mark::Landmark { label, at });
    }
    let (x, y) = (Axis::linear("Mean"), Axis::linear("Standard deviation"));
    Ok(Some(Panel::new(x, y, Plot::Marks(marks))))
}
