//! `ravel lint`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use clap::Args;
use ravel_api::path::{folder, is_config, is_module, module_path, module_stem};
use ravel_api::{Host, LINTS, Neighbours};
use ravel_report::Report;
use ravel_report::command_line::{Colors, Exit, Findings, modules};

use super::files::{Flags, expand};

const EXIT_CODES: &str = "\
Exit codes:
  0  there is no finding
  1  there is one
  2  a spec or its configuration has an error, or the command line is at fault
  3  a module that it needs is not built in, or the run was interrupted";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Lint {
    /// A .tla module, or a folder of them. The files beside a module, and the others given here, count as users of its names
    #[arg(value_name = "FILE", required = true, value_parser = modules)]
    files: Vec<String>,

    /// Do not report findings with this code (repeatable)
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = LINTS)]
    allow: Vec<String>,

    /// A .cfg file, or a .tla file with a CONFIG block [default: each spec's own]
    #[arg(long, value_name = "FILE")]
    config: Option<String>,

    #[command(flatten)]
    flags: Flags,
}

impl Lint {
    pub fn run(self, colors: Colors) -> Exit {
        let Lint { files, allow, config, flags } = self;
        let (given, mut neighbours) = (expand(files), None);
        flags.run(given.clone(), Findings::new("lint", true), colors, move |mut request, host| {
            if is_config(&request.spec) {
                let hint = Some("give its module, and name it with --config if their names differ".into());
                return (Report::error("usage", format!("{} is no module", request.spec), hint).diagnostics, None);
            }
            request.config.clone_from(&config);
            let neighbours = neighbours.get_or_insert_with(|| read_neighbours(&given, &*host));
            let found = ravel_api::lint_among(&request, neighbours, host);
            let mut found = found.unwrap_or_else(|errors| errors);
            found.retain(|finding| !allow.contains(&finding.code));
            (found, None)
        })
    }
}

/// The `given` modules with their own configurations, and the modules and configurations beside each.
fn read_neighbours(given: &[String], host: &dyn Host) -> Neighbours {
    let own =
        |file: &String| [module_path(file), format!("{}.cfg", module_stem(file)), format!("{}.CFG", module_stem(file))];
    let mut beside = Vec::new();
    for folder in BTreeSet::from_iter(given.iter().map(|file| folder(file))) {
        let entries = fs::read_dir(if folder.is_empty() { "." } else { folder }).into_iter().flatten().flatten();
        beside.extend(entries.filter_map(|entry| Some(format!("{folder}{}", entry.file_name().to_str()?))));
    }
    let [everywhere, beside] = [given.iter().flat_map(own).collect(), beside].map(|mut paths: Vec<String>| {
        // Reading a pipe would never end.
        paths.retain(|path| (is_module(path) || is_config(path)) && Path::new(path).is_file());
        paths
    });
    Neighbours::read(&everywhere, &beside, host)
}
