//! A radius or an evidence written in the config.

use formula::bound::{Definition, Form, VARIABLES};
use input::Result;
use input::config::{Param, Section, advice};

use super::{Blueprint, BoundBuilder, Context, Unproven};
use crate::{Entry, written};

const RADIUS: Param = Param::derived(
    "radius",
    "none",
    "how far each end is from the sample mean, such as \"sqrt(log(2 / delta) / (2 * n))\"; give this or `evidence`",
);
const EVIDENCE: Param = Param::derived(
    "evidence",
    "none",
    "the evidence against the mean m, which is at most the level inside the set, such as \"n * kl(mean, m) - log(2)\"",
);
const HORIZON: &str = "T";

pub(super) fn entry() -> Entry<BoundBuilder> {
    Entry {
        name: "formula",
        title: "Formula",
        formula: "The ends are mean ± `radius`, or else where `evidence` reaches the level, and are cut to the support. \
                  Either is an expression in mean, n, sum, variance (with divisor n), delta, level and any horizon T, \
                  in the language of the formula policy, without its draws. It is for both ends together, unless `one_sided`.",
        paper: None,
        params: Unproven::params(&[RADIUS, EVIDENCE, written::PARAMETERS]),
        build: BoundBuilder::unproven(read),
    }
}

fn read(section: &mut Section, context: &Context) -> Result<Blueprint> {
    let (key, form) = written::one_of(
        section,
        [(RADIUS, Form::Radius), (EVIDENCE, Form::Evidence)],
    )?;
    let text: String = section.get(&key)?;
    let is_reserved = |name: &str| name == HORIZON || VARIABLES.contains(&name);
    let mut constants = written::parameters(section, &text, is_reserved)?;
    constants.extend((context.horizon).map(|horizon| (HORIZON.to_owned(), horizon as f64)));
    let definition = Definition::compile(form, &text, &constants);
    let definition = section.check(&key, definition.map_err(|error| error.explain(advice)))?;
    Unproven::read(section, context, definition.uses_kl())?.written(section, definition)
}
