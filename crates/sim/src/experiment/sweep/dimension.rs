//! One dimension of a sweep's grid: some keys, and the values that they take together.

use input::config::{Document, KeyPath, Origin, Param, Section, Table, Value, plain};
use input::{Result, limits};
use output::Column;

use super::key::Key;
use super::values;
use super::wording::{self, Wording};

const KEY: Param = Param::required(
    "key",
    "the key to vary, such as \"horizon\", \"arms.gap\" or \"policy.c\"",
);
const NAMES: Param = Param::derived(
    "names",
    "the values themselves",
    "what figures and tables for a paper call each value",
);

/// One `[[sweep]]` table.
pub(in crate::experiment) struct Dimension {
    /// Where the table is.
    table: KeyPath,
    pub(super) keys: Vec<SweptKey>,
    values: Vec<Value>,
    is_range: bool,
    /// Whether an argument has taken the place of the values.
    pub(super) is_replaced: bool,
    /// The values again, as tables hold them.
    column: Column,
    /// The values again, as figures word them.
    wordings: Vec<Wording>,
    /// The user's own wordings.
    names: Option<Vec<String>>,
}

/// A key, and the places in the config that it stands for.
pub(super) struct SweptKey {
    pub key: Key,
    pub places: Vec<KeyPath>,
}

impl Dimension {
    /// Reads one table. `taken` has the places that earlier ones set.
    pub(super) fn read(
        section: &mut Section,
        document: &Document,
        fixed: &[&str],
        taken: &mut Vec<KeyPath>,
    ) -> Result<Self> {
        section.allow([&KEY, &NAMES].into_iter().chain(&values::PARAMS))?;
        let named: Vec<String> = section.get(&KEY)?;
        if named.is_empty() {
            return Err(section.fault(&KEY, "names no key"));
        }
        let mut keys = Vec::new();
        for text in named {
            let key = section.check(&KEY, Key::parse(&text))?;
            if fixed.contains(&key.first()) || ["label", "type", "base"].contains(&key.last()) {
                return Err(section.fault(&KEY, format!("`{}` cannot be swept", key.text)));
            }
            let places = section.check(&KEY, key.places(document.values()))?;
            if taken.len() + places.len() > limits::SWEPT_PLACES {
                let limit = limits::SWEPT_PLACES;
                return Err(section.fault(&KEY, format!("sweeps can set at most {limit} keys")));
            }
            let overlaps = |place: &&KeyPath| taken.iter().any(|other| other.overlaps(place));
            if let Some(place) = places.iter().find(overlaps) {
                return Err(section.fault(&KEY, format!("`{place}` is swept twice")));
            }
            taken.extend(places.iter().cloned());
            keys.push(SweptKey { key, places });
        }
        let mut values = values::read(section, keys[0].key.last())?;
        let mut names: Option<Vec<String>> = section.get_if_given(&NAMES)?;
        if names
            .as_ref()
            .is_some_and(|names| names.len() != values.len())
        {
            let fault = format!("needs one name for each of the {} values", values.len());
            return Err(section.fault(&NAMES, fault));
        }
        let mut places = keys.iter().flat_map(|key| &key.places);
        let argument = places.find(|place| document.is_set_by_argument(place));
        if let Some(value) = argument.and_then(|place| place.find(document.values())) {
            (values, names) = (vec![value.clone()], None);
        }
        Ok(Self {
            table: section.path().clone(),
            is_range: !section.has(&values::VALUES),
            is_replaced: argument.is_some(),
            column: values::column(&values),
            wordings: match &names {
                Some(names) => names.iter().cloned().map(Wording::Parts).collect(),
                None => wording::of(keys[0].key.last(), &values),
            },
            names,
            keys,
            values,
        })
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Its first key, which heads its column in tables.
    pub fn name(&self) -> &str {
        &self.keys[0].key.text
    }

    /// The value at `position`, as text.
    pub fn text(&self, position: usize) -> String {
        plain(&self.values[position])
    }

    /// The value at `position`, as a figure or a paper shows it under the key's name.
    pub fn shown(&self, position: usize) -> &str {
        let (Wording::Whole(text) | Wording::Parts(text)) = &self.wordings[position];
        text
    }

    /// The same where it stands alone, for a key whose name is `title`.
    pub(super) fn caption(&self, title: &str, position: usize) -> String {
        match &self.wordings[position] {
            Wording::Whole(text) => format!("{title} = {text}"),
            Wording::Parts(text) => text.clone(),
        }
    }

    /// The values, if they are all numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        match &self.column {
            Column::Count(counts) => Some(counts.iter().map(|&count| count as f64).collect()),
            Column::Real(reals) => Some(reals.clone()),
            Column::Text(_) => None,
        }
    }

    /// Its name in a figure or a paper.
    pub(super) fn symbol(&self) -> &str {
        let key = &self.keys[0].key;
        match key.last() {
            _ if key.text.ends_with(']') => &key.text,
            "horizon" => "Horizon",
            "arms" => "Arms",
            "budget" => "Budget",
            "gap" => "Gap",
            "delay" => "Delay",
            "batch" => "Batch size",
            "batches" => "Batches",
            "plays" => "Plays",
            _ if key.first() == "delay" => &key.text,
            "count" => "Number of arms",
            "delta" => "δ",
            "eta" => "η",
            "epsilon" => "ε",
            name => name,
        }
    }

    /// Its table, with every value listed.
    pub(super) fn resolved(&self) -> Value {
        let keys = match &self.keys[..] {
            [_] => self.name().into(),
            keys => Vec::from_iter(keys.iter().map(|swept| swept.key.text.clone())).into(),
        };
        let mut table = Table::new();
        table.insert(KEY.name.to_owned(), keys);
        table.insert(values::VALUES.name.to_owned(), self.values.clone().into());
        table.extend((self.names.clone()).map(|names| (NAMES.name.to_owned(), names.into())));
        table.into()
    }

    /// The value at `position`, in each of `rows` rows.
    pub(super) fn column(&self, position: usize, rows: usize) -> Column {
        self.column.select(std::iter::repeat_n(position, rows))
    }

    /// Where its table names the keys.
    pub(super) fn key_path(&self) -> KeyPath {
        self.table.key(KEY.name)
    }

    /// Gives its keys the value at `position` in `document`, which is a variant of `base`.
    pub(super) fn set(
        &self,
        document: &mut Document,
        base: &Document,
        position: usize,
    ) -> Result<()> {
        let source = if self.is_range {
            self.table.key(values::FROM.name)
        } else {
            self.table.key(values::VALUES.name).index(position)
        };
        let is_free = |place: &&KeyPath| !base.is_set_by_argument(place);
        for SweptKey { places, .. } in &self.keys {
            for place in places.iter().filter(is_free) {
                let origin = Origin::Sweep {
                    key: self.key_path(),
                    value: source.clone(),
                    optional: places.len() > 1 && place.find(base.values()).is_none(),
                };
                document.set(place, self.values[position].clone(), origin)?;
            }
        }
        Ok(())
    }
}
