//! The keys of a region.

use bounds::Delta;
use bounds::multivariate::{Categorical, GaussianVector, Region, Totals};
use catalog::bound::{C, DELTA, FAMILY};
use catalog::family::gaussian::SD;
use catalog::family::screen::{MISSPECIFIED, Screen};
use input::config::{Document, Param, Positive, Section, Setting, Value, nearest, same_name};
use input::data::Label;
use input::{Result, limits};

/// The families that have several parameters.
pub const FAMILIES: [&str; 2] = ["categorical", "gaussian-vector"];

const CATEGORIES: Param = Param::derived(
    "categories",
    "those in the data",
    "for the family categorical: the categories in order, such as red,green,blue",
);
const COUNTS: Param = Param::derived(
    "counts",
    "none",
    "for the family categorical: the count of each category, in place of the observations",
);
const COVARIANCE: Param = Param::derived(
    "covariance",
    "none",
    "for the family gaussian-vector: the known covariance matrix, row after row; for independent coordinates, give each one's sd instead",
);
const NULL: Param = Param::derived(
    "null",
    "none",
    "for either of those families: the chances or the means to test, which adds an e-value; chances may be ratios, such as 9,3,3,1",
);
const PAIR: Param = Param::derived(
    "pair",
    "the first two",
    "the two categories or columns on which the region is drawn",
);
/// The keys that only these families take.
pub const KEYS: [Param; 5] = [CATEGORIES, COUNTS, COVARIANCE, NULL, PAIR];

/// The title, the definition and the keys of each of [`FAMILIES`], for `sim list`.
pub const DESCRIPTIONS: [(&str, &str, &[Param]); 2] = [
    (
        "Categorical",
        "The chances p of several categories, for `sim interval`. With counts S, the region is where ln B(S + cp) − ln B(cp) − Σ Sₖ ln pₖ ≤ ln(1/δ), and B is the multivariate beta function.",
        &[CATEGORIES, COUNTS, NULL, PAIR],
    ),
    (
        "Gaussian vector",
        "The mean μ of vectors of known covariance Σ, for `sim interval`. With n vectors of d coordinates and sum S, the region is where (S − nμ)ᵀΣ⁻¹(S − nμ)/(2(n + c)) − (d/2) ln(1 + n/c) ≤ ln(1/δ).",
        &[COVARIANCE, NULL, PAIR],
    ),
];

/// Whether the settings name one of [`FAMILIES`], or a key that only they take.
pub fn is_asked(settings: &Document) -> bool {
    let values = settings.values();
    let typed = values
        .get(FAMILY.name)
        .and_then(Value::as_str)
        .unwrap_or("");
    same_name(typed, FAMILIES[1])
        || nearest(typed, FAMILIES[..1].iter().copied()).is_some()
        || KEYS.iter().any(|key| values.contains_key(key.name))
}

/// A region whose settings have passed every check that needs no data.
#[derive(Clone)]
pub struct Query {
    pub(super) model: Model,
    pub(super) counts: Option<Totals>,
    pub(super) delta: Delta,
    pub(super) null: Option<Vec<f64>>,
    pub(super) pair: Option<Vec<String>>,
}

#[derive(Clone)]
pub(super) enum Model {
    /// With the `categories`, if they are given.
    Categories(Categorical, Option<Vec<String>>),
    /// With `c`.
    Vectors(f64, Spread, Screen),
}

#[derive(Clone)]
pub(super) enum Spread {
    /// One for each coordinate, or one for all.
    Sds(Vec<f64>),
    Covariance(Vec<Vec<f64>>),
}

impl Query {
    /// Reads `family`, `delta`, `c`, `sd`, `misspecified` and the [`KEYS`].
    pub fn new(settings: &Document) -> Result<Self> {
        let mut root = Section::root(settings);
        let section = &mut root;
        let families = [(FAMILIES[0], true), (FAMILIES[1], false)];
        let implied = section.has(&COUNTS).then_some(FAMILIES[0]);
        let is_categorical = (section.choice(&FAMILY, implied, &families)).map_err(|fault| {
            match KEYS.iter().find(|key| section.has(key)) {
                Some(key) => section.fault(key, "needs `family` categorical or gaussian-vector"),
                None => fault,
            }
        })?;
        section.allow(KEYS.iter().chain(&[DELTA, C, SD, MISSPECIFIED]))?;
        let (delta, Positive(c)) = (section.get(&DELTA)?, section.get(&C)?);
        let mut null = list::<f64>(section, &NULL)?;
        let (model, counts) = if is_categorical {
            let set = section.check(&C, Categorical::new(c))?;
            let mut names = names(section, &CATEGORIES)?;
            let counts = counts(section, &mut names)?;
            if let Some(chances) = &mut null {
                section.check(&NULL, as_chances(chances, names.as_deref(), set))?;
            }
            (Model::Categories(set, names), counts)
        } else {
            let (spread, screen) = (spread(section, c)?, Screen::read(section, false)?);
            (Model::Vectors(c, spread, screen), None)
        };
        let pair = names(section, &PAIR)?;
        if pair.as_ref().is_some_and(|pair| pair.len() != 2) {
            return Err(section.fault(&PAIR, "must be two names"));
        }
        root.finish()?;
        Ok(Self {
            model,
            counts,
            delta,
            null,
            pair,
        })
    }

    /// Whether its observations are categories, and not vectors.
    pub fn is_categorical(&self) -> bool {
        matches!(self.model, Model::Categories(..))
    }
}

/// Reads [`COUNTS`]. Their categories are numbered, unless they have `names`.
fn counts(section: &mut Section, names: &mut Option<Vec<String>>) -> Result<Option<Totals>> {
    let Some(each) = list::<u64>(section, &COUNTS)? else {
        return Ok(None);
    };
    let each = Vec::from_iter(each.iter().map(|&count| count as f64));
    let names = names.get_or_insert_with(|| (1..=each.len()).map(|k| k.to_string()).collect());
    section.check(&COUNTS, one_for_each(each.len(), names.len(), "categories"))?;
    if !(1.0..=limits::SAMPLE as f64).contains(&each.iter().sum::<f64>()) {
        let fault = format!("must add up to between 1 and {:e}", limits::SAMPLE);
        return Err(section.fault(&COUNTS, fault));
    }
    section.check(&COUNTS, Totals::of_counts(each)).map(Some)
}

/// Checks a `null`, and turns any ratios into chances.
fn as_chances(null: &mut [f64], names: Option<&[String]>, set: Categorical) -> Result<(), String> {
    let names = names.ok_or("needs `categories`, to say which chance is whose")?;
    one_for_each(null.len(), names.len(), "categories")?;
    let total: f64 = null.iter().sum();
    if total > 0.0 && null.iter().all(|ratio| ratio.fract() == 0.0) {
        null.iter_mut().for_each(|ratio| *ratio /= total);
    }
    let (n, sums) = (0.0, vec![0.0; names.len()]);
    (set.log_martingale(&Totals { n, sums }, null).map(drop))
        .map_err(|fault| format!("{fault}; whole numbers are taken as ratios, such as 1,1,1"))
}

fn spread(section: &mut Section, c: f64) -> Result<Spread> {
    let Some(entries) = list::<f64>(section, &COVARIANCE)? else {
        let fault = "gaussian-vector needs the known `covariance`, or else `sd` if the coordinates are independent";
        let sds = list::<Positive>(section, &SD)?.ok_or_else(|| section.fault_here(fault))?;
        return Ok(Spread::Sds(sds.iter().map(|sd| sd.0).collect()));
    };
    let side = entries.len().isqrt();
    if side * side != entries.len() {
        let fault = format!("must be a square matrix, but has {} numbers", entries.len());
        return Err(section.fault(&COVARIANCE, fault));
    }
    let rows: Vec<Vec<f64>> = entries.chunks(side).map(Vec::from).collect();
    section.check(&COVARIANCE, GaussianVector::new(&rows, c))?;
    Ok(Spread::Covariance(rows))
}

impl Spread {
    /// The covariance of this many `columns`.
    pub(super) fn rows(&self, columns: usize) -> Result<Vec<Vec<f64>>, String> {
        match self {
            Self::Covariance(rows) if rows.len() == columns => Ok(rows.clone()),
            Self::Covariance(rows) => Err(format!(
                "`covariance` is {0} by {0}, but the data have {columns} columns",
                rows.len()
            )),
            Self::Sds(sds) => {
                if sds.len() > 1 {
                    one_for_each(sds.len(), columns, "columns")
                        .map_err(|fault| format!("`sd` {fault}"))?;
                }
                let mut rows = vec![vec![0.0; columns]; columns];
                (0..columns).for_each(|i| rows[i][i] = sds[i % sds.len()].powi(2));
                Ok(rows)
            }
        }
    }
}

pub(super) fn one_for_each(found: usize, wanted: usize, what: &str) -> Result<(), String> {
    let fault = || format!("must have one value for each of the {wanted} {what}, not {found}");
    (found == wanted).then_some(()).ok_or_else(fault)
}

fn names(section: &mut Section, key: &Param) -> Result<Option<Vec<String>>> {
    let Some(labels) = list::<Label>(section, key)? else {
        return Ok(None);
    };
    let names = Vec::from_iter(labels.iter().map(|label| label.0.trim().to_owned()));
    for (k, name) in names.iter().enumerate() {
        if name.is_empty() || names[..k].contains(name) {
            let fault = format!("its names must differ and not be empty, unlike {name:?}");
            return Err(section.fault(key, fault));
        }
    }
    Ok(Some(names))
}

/// One value, a list, or the rows of a matrix one after another.
fn list<T: Setting>(section: &mut Section, key: &Param) -> Result<Option<Vec<T>>> {
    let Some(rows) = section.get_if_given::<Vec<Vec<T>>>(key)? else {
        return Ok(None);
    };
    let list = Vec::from_iter(rows.into_iter().flatten());
    let most = limits::COORDINATES.pow(if key.name == COVARIANCE.name { 2 } else { 1 });
    if !(1..=most).contains(&list.len()) {
        let fault = format!("must list from 1 to {most} values, not {}", list.len());
        return Err(section.fault(key, fault));
    }
    Ok(Some(list))
}
