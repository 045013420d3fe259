//! The keys that say how to read a table, as options of a command.

use clap::{Arg, ArgAction, ArgMatches, Command};
use input::Result;
use input::config::Document;
use input::config::{Param, Section, Value};
use input::data::{HEADER, MISSING, OPTIONS, Options, Syntax};

use super::keys::flag;

const NO_HEADER: &str = "no-header";

/// The options that were given.
pub(super) struct TableOptions(Document);

impl TableOptions {
    /// The flag of one that was given.
    pub fn any(&self) -> Option<String> {
        Some(match self.0.values().iter().next()? {
            (_, Value::Boolean(false)) => format!("--{NO_HEADER}"),
            (key, _) => format!("--{}", key.replace('_', "-")),
        })
    }

    pub fn read(&self) -> Result<Options> {
        Options::read(&mut Section::root(&self.0), Syntax::CommandLine)
    }
}

impl clap::Args for TableOptions {
    fn augment_args(command: Command) -> Command {
        let options = OPTIONS.iter().flat_map(arguments);
        command.args(options.map(|option| option.help_heading("Reading the table")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn arguments(param: &Param) -> Vec<Arg> {
    let option = Arg::new(param.name).long(flag(param));
    if param.name == HEADER.name {
        let header = option.help("the first row names the columns, even if it holds numbers");
        let no_header = Arg::new(NO_HEADER)
            .long(NO_HEADER)
            .conflicts_with(param.name);
        let switches = [header, no_header.help("a first row of numbers is data")];
        return switches
            .map(|switch| switch.action(ArgAction::SetTrue))
            .into();
    }
    let option = option.value_name("VALUE").allow_hyphen_values(true);
    vec![if param.name == MISSING.name {
        let help = format!("{}; repeat it for several", param.doc);
        option.help(help).action(ArgAction::Append)
    } else {
        option.help(param.doc)
    }]
}

impl clap::FromArgMatches for TableOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Document::default();
        for Param { name, .. } in OPTIONS {
            if let Some(value) = value(matches, name) {
                given.set_argument(name, value);
            }
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

fn value(matches: &ArgMatches, key: &str) -> Option<Value> {
    if key == HEADER.name {
        let (is_on, is_off) = (matches.get_flag(key), matches.get_flag(NO_HEADER));
        return (is_on || is_off).then_some(is_on.into());
    } else if key == MISSING.name {
        return Some(Vec::from_iter(matches.get_many::<String>(key)?.cloned()).into());
    }
    // A count is a number, but a sheet called `01` keeps its zero.
    let text = matches.get_one::<String>(key)?;
    let count = text.parse().ok().filter(|it: &i64| it.to_string() == *text);
    Some(count.map_or_else(|| text.as_str().into(), Value::Integer))
}
