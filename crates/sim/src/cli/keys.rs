//! The keys of a config, as options of a command.

use clap::{Arg, ArgMatches, Command};
use input::Error;
use input::config::Document;
use input::config::{Fallback, Param, Value};

/// Gives `command` an option for each of `params`.
pub(super) fn with_keys(command: Command, params: &[Param], heading: &'static str) -> Command {
    command.args(params.iter().map(|param| {
        let help = match param.default {
            Fallback::Value(default) if default != "false" => {
                format!("{} [default: {}]", param.doc, default.trim_matches('"'))
            }
            _ => param.doc.to_owned(),
        };
        let is_switch = match param.default {
            Fallback::Value(default) => default == "false",
            Fallback::Derived(words) => words.starts_with("true") || words.starts_with("false"),
            Fallback::Required => false,
        };
        let option = Arg::new(param.name).long(flag(param)).help(help);
        let option = option.help_heading(heading);
        if is_switch {
            let switch = option.value_name("BOOL").num_args(0..=1);
            switch.require_equals(true).default_missing_value("true")
        } else {
            option.value_name("VALUE").allow_hyphen_values(true)
        }
    }))
}

pub(super) fn flag(param: &Param) -> String {
    param.name.replace('_', "-")
}

/// The options that [`with_keys`] added, as a config.
pub(super) fn settings(matches: &ArgMatches, params: &[Param]) -> Document {
    let mut settings = Document::default();
    for param in params {
        if let Some(text) = matches.get_one::<String>(param.name) {
            settings.set_argument(param.name, value(text));
        }
    }
    settings
}

/// The same error, with the keys of `params` named as options.
pub(super) fn with_options(error: Error, params: &[Param]) -> Error {
    Error::Input(as_options(error.to_string(), params))
}

/// The same for a message. It is not for those of the table's reader, which quote the user's cells.
pub(super) fn as_options(message: String, params: &[Param]) -> String {
    let as_option = |text: String, param: &Param| {
        let (key, option) = (format!("`{}`", param.name), format!("--{}", flag(param)));
        // A user's column or group may have a key's name.
        let parts = text
            .split_inclusive(&key)
            .map(|part| match part.strip_suffix(&key) {
                Some(before) if !before.ends_with("column ") && !before.ends_with("group ") => {
                    before.to_owned() + &option
                }
                _ => part.to_owned(),
            });
        parts.collect()
    };
    params.iter().fold(message, as_option)
}

/// An option's text as a config would hold it: `0,100` and `[0, 100]` are lists, `a=1,b=2` is a table,
/// and a formula is text.
fn value(text: &str) -> Value {
    let pairs = text.trim().trim_matches(['{', '}']);
    if let (true, Ok(table)) = (pairs.contains('='), format!("{{{pairs}}}").parse()) {
        return table;
    } else if !text.contains(',') || text.contains('(') {
        return scalar(text);
    }
    let items = text.trim().trim_matches(['[', ']']).split(',');
    Value::Array(items.map(scalar).collect())
}

/// An option's text as one value of a config: `.5` and `1_000` are numbers, and a word is text.
pub(super) fn scalar(text: &str) -> Value {
    let text = text.trim();
    (text.parse().map(Value::Integer))
        .or_else(|_| text.parse().map(Value::Float))
        .or_else(|_| text.parse())
        .unwrap_or_else(|_| text.into())
}
