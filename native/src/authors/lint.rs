//! `ravel lint`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use clap::{Args, ValueHint};
use ravel_api::LINTS;
use ravel_report::Report;
use ravel_report::command_line::{Colors, Exit, Findings};

use super::files::{Flags, expand};

const EXIT_CODES: &str = "\
Exit codes:
  0  there is no finding
  1  there is one
  2  a spec or its configuration has an error, or the command line is at fault
  3  a module that a spec needs is not built into Ravel, or the run was interrupted";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Lint {
    /// A .tla module, or a folder of them. The files beside a module, and the others given here, count as users of its names
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<String>,

    /// Do not report findings with this code (repeatable)
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = LINTS)]
    allow: Vec<String>,

    /// A .cfg file, or a .tla file with a CONFIG block [default: each spec's own]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<String>,

    #[command(flatten)]
    flags: Flags,
}

impl Lint {
    pub fn run(self, colors: Colors) -> Exit {
        let Lint { files, allow, config, flags } = self;
        let given = expand(files);
        flags.run(given.clone(), Findings::new("lint", true), colors, move |mut request, host| {
            if request.spec.ends_with(".cfg") {
                let hint = Some("give its module, and name it with --config if their names differ".into());
                return (Report::error("usage", format!("{} is no module", request.spec), hint).diagnostics, None);
            }
            request.config.clone_from(&config);
            let found = ravel_api::lint_among(&request, &neighbours(&request.spec, &given), host);
            let mut found = found.unwrap_or_else(|errors| errors);
            found.retain(|finding| !allow.contains(&finding.code));
            (found, None)
        })
    }
}

/// The modules and configurations beside `spec`, and the `given` modules with their own configurations.
fn neighbours(spec: &str, given: &[String]) -> Vec<String> {
    let folder = &spec[..spec.rfind(std::path::is_separator).map_or(0, |last| last + 1)];
    let entries = fs::read_dir(if folder.is_empty() { "." } else { folder }).into_iter().flatten().flatten();
    let beside = entries.filter_map(|entry| Some(format!("{folder}{}", entry.file_name().to_str()?)));
    let stems = given.iter().map(|file| file.strip_suffix(".tla").unwrap_or(file));
    let all = beside.chain(stems.flat_map(|stem| [format!("{stem}.tla"), format!("{stem}.cfg")]));
    let all: BTreeSet<_> = all.filter(|path| path.ends_with(".tla") || path.ends_with(".cfg")).collect();
    // Reading a pipe would never end.
    all.into_iter().filter(|path| Path::new(path).is_file()).collect()
}
