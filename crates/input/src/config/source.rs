//! A config's text, for the faults that point into it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

use toml::Table;
use toml::de::{DeTable, DeValue};

use super::path::KeyPath;
use crate::error::excerpt;
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
    /// Where the text holds each value. Finding that when it is first needed spares every reader
    /// from carrying it.
    spans: OnceLock<Spans>,
}

type Spans = HashMap<KeyPath, Range<usize>>;

impl Source {
    pub fn new(path: PathBuf, text: &str) -> Self {
        Self {
            path,
            text: text.trim_start_matches('\u{feff}').to_owned(),
            spans: OnceLock::new(),
        }
    }

    pub fn parse(&self) -> Result<Table> {
        self.text.parse().map_err(|fault: toml::de::Error| {
            let span = fault.span();
            let culprit = span.clone().and_then(|span| self.text.get(span));
            let cause = culprit.and_then(look_alike).unwrap_or(fault.message());
            let offset = span.map(|span| span.start);
            let word = offset.and_then(|offset| word_at(&self.text, offset));
            let message = match remedy(cause, word.unwrap_or_default()) {
                Some(advice) => format!("not valid TOML: {cause}; {advice}"),
                None => format!("not valid TOML: {cause}"),
            };
            self.fault(offset, &message)
        })
    }

    /// How the text spells the value at `path`.
    pub fn spelling(&self, path: &KeyPath) -> Option<&str> {
        self.text.get(self.spans().get(path)?.clone())
    }

    /// Where the text holds `path`, or else the nearest table around it.
    pub fn offset(&self, path: &KeyPath) -> Option<usize> {
        match self.spans().get(path) {
            Some(span) => Some(span.start),
            None if *path == KeyPath::root() => None,
            None => self.offset(&path.parent()),
        }
    }

    fn spans(&self) -> &Spans {
        self.spans.get_or_init(|| {
            let mut spans = Spans::new();
            if let Ok(root) = DeTable::parse(&self.text) {
                let root = DeValue::Table(root.into_inner());
                collect_spans(&root, &KeyPath::root(), &mut spans);
            }
            spans
        })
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

/// Notes the span of everything inside `value`, which is at `path`.
fn collect_spans(value: &DeValue, path: &KeyPath, spans: &mut Spans) {
    let items = value.as_array().into_iter().flatten().enumerate();
    let items = items.map(|(index, item)| (path.index(index), item));
    let fields = value.as_table().into_iter().flatten();
    for (path, item) in items.chain(fields.map(|(key, item)| (path.key(key.get_ref()), item))) {
        collect_spans(item.get_ref(), &path, spans);
        spans.insert(path, item.span());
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

/// The stretch of a value around `offset`.
fn word_at(text: &str, offset: usize) -> Option<&str> {
    let is_edge = |c: char| c.is_whitespace() || "=[]{}".contains(c);
    let (before, after) = text.split_at_checked(offset)?;
    let start = before.trim_end_matches(|c| !is_edge(c)).len();
    let end = after.find(is_edge).map_or(text.len(), |end| offset + end);
    Some(&text[start..end])
}

/// What to type in place of a common slip, which the parser describes only in terms of its grammar.
fn remedy(cause: &str, word: &str) -> Option<&'static str> {
    let is_number_with =
        |mark| word.contains(mark) && word.chars().all(|c| c == mark || c.is_ascii_digit());
    Some(if cause == "duplicate key" {
        "give a key once, and start each of several tables with double brackets, as in [[policy]]"
    } else if word.contains('\\') {
        "put text that has a backslash in 'single quotes'"
    } else if word.split([',', '-']).any(|part| part.starts_with('.')) {
        "write .5 as 0.5"
    } else if is_number_with('^') {
        "write 10^4 as 1e4"
    } else if is_number_with(',') {
        "write numbers as in 10_000 and 0.5, and a list in [brackets]"
    } else {
        return None;
    })
}
