//! Intervals and e-values, for an array of observations in which NaN is a missing value.

use std::sync::Arc;
use std::time::{Duration, Instant};

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sim::bound::BoundLookup;
use sim::evidence::Test;
use sim::interval::{self, Query, Rows, feed};
use sim::region::Drawing;
use sim::report::Table;
use sim::{Document, Registry};

use crate::bound;
use crate::convert::{self, Figure, InputError, OrRaise};
use crate::host::Host;
use crate::source::Source;

pub(crate) type Values<'py> = PyReadonlyArray1<'py, f64>;
/// A table and the notes on it.
pub(crate) type Noted<'py> = (Bound<'py, PyDict>, Vec<String>);

/// The intervals after every observation or after the last. With no `values`, `keys` has the sums.
#[pyfunction]
pub fn intervals<'py>(
    keys: &Bound<'py, PyDict>,
    values: Option<Values>,
    path: bool,
) -> PyResult<(Noted<'py>, Figure)> {
    let (query, host) = read(keys, Query::new)?;
    let answer = match values {
        Some(values) => {
            host.conclude(consume(&values, |it| Ok(query.of_values(it, rows(path))))?)?
        }
        None => query.of_sums().ok_or_else(|| no_data("`n` and `sum`"))?,
    };
    let (figure, notes) = (Figure(answer.figure()), answer.notes.clone());
    Ok((noted(keys.py(), answer.into_table(), notes)?, figure))
}

/// The e-values after every observation or after the last.
#[pyfunction]
pub fn e_values<'py>(
    keys: &Bound<'py, PyDict>,
    values: Values,
    path: bool,
) -> PyResult<Noted<'py>> {
    let (test, _) = read(keys, Test::new)?;
    let (table, note) = consume(&values, |values| test.of_values(values, path))?;
    noted(keys.py(), table, note)
}

/// The columns of a region's outlines, and their figure.
type Outlines<'py> = (Bound<'py, PyDict>, Figure);

/// The region of categories, which come as their places in `names`, or of vectors, which come row
/// after row. With no `values`, `keys` has the counts. The outlines and their figure may be missing.
#[pyfunction]
pub fn region<'py>(
    keys: &Bound<'py, PyDict>,
    values: Option<Values>,
    names: Vec<String>,
    path: bool,
) -> PyResult<(Noted<'py>, Option<Outlines<'py>>)> {
    let query = sim::region::Query::new(&convert::settings(keys)?.into()).or_raise()?;
    let answer = match values {
        Some(values) => consume(&values, |values| query.of_values(values, &names, path))?,
        None => (query.of_counts().ok_or_else(|| no_data("`counts`"))?).or_raise()?,
    };
    let outlines =
        |it: Drawing| PyResult::Ok((convert::columns(keys.py(), it.outlines)?, Figure(it.figure)));
    let drawn = answer.drawing.ok().map(outlines).transpose()?;
    Ok((noted(keys.py(), answer.table, answer.notes)?, drawn))
}

/// A sample that grows.
#[pyclass(module = "bregman_bandits._native")]
pub struct Sample {
    sample: interval::Sample,
    host: Arc<Host>,
    /// A note if the bound does not hold at all times.
    #[pyo3(get)]
    caveat: Option<String>,
}

#[pymethods]
impl Sample {
    #[new]
    fn new(keys: &Bound<PyDict>) -> PyResult<Self> {
        let (query, host) = read(keys, Query::new)?;
        Ok(Self {
            host,
            sample: query.sample(Rows::Last).or_raise()?,
            caveat: query.caveat(true),
        })
    }

    /// Adds one value, and returns a note if it is missing.
    fn push(&mut self, value: f64) -> PyResult<Option<String>> {
        feed([value], |_, value| self.sample.push(value)).or_raise()
    }

    /// Adds all of `values`, or none if one is refused. Returns any note on missing ones.
    fn extend(&mut self, values: Values) -> PyResult<Option<String>> {
        let mut longer = self.sample.clone();
        self.conclude(Ok(()))?;
        let note = consume(&values, |values| {
            feed(values, |_, value| longer.push(value))
        })?;
        self.sample = longer;
        Ok(note)
    }

    /// Raises if the sample so far plainly contradicts the bound, or the bound has no interval.
    fn check_fit(&self) -> PyResult<()> {
        self.conclude(self.sample.check_fit())
    }

    /// The numbers that `resume` takes, unless the bound keeps the observations.
    fn saved(&self) -> Option<Vec<f64>> {
        self.sample.saved()
    }

    fn resume(&mut self, saved: Vec<f64>) -> PyResult<()> {
        self.sample.resume(&saved).or_raise()
    }

    /// The sample's size, the estimate and the two ends.
    fn row(&self) -> (u64, f64, f64, f64) {
        let (n, estimate, interval) = self.sample.row();
        (n, estimate, interval.lower, interval.upper)
    }
}

impl Sample {
    fn conclude(&self, outcome: sim::Result<()>) -> PyResult<()> {
        self.host.resume();
        self.host.conclude(outcome)
    }
}

fn no_data(totals: &str) -> PyErr {
    InputError::new_err(format!(
        "there is no data; give the observations, or {totals}"
    ))
}

pub(crate) fn rows(path: bool) -> Rows {
    if path { Rows::All } else { Rows::Last }
}

/// What `new` makes of `keys`, with the host of any bound among them that is written in Python.
pub(crate) fn read<T>(
    keys: &Bound<PyDict>,
    new: fn(&Document, &dyn BoundLookup) -> sim::Result<T>,
) -> PyResult<(T, Arc<Host>)> {
    let (keys, host, mut registry) = (keys.copy()?, Arc::new(Host::default()), Registry::default());
    if let Some(adapter) = keys.get_item("bound")?
        && let Ok(name) = adapter.getattr("name")
    {
        bound::register(keys.py(), &Source::new(&host, &adapter)?, &mut registry)?;
        keys.set_item("bound", name)?;
    }
    let made = host.conclude(new(&convert::settings(&keys)?.into(), &registry))?;
    Ok((made, host))
}

pub(crate) fn noted(
    py: Python,
    table: Table,
    notes: impl IntoIterator<Item = String>,
) -> PyResult<Noted> {
    Ok((convert::columns(py, table)?, notes.into_iter().collect()))
}

/// Does `work` on `values` without the GIL. Ctrl-C cuts them short, and is raised.
pub(crate) fn consume<T: Send>(
    values: &Values,
    work: impl FnOnce(&mut dyn Iterator<Item = f64>) -> sim::Result<T> + Send,
) -> PyResult<T> {
    const CLOCK_PERIOD: usize = 32;
    const SIGNAL_PERIOD: Duration = Duration::from_millis(100);
    let (py, values) = (values.py(), values.as_slice()?);
    let (mut signal, mut checked) = (Ok(()), Instant::now());
    let mut values = values.iter().enumerate().map_while(|(row, &value)| {
        if row % CLOCK_PERIOD == 0 && signal.is_ok() && checked.elapsed() > SIGNAL_PERIOD {
            signal = Python::attach(|py| py.check_signals());
            checked = Instant::now();
        }
        signal.is_ok().then_some(value)
    });
    let outcome = py.detach(|| work(&mut values));
    signal.and(outcome.or_raise())
}
