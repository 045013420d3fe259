//! `sim plot`: figures in another style, or of several experiments, from saved tables.

use std::path::{Path, PathBuf};

use clap::{ArgAction, ArgMatches, Command};
use input::config::Document;
use input::config::Value;
use input::{Error, Result};
use output::plot::keys::{AXES, FIGURE, HIDE, PLOT, SHOW, STYLE, TITLE, all};
use output::text::counted;

use super::configs::Options;
use super::keys::{self, scalar};
use super::stdout::{print, warn};
use crate::experiment::is_figure_file;
use crate::registry::Registry;
use crate::report::Manifest;
use crate::report::{Folder, Report};

/// The keys whose options take one value or more.
const LISTS: [&str; 4] = [FIGURE.name, SHOW.name, HIDE.name, STYLE.name];
/// The keys whose options are text, whatever they look like.
const TEXTS: [&str; 3] = [TITLE.name, AXES[0][0].name, AXES[1][0].name];

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// A folder of results, a config whose [plot] has changed, or a figure file of [[panel]] tables
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder of a config's results, or for a figure file's figure [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Gives `command` an option for each key of `[plot]`.
pub(super) fn with_keys(command: Command) -> Command {
    let command = keys::with_keys(command, &all(), "Style, for this drawing only");
    LISTS.iter().fold(command, |command, name| {
        command.mut_arg(name, |option| {
            let option = option.action(ArgAction::Append).num_args(1..);
            option.allow_hyphen_values(false)
        })
    })
}

pub(super) fn run(arguments: &Arguments, matches: &ArgMatches, registry: &Registry) -> Result<()> {
    let options = options(matches);
    if arguments.out.is_some() && arguments.paths.len() > 1 {
        return Err(Error::Input(
            "--out names one folder, so give one file".to_owned(),
        ));
    }
    for path in &arguments.paths {
        let out = arguments.out.as_deref();
        let is_file =
            !path.is_dir() && (path.exists() || path.extension() == Some("toml".as_ref()));
        let (folder, report) = match is_file.then(|| Document::read(path)).transpose()? {
            Some(file) if is_figure_file(&file) => join(path, (&file, &options), out, registry)?,
            Some(_) => redraw(of_config(path, out, registry)?, &options, registry)?,
            None if out.is_some() => {
                let fault = "--out is for a file; a folder's figures are drawn in that folder";
                return Err(Error::Input(fault.to_owned()));
            }
            None => {
                let folder = Folder::new(path);
                let report = folder.load(registry)?;
                redraw((folder, report), &options, registry)?
            }
        };
        warn(report.warnings());
        let figures = counted(report.figures.len() as u64, "figure");
        print(&format!("Drew {figures} in {}\n", folder.path().display()))?;
    }
    Ok(())
}

/// The options that were given, as a `[plot]` table.
fn options(matches: &ArgMatches) -> Document {
    let mut options = Document::default();
    for name in all().iter().map(|param| param.name) {
        let value = |text: &String| match name {
            _ if name == STYLE.name => {
                let pairs = text.trim().trim_start_matches('{').trim_end_matches('}');
                format!("{{{pairs}}}")
                    .parse()
                    .unwrap_or(text.as_str().into())
            }
            _ if LISTS.contains(&name) || TEXTS.contains(&name) => text.as_str().into(),
            _ => scalar(text),
        };
        if let Some(mut values) = matches.get_many(name).map(|texts| texts.map(value)) {
            let value = match LISTS.contains(&name) {
                true => Value::Array(values.collect()),
                false => values.next().expect("an option that is given has a value"),
            };
            options.set_argument(name, value);
        }
    }
    options
}

/// The saved results of the config at `path`, in its present style.
fn of_config(path: &Path, out: Option<&Path>, registry: &Registry) -> Result<(Folder, Report)> {
    let task = (Options::for_folder(out).tasks(&[path.to_owned()], registry)?).remove(0);
    let (file, place) = (path.display(), task.folder.path().display());
    if task.folder.manifest()?.is_none() {
        return Err(Error::Input(format!(
            "{place} has no results; run `sim {file}` first, or name their folder with --out"
        )));
    }
    let report = task.folder.load(registry)?;
    let (saved, wanted) = (&report.manifest.config, task.experiment.config());
    let mut changed = Vec::from_iter(wanted.keys().chain(saved.keys()).map(String::as_str));
    changed.retain(|&key| key != PLOT.name && saved.get(key) != wanted.get(key));
    changed.sort_unstable();
    changed.dedup();
    let keys = changed.join("`, `");
    warn((!changed.is_empty()).then(|| {
        format!("the results in {place} were run with another `{keys}` than {file} has now.")
    }));
    Ok((task.folder, report.with_plot_of(&task.document, registry)?))
}

/// Stores the figures of `report` under `options`, which the manifest does not keep.
fn redraw(
    (folder, report): (Folder, Report),
    options: &Document,
    registry: &Registry,
) -> Result<(Folder, Report)> {
    let manifest = report.manifest.clone();
    let report = Report {
        manifest,
        ..report.with_options(options, registry)?
    };
    let edited = folder.store_figures(&report)?.into_iter();
    warn(edited.map(|name| format!("{name} has been edited, and so stays as it is.")));
    Ok((folder, report))
}

/// Stores the figure of the figure file at `path`.
fn join(
    path: &Path,
    documents: (&Document, &Document),
    out: Option<&Path>,
    registry: &Registry,
) -> Result<(Folder, Report)> {
    let stem = path.file_stem().unwrap_or_default().display().to_string();
    let report = Report::of_figure_file(&stem, documents, registry)?;
    let folder = Folder::new(out.map_or_else(|| Path::new("results").join(&stem), Path::to_owned));
    let is_other =
        |saved: Manifest| !saved.labels().is_empty() || !saved.lists(&format!("{stem}.svg"));
    if folder.manifest()?.is_some_and(is_other) {
        return Err(Error::Input(format!(
            "{} holds other results; rename {}, or choose another folder with --out",
            folder.path().display(),
            path.display()
        )));
    }
    folder.store(&report)?;
    Ok((folder, report))
}
