//! The registry as a manual: plain text for `sim list`, and Markdown for docs/reference.md.

use analyses::region;
use catalog::{Catalog, bound, policy, rule};
use input::config::{Fallback, Param, choose, same_name};
use input::{Error, Result};

use crate::experiment;
use crate::registry::Registry;

const WIDTH: usize = 100;

/// A catalog without its builders.
struct Chapter<'a> {
    heading: &'static str,
    preface: &'static str,
    shared: &'a [Param],
    items: Vec<Item<'a>>,
}

struct Item<'a> {
    name: &'static str,
    title: &'static str,
    formula: String,
    /// What tells it from the others in an index: its source, or else its first sentence.
    gist: String,
    paper: Option<&'static str>,
    params: &'a [Param],
}

impl<'a> Chapter<'a> {
    fn new<B: ?Sized>(
        catalog: &'a Catalog<B>,
        heading: &'static str,
        preface: &'static str,
        shared: &'a [Param],
    ) -> Self {
        let items = catalog.entries().iter().map(|entry| Item {
            name: entry.name,
            title: entry.title,
            formula: entry.formula.to_owned(),
            gist: (entry.paper.map(str::to_owned)).unwrap_or_else(|| first_sentence(entry.formula)),
            paper: entry.paper,
            params: &entry.params,
        });
        Self {
            heading,
            preface,
            shared,
            items: items.collect(),
        }
    }
}

impl Registry {
    fn chapters(&self) -> Vec<Chapter<'_>> {
        let mut bounds = Chapter::new(&self.bounds, "Bounds", bound::NOTATION, &[]);
        for (item, entry) in bounds.items.iter_mut().zip(self.bounds.entries()) {
            item.formula = format!("{} {}", entry.build.promise(), entry.formula);
            item.gist = first_sentence(&item.formula);
        }
        let mut families = Chapter::new(
            &self.families,
            "Families",
            "The key `family`: what a policy assumes.",
            &[],
        );
        let regions = region::FAMILIES.into_iter().zip(region::DESCRIPTIONS);
        families
            .items
            .extend(regions.map(|(name, (title, formula, params))| Item {
                name,
                title,
                formula: formula.to_owned(),
                gist: first_sentence(formula),
                paper: None,
                params,
            }));
        vec![
            Chapter::new(
                &self.experiments,
                "Experiments",
                "The top level of a config.",
                &experiment::SHARED,
            ),
            Chapter::new(
                &self.arms,
                "Arms",
                "The key `distribution` in `[arms]`.",
                &catalog::arms::SHARED,
            ),
            Chapter::new(&self.policies, "Policies", policy::NOTATION, &policy::KEYS),
            Chapter::new(
                &self.rules,
                "Best-arm rules",
                rule::NOTATION,
                &policy::SHARED,
            ),
            Chapter::new(
                &self.budget_rules,
                "Fixed-budget rules",
                rule::BUDGET_NOTATION,
                &policy::SHARED,
            ),
            bounds,
            families,
        ]
    }

    /// The name of every type, once.
    pub(crate) fn type_names(&self) -> Vec<&'static str> {
        let items = self.chapters().into_iter().flat_map(|own| own.items);
        let mut names: Vec<_> = items.map(|item| item.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The formula and keys of each entry called `name`, or else an index of one line for each entry.
    pub fn listing(&self, name: Option<&str>) -> Result<String> {
        let mut chapters = self.chapters();
        let Some(name) = name else {
            let index = String::from_iter(chapters.iter().map(Chapter::index));
            return Ok(index + "`sim list TYPE` gives a type's formula, its source and its keys.\n");
        };
        let names = self.type_names().into_iter().map(|name| (name, ()));
        choose("type", name, names).map_err(Error::Input)?;
        for chapter in &mut chapters {
            chapter.items.retain(|item| same_name(item.name, name));
        }
        chapters.retain(|chapter| !chapter.items.is_empty());
        let texts: Vec<_> = chapters.iter().map(Chapter::text).collect();
        Ok(texts.join("\n"))
    }

    /// The whole registry as a Markdown page.
    pub fn markdown(&self) -> String {
        let chapters: String = self.chapters().iter().map(Chapter::markdown).collect();
        format!(
            "# Reference\n\nEvery type that a config can name, with its keys. \
             `sim list --markdown > docs/reference.md` writes this page.\n{chapters}"
        )
    }
}

impl Item<'_> {
    /// Its title and as much of its gist as fits in `room` characters.
    fn in_brief(&self, room: usize) -> String {
        let whole = format!("{}. {}", self.title, self.gist);
        match &textwrap::wrap(&whole, room - 2)[..] {
            [line, _, ..] => format!("{line} …"),
            _ => whole,
        }
    }
}

impl Chapter<'_> {
    fn index(&self) -> String {
        let names = self.items.iter().map(|item| item.name.len());
        let width = names.max().unwrap_or(0).min(WIDTH / 3);
        let room = WIDTH - width - 4;
        let line = |item: &Item| format!("  {:<width$}  {}\n", item.name, item.in_brief(room));
        let lines = String::from_iter(self.items.iter().map(line));
        format!("{}\n{lines}\n", self.heading.to_uppercase())
    }

    fn text(&self) -> String {
        let mut text = format!("{}\n", self.heading.to_uppercase());
        text += &wrapped("  ", self.preface);
        text += &params_text(self.shared);
        for item in &self.items {
            text += &format!("\n  {}: {}\n", item.name, item.title);
            for line in [item.formula.as_str()].into_iter().chain(item.paper) {
                text += &wrapped("    ", line);
            }
            text += &params_text(item.params);
        }
        text
    }

    fn markdown(&self) -> String {
        let mut text = format!("\n## {}\n\n{}\n", self.heading, self.preface);
        text += &params_markdown(self.shared);
        for item in &self.items {
            text += &format!(
                "\n### `{}`\n\n{}. {}\n",
                item.name, item.title, item.formula
            );
            text.extend(item.paper.map(|paper| format!("\nSource: {paper}\n")));
            text += &params_markdown(item.params);
        }
        text
    }
}

fn first_sentence(text: &str) -> String {
    let end = text.find(". ").map_or(text.len(), |at| at + 1);
    text[..end].to_owned()
}

fn wrapped(first_indent: &str, text: &str) -> String {
    let indent = " ".repeat(first_indent.len());
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(first_indent)
        .subsequent_indent(&indent);
    textwrap::fill(text, options) + "\n"
}

fn params_text(params: &[Param]) -> String {
    let line = |param: &Param| {
        let default = match param.default {
            Fallback::Required => "required".to_owned(),
            Fallback::Value(default) | Fallback::Derived(default) => format!("default: {default}"),
        };
        let name = format!("      {:<13} ", param.name);
        wrapped(&name, &format!("{} ({default})", param.doc))
    };
    params.iter().map(line).collect()
}

fn params_markdown(params: &[Param]) -> String {
    if params.is_empty() {
        return String::new();
    }
    let row = |param: &Param| {
        let default = match param.default {
            Fallback::Required => "required".to_owned(),
            Fallback::Value(toml) => format!("`{toml}`"),
            Fallback::Derived(words) => words.to_owned(),
        };
        let doc = param.doc.replace('|', "\\|");
        format!("| `{}` | {default} | {doc} |\n", param.name)
    };
    let rows: String = params.iter().map(row).collect();
    format!("\n| Key | Default | Meaning |\n|---|---|---|\n{rows}")
}
