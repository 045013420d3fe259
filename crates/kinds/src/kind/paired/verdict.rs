//! What the tests say of one job against another, and against the best.

use bounds::summary::DOUBT;
use output::{Emphasis, Table};

/// What the corrected tests say of the first job of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Better,
    /// Unless it has a bad run that these runs are too few to show.
    BetterSoFar,
    Undecided,
    WorseSoFar,
    Worse,
    /// There is only one run.
    None,
}

impl Verdict {
    /// From the `difference`, and its p-values with and without the runs that were not seen.
    pub fn new(difference: f64, p_corrected: f64, p_seen: f64) -> Self {
        let verdict = match () {
            () if p_corrected.is_nan() => Self::None,
            () if p_corrected <= DOUBT => Self::Better,
            () if p_seen <= DOUBT => Self::BetterSoFar,
            () => Self::Undecided,
        };
        if difference > 0.0 {
            verdict.reversed()
        } else {
            verdict
        }
    }

    /// That of the second job.
    pub fn reversed(self) -> Self {
        match self {
            Self::Better => Self::Worse,
            Self::BetterSoFar => Self::WorseSoFar,
            Self::WorseSoFar => Self::BetterSoFar,
            Self::Worse => Self::Better,
            Self::Undecided | Self::None => self,
        }
    }

    pub fn is_provisional(self) -> bool {
        matches!(self, Self::BetterSoFar | Self::WorseSoFar)
    }

    pub fn name(self, [better, worse]: [&str; 2]) -> String {
        match self {
            Self::Better => better.to_owned(),
            Self::BetterSoFar => format!("{better} in these runs"),
            Self::Undecided => "cannot tell".to_owned(),
            Self::WorseSoFar => format!("{worse} in these runs"),
            Self::Worse => worse.to_owned(),
            Self::None => String::new(),
        }
    }
}

/// How a job stands to the best one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// It has the best score.
    Best,
    /// It is not shown to be worse.
    Level,
    /// It was worse in these runs, which rare bad runs of the best one could reverse.
    BehindSoFar,
    /// It is shown to be worse.
    Behind,
    /// It takes no part, or nothing was tested.
    #[default]
    None,
}

impl Standing {
    /// Its column in the table of the headline.
    pub(super) const COLUMN: &str = "standing";

    /// That of a job with this `verdict` against the best.
    pub(super) fn new(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Worse => Self::Behind,
            Verdict::WorseSoFar => Self::BehindSoFar,
            Verdict::None => Self::None,
            _ => Self::Level,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Level => "cannot tell",
            Self::BehindSoFar => "worse in these runs",
            Self::Behind => "worse",
            Self::None => "",
        }
    }

    /// That in a `row` of the `summary`, which may have been saved without any.
    pub fn in_row(summary: &Table, row: usize) -> Self {
        let name = summary.texts(Self::COLUMN).map_or("", |names| &names[row]);
        let mut all = [Self::Best, Self::Level, Self::BehindSoFar, Self::Behind].into_iter();
        all.find(|own| own.name() == name).unwrap_or_default()
    }

    /// How a table shows it.
    pub fn emphasis(self) -> Option<Emphasis> {
        match self {
            Self::Best | Self::Level => Some(Emphasis::Bold),
            Self::BehindSoFar => Some(Emphasis::Dagger),
            Self::Behind | Self::None => None,
        }
    }
}
