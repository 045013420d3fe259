//! `sim completions SHELL`.

use clap::Command;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use input::Result;

use super::stdout::print_with;
use crate::registry::Registry;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// The shell. For bash, add to ~/.bashrc: source <(sim completions bash)
    shell: Shell,
}

/// Prints the script for the commands of `sim`, which also knows the types that `sim list` takes.
pub(super) fn run(arguments: &Arguments, sim: Command, registry: &Registry) -> Result<()> {
    let types = PossibleValuesParser::new(registry.type_names());
    let sim = sim.mut_subcommand("list", |list| {
        list.mut_arg("name", |name| name.value_parser(types))
    });
    // The scripts would offer hidden commands too.
    let shown = sim.get_subcommands().filter(|own| !own.is_hide_set());
    let mut sim = (Command::new("sim").version(env!("CARGO_PKG_VERSION")))
        .args(sim.get_arguments())
        .subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut sim, "sim", &mut script);
    print_with(|out| out.write_all(&script))
}
