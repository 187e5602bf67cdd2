//! `ravel codegen`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use ravel_api::rust::{self, Module, Walks, stamp};
use ravel_report::Report;
use ravel_report::command_line::{Colors, Exit, Form, Format, Output, Resources, Source, spec};
use ravel_report::text::escape_lines;
use serde_json::json;

use crate::check;

const EXIT_CODES: &str = "\
Exit codes:
  0  the module was written
  2  the spec has an error or cannot be translated, or a file is in the way
  3  a limit was reached, or the run was interrupted";

/// The folder of the walks, within the module's.
const TRACES: &str = "traces";

#[derive(Args)]
#[command(after_help = EXIT_CODES, mut_arg("file", |file| file.help("A .tla spec").value_parser(spec)))]
pub struct Codegen {
    /// The module's folder [default: the spec's name in snake case]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Also write this many random walks to DIR/traces, for the harness to replay
    #[arg(long, value_name = "N", default_value = "0", value_parser = value_parser!(u16).range(..=9_999))]
    traces: u16,

    /// The most states in one walk
    #[arg(long, value_name = "N", default_value = "50", value_parser = value_parser!(u16).range(1..=10_000))]
    depth: u16,

    /// What the walks start from
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,

    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    form: Form,
}

impl Codegen {
    pub fn run(self, colors: Colors) -> Exit {
        let Codegen { out, traces, depth, seed, form, source, resources } = self;
        let (output, mut request) = (form.failure(colors), source.request(resources));
        request.seed = seed;
        check::supervise(request, output.clone(), move |request, host, ending| {
            let walks = Walks { count: traces.into(), depth: depth.into() };
            match rust::module(&request, walks, host).and_then(|module| save(&module, out, &output)) {
                Ok(exit) => ending.exit(&exit),
                Err(report) => ending.finish(&report),
            }
        })
    }
}

/// Writes nothing unless it may write every file.
fn save(module: &Module, out: Option<PathBuf>, output: &Output) -> Result<Exit, Box<Report>> {
    let folder = out.unwrap_or_else(|| module.name.as_str().into());
    let mut files = Vec::new();
    for (name, code) in &module.generated {
        files.push((folder.join(name), stamp::rust(&lay_out(code)?)));
    }
    files.extend(module.support.iter().map(|(name, code)| (folder.join(name), stamp::rust(code))));
    let walk = |number: usize| folder.join(TRACES).join(format!("walk-{number:04}.itf.json"));
    files.extend((1..).zip(&module.traces).map(|(number, trace)| (walk(number), stamp::trace(trace))));

    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok() && !is_ours(path)) {
        let message = format!("{} was not written by `ravel codegen`, or has been edited since", path.display());
        let hint = "nothing was written; move the file away, or choose another folder with --out";
        return Err(Report::error("foreign-file", message, Some(hint.into())).into());
    }
    for (path, text) in &files {
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| ravel_machine::replace(path, text.as_bytes())).map_err(|error| {
            let hint = Some("check that you may write to its folder".into());
            Report::error("unwritable-file", format!("cannot write {}: {}", path.display(), error.kind()), hint)
        })?;
    }
    // Walks from an earlier run would be replayed along with the new ones.
    let stale = (module.traces.len() + 1..).map(walk).take_while(|path| !module.traces.is_empty() && path.exists());
    stale.filter(|path| is_ours(path)).for_each(|path| drop(fs::remove_file(path)));

    if output.format == Some(Format::Json) {
        let paths: Vec<_> = files.iter().map(|(path, _)| path.to_string_lossy()).collect();
        return Ok(Exit::json(&json!({ "files": paths, "diagnostics": module.warnings }), 0));
    }
    let traces = match module.traces.len() {
        0 => "add --traces 20 to get traces for the harness to replay".into(),
        1 => format!("wrote a trace to {}", folder.join(TRACES).display()),
        count => format!("wrote {count} traces to {}", folder.join(TRACES).display()),
    };
    let stdout = escape_lines(&format!("wrote the module to {}\n{traces}\n", folder.join("mod.rs").display()));
    Ok(Exit { stdout, ..output.translated(&[], &module.warnings) })
}

fn is_ours(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_file()) && fs::read(path).is_ok_and(|bytes| stamp::is_intact(&bytes))
}

/// prettyplease starts a new line at the dot of a long `steps.push(...)`, which rustfmt does not.
fn rejoin(code: &str) -> String {
    let (mut text, mut lines) = (String::new(), code.lines().peekable());
    while let Some(line) = lines.next() {
        text.push_str(line);
        let is_list = matches!(line.trim_start(), "states" | "steps" | "ways" | "drafts");
        if is_list && let Some(call) = lines.next_if(|next| next.trim_start().starts_with('.')) {
            text.push_str(call.trim_start());
            let inner = " ".repeat(line.len() - line.trim_start().len() + 4);
            while let Some(part) = lines.next_if(|next| next.starts_with(&inner)) {
                text.extend(["\n", &part[4..]]);
            }
        }
        text.push('\n');
    }
    text
}

/// prettyplease puts no empty lines between items, so they are added here.
fn lay_out(code: &str) -> Result<String, Box<Report>> {
    let file = syn::parse_file(code).map_err(|error| {
        let hint = Some("this is a fault in Ravel; please report it with the spec".into());
        Report::error("untranslatable", format!("cannot translate the spec into valid Rust: {error}"), hint)
    })?;
    let (mut text, mut before) = (String::new(), "");
    let pretty = rejoin(&prettyplease::unparse(&file));
    let is_import = |line: &str| ["use ", "mod ", "pub mod "].iter().any(|start| line.starts_with(start));
    for line in pretty.lines() {
        let starts = |words: &[&str], line: &str| words.iter().any(|word| line.starts_with(word));
        let is_item =
            starts(&["///", "#[", "pub ", "fn ", "impl ", "use ", "mod "], line.strip_prefix("    ").unwrap_or(line));
        let has_ended = matches!(before, "}" | "    }") || !before.starts_with([' ', '/']) && before.ends_with(';');
        let is_listed = is_import(before) && is_import(line) && before.starts_with("use") == line.starts_with("use");
        if is_item && (has_ended && !is_listed || before.starts_with("//!")) {
            text.push('\n');
        }
        text.extend([line, "\n"]);
        before = line;
    }
    Ok(text)
}
