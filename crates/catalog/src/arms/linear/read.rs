//! The keys of arms with features.

use std::sync::Arc;

use bounds::regression::norm;
use input::config::{Param, Positive, Section, Setting, Value};
use input::{Result, counted, limits};
use laws::linear::{Features, Response, VectorLaw};

use super::model::{LinearArms, Origin, Source};
use super::table;
use crate::arms::data_source::FILE;
use crate::arms::keys::{COUNT, DISTRIBUTION, numbered, short};

pub(in crate::arms) const FEATURES: Param = Param::derived(
    "features",
    "none",
    "for Gaussian, Bernoulli and Poisson arms, in place of their means: a list of numbers for each arm, a law such as `{ law = \"cube\", radius = 1 }`, or `{ file = \"arms.csv\" }`",
);
pub(in crate::arms) const THETA: Param = Param::derived(
    "theta",
    "none",
    "with `features`: θ, as a list of numbers, a law or a file. An arm's mean is x·θ, its logistic or its exponential",
);
pub(in crate::arms) const DIMENSION: Param = Param::derived(
    "dimension",
    "the length of the lists",
    "with `features`: the number of features of an arm",
);
pub(in crate::arms) const FRESH: Param = Param::optional(
    "fresh",
    "false",
    "with random `features`: draw them anew in each round",
);

const SD: Param = Param::optional("sd", "1", "the standard deviation");
const RADIUS: Param = Param::optional("radius", "1", "the radius");
const LAW: Param = Param::required(
    "law",
    "\"cube\", \"ball\", \"sphere\" or \"normal\", unless the numbers are in a `file`",
);

/// Past this many times the noise, a mean leaves too few digits to tell the arms apart.
const LARGEST_SIGNAL: f64 = 1e8;

/// Whether the table gives its arms by their features.
pub(in crate::arms) fn is_asked(section: &Section) -> bool {
    section.has(&FEATURES) || section.has(&THETA)
}

/// Reads a table whose distribution is called `name`.
pub(in crate::arms) fn read(section: &mut Section, name: &str) -> Result<LinearArms> {
    let response = match name {
        "gaussian" => Response::Gaussian(section.get::<Positive>(&SD)?.0),
        "bernoulli" => Response::Bernoulli,
        "poisson" => Response::Poisson,
        _ => {
            let fault = "must be \"gaussian\", \"bernoulli\" or \"poisson\" for arms with features";
            return Err(section.fault(&DISTRIBUTION, fault));
        }
    };
    let rows = source(section, &FEATURES, |Rows(rows)| rows)?;
    let theta = source(section, &THETA, |Vector(theta)| vec![theta])?;
    if (theta.given()).is_some_and(|rows| rows.len() > 1 && rows[0].len() > 1) {
        return Err(section.fault(&THETA, "must be one row or one column of numbers"));
    }
    let theta = theta.map(|rows| rows.concat());
    let (count, dimension) = shape(section, rows.given(), theta.given().map(Vec::len))?;
    let is_fresh = section.get(&FRESH)?;
    if is_fresh && rows.given().is_some() {
        let fault = "needs features that are drawn from a law, such as `{ law = \"ball\" }`";
        return Err(section.fault(&FRESH, fault));
    }
    let norms = numbered(rows.given().into_iter().flatten().map(|x| checked_norm(x)));
    let largest = (section.check(&FEATURES, norms)?.into_iter()).fold(0.0, f64::max);
    let signal =
        rows.typical_norm(dimension, |_| largest) * theta.typical_norm(dimension, |it| norm(it));
    if let Response::Gaussian(sd) = response
        && signal > LARGEST_SIGNAL * sd
    {
        return Err(section.fault_here(format!(
            "‖x‖·‖theta‖ reaches {}, which is over {LARGEST_SIGNAL:e} times `sd`, so rounding would hide the noise; rescale the features",
            short(signal)
        )));
    }
    let features = rows.map(|rows| Features::from_rows(rows));
    Ok(LinearArms {
        response,
        count,
        dimension,
        is_fresh,
        origin: Origin::Theta { features, theta },
    })
}

/// Reads the number of arms and of features, which must agree with any `rows` and θ's `length`.
fn shape(
    section: &mut Section,
    rows: Option<&Vec<Vec<f64>>>,
    length: Option<usize>,
) -> Result<(usize, usize)> {
    let (count, width) = rows.map(|rows| (rows.len(), rows[0].len())).unzip();
    if let Some((width, length)) = width.zip(length).filter(|(a, b)| a != b) {
        let length = counted(length as u64, "number");
        let fault = format!("has {length}, but each arm has {width} in `features`");
        return Err(section.fault(&THETA, fault));
    }
    let found = width.zip(Some(FEATURES)).or(length.zip(Some(THETA)));
    let count = size(section, &COUNT, count.zip(Some(FEATURES)), limits::ARMS)?;
    let dimension = size(section, &DIMENSION, found, limits::DIMENSION)?;
    if count * dimension > limits::FEATURES {
        let limit = limits::FEATURES;
        let fault = format!(
            "the arms can have at most {limit:e} features in all, not {count} × {dimension}"
        );
        return Err(section.fault(&FEATURES, fault));
    }
    Ok((count, dimension))
}

fn checked_norm(x: &[f64]) -> Result<f64, String> {
    let (norm, least) = (norm(x), limits::MAGNITUDE.recip());
    if norm < least && x.iter().any(|&x| x != 0.0) {
        return Err(format!("its norm must be 0, or at least {least:.0e}"));
    }
    Ok(norm)
}

impl<T> Source<T> {
    fn typical_norm(&self, dimension: usize, of_given: impl FnOnce(&T) -> f64) -> f64 {
        match *self {
            Self::Given(ref given) => of_given(given),
            Self::Random(VectorLaw::Normal(sd)) => VectorLaw::Cube(sd).largest_norm(dimension),
            Self::Random(law) => law.largest_norm(dimension),
        }
    }
}

/// A law, or rows of numbers from a file or from a list of type `L`.
fn source<L: Setting>(
    section: &mut Section,
    key: &Param,
    rows: fn(L) -> Vec<Vec<f64>>,
) -> Result<Source<Vec<Vec<f64>>>> {
    if !section.is_table(key) {
        return Ok(Source::Given(Arc::new(rows(section.get(key)?))));
    }
    let read = |section: &mut Section| match section.has(&FILE) {
        true => table::read(section).map(Source::Given),
        false => law(section).map(Source::Random),
    };
    Ok(section.tables(key, 1, read)?.remove(0))
}

fn law(section: &mut Section) -> Result<VectorLaw> {
    type AtScale = fn(f64) -> VectorLaw;
    let laws: [(_, (AtScale, _)); 4] = [
        ("cube", (VectorLaw::Cube, RADIUS)),
        ("ball", (VectorLaw::Ball, RADIUS)),
        ("sphere", (VectorLaw::Sphere, RADIUS)),
        ("normal", (VectorLaw::Normal, SD)),
    ];
    let (law, scale) = section.choice(&LAW, None, &laws)?;
    let other = if scale.name == SD.name { RADIUS } else { SD };
    if let Some(key) = [COUNT, DIMENSION, FRESH].iter().find(|it| section.has(it)) {
        let fault = "belongs to `[arms]` itself, so move it out of the braces";
        return Err(section.fault(key, fault));
    } else if section.has(&other) {
        return Err(section.fault(&other, format!("this law's scale is `{}`", scale.name)));
    }
    section.allow([&scale])?;
    Ok(law(section.get::<Positive>(&scale)?.0))
}

/// Reads a size, which must agree with any that is `found` under another key.
fn size(
    section: &mut Section,
    key: &Param,
    found: Option<(usize, Param)>,
    limit: usize,
) -> Result<usize> {
    let Some((found, other)) = found else {
        return Ok(section.count(key, limit as u64)? as usize);
    };
    if found > limit {
        let fault = format!("makes `{}` {found}, which can be at most {limit}", key.name);
        return Err(section.fault(&other, fault));
    }
    let given = section.get_or(key, Some(found as u64))?;
    if given != found as u64 {
        let fault = format!("is {given}, but `{}` makes it {found}", other.name);
        return Err(section.fault(key, fault));
    }
    Ok(found)
}

struct Vector(Vec<f64>);

impl Setting for Vector {
    fn read(value: &Value) -> Result<Self, String> {
        let items = value.as_array().filter(|items| !items.is_empty());
        let items = items.ok_or("must be a list of numbers, such as [1, 0]")?;
        let numbers: Result<_, _> = items.iter().map(f64::read).collect();
        (numbers.map(Self)).map_err(|fault| format!("each item {fault}"))
    }

    fn resolved(&self) -> Value {
        self.0.clone().into()
    }
}

struct Rows(Vec<Vec<f64>>);

impl Setting for Rows {
    fn read(value: &Value) -> Result<Self, String> {
        let items = value.as_array().filter(|items| !items.is_empty());
        let items = items.ok_or("must be a list of numbers for each arm, such as [[1, 0], [0, 1]], or else `{ law = \"cube\" }` or `{ file = \"arms.csv\" }`")?;
        let rows = numbered(items.iter().map(|item| Ok(Vector::read(item)?.0)))?;
        let width = rows[0].len();
        if let Some((row, arm)) = rows.iter().zip(1..).find(|it| it.0.len() != width) {
            let found = counted(row.len() as u64, "feature");
            return Err(format!("arm {arm} has {found}, but arm 1 has {width}"));
        }
        Ok(Self(rows))
    }

    fn resolved(&self) -> Value {
        self.0.clone().into()
    }
}
