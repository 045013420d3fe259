//! A `style` table: how one job or one text is drawn, and what it is called.

use std::collections::BTreeMap;

use figure::{Dash, Style, Symbol, latex_text};
use input::Result;
use input::config::{Param, Section, choose};

use super::keys::{choice, number, option, position_of};

const LABEL: Param = option("label", "the label of a policy, rule or bound");
const TEXT: Param = option("text", "any other text of a figure, as it is drawn");
const NAME: Param = option("name", "what to show in its place");
const LATEX: Param = option("latex", "its form in pgfplots figures and LaTeX tables");
const COLOUR: Param = option("colour", "a colour's name, or one such as \"#0072b2\"");
const DASH: Param = option("dash", "the pattern of its lines");
const MARKER: Param = option("marker", "the shape of its markers");
const THICKNESS: Param = option("thickness", "its lines' width, as a multiple of the usual");

/// The first ten are the figures' own, in their order.
const COLOURS: [(&str, u32); 13] = [
    ("blue", 0x0072b2),
    ("red", 0xd55e00),
    ("green", 0x009e73),
    ("pink", 0xcc79a7),
    ("orange", 0xe69f00),
    ("indigo", 0x332288),
    ("sky", 0x56b4e9),
    ("wine", 0x882255),
    ("purple", 0x9955ff),
    ("brown", 0x553300),
    ("black", 0x000000),
    ("grey", 0x808080),
    ("gray", 0x808080),
];
const DASHES: [(&str, Dash); 9] = [
    ("solid", Dash::Solid),
    ("dashed", Dash::Dashed),
    ("dotted", Dash::Dotted),
    ("dash-dot", Dash::DashDot),
    ("short-dash", Dash::ShortDash),
    ("long-dash", Dash::LongDash),
    ("dash-dot-dot", Dash::DashDotDot),
    ("sparse-dot", Dash::SparseDot),
    ("long-short", Dash::LongShort),
];
const MARKERS: [(&str, Symbol); 6] = [
    ("circle", Symbol::Circle),
    ("square", Symbol::Square),
    ("triangle", Symbol::Triangle),
    ("diamond", Symbol::Diamond),
    ("down-triangle", Symbol::DownTriangle),
    ("cross", Symbol::Cross),
];

pub(super) struct Restyle {
    pub target: Target,
    pub change: Change,
}

pub(super) enum Target {
    /// A job, wherever its label appears.
    Label(String),
    /// This very text.
    Text(String),
}

#[derive(Clone, Default)]
pub(super) struct Change {
    pub style: Style,
    name: Option<String>,
    latex: Option<String>,
}

impl Restyle {
    /// If there are `labels`, they are those that it may name.
    pub fn read(section: &mut Section, labels: Option<&[&str]>) -> Result<Self> {
        section.allow(&[LABEL, TEXT, NAME, LATEX, COLOUR, DASH, MARKER, THICKNESS])?;
        let target = match (section.get_if_given::<String>(&LABEL)?, section.has(&TEXT)) {
            (None, true) => Target::Text(section.get(&TEXT)?),
            (Some(label), false) => {
                let found = labels.map(|labels| position_of(&label, labels)).transpose();
                let advice = |fault| format!("{fault}. For any other text, use the key `text`");
                section.check(&LABEL, found.map_err(advice))?;
                Target::Label(label)
            }
            _ => return Err(section.fault_here("give either `label` or `text`")),
        };
        let mut line = |key| section.has(key).then(|| section.line(key)).transpose();
        let name = line(&NAME)?;
        let latex = section.get_if_given::<String>(&LATEX)?;
        section.check(&LATEX, latex.as_deref().map_or(Ok(()), check_latex))?;
        let colour = section.get_if_given::<String>(&COLOUR)?;
        let style = Style {
            colour: section.check(&COLOUR, colour.as_deref().map(rgb).transpose())?,
            dash: choice(section, &DASH, &DASHES)?,
            marker: choice(section, &MARKER, &MARKERS)?,
            thickness: number(section, &THICKNESS, 0.1..=10.0)?,
        };
        let change = Change { style, name, latex };
        Ok(Self { target, change })
    }
}

impl Change {
    /// Lets `later` override it.
    pub fn absorb(&mut self, later: &Self) {
        self.style = later.style.or(self.style);
        self.name = later.name.clone().or(self.name.take());
        self.latex = later.latex.clone().or(self.latex.take());
    }

    /// A text that is its target and then a `remark`, as it is to be shown. Any LaTeX form of that
    /// goes into `forms`.
    pub fn reword(&self, (own, remark): (&str, &str), forms: &mut Forms) -> String {
        let text = [self.name.as_deref().unwrap_or(own), remark].concat();
        if let Some(latex) = &self.latex {
            forms.insert(text.clone(), format!("{{{latex}}}{}", latex_text(remark)));
        }
        text
    }
}

/// The LaTeX form of some texts.
pub(super) type Forms = BTreeMap<String, String>;

/// Which of `labels` a figure's `text` is, perhaps with a remark that a kind of experiment has added.
pub(super) fn job_in(text: &str, labels: &[&str]) -> Option<usize> {
    const REMARKS: [&str; 3] = [" [", ": ", " (baseline)"];
    let is_remark = |rest: &str| rest.is_empty() || REMARKS.iter().any(|own| rest.starts_with(own));
    let jobs =
        (0..labels.len()).filter(|&job| text.strip_prefix(labels[job]).is_some_and(is_remark));
    jobs.max_by_key(|&job| labels[job].len())
}

fn rgb(typed: &str) -> Result<[u8; 3], String> {
    let digits = typed.strip_prefix('#');
    let digits = digits.filter(|own| own.len() == 6 && own.bytes().all(|c| c.is_ascii_hexdigit()));
    let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let named = || choose("colour", typed, COLOURS);
    let code = code.map_or_else(named, Ok);
    let [_, rgb @ ..] =
        (code.map_err(|fault| fault + ", and six digits such as #0072b2"))?.to_be_bytes();
    Ok(rgb)
}

/// Refuses the slips that would break the paper far from their cause.
fn check_latex(latex: &str) -> Result<(), &'static str> {
    if latex.contains(char::is_control) {
        return Err(
            "has a control character; put text that has a backslash in 'single quotes', or in Python in r\"quotes\"",
        );
    }
    let (mut depth, mut is_maths, mut characters) = (0, false, latex.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' if characters.next().is_none() => return Err("ends in a backslash"),
            '%' => return Err(r"has a % that would start a comment; write \%"),
            '$' => is_maths = !is_maths,
            '{' => depth += 1,
            '}' if depth == 0 => return Err("has a } that closes nothing"),
            '}' => depth -= 1,
            _ => {}
        }
    }
    match (depth, is_maths) {
        (0, false) => Ok(()),
        _ => Err("has a { or a $ that is not closed"),
    }
}
