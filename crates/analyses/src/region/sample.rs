//! Categories or vectors that arrive one at a time.

use bounds::fit::{Moments, Premise};
use bounds::multivariate::{GaussianVector, Region, Totals};
use input::data::distinct_names;
use input::{Error, Result, counted, excerpt, limits};
use output::{Table, Texts};
use unicode_normalization::UnicodeNormalization;

use super::drawing::Drawing;
use super::query::{Model, Query, Spread, one_for_each};

/// The fit of a covariance is checked on each pair of coordinates that are at most this far apart.
const CHECKED_NEIGHBOURS: usize = 8;

/// The observations so far. Unless it keeps a path, its memory does not grow with them.
pub struct Sample {
    query: Query,
    set: Box<dyn Region + Send + Sync>,
    names: Vec<String>,
    totals: Totals,
    /// The totals at each size that is a power of 4, which a drawing shows.
    earlier: Vec<Totals>,
    contrasts: Vec<Contrast>,
    missing: u64,
    keeps_path: bool,
    rows: Vec<Row>,
}

/// A size, a coordinate, its estimate and its two ends, and ln M at the null.
type Row = (u64, usize, [f64; 3], f64);

/// One coordinate plus a multiple of another, whose sd the covariance gives.
struct Contrast {
    pair: [usize; 2],
    weight: f64,
    sd: f64,
    moments: Moments,
}

/// What a [`Query`] found.
pub struct Answer {
    /// A row for each category or column: its name, `n`, `estimate`, `lower` and `upper`. A null adds
    /// `null`, and the `e_value`, `log_e_value` and `p_value` of the whole of it.
    pub table: Table,
    /// What the user should know, a sentence each.
    pub notes: Vec<String>,
    /// The region on a pair of coordinates, or why it cannot be drawn.
    pub drawing: Result<Drawing>,
}

impl Query {
    /// The answer from the key `counts`, or `None` if it was not given.
    pub fn of_counts(&self) -> Option<Result<Answer>> {
        let totals = self.counts.clone()?;
        Some(Sample::new(self, &[], false).and_then(|empty| Sample { totals, ..empty }.finish()))
    }

    /// A sample of categories, or of vectors whose coordinates are called `columns`. With `path`,
    /// its table has rows after every observation.
    pub fn sample(&self, columns: &[String], path: bool) -> Result<Sample> {
        if self.counts.is_some() {
            let fault = "give either the observations or `counts`, not both";
            return Err(Error::Input(fault.to_owned()));
        }
        Sample::new(self, columns, path)
    }

    /// The answer from categories, as their places in `names`, or from vectors whose coordinates have
    /// these `names`, row after row. NaN is missing.
    pub fn of_values(
        &self,
        values: impl Iterator<Item = f64>,
        names: &[String],
        path: bool,
    ) -> Result<Answer> {
        let mut sample = self.sample(names, path)?;
        let width = if self.is_categorical() {
            1
        } else {
            names.len()
        };
        let mut x = vec![0.0; width];
        for (place, value) in values.enumerate() {
            x[place % width] = value;
            let pushed = if self.is_categorical() {
                let name = names.get(value as usize).filter(|_| !value.is_nan());
                sample.push_label(name.map(String::as_str))
            } else if (place + 1) % width == 0 {
                sample.push_vector(&x)
            } else {
                continue;
            };
            pushed.map_err(|fault| Error::Input(format!("row {}: {fault}", place / width + 1)))?;
        }
        sample.finish()
    }

    /// The set for vectors of `d` coordinates, and the checks of their covariance.
    fn gaussian(
        &self,
        c: f64,
        spread: &Spread,
        d: usize,
    ) -> Result<(GaussianVector, Vec<Contrast>), String> {
        let limit = limits::COORDINATES;
        if !(1..=limit).contains(&d) {
            return Err(format!(
                "the data must have from 1 to {limit} columns of numbers, not {d}"
            ));
        }
        let tested = one_for_each(self.null.as_ref().map_or(d, Vec::len), d, "columns");
        tested.map_err(|fault| format!("`null` {fault}"))?;
        let covariance = spread.rows(d)?;
        let set = GaussianVector::new(&covariance, c).map_err(|cause| cause.to_string())?;
        let contrast = |i: usize, j: usize, sign: f64| {
            let weight = sign * (covariance[i][i] / covariance[j][j]).sqrt();
            let variance =
                covariance[i][i] + weight * (2.0 * covariance[i][j] + weight * covariance[j][j]);
            Contrast {
                pair: [i, j],
                weight,
                sd: variance.sqrt(),
                moments: Moments::default(),
            }
        };
        let mut contrasts = Vec::from_iter((0..d).map(|i| contrast(i, i, 0.0)));
        for i in 0..d {
            for j in (i + 1..d).take(CHECKED_NEIGHBOURS) {
                contrasts.extend([1.0, -1.0].map(|sign| contrast(i, j, sign)));
            }
        }
        Ok((set, contrasts))
    }
}

impl Sample {
    fn new(query: &Query, columns: &[String], keeps_path: bool) -> Result<Self> {
        let (set, names, contrasts): (Box<dyn Region + Send + Sync>, _, _) = match &query.model {
            Model::Categories(set, names) => (
                Box::new(*set),
                names.clone().unwrap_or_default(),
                Vec::new(),
            ),
            Model::Vectors(c, spread, _) => {
                let (set, contrasts) = query
                    .gaussian(*c, spread, columns.len())
                    .map_err(Error::Input)?;
                (Box::new(set), columns.to_vec(), contrasts)
            }
        };
        let (n, sums) = (0.0, vec![0.0; names.len()]);
        Ok(Self {
            query: query.clone(),
            set,
            names,
            totals: Totals { n, sums },
            earlier: Vec::new(),
            contrasts,
            missing: 0,
            keeps_path,
            rows: Vec::new(),
        })
    }

    /// Whether `label` is one of the categories so far.
    pub fn has(&self, label: &str) -> bool {
        self.names.iter().any(|name| name == label)
    }

    /// Adds a category. `None` is missing, and so is `NA` unless it is a listed category.
    pub fn push_label(&mut self, label: Option<&str>) -> Result<(), String> {
        let Some(label) = label.filter(|&label| label != "NA" || self.has(label)) else {
            self.missing += 1;
            return Ok(());
        };
        let known = self.names.iter().position(|name| name == label);
        let category = known.map_or_else(|| self.admit(label), Ok)?;
        self.totals.sums[category] += 1.0;
        self.advance();
        Ok(())
    }

    fn admit(&mut self, label: &str) -> Result<usize, String> {
        // An accent may be typed as a part of its letter, or after it.
        let is_same = |name: &String| name.nfc().eq(label.nfc());
        if let Some(same) = self.names.iter().position(is_same) {
            return Ok(same);
        }
        let (shown, limit) = (excerpt(label, 60), limits::COORDINATES);
        if matches!(self.query.model, Model::Categories(_, Some(_))) {
            return Err(format!("{shown:?} is not one of the `categories`"));
        } else if self.names.len() == limit {
            return Err(format!(
                "there are more than {limit} categories; merge some"
            ));
        }
        let names = self.names.iter().map(String::as_str);
        distinct_names(&Vec::from_iter(names.chain([label])), "category")?;
        self.names.push(label.to_owned());
        self.totals.sums.push(0.0);
        Ok(self.names.len() - 1)
    }

    /// Adds a vector, with a number for each column. One that has a NaN is missing.
    pub fn push_vector(&mut self, x: &[f64]) -> Result<(), String> {
        if x.iter().any(|x| x.is_nan()) {
            self.missing += 1;
            return Ok(());
        } else if let Some(far) = x.iter().find(|x| x.abs() > limits::MAGNITUDE) {
            return Err(format!("{far:e} is not within ±{:e}", limits::MAGNITUDE));
        }
        bounds::regression::add_scaled(&mut self.totals.sums, 1.0, x);
        for own in &mut self.contrasts {
            own.moments
                .push(x[own.pair[0]] + own.weight * x[own.pair[1]]);
        }
        self.advance();
        Ok(())
    }

    fn advance(&mut self) {
        self.totals.n += 1.0;
        if self.totals.n as u64 == 1 << (2 * self.earlier.len()) {
            self.earlier.push(self.totals.clone());
        }
        if self.keeps_path {
            self.add_rows();
        }
    }

    fn add_rows(&mut self) {
        let (set, totals) = (&self.set, &self.totals);
        let tested = (self.query.null.as_ref()).map(|null| set.log_martingale(totals, null));
        let ln = tested.map_or(f64::NAN, |ln| ln.expect("the null has been checked"));
        for (k, sum) in totals.sums.iter().enumerate() {
            let ends = set.interval(totals, self.query.delta, k);
            let numbers = [sum / totals.n, ends.lower, ends.upper];
            self.rows.push((totals.n as u64, k, numbers, ln));
        }
    }

    /// The rows since the last call, unless the sample so far contradicts its covariance. The
    /// answer's table leaves them out.
    pub fn new_rows(&mut self) -> Result<Table> {
        self.check_fit()?;
        let (rows, query) = (std::mem::take(&mut self.rows), &self.query);
        let kind = match query.model {
            Model::Categories(..) => "category",
            Model::Vectors(..) => "column",
        };
        let names = Texts::from_iter(rows.iter().map(|row| &self.names[row.1]));
        let values: Vec<[f64; 3]> = rows.iter().map(|row| row.2).collect();
        let mut table = Table::new("interval")
            .with(kind, names)
            .with("n", rows.iter().map(|row| row.0).collect::<Vec<_>>())
            .with_rows(["estimate", "lower", "upper"], &values);
        if let Some(null) = &query.null {
            let test = |&(_, k, _, ln): &Row| [null[k], ln.exp(), ln, (-ln).exp().min(1.0)];
            let tests: Vec<[f64; 4]> = rows.iter().map(test).collect();
            table = table.with_rows(["null", "e_value", "log_e_value", "p_value"], &tests);
        }
        Ok(table)
    }

    /// The intervals, the last of which are for the whole sample.
    pub fn finish(mut self) -> Result<Answer> {
        if self.totals.n == 0.0 {
            return Err(Error::Input(
                "the data holds no complete observation".to_owned(),
            ));
        } else if !self.keeps_path {
            self.add_rows();
        }
        let (table, query) = (self.new_rows()?, &self.query);
        self.earlier
            .retain(|earlier| 2.0 * earlier.n <= self.totals.n && earlier.n >= 16.0);
        let mut stages = self.earlier.split_off(self.earlier.len().saturating_sub(2));
        stages.push(self.totals);
        let drawing = match Drawing::new(query, &*self.set, &self.names, stages) {
            Err(fault) if query.pair.is_some() => return Err(fault),
            drawing => drawing,
        };
        let missing = counted(self.missing, "incomplete observation");
        let notes = Vec::from_iter((self.missing > 0).then(|| format!("left out {missing}")));
        Ok(Answer {
            table,
            notes,
            drawing,
        })
    }

    fn check_fit(&self) -> Result<()> {
        let Model::Vectors(.., screen) = self.query.model else {
            return Ok(());
        };
        self.contrasts.iter().try_for_each(|contrast| {
            let [first, second] = contrast.pair.map(|k| &self.names[k]);
            let advice = if contrast.weight == 0.0 {
                format!("Give {first:?} a larger variance")
            } else {
                format!("Give a `covariance` with the correlation of {first:?} and {second:?}")
            };
            let misfit = Premise::sd_at_most(contrast.sd).misfit(&contrast.moments);
            screen.judge(misfit, &advice)
        })
    }
}
