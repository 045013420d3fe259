//! A region's outlines on a pair of coordinates.

use bounds::multivariate::{Region, Totals};
use figure::{Axis, Figure, Mark, Panel, Plot, Series};
use input::config::place_of;
use input::{Error, Result};
use output::Table;

use super::query::Query;

const POINTS: usize = 160;

/// The region's projection on two coordinates, for the whole sample and up to two of its starts.
pub struct Drawing {
    /// The columns `n`, `x` and `y`: a closed polygon for each size.
    pub outlines: Table,
    /// The same, with the estimate or the null.
    pub figure: Figure,
}

impl Drawing {
    pub(super) fn new(
        query: &Query,
        set: &dyn Region,
        names: &[String],
        stages: Vec<Totals>,
    ) -> Result<Self> {
        let (least, kind, kinds, quantity) = if query.is_categorical() {
            (3, "category", "categories", "Chance")
        } else {
            (2, "column", "columns", "Mean")
        };
        if names.len() < least {
            return Err(Error::Input(format!(
                "a region is drawn for at least {least} {kinds}, and there are {}",
                names.len()
            )));
        }
        let (mut pair, listed) = ([0, 1], Vec::from_iter(names.iter().map(String::as_str)));
        for (place, typed) in pair.iter_mut().zip(query.pair.iter().flatten()) {
            *place = place_of(kind, typed, &listed)
                .map_err(|fault| Error::Input(format!("`pair`: {fault}")))?;
        }
        if pair[0] == pair[1] {
            return Err(Error::Input(format!("`pair` names one {kind} twice")));
        }
        let (mut marks, mut sizes, mut corners, mut estimate) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, mut totals) in stages.into_iter().enumerate() {
            totals.sums.resize(names.len(), 0.0);
            let outline = set.outline(&totals, query.delta, pair, POINTS);
            corners.extend(outline.iter().map(|&(x, y)| [x, y]));
            sizes.resize(corners.len(), totals.n as u64);
            let series = Series::new(index, format!("n = {}", totals.n));
            marks.push(Mark::Region { series, outline });
            estimate = totals.sums.iter().map(|sum| sum / totals.n).collect();
        }
        let (label, point) =
            (query.null.as_ref()).map_or(("Estimate", &estimate), |it| ("Null", it));
        marks.push(Mark::Landmark {
            label: label.to_owned(),
            at: (point[pair[0]], point[pair[1]]),
        });
        let [x, y] = pair.map(|k| Axis::linear(format!("{quantity} of {}", names[k])));
        Ok(Self {
            outlines: Table::new("outlines")
                .with("n", sizes)
                .with_rows(["x", "y"], &corners),
            figure: Figure::new(vec![Panel::new(x, y, Plot::Marks(marks))]),
        })
    }
}
