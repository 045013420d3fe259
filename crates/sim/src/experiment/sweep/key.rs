//! The keys that a sweep names, and the places in a config that they stand for.

use input::config::{KeyPath, Table as Settings, Value, choose};

/// A key as a sweep writes it, such as `horizon`, `policy.c` or `arms.means[2]`.
pub(super) struct Key {
    pub text: String,
    /// Each name, with the position that follows it, from 0.
    parts: Vec<(String, Option<usize>)>,
}

impl Key {
    pub fn parse(text: &str) -> Result<Self, String> {
        let part = |part: &str| {
            let (name, index) = match part.split_once('[') {
                None => (part, None),
                Some((name, rest)) => {
                    let number: usize = rest.strip_suffix(']')?.parse().ok()?;
                    (name, Some(number.checked_sub(1)?))
                }
            };
            let is_bare = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
            (!name.is_empty() && name.chars().all(is_bare)).then(|| (name.to_owned(), index))
        };
        let text = text.trim();
        let parts = text.split('.').map(part).collect::<Option<_>>();
        let parts = parts.ok_or_else(|| {
            format!(
                "{text:?} is not a key; write it like \"horizon\", \"policy.c\" or \"arms.means[2]\", counting from 1"
            )
        })?;
        let text = text.to_owned();
        Ok(Self { text, parts })
    }

    /// The top-level key that it is, or is inside.
    pub fn first(&self) -> &str {
        &self.parts[0].0
    }

    /// Its last name.
    pub fn last(&self) -> &str {
        &self.parts[self.parts.len() - 1].0
    }

    /// Where it is in `config`. A list of tables that is given no position stands for them all.
    pub fn places(&self, config: &Settings) -> Result<Vec<KeyPath>, String> {
        let mut tables = vec![(KeyPath::root(), config)];
        let ((last, last_index), outer) = self.parts.split_last().expect("a key has a name");
        for (name, index) in outer {
            // Only some policies have a table such as `parameters`, and the rest are left alone.
            if tables.iter().any(|(_, table)| table.contains_key(name)) {
                tables.retain(|(_, table)| table.contains_key(name));
            }
            let mut inner = Vec::new();
            for (path, table) in tables {
                let (path, value) = child(&path, table, name, *index)?;
                for (path, item) in path.items(value) {
                    let fault = || format!("`{path}` is not a table, so it has no keys");
                    let table = item.as_table().ok_or_else(fault)?;
                    inner.push((path, table));
                }
            }
            tables = inner;
        }
        let place = |(path, table): (KeyPath, &Settings)| match last_index {
            None => Ok(path.key(last)),
            Some(_) => Ok(child(&path, table, last, *last_index)?.0),
        };
        tables.into_iter().map(place).collect()
    }
}

/// What `table`, which is at `path`, holds under `name`, or at `index` of that.
fn child<'a>(
    path: &KeyPath,
    table: &'a Settings,
    name: &str,
    index: Option<usize>,
) -> Result<(KeyPath, &'a Value), String> {
    let keys = table.iter().map(|entry| (entry.0.as_str(), entry));
    let (name, value) = choose("key", name, keys)?;
    let path = path.key(name);
    match (index, value) {
        (None, _) | (Some(0), Value::Table(_)) => Ok((path, value)),
        (Some(index), _) => {
            let path = path.index(index);
            let item = value.get(index);
            let item = item.ok_or_else(|| format!("the config has no `{path}`"))?;
            Ok((path, item))
        }
    }
}
