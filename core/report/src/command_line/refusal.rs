//! The answer to a command line that clap does not accept, which includes a request for help.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{Command, ValueEnum};

use super::overview::{Edition, Elsewhere, Overview};
use super::{Colors, Exit, Output, ReportFormat, slips, tree};
use crate::Verdict;

pub(super) fn reply(error: &clap::Error, root: &Command, edition: Edition, given: &[OsString], auto: Colors) -> Exit {
    let words: Vec<String> =
        given.iter().map(|word| word.to_string_lossy().into()).take_while(|it| it != "--").collect();
    let colors = auto.or(find_choice(&words, &["--color", "--colour"]).unwrap_or_default());
    let path = tree::path(root, &words);
    let help = |color| {
        let overview = Overview { tree: root, edition, color };
        match (path.len(), error.kind()) {
            (2.., _) | (_, ErrorKind::DisplayVersion) if color => error.render().ansi().to_string(),
            (2.., _) | (_, ErrorKind::DisplayVersion) => error.render().to_string(),
            _ if words.iter().any(|word| word == "help") => overview.full(),
            _ => overview.brief(),
        }
    };
    let for_machines = output_for_machines(&words, &path, colors);
    match (error.kind(), path.len()) {
        (ErrorKind::DisplayHelp | ErrorKind::DisplayVersion, _) => return Exit::text(help(colors.stdout), 0),
        // Its exit code must not pass for `holds` in a script whose variable is empty.
        (ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand, _) | (ErrorKind::MissingSubcommand, 1) => {
            return Exit { stderr: help(colors.stderr), code: Verdict::Error.exit_code(), ..Exit::default() };
        }
        _ => {}
    }
    let (message, hint) = absence(error, &path, edition).unwrap_or_else(|| slips::describe(error, &path, &words));
    for_machines.unwrap_or(Output::new(None, colors)).mistake(message, Some(&hint))
}

/// For a command that exists, but not in this program.
fn absence(error: &clap::Error, path: &[&Command], edition: Edition) -> Option<(String, String)> {
    let name = error.get(ContextKind::InvalidSubcommand).filter(|_| path.len() == 1)?.to_string();
    let (message, hint) = match edition.elsewhere(&name)? {
        Elsewhere::NativeBinary if name == "tutorial" => {
            ("needs the native ravel binary", "the playground has the same lessons")
        }
        Elsewhere::NativeBinary => ("needs the native ravel binary", "`ravel --help` lists what the npm package has"),
        Elsewhere::FullBuild => ("is not in this build of Ravel", "build it with its default features"),
        Elsewhere::NpmPackage => ("needs the npm package", "install ravel-check, and run `npx ravel docs`"),
    };
    Some((format!("`{name}` {message}"), hint.into()))
}

/// What a refused command line asks for, unless that is text or a form that the command lacks.
fn output_for_machines(words: &[String], path: &[&Command], colors: Colors) -> Option<Output> {
    let json = words.iter().any(|word| word == "--json").then_some(ReportFormat::Json);
    let format = find_choice(words, &["--output", "--format"]).or(json)?;
    let flag = path.last()?.get_arguments().find(|argument| argument.get_long() == Some("output"));
    let has_ci = flag.is_some_and(|flag| flag.get_possible_values().iter().any(|value| value.get_name() == "sarif"));
    (format == ReportFormat::Json || has_ci && format != ReportFormat::Text).then(|| format.output(colors))
}

/// A flag's value in a command line that does not parse. clap stops at the first mistake, so it cannot tell.
fn find_choice<T: ValueEnum>(words: &[String], spellings: &[&str]) -> Option<T> {
    words.iter().enumerate().rev().find_map(|(at, word)| {
        let rest = spellings.iter().find_map(|flag| word.strip_prefix(flag))?;
        let value = if rest.is_empty() { words.get(at + 1)? } else { rest.strip_prefix('=')? };
        T::from_str(value, false).ok()
    })
}
