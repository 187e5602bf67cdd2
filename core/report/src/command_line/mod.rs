//! The `ravel` command line, defined once for the native binary and for the npm package's command.
//!
//! [`parse`] says what to do, and the shell does it.

mod arguments;
mod certificate;
mod compare;
mod contest;
mod design;
mod findings;
mod output;
mod proof;
mod storage;

use std::ffi::OsString;

use clap::{ColorChoice, CommandFactory, Parser, ValueEnum};
use serde::{Deserialize, Serialize};

use crate::{Agenda, CheckRequest, Report, StorageOptions, Verdict, VerifyRequest};
use arguments::{Arguments, Command};
pub use arguments::{Resources, Source, Tutorial, seconds, size};
pub use compare::{Compare, comparison};
pub use findings::Findings;
pub use output::{Dump, Exit, Format, GraphFormat, Output, ReportFormat, TraceFormat};

/// Whether to colour each stream.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Colors {
    pub stdout: bool,
    pub stderr: bool,
}

impl Colors {
    #[must_use]
    pub fn or(self, choice: ColorChoice) -> Self {
        let decide = |automatic| choice == ColorChoice::Always || choice == ColorChoice::Auto && automatic;
        Self { stdout: decide(self.stdout), stderr: decide(self.stderr) }
    }
}

/// What a command line asks for.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Invocation {
    /// Write this and exit: help, the version, a completion script or a usage error.
    Reply(Exit),
    Check {
        request: CheckRequest,
        output: Output,
        #[serde(skip)]
        storage: StorageOptions,
    },
    /// Check in memory, and again whenever a file is saved.
    #[serde(skip)]
    Watch { request: CheckRequest, output: Output },
    /// Check, and write a certificate to `path`.
    Certify { request: CheckRequest, path: String, output: Output },
    /// Check symbolically, and write the certificate if there is a `path`.
    Prove { request: CheckRequest, path: Option<String>, output: Output },
    /// Prove the invariants for any constants, and write the proof to `path` or to its default place.
    #[serde(skip)]
    ProveAllSizes { request: CheckRequest, path: Option<String>, output: Output },
    /// Check whether the request's invariant is inductive.
    Induct { request: CheckRequest, output: Output },
    /// Infer types and domains.
    Typecheck { request: CheckRequest, output: Output },
    /// Check the certificate at `path`.
    Verify { request: VerifyRequest, path: String, output: Output },
    /// Check a design and answer in one word. `circuit` is where a witness circuit goes.
    Competition { request: CheckRequest, circuit: Option<String>, output: Output },
    /// Examine a net, and write each answer when it is known.
    Examine { request: CheckRequest, agenda: Agenda, output: Output },
    /// Draw the state graph.
    Graph { request: CheckRequest, output: Output },
    /// Translate the algorithm in the request's spec, with the flags of `pcal.trans`.
    Pcal { request: CheckRequest, flags: Vec<String>, output: Output },
}

/// Reads the arguments after the program's name. `automatic` is what `--color auto` comes to, and
/// `fresh_seed` is for a simulation that is given none.
pub fn parse(arguments: &[OsString], automatic: Colors, fresh_seed: u32) -> Invocation {
    parse_in(&|_| None, arguments, automatic, fresh_seed)
}

/// As [`parse`], with the value of each environment variable. Only `mcc` asks for any.
pub fn parse_in(
    environment: &dyn Fn(&str) -> Option<String>,
    arguments: &[OsString],
    automatic: Colors,
    fresh_seed: u32,
) -> Invocation {
    let parsed = match read(arguments) {
        Ok(parsed) => parsed,
        Err(error) => return Invocation::Reply(refusal(&error, arguments, automatic)),
    };
    let colors = automatic.or(parsed.color);
    let mut invocation = match parsed.command {
        Command::Check(check) => check.invocation(colors),
        Command::Simulate(simulate) => {
            let (output, request) = (simulate.check.output(colors), simulate.request(fresh_seed));
            Invocation::in_memory(Output { seed: Some(request.seed), ..output }, request)
        }
        Command::Graph(graph) => {
            let output = Output { drawing: Some(graph.format), ..Output::new(None, colors) };
            let request = graph.model.request(graph.limits);
            match graph.trace {
                true => Invocation::in_memory(output, request),
                false => Invocation::Graph { request: CheckRequest { workers: Some(1), ..request }, output },
            }
        }
        Command::Pcal { mut words } => {
            let spec = words.pop().unwrap_or_default();
            let output = Output::new(None, colors);
            if spec.starts_with('-') {
                let hint = Some("write `ravel pcal [FLAGS] FILE`".into());
                return Invocation::Reply(
                    output.report(&Report::error("usage", "the file must come last", hint), None),
                );
            }
            let request = CheckRequest { spec, workers: Some(1), ..CheckRequest::default() };
            Invocation::Pcal { request, flags: words, output }
        }
        Command::Tlc { .. } => {
            let stderr = "error: `tlc` needs the native ravel binary, and has to be its first argument\n".into();
            Invocation::Reply(Exit { stderr, code: Verdict::Error.exit_code(), ..Exit::default() })
        }
        Command::Prove(prove) => prove.invocation(colors),
        Command::Induct(induct) => induct.invocation(colors),
        Command::Typecheck(typecheck) => typecheck.invocation(colors),
        Command::Certify(certify) => certify.invocation(colors),
        Command::CertCheck(check) => check.invocation(colors),
        Command::Aiger(aiger) => aiger.invocation(colors),
        Command::Btor2(btor2) => btor2.invocation(colors),
        Command::Mcc(contest) => contest.invocation(colors, environment),
        Command::Tutorial(_) => {
            let stderr =
                "error: `tutorial` needs the native ravel binary; the playground has the same lessons\n".into();
            Invocation::Reply(Exit { stderr, code: Verdict::Error.exit_code(), ..Exit::default() })
        }
        Command::Compare(_)
        | Command::Parse(_)
        | Command::Lint(_)
        | Command::Init(_)
        | Command::Eval(_)
        | Command::Repl(_)
        | Command::Explain(_)
        | Command::Codegen(_)
        | Command::Proof(_)
        | Command::Lsp(_)
        | Command::Guard(_)
        | Command::Protocol(_)
        | Command::Ledger(_)
        | Command::Repair(_)
        | Command::Mcp(_)
        | Command::Doctor(_) => {
            let message = format!("`{}` needs the native ravel binary", subcommand(arguments).unwrap_or_default());
            let output = output_for_machines(arguments, colors).unwrap_or(Output::new(None, colors));
            Invocation::Reply(output.report(&Report::error("usage", message, None), None))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ravel", &mut script);
            Invocation::Reply(Exit { stdout: String::from_utf8_lossy(&script).into(), ..Exit::default() })
        }
    };
    if let Invocation::Check { request, output, .. }
    | Invocation::Certify { request, output, .. }
    | Invocation::Prove { request, output, .. }
    | Invocation::ProveAllSizes { request, output, .. }
    | Invocation::Watch { request, output }
    | Invocation::Graph { request, output } = &mut invocation
    {
        output.learn(request);
        if let Some(report) = design::mistake(request, output) {
            return Invocation::Reply(output.report(&report, None));
        }
    }
    invocation
}

/// For a shell that has the tutorial, to ask before [`parse`], which refuses it.
pub fn tutorial(arguments: &[OsString], automatic: Colors) -> Option<(Tutorial, Colors)> {
    match arguments.iter().any(|word| word == "tutorial").then(|| read(arguments))? {
        Ok(Arguments { command: Command::Tutorial(tutorial), color }) => Some((tutorial, automatic.or(color))),
        _ => None,
    }
}

/// The name of the command that the arguments run, or ask for help about.
pub fn subcommand(arguments: &[OsString]) -> Option<&str> {
    let is_colour = |word: &str| word.starts_with("--color") || ColorChoice::from_str(word, false).is_ok();
    arguments.iter().map_while(|word| word.to_str()).find(|&word| word != "help" && !is_colour(word))
}

fn read(arguments: &[OsString]) -> Result<Arguments, clap::Error> {
    Arguments::try_parse_from([&OsString::from("ravel")].into_iter().chain(arguments))
}

/// Answers a command line that clap did not accept, which includes a request for help.
pub fn refusal(error: &clap::Error, arguments: &[OsString], automatic: Colors) -> Exit {
    let colors = automatic.or(find_choice(arguments, "--color").unwrap_or_default());
    let message = |color| if color { error.render().ansi().to_string() } else { error.render().to_string() };
    if !error.use_stderr() {
        return Exit { stdout: message(colors.stdout), ..Exit::default() };
    }
    let Some(output) = output_for_machines(arguments, colors) else {
        let code = Verdict::Error.exit_code();
        return Exit { stdout: String::new(), stderr: message(colors.stderr), code };
    };
    let message = message(false);
    let (cause, advice) = message.split_once("\n\n").unwrap_or((&message, ""));
    let report = Report::error("usage", cause.trim_start_matches("error: "), Some(advice.trim().into()));
    output.report(&report, None)
}

/// What `--output` asks for in a command line that is refused, unless that is text or a form that the command lacks.
fn output_for_machines(arguments: &[OsString], colors: Colors) -> Option<Output> {
    let has_ci = matches!(subcommand(arguments), Some("check" | "simulate" | "prove" | "certify" | "lint" | "parse"));
    let format: ReportFormat = find_choice(arguments, "--output")?;
    (format == ReportFormat::Json || has_ci && format != ReportFormat::Text).then(|| format.output(colors))
}

/// A flag's value in a command line that does not parse. clap stops at the first mistake, so it cannot tell.
fn find_choice<T: ValueEnum>(arguments: &[OsString], flag: &str) -> Option<T> {
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).take_while(|word| word != "--").collect();
    words.iter().enumerate().rev().find_map(|(at, word)| {
        let rest = word.strip_prefix(flag)?;
        let value = if rest.is_empty() { words.get(at + 1)? } else { rest.strip_prefix('=')? };
        T::from_str(value, false).ok()
    })
}
