//! The differences that a query found, as tables and as a figure.

use bounds::Contrast;
use figure::{Axis, Figure, Mark, Panel, Plot, Series};
use input::Result;
use input::records::check_followed;
use kinds::kind::drawing::span;
use output::{Table, Texts};

use crate::interval::{estimate_row, thinned};

/// One group against the control, at one time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// The observations in all the groups.
    pub total: u64,
    pub group: usize,
    pub n: u64,
    pub contrast: Contrast,
}

/// What a [`Query`](super::Query) found.
#[derive(Clone, Debug)]
pub struct Answer {
    /// What the user should know, a sentence each.
    pub notes: Vec<String>,
    /// What was compared with what, and what δ covers.
    pub summary: String,
    pub(super) names: Vec<String>,
    pub(super) control: usize,
    /// The number of comparisons that share δ.
    pub(super) comparisons: usize,
    /// The log e-value against the planned shares.
    pub(super) shares: Option<f64>,
    pub(super) parameter: &'static str,
    /// By time. The last time has a row for each group but the control.
    pub(super) rows: Vec<Row>,
}

impl Answer {
    /// A row for each group but the control: `group`, `versus`, `n`, `estimate`, `lower`, `upper`,
    /// `e_value` and `p_value`. Planned shares add `shares_p_value`.
    pub fn table(&self) -> Table {
        let last = &self.rows[self.rows.len() + 1 - self.names.len()..];
        let p_value = self.shares.map(|evidence| (-evidence).exp().min(1.0));
        let table = self.table_of(last);
        match p_value {
            Some(p_value) => table.with("shares_p_value", vec![p_value; last.len()]),
            None => table,
        }
    }

    /// The first eight of those columns at each time, after `total`: the observations in all groups.
    pub fn path(&self) -> Result<Table> {
        check_followed(self.names.len())?;
        let mut table = self.table_of(&self.rows);
        let totals = Vec::from_iter(self.rows.iter().map(|row| row.total));
        table.insert(0, "total", totals.into());
        Ok(table)
    }

    fn table_of(&self, rows: &[Row]) -> Table {
        let numbers = |Row { contrast, .. }: &Row| {
            let (ends, ln) = (contrast.interval, contrast.log_e_value);
            let p_value = (self.comparisons as f64 * (-ln).exp()).min(1.0);
            [contrast.estimate, ends.lower, ends.upper, ln.exp(), p_value]
        };
        let groups = Texts::from_iter(rows.iter().map(|row| &self.names[row.group]));
        let versus = Texts::repeated(&self.names[self.control], rows.len());
        let headings = ["estimate", "lower", "upper", "e_value", "p_value"];
        Table::new("comparison")
            .with("group", groups)
            .with("versus", versus)
            .with("n", Vec::from_iter(rows.iter().map(|row| row.n)))
            .with_rows(headings, &Vec::from_iter(rows.iter().map(numbers)))
    }

    /// Each group's interval against the observations in all the groups. A lone one has its estimate too.
    /// Intervals that never moved, as from one total for each group, get a row each instead.
    pub fn figure(&self) -> Result<Figure> {
        check_followed(self.names.len())?;
        let (mut marks, mut still) = (Vec::new(), Vec::new());
        let others = (0..self.names.len()).filter(|&group| group != self.control);
        for (index, group) in others.enumerate() {
            let rows = Vec::from_iter(self.rows.iter().filter(|row| row.group == group));
            let (series, first) = (Series::new(index, &self.names[group]), rows[0].contrast);
            if rows.iter().all(|row| row.contrast == first) {
                still.push(estimate_row(series.clone(), first.estimate, first.interval));
            }
            let spans = thinned(rows.iter()).map(|it| span(it.total, it.contrast.interval, None));
            marks.push(Mark::Envelope {
                series,
                spans: spans.collect(),
            });
            if self.names.len() == 2 {
                let points = thinned(rows.iter()).map(|it| (it.total as f64, it.contrast.estimate));
                let (series, points) = (Series::new(1, "Estimate"), points.collect());
                marks.push(Mark::Curve { series, points });
            }
        }
        marks.push(Mark::Level {
            label: "No difference".to_owned(),
            y: 0.0,
        });
        let (parameter, control) = (self.parameter, &self.names[self.control]);
        let axis = Axis::linear(format!("Difference from the {parameter} of {control}"));
        let panel = if still.len() + 1 == self.names.len() {
            let (rows, marks_zero) = (still, true);
            Panel::new(axis, Axis::default(), Plot::Estimates { rows, marks_zero })
        } else {
            let x = Axis::linear("Observations in all groups");
            Panel::new(x, axis, Plot::Marks(marks))
        };
        Ok(Figure::new(vec![panel]))
    }
}
