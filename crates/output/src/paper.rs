//! A small table of rounded results, for LaTeX, Markdown, HTML or a terminal.

use std::collections::BTreeMap;

use figure::latex_text;
use textwrap::{Options, WordSplitter};

use super::text::{aligned, html_text};

/// About as many characters as fit across the text of LaTeX's `article`.
const PAGE_CHARS: usize = 70;
/// The space between two columns, in characters.
const GUTTER_CHARS: usize = 2;
/// A heading is not broken into lines narrower than this.
const LEAST_HEADING_CHARS: usize = 11;

/// Headed columns of equal length.
#[derive(Clone, Debug, Default)]
pub struct PaperTable {
    columns: Vec<(String, Vec<PaperCell>)>,
    /// The LaTeX form of some of its texts.
    forms: BTreeMap<String, String>,
}

/// One entry of a [`PaperTable`].
#[derive(Clone, Debug)]
pub enum PaperCell {
    /// Any text. It stays text in every format.
    Text(String),
    /// Numbers as Rust prints them, perhaps with an interval in square brackets.
    Number(String),
    /// Such numbers, made to stand out.
    Marked(String, Emphasis),
    /// No value.
    Missing,
}

/// A way to make numbers stand out.
#[derive(Clone, Copy, Debug)]
pub enum Emphasis {
    /// Bold type, or a sign in plain text.
    Bold,
    /// A dagger after the number.
    Dagger,
}

impl Emphasis {
    /// What stands for it in a terminal.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Bold => "*",
            Self::Dagger => "†",
        }
    }
}

impl PaperCell {
    fn chars(&self) -> usize {
        match self {
            Self::Text(own) | Self::Number(own) | Self::Marked(own, _) => own.chars().count(),
            Self::Missing => 1,
        }
    }
}

impl PaperTable {
    /// Adds a last column.
    pub fn push(&mut self, heading: impl Into<String>, cells: Vec<PaperCell>) {
        self.columns.push((heading.into(), cells));
    }

    /// Adds a last column of text.
    pub fn push_texts(&mut self, heading: &str, texts: impl Iterator<Item = String>) {
        self.push(heading, texts.map(PaperCell::Text).collect());
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.columns.first().map_or(0, |(_, cells)| cells.len())
    }

    /// These `rows`, in their order.
    pub fn part(&self, rows: &[usize]) -> Self {
        let mut part = Self::default();
        for (heading, cells) in &self.columns {
            let cells = rows.iter().map(|&row| cells[row].clone());
            part.push(heading, cells.collect());
        }
        part
    }

    /// Has `edit` change each heading and each cell of text, and add to their LaTeX forms.
    pub fn edit_texts(&mut self, mut edit: impl FnMut(&mut String, &mut BTreeMap<String, String>)) {
        for (heading, cells) in &mut self.columns {
            edit(heading, &mut self.forms);
            for cell in cells {
                if let PaperCell::Text(text) = cell {
                    edit(text, &mut self.forms);
                }
            }
        }
    }

    /// A `table` element.
    pub fn html(&self) -> String {
        let marked = |number, emphasis| match emphasis {
            Emphasis::Bold => format!("<b>{number}</b>"),
            Emphasis::Dagger => signed(number, emphasis),
        };
        let number = |number: &str| html_text(number).replace("inf", "∞");
        let classes = self.alignments("", " class=\"number\"");
        let line = |tag: &str, row: Vec<String>| {
            let cells = row.iter().zip(&classes);
            let cells = cells.map(|(cell, class)| format!("<{tag}{class}>{cell}</{tag}>"));
            format!("<tr>{}</tr>\n", String::from_iter(cells))
        };
        let mut rows = self.rows(html_text, number, marked, "–");
        let head = line("th", rows.next().unwrap_or_default());
        let body = String::from_iter(rows.map(|row| line("td", row)));
        format!("<table>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>\n")
    }

    /// A booktabs `tabular`, under a comment that holds `caption`.
    pub fn latex(&self, caption: &str) -> String {
        let alignments = self.alignments("l", "r").concat();
        let marked = |number, emphasis| match emphasis {
            Emphasis::Bold => format!("{{\\boldmath{number}}}"),
            Emphasis::Dagger => format!("$^\\dagger${number}"),
        };
        let rows = self.rows(|text| self.latex_text(text), latex_number, marked, "--");
        let line = |row: Vec<String>| format!("{} \\\\\n", row.join(" & "));
        let header: String = self.heading_rows().into_iter().map(line).collect();
        let body: String = rows.skip(1).map(line).collect();
        format!(
            "% {caption}\n% It needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{{alignments}}}\n\
             \\toprule\n{header}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
        )
    }

    /// A pipe table, followed by `caption`.
    pub fn markdown(&self, caption: &str) -> String {
        let marked = |number, emphasis| match emphasis {
            Emphasis::Bold => format!("**{number}**"),
            Emphasis::Dagger => signed(number, emphasis),
        };
        let rows = self.rows(
            markdown_text,
            |number| number.replace("inf", "∞"),
            marked,
            "–",
        );
        let mut lines = rows.map(|row| format!("| {} |\n", row.join(" | ")));
        let (header, body) = (lines.next().unwrap_or_default(), lines.collect::<String>());
        let rule = self.alignments(":--", "--:").join("|");
        // A warning in it may hold labels.
        let caption = markdown_text(caption);
        format!("{header}|{rule}|\n{body}\n{caption}\n")
    }

    /// The heading and at most `limit` rows, in aligned columns.
    pub fn plain(&self, limit: usize) -> String {
        let rows = self.rows(str::to_owned, str::to_owned, signed, "-");
        aligned(&rows.take(1 + limit).collect::<Vec<_>>(), 0)
    }

    /// The headings in LaTeX. If they would make the table wider than a page, each is broken to the
    /// width of its column, and they all end in the last row.
    fn heading_rows(&self) -> Vec<Vec<String>> {
        let columns = self.columns.iter().map(|(heading, cells)| {
            let widest = cells.iter().map(PaperCell::chars).max();
            (heading, widest.unwrap_or(0))
        });
        let widths = (columns.clone()).map(|(heading, cells)| heading.chars().count().max(cells));
        let fits = widths.map(|width| width + GUTTER_CHARS).sum::<usize>() <= PAGE_CHARS;
        let broken = columns.map(|(heading, cells)| {
            let room = if self.forms.contains_key(heading) {
                heading.len()
            } else if fits {
                PAGE_CHARS
            } else {
                cells.max(LEAST_HEADING_CHARS)
            };
            let options = Options::new(room).break_words(false);
            textwrap::wrap(heading, options.word_splitter(WordSplitter::NoHyphenation))
        });
        let broken: Vec<_> = broken.collect();
        let row = |from_last: usize| {
            let lines = broken.iter().map(|lines| lines.iter().nth_back(from_last));
            lines
                .map(|line| self.latex_text(line.map_or("", |line| line)))
                .collect()
        };
        let height = broken.iter().map(Vec::len).max().unwrap_or(0);
        (0..height).rev().map(row).collect()
    }

    fn latex_text(&self, text: &str) -> String {
        (self.forms.get(text).cloned()).unwrap_or_else(|| latex_text(text))
    }

    fn alignments<'a>(&self, text: &'a str, numbers: &'a str) -> Vec<&'a str> {
        let each = self.columns.iter().map(|(_, cells)| match cells.first() {
            Some(PaperCell::Text(_)) => text,
            _ => numbers,
        });
        each.collect()
    }

    /// The heading, then each row.
    fn rows(
        &self,
        text: impl Fn(&str) -> String,
        number: fn(&str) -> String,
        marked: fn(String, Emphasis) -> String,
        missing: &str,
    ) -> impl Iterator<Item = Vec<String>> {
        let header = self
            .columns
            .iter()
            .map(|(heading, _)| text(heading))
            .collect();
        let rows = (0..self.height()).map(move |row| {
            let cells = self.columns.iter().map(|(_, cells)| match &cells[row] {
                PaperCell::Text(own) => text(own),
                PaperCell::Number(own) => number(own),
                PaperCell::Marked(own, emphasis) => marked(number(own), *emphasis),
                PaperCell::Missing => missing.to_owned(),
            });
            cells.collect()
        });
        std::iter::once(header).chain(rows)
    }
}

/// The sign goes first, so that numbers stay aligned on the right.
fn signed(number: String, emphasis: Emphasis) -> String {
    format!("{} {number}", emphasis.sign())
}

fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if "\\`*_[]<>|~&$^@:".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A [`PaperCell::Number`], in mathematics.
fn latex_number(numbers: &str) -> String {
    let word = |word: &str| {
        let (number, end) = word.split_at(word.trim_end_matches([',', ']']).len());
        let number = match number.split_once('e') {
            Some((digits, power)) => format!("{digits} \\times 10^{{{power}}}"),
            None => number.replace("inf", "\\infty"),
        };
        number.replace('[', "\\; [") + end
    };
    let words: Vec<_> = numbers.split(' ').map(word).collect();
    format!("${}$", words.join(" "))
}
