//! A config's text, for the faults that point into it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table};

use super::path::{KeyPath, Step};
use crate::error::excerpt;
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
    /// Found when first needed.
    spellings: OnceLock<HashMap<KeyPath, String>>,
}

impl Source {
    pub fn new(path: PathBuf, text: &str) -> Self {
        Self {
            path,
            text: text.trim_start_matches('\u{feff}').to_owned(),
            spellings: OnceLock::new(),
        }
    }

    pub fn parse(&self) -> Result<Table> {
        self.text.parse().map_err(|fault: toml::de::Error| {
            let span = fault.span();
            let culprit = span.clone().and_then(|span| self.text.get(span));
            let cause = culprit.and_then(look_alike).unwrap_or(fault.message());
            let offset = span.map(|span| span.start);
            self.fault(offset, &format!("not valid TOML: {cause}"))
        })
    }

    /// How the text spells the real number at `path`.
    pub fn spelling(&self, path: &KeyPath) -> Option<&str> {
        let spellings = self.spellings.get_or_init(|| {
            let mut spellings = HashMap::new();
            if let Ok(root) = DeTable::parse(&self.text) {
                let root = DeValue::Table(root.into_inner());
                collect_spellings(&root, KeyPath::root(), &mut spellings);
            }
            spellings
        });
        spellings.get(path).map(String::as_str)
    }

    /// Where the text holds `path`, or else the nearest table around it.
    /// Parsing again on a fault spares every reader from carrying spans.
    pub fn offset(&self, path: &KeyPath) -> Option<usize> {
        let root = DeTable::parse(&self.text).ok()?;
        let root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
        let (mut node, mut offset) = (&root, None);
        for step in &path.0 {
            let child = match step {
                Step::Key(key) => node.get_ref().get(key.as_str()),
                Step::Index(index) => node.get_ref().get(*index),
            };
            let Some(child) = child else { break };
            (node, offset) = (child, Some(child.span().start));
        }
        offset
    }

    /// An error that quotes the line at `offset`.
    pub fn fault(&self, offset: Option<usize>, message: &str) -> Error {
        const QUOTED_CHARS: usize = 100;
        let file = self.path.display();
        let Some(before) = offset.and_then(|offset| self.text.get(..offset)) else {
            return Error::Input(format!("{file}: {message}"));
        };
        let line = before.matches('\n').count() + 1;
        let text = self.text.lines().nth(line - 1).unwrap_or_default();
        let quote = excerpt(text, QUOTED_CHARS);
        Error::Input(format!("{file}:{line}: {message}\n{line:>5} | {quote}"))
    }
}

fn collect_spellings(value: &DeValue, path: KeyPath, spellings: &mut HashMap<KeyPath, String>) {
    match value {
        DeValue::Float(number) => drop(spellings.insert(path, number.as_str().to_owned())),
        DeValue::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                collect_spellings(item.get_ref(), path.index(index), spellings);
            }
        }
        DeValue::Table(table) => {
            for (key, item) in table {
                collect_spellings(item.get_ref(), path.key(key.get_ref()), spellings);
            }
        }
        _ => {}
    }
}

/// Names a character that pasting from a paper brings in, and that a quoted line would not reveal.
fn look_alike(text: &str) -> Option<&'static str> {
    text.chars().find_map(|c| match c {
        '“' | '”' | '‘' | '’' => Some("it has a curly quote; type a straight one"),
        '−' | '–' => Some("it has a typeset minus; type a hyphen"),
        _ if c.is_whitespace() && !c.is_ascii() => Some("it has a special space; type a plain one"),
        _ => None,
    })
}
