//! Reading one table of a config through its declared parameters.

use std::any::Any;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use toml::{Table, Value};

use super::spelling::{advice, nearest, place_of, same_name};
use super::{Document, Fallback, KeyPath, Origin, Param, Setting, plain};
use crate::{Error, Result};

/// A reader of one table, which records the value that each key resolved to.
///
/// No key is ever ignored: [`allow`](Self::allow) refuses those that are unknown, and
/// [`finish`](Self::finish) those that nothing read.
#[derive(Debug)]
pub struct Section<'a> {
    document: &'a Document,
    path: KeyPath,
    given: &'a Table,
    inherited: Table,
    allowed: Vec<&'static str>,
    allowed_outside: Vec<&'static str>,
    resolved: Table,
    changes: Vec<String>,
    notes: Vec<String>,
}

impl<'a> Section<'a> {
    /// The top level of `document`.
    pub fn root(document: &'a Document) -> Self {
        Self::new(document, KeyPath::root(), document.values(), Vec::new())
    }

    fn new(
        document: &'a Document,
        path: KeyPath,
        given: &'a Table,
        allowed_outside: Vec<&'static str>,
    ) -> Self {
        Self {
            document,
            path,
            given,
            inherited: Table::new(),
            allowed: Vec::new(),
            allowed_outside,
            resolved: Table::new(),
            changes: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Refuses any key that is neither in `params` nor read already.
    pub fn allow<'p>(&mut self, params: impl IntoIterator<Item = &'p Param>) -> Result<()> {
        self.allow_or_place(params, |_| None)
    }

    /// As [`allow`](Self::allow), where `place` says where a key belongs, if it knows.
    pub fn allow_or_place<'p>(
        &mut self,
        params: impl IntoIterator<Item = &'p Param>,
        place: impl FnOnce(&str) -> Option<String>,
    ) -> Result<()> {
        params.into_iter().for_each(|param| self.admit(param));
        (self.stray(false)).map_or(Ok(()), |key| Err(self.unknown(key, place(key))))
    }

    fn unknown(&self, key: &str, place: Option<String>) -> Error {
        let advice = if self.allowed_outside.contains(&key) {
            "it belongs to the top level, so move it above the first [section]".to_owned()
        } else {
            place.unwrap_or_else(|| advice(key, &self.allowed))
        };
        self.key_fault(key, format!("unknown key; {advice}"))
    }

    /// Whether the config gives `param`.
    pub fn has(&self, param: &Param) -> bool {
        self.value(param).is_some()
    }

    /// Whether the config gives `param` as a table.
    pub fn is_table(&self, param: &Param) -> bool {
        self.given.get(param.name).is_some_and(Value::is_table)
    }

    /// Whether the config gives `param` as this `name`, however it is spelt.
    pub fn names(&self, param: &Param, name: &str) -> bool {
        (self.value(param).and_then(Value::as_str)).is_some_and(|typed| same_name(typed, name))
    }

    /// Refuses the table unless it gives `param`, whose words may suit it better than its reader's.
    pub fn require(&self, param: &Param) -> Result<()> {
        (self.value(param).map(drop)).ok_or_else(|| self.missing(param))
    }

    /// How many keys the config gives in this table itself.
    pub fn keys_given(&self) -> usize {
        self.given.len()
    }

    /// Lets `earlier` stand in for the keys that are not given. Those of its keys that nothing
    /// reads are no fault.
    pub fn inherit(&mut self, earlier: Table) {
        self.inherited = earlier;
    }

    /// The value of a required key, or of one with a fixed default.
    pub fn get<T: Setting>(&mut self, param: &Param) -> Result<T> {
        self.get_or(param, None)
    }

    /// The value of a key whose default depends on the rest of the config.
    /// With no `default`, it is read as by [`get`](Self::get).
    pub fn get_or<T: Setting>(&mut self, param: &Param, default: Option<T>) -> Result<T> {
        let default = default.as_ref().map(T::resolved);
        let value = self.resolve(param, default, &|value| Ok(T::read(value)?.resolved()))?;
        self.check(param, T::read(&value))
    }

    /// The value of a key that has no default and may be left out.
    pub fn get_if_given<T: Setting>(&mut self, param: &Param) -> Result<Option<T>> {
        self.has(param).then(|| self.get(param)).transpose()
    }

    /// Text that is to be shown, with each stretch of white space made one space.
    pub fn line(&mut self, param: &Param) -> Result<String> {
        let text: String = self.get(param)?;
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if line.is_empty() || line.contains(char::is_control) {
            return Err(self.fault(param, "must be visible text"));
        }
        Ok(line)
    }

    /// A given number as the file spells it, with its trailing zeros.
    pub fn as_written(&self, param: &Param) -> String {
        let spelling = self.document.spelling(&self.path.key(param.name));
        match (self.given.get(param.name), spelling) {
            (Some(Value::Float(_)), Some(spelling)) => spelling.to_owned(),
            (given, _) => given.map(plain).unwrap_or_default(),
        }
    }

    /// A count from 1 to `limit`.
    pub fn count(&mut self, param: &Param, limit: u64) -> Result<u64> {
        match self.get(param)? {
            count if (1..=limit).contains(&count) => Ok(count),
            count => Err(self.fault(param, format!("must be from 1 to {limit:e}, not {count}"))),
        }
    }

    /// The option that the key names, in any letter case and with any hyphens or underscores.
    /// `derived` is the default of a key that has no fixed one.
    pub fn choice<T: Copy>(
        &mut self,
        param: &Param,
        derived: Option<&str>,
        options: &[(&str, T)],
    ) -> Result<T> {
        let names = Vec::from_iter(options.iter().map(|option| option.0));
        Ok(options[self.place_among(param, derived, &names)?].1)
    }

    fn place_among(
        &mut self,
        param: &Param,
        derived: Option<&str>,
        names: &[&str],
    ) -> Result<usize> {
        let find = |value: &Value| place_of(param.name, &String::read(value)?, names);
        let spell = |value: &Value| Ok(names[find(value)?].into());
        let value = self.resolve(param, derived.map(Value::from), &spell)?;
        self.check(param, find(&value))
    }

    /// A table of numbers whose names the user chooses, which may be left out. `is_used` says whether
    /// a name has any effect, or why it is not allowed. Each number is part of the default label.
    pub fn named_numbers<E: Display>(
        &mut self,
        param: &Param,
        is_used: impl Fn(&str) -> std::result::Result<bool, E>,
    ) -> Result<Vec<(String, f64)>> {
        let given = match self.value(param) {
            None => return Ok(Vec::new()),
            Some(Value::Table(given)) => given.clone(),
            Some(_) => return Err(self.fault(param, format!("must be a table: {}", param.doc))),
        };
        let (mut numbers, mut resolved) = (Vec::new(), Table::new());
        for (name, value) in given {
            let path = self.path.key(param.name).key(&name);
            let origin = self.document.origin(&path);
            if !is_used(&name).map_err(|cause| self.document.key_fault(&path, cause))? {
                if matches!(origin, Some(Origin::Sweep { optional: true, .. })) {
                    continue;
                }
                return Err(self.document.key_fault(&path, "is not used; remove it"));
            }
            let number = f64::read(&value).map_err(|cause| self.document.fault(&path, cause))?;
            if !matches!(origin, Some(Origin::Sweep { .. })) {
                self.changes.push(format!("{name} = {}", plain(&value)));
            }
            resolved.insert(name.clone(), number.resolved());
            numbers.push((name, number));
        }
        self.resolved.insert(param.name.to_owned(), resolved.into());
        Ok(numbers)
    }

    /// How many [`tables`](Self::tables) there are under `param`, without reading them.
    pub fn count_tables(&self, param: &Param, limit: usize) -> Result<usize> {
        let found = match (self.given.get(param.name), param.default) {
            (None, Fallback::Required) => return Err(self.missing(param)),
            (None, _) => return Ok(0),
            (Some(given), _) => given.as_array().map_or(1, Vec::len),
        };
        if !(1..=limit).contains(&found) {
            return Err(self.fault(param, format!("give from 1 to {limit}, not {found}")));
        }
        Ok(found)
    }

    /// Reads each table under `param` with `read`. `[key]` is one table, and `[[key]]` several.
    pub fn tables<T>(
        &mut self,
        param: &Param,
        limit: usize,
        mut read: impl FnMut(&mut Section<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut results = Vec::new();
        self.each_table(param, limit, &mut |section| {
            read(section).map(|one| results.push(one))
        })?;
        Ok(results)
    }

    fn each_table(
        &mut self,
        param: &Param,
        limit: usize,
        read: &mut dyn FnMut(&mut Section<'a>) -> Result<()>,
    ) -> Result<()> {
        if self.count_tables(param, limit)? == 0 {
            return Ok(());
        }
        let (name, mut resolved) = (param.name, Vec::new());
        for (path, item) in self.path.key(name).items(&self.given[name]) {
            let Value::Table(given) = item else {
                return Err(self.fault(param, format!("must be a table: {}", param.doc)));
            };
            let mut section = Self::new(self.document, path, given, self.allowed.clone());
            read(&mut section)?;
            self.notes.append(&mut section.notes);
            resolved.push(Value::Table(section.finish()?));
        }
        let resolved = match self.given[name] {
            Value::Array(_) => Value::Array(resolved),
            _ => resolved.remove(0),
        };
        self.resolved.insert(name.to_owned(), resolved);
        Ok(())
    }

    /// Blames `param` if `result` is an error, such as a constructor's.
    pub fn check<T>(&self, param: &Param, result: Result<T, impl Display>) -> Result<T> {
        result.map_err(|cause| self.fault(param, cause))
    }

    /// An error that points at `param`, or at this table if the key is absent.
    pub fn fault(&self, param: &Param, message: impl Display) -> Error {
        self.document.fault(&self.path.key(param.name), message)
    }

    /// An error that points at this table.
    pub fn fault_here(&self, message: impl Display) -> Error {
        self.document.fault(&self.path, message)
    }

    /// The config that this table is in.
    pub fn document(&self) -> &'a Document {
        self.document
    }

    /// Where this table is.
    pub fn path(&self) -> &KeyPath {
        &self.path
    }

    /// Where the data file that the config calls `name` is, as in [`Document::locate`].
    pub fn locate(&self, name: &str) -> PathBuf {
        self.document.locate(name)
    }

    /// What `make` reads from a data file, once for all the cells of a sweep. `key` must hold every
    /// setting that the result depends on.
    pub fn once<T: Any + Send + Sync>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        self.document.once(key, make)
    }

    /// Keeps a sentence about the input that is to be printed with the results.
    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// The notes of this table and those inside it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Every key read so far, with its value or default.
    pub fn resolved(&self) -> &Table {
        &self.resolved
    }

    /// `title`, followed by the settings read so far that are not their defaults.
    pub fn default_label(&self, title: &str) -> String {
        match self.changes.as_slice() {
            [] => title.to_owned(),
            changes => format!("{title} ({})", changes.join(", ")),
        }
    }

    /// Forgets the settings read so far, for the purpose of [`default_label`](Self::default_label).
    pub fn start_label(&mut self) {
        self.changes.clear();
    }

    /// The resolved table, once every given key has been read.
    pub fn finish(self) -> Result<Table> {
        match self.stray(true) {
            Some(key) => Err(self.key_fault(key, "has no effect with these settings; remove it")),
            None => Ok(self.resolved),
        }
    }

    fn value(&self, param: &Param) -> Option<&Value> {
        (self.given.get(param.name)).or_else(|| self.inherited.get(param.name))
    }

    /// The value that is given, or else the default. It records what `spell` makes of it.
    fn resolve(
        &mut self,
        param: &Param,
        derived: Option<Value>,
        spell: &dyn Fn(&Value) -> Result<Value, String>,
    ) -> Result<Value> {
        let default = derived.or_else(|| param.fixed_default());
        let value = self.value(param).or(default.as_ref()).cloned();
        let value = value.ok_or_else(|| self.missing(param))?;
        let spelt = self.check(param, spell(&value))?;
        self.record(param, spelt, default.and_then(|value| spell(&value).ok()));
        Ok(value)
    }

    fn record(&mut self, param: &Param, value: Value, default: Option<Value>) {
        let is_swept = || matches!(self.origin(param.name), Some(Origin::Sweep { .. }));
        if default.as_ref() != Some(&value)
            && !is_swept()
            && !self.resolved.contains_key(param.name)
        {
            self.changes.push(match &value {
                Value::Boolean(true) => param.symbol.to_owned(),
                value => format!("{} = {}", param.symbol, plain(value)),
            });
        }
        self.admit(param);
        self.resolved.insert(param.name.to_owned(), value);
    }

    fn admit(&mut self, param: &Param) {
        if !self.allowed.contains(&param.name) {
            self.allowed.push(param.name);
        }
    }

    /// The error for a key that must be given, and is not.
    pub fn missing(&self, param: &Param) -> Error {
        let Param { name, doc, .. } = param;
        let keys = self.given.keys().map(String::as_str);
        match nearest(name, keys.filter(|key| !self.allowed.contains(key))) {
            Some(key) => self.key_fault(key, format!("unknown key; did you mean `{name}`?")),
            None => self.fault_here(format!("`{name}` is missing; add it: {doc}")),
        }
    }

    /// A given key that may not be ignored, and that is not allowed or, `at_the_end`, not read.
    fn stray(&self, at_the_end: bool) -> Option<&'a str> {
        let expected = |key| match at_the_end {
            true => self.resolved.contains_key(key),
            false => self.allowed.contains(&key),
        };
        let is_optional =
            |key| matches!(self.origin(key), Some(Origin::Sweep { optional: true, .. }));
        let mut keys = self.given.keys().map(String::as_str);
        keys.find(|&key| !expected(key) && !is_optional(key))
    }

    fn origin(&self, key: &str) -> Option<&Origin> {
        self.document.origin(&self.path.key(key))
    }

    fn key_fault(&self, key: &str, message: impl Display) -> Error {
        self.document.key_fault(&self.path.key(key), message)
    }
}
