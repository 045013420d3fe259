//! How to know the totals and footnotes under a table.

use super::cell::Number;
use super::sample::Line;

const TOTALS: [&str; 10] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "somme",
    "totale",
    "suma",
];
/// These may also label a group of observations, but then they recur.
const STATISTICS: [&str; 10] = [
    "count", "mean", "average", "median", "std", "sd", "min", "max", "all", "overall",
];
/// The rest of the words that a spreadsheet adds to a group's label, in the row that sums it up.
const FUNCTIONS: [&str; 7] = [
    "product", "stdev", "stdevp", "stddev", "stddevp", "var", "varp",
];

/// For each last letter of those words, a bit for each letter that comes before it.
const ENDINGS: [u32; 32] = {
    const WORDS: &[[&str; 10]] = &[TOTALS, STATISTICS];
    let (mut endings, mut words) = ([0; 32], WORDS.as_flattened());
    while let [word, rest @ ..] = words {
        if let [.., before, last] = *word.as_bytes() {
            endings[last as usize % 32] |= 1 << (before % 32);
        }
        words = rest;
    }
    endings
};

/// What a row's label says that it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Total,
    /// Such as `North Total`, which may also be an ordinary label.
    Subtotal,
    /// Such as `North Average`, right under the rows labelled `North`.
    GroupStatistic,
    /// By its place in [`STATISTICS`].
    Statistic(usize),
    /// Words and a colon, such as `Source: ...`.
    Footnote,
}

impl Kind {
    #[inline]
    pub fn of(label: &[u8]) -> Option<Self> {
        let label = label.trim_ascii();
        let &[.., before, last] = label else {
            return None;
        };
        let may_be_known = ENDINGS[usize::from(last % 32)] & (1 << (before % 32)) != 0;
        (may_be_known || label.contains(&b':')).then(|| Self::look_up(label))?
    }

    #[inline(never)]
    fn look_up(label: &[u8]) -> Option<Self> {
        let word = label.strip_suffix(b":").unwrap_or(label);
        let word = word.strip_prefix(b"Grand ").unwrap_or(word);
        let is = |known: &&str| word.eq_ignore_ascii_case(known.as_bytes());
        let last_word = word.rsplit(|&byte| byte == b' ').next()?;
        if (TOTALS.iter()).any(|known| last_word.eq_ignore_ascii_case(known.as_bytes())) {
            let is_whole = TOTALS.iter().any(is);
            return Some(if is_whole {
                Self::Total
            } else {
                Self::Subtotal
            });
        } else if !label[0].is_ascii_alphabetic() {
            return None;
        }
        let statistic = STATISTICS.iter().position(is).map(Self::Statistic);
        let is_in_words = |byte: &&u8| byte.is_ascii_alphabetic() || **byte == b' ';
        let rest = &label[label.iter().take_while(is_in_words).count()..];
        statistic.or(matches!(rest, [b':'] | [b':', b' ', ..]).then_some(Self::Footnote))
    }
}

/// What `label` adds to the label `above` it, as `North Average` or `Total North` does to `North`.
#[inline]
pub(super) fn added_words<'a>(label: &'a [u8], above: &[u8]) -> Option<&'a [u8]> {
    // Numbers seldom differ so much in length, so they leave here.
    if label.len() < above.len() + " max".len() || above.is_empty() {
        return None;
    }
    let after = || label.strip_prefix(above)?.strip_prefix(b" ");
    after().or_else(|| label.strip_suffix(above)?.strip_suffix(b" "))
}

/// What a row is if it adds these `words` to its group's label, as far as they tell.
pub(super) fn kind_of_addition(words: &[u8]) -> Option<Kind> {
    let is_function = (FUNCTIONS.iter()).any(|known| words.eq_ignore_ascii_case(known.as_bytes()));
    match Kind::of(words) {
        Some(Kind::Total) => Some(Kind::Subtotal),
        Some(Kind::Statistic(_)) => Some(Kind::GroupStatistic),
        _ => is_function.then_some(Kind::GroupStatistic),
    }
}

/// Whether most of the `lines` that are labelled like subtotals in one of the columns `labels` add
/// up in some column, if there are any. Zeros add up by chance, so they do not count.
pub(super) fn has_subtotals(lines: &[Line], labels: [usize; 2]) -> Option<bool> {
    let is_subtotal = |line: &Line| {
        (labels.iter()).any(|&it| Kind::of(line.text(it).as_bytes()) == Some(Kind::Subtotal))
    };
    let adds_up = |column: usize, reading: fn(Number) -> Option<f64>| {
        let (mut sum, mut votes) = (Sum::default(), 0);
        for line in lines {
            let number = line.cell(column).number();
            if !is_subtotal(line) {
                sum.add(number.and_then(reading).unwrap_or(0.0));
                continue;
            }
            if let Some(number) = number.filter(|it| it.roughly() != 0.0) {
                votes += if sum.is_subtotal(number) { 1 } else { -1 };
            }
            sum.start_group();
        }
        votes > 0
    };
    let mut columns = 0..lines.iter().find(|line| is_subtotal(line))?.width();
    Some(columns.any(|it| adds_up(it, |x| x.with_point) || adds_up(it, |x| x.with_comma)))
}

/// The rows so far that were taken for data, but may sum up the others.
#[derive(Default)]
pub(super) struct Suspects {
    /// For each statistic, and then for footnotes, how many rows it has labelled, and the last.
    labelled: [(u64, u64); STATISTICS.len() + 1],
    /// Under a first column of numbers, the first of the latest rows that start with a word.
    pub stray: Option<u64>,
}

impl Suspects {
    pub fn add(&mut self, kind: Kind, row: u64) {
        let place = match kind {
            Kind::Statistic(place) => place,
            _ => STATISTICS.len(),
        };
        self.labelled[place] = (self.labelled[place].0 + 1, row);
    }

    /// The first that the rest of the table has not cleared.
    pub fn first(&self) -> Option<u64> {
        let lone = self.labelled.iter().filter(|(count, _)| *count == 1);
        lone.map(|&(_, row)| row).chain(self.stray).min()
    }
}

/// What it takes to know a total or a mean by its arithmetic.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sum {
    total: f64,
    /// The total at the last subtotal.
    at_subtotal: f64,
    /// The total and the count after the last row of data that added words to its group's label.
    at_addition: (f64, u64),
    size: f64,
    pub count: u64,
    /// The least and the greatest of the numbers.
    range: (f64, f64),
    /// How many of the numbers were not 0.
    pub terms: u64,
    last: f64,
}

impl Sum {
    #[inline]
    pub fn add(&mut self, value: f64) {
        if self.count == 0 {
            self.range = (value, value);
        } else if value < self.range.0 {
            self.range.0 = value;
        } else if value > self.range.1 {
            self.range.1 = value;
        }
        self.count += 1;
        self.total += value;
        self.size += value.abs();
        self.terms += u64::from(value != 0.0);
        self.last = value;
    }

    /// Whether `number` is the sum so far, which may be one of rounded numbers.
    pub fn is(&self, number: Number) -> bool {
        is_near(number, self.total)
    }

    /// As [`is`](Self::is), or for the numbers since the last subtotal.
    pub fn is_subtotal(&self, number: Number) -> bool {
        is_near(number, self.total - self.at_subtotal) || self.is(number)
    }

    /// Whether `number` is the sum or the mean of the numbers since the last addition, which are
    /// several and not all alike.
    pub fn sums_up_group(&self, number: Number) -> bool {
        let count = self.count.saturating_sub(self.at_addition.1) as f64;
        let total = self.total - self.at_addition.0;
        count > 1.0
            && total != count * self.last
            && (is_near(number, total) || is_near(number, total / count))
    }

    pub fn start_group(&mut self) {
        self.at_subtotal = self.total;
    }

    /// Marks the row of an addition, whose `number` is about to be added.
    pub fn pass_addition(&mut self, number: Option<Number>) {
        let total = self.total + number.map_or(0.0, Number::roughly);
        self.at_addition = (total, self.count + u64::from(number.is_some()));
    }

    /// Whether the last number is the mean of the others, which vary and are at least `least`.
    pub fn ends_in_mean(&self, least: u64) -> bool {
        let (low, high) = self.range;
        let mean = (self.total - self.last) / (self.count as f64 - 1.0);
        self.count > least
            && low < self.last
            && self.last < high
            && (self.last - mean).abs() <= 1e-3 * (high - low).min(2.0 * mean.abs())
    }

    /// Whether the last number is the sum of the others, which are positive and at least `least`.
    pub fn ends_in_total(&self, least: u64) -> bool {
        self.terms > least
            && self.total == self.size
            && (self.size - 2.0 * self.last).abs() <= 1e-9 * self.size
    }
}

fn is_near(number: Number, sum: f64) -> bool {
    let mut readings = number.with_point.into_iter().chain(number.with_comma);
    readings.any(|value| (value - sum).abs() <= 1e-3 * sum.abs())
}
