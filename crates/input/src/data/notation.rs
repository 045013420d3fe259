//! Which mark is decimal in a column of numbers.

use super::cell::Number;
use super::options::{DECIMAL, Options, Separator, THOUSANDS};

/// What some numbers show about the way they are written. Pairs are for the point and the comma.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    /// Some number can be read only with this decimal mark, as `0,5` and `1.250.300` with a comma.
    is_decimal: [bool; 2],
    /// Such a number also holds the other mark, which then sets off thousands.
    has_groups: bool,
    /// Whole numbers other than 0, which is how 900 would be written beside `1.234` for 1234.
    has_wholes: bool,
    has_percentages: bool,
}

impl Evidence {
    pub fn learn(&mut self, text: &str, number: Number) {
        match (number.with_point, number.with_comma) {
            (Some(_), Some(_)) => self.has_wholes |= number.whole().is_some_and(|x| x != 0.0),
            (with_point, _) => {
                self.is_decimal[usize::from(with_point.is_none())] = true;
                self.has_groups |= text.contains(if with_point.is_some() { ',' } else { '.' });
            }
        }
        self.has_percentages |= number.is_percentage;
    }

    fn decimal(&self) -> Option<char> {
        match self.is_decimal {
            [true, false] => Some('.'),
            [false, true] => Some(','),
            _ => None,
        }
    }
}

/// How one column's numbers are read.
#[derive(Debug)]
pub(super) struct Notation {
    own: Evidence,
    /// The decimal mark to go by if the column shows none.
    usual: Option<char>,
    /// The decimal mark that was given, or that a value has depended on.
    settled: Option<char>,
    /// For this many more numbers, a whole one overturns the usual mark.
    on_trial: usize,
}

impl Notation {
    /// `unseen` more rows would have been sampled, had they come.
    pub fn new(
        own: Evidence,
        table: Evidence,
        unseen: usize,
        separator: Separator,
        options: &Options,
    ) -> Self {
        let usual = match (table.is_decimal, separator) {
            // Semicolons come from places that write 1,5.
            ([false, false], Separator::SEMICOLON) => (!own.has_wholes).then_some(','),
            ([false, false], _) => (!own.has_wholes).then_some('.'),
            _ => table.decimal(),
        };
        let is_given = options.decimal.or(options.thousands).is_some();
        let is_guess = !is_given && table.is_decimal == [false; 2];
        Self {
            own,
            usual,
            settled: options.decimal,
            on_trial: if is_guess { unseen } else { 0 },
        }
    }

    /// The value of a bare number that says nothing new about the column, as nearly all cells are.
    #[inline]
    pub fn plain_value(&self, cell: &[u8]) -> Option<f64> {
        let mut copy = [0; 32];
        let cell = match (cell, self.settled.or(self.own.decimal())) {
            _ if self.own.has_percentages || self.on_trial > 0 => return None,
            (&[digit @ b'0'..=b'9'], _) => return Some(f64::from(digit - b'0')),
            (_, Some('.')) => cell,
            _ if cell.contains(&b'.') || cell.ends_with(b",") => return None,
            (_, None) => cell,
            _ => {
                let copy = copy.get_mut(..cell.len())?;
                for (to, &from) in copy.iter_mut().zip(cell) {
                    *to = if from == b',' { b'.' } else { from };
                }
                copy
            }
        };
        (fast_float2::parse(cell).ok()).filter(|value: &f64| value.is_finite())
    }

    /// The value of the `number` that is written as `text`, or else why it has no certain one.
    pub fn value(&mut self, text: &str, number: Number, options: &Options) -> Result<f64, String> {
        self.own.learn(text, number);
        let advice = |mark: char| {
            let [decimal, thousands] =
                [DECIMAL, THOUSANDS].map(|key| options.setting(&key, mark.to_string()));
            format!("give {decimal} or {thousands}")
        };
        if self.on_trial > 0 && self.own.has_wholes && self.own.is_decimal == [false; 2] {
            self.usual = None;
            if let Some(advice) = self.settled.map(advice) {
                return Err(format!(
                    "is whole, so the numbers above it could have a thousands separator; {advice}"
                ));
            }
        }
        self.on_trial = self.on_trial.saturating_sub(1);
        let has_two_readings =
            (number.with_point.zip(number.with_comma)).is_some_and(|(a, b)| a != b);
        if has_two_readings && self.settled.is_none() {
            let mark = if text.contains('.') { '.' } else { ',' };
            self.settled = self.settle(mark, options);
            if self.settled.is_none() {
                let advice = advice(mark);
                return Err(format!(
                    "could have a decimal mark or a thousands separator; {advice}"
                ));
            }
        }
        let value = match self.settled {
            Some('.') => number.with_point,
            Some(_) => number.with_comma,
            None => Some(number.roughly()),
        };
        let Some(value) = value else {
            let decimal = options.name(&DECIMAL);
            return Err(format!(
                "does not fit the column's decimal mark; mend it, or give the right mark with {decimal}"
            ));
        };
        if self.own.has_percentages && !number.is_percentage && value.abs() > 1.0 {
            let fault = "has no % sign, but other numbers in the column have one; write them alike";
            return Err(fault.to_owned());
        }
        Ok(value)
    }

    /// The decimal mark of a column with a number such as `1,234`, whose mark is `mark`.
    fn settle(&self, mark: char, options: &Options) -> Option<char> {
        match self.own.is_decimal {
            // The user has named some other thousands separator.
            _ if options.thousands.is_some() => Some(mark),
            [false, false] => self.usual.filter(|&usual| usual == mark),
            _ => (self.own.decimal()).filter(|&shown| shown == mark || self.own.has_groups),
        }
    }
}
