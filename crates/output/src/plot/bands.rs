//! The bands and error bars around means.

use figure::{Mark, Plot};

/// What is drawn around a mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bands {
    /// The 95% confidence interval of the mean.
    #[default]
    Confidence,
    /// The 5% to 95% quantiles of the runs, where the tables hold them.
    Quantiles,
    /// Nothing. A kind of experiment need not heed this: its bands are taken off afterwards.
    None,
}

pub(super) fn remove_bands(plot: &mut Plot) {
    if let Plot::Categories { bars, .. } = plot {
        bars.clear();
    } else if let Plot::Estimates { rows, .. } = plot {
        rows.iter_mut().for_each(|row| row.values.truncate(1));
    }
    let Plot::Marks(marks) = plot else { return };
    marks.retain(|mark| !matches!(mark, Mark::Band { .. }));
    for mark in marks {
        if let Mark::ErrorBars { estimates, .. } = mark {
            for estimate in estimates {
                (estimate.lower, estimate.upper) = (estimate.y, estimate.y);
            }
        }
    }
}
