//! The `ravel` command line, defined once for the native binary and for the npm package's command.
//!
//! [`parse`] says what to do, and the shell does it. A shell adds its own commands to those that both have.

mod certificate;
mod check;
mod commands;
mod contest;
mod design;
mod findings;
mod flags;
mod json;
mod npm;
mod output;
mod overview;
mod pcal;
mod proof;
mod refusal;
mod slips;
mod storage;
mod tree;
mod values;

use std::ffi::OsString;

use clap::{ColorChoice, FromArgMatches, Subcommand};
use serde::{Deserialize, Serialize};

use crate::{Agenda, CheckRequest, StorageOptions, VerifyRequest};
use commands::Shared;
pub use findings::Findings;
pub use flags::{Deadlock, Form, Library, Resources, Setting, Source};
pub use json::json_line;
pub use npm::parse_for_npm;
pub use output::{Dump, Exit, Format, GraphFormat, Output, ReportFormat, TraceFormat};
pub use overview::Edition;
pub use values::{modules, seconds, size, spec, workers};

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
    /// Check the specs in Markdown files. Only the npm package asks for this.
    Docs { paths: Vec<String>, timeout: f64, output: Output },
}

/// What the meaning of a command line depends on.
pub struct Surroundings<'a> {
    /// The value of an environment variable. Only `mcc` asks for any.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// What `--color auto` comes to.
    pub colors: Colors,
    /// The width of standard output, if that is a terminal.
    pub columns: Option<u16>,
    /// For a simulation that is given no seed.
    pub fresh_seed: u32,
}

impl Default for Surroundings<'_> {
    fn default() -> Self {
        Self { variable: &|_| None, colors: Colors { stdout: false, stderr: false }, columns: None, fresh_seed: 0 }
    }
}

pub enum Parsed<Own> {
    Shared(Box<Invocation>),
    /// One of the shell's own commands.
    Own(Own, Colors),
}

/// Reads the arguments after the program's name. `Own` has the commands that the shell adds.
pub fn parse<Own: Subcommand>(edition: Edition, arguments: &[OsString], around: &Surroundings) -> Parsed<Own> {
    let tree = || tree::tree::<Own>(around.columns);
    let is_shared = arguments.first().and_then(|word| word.to_str()).is_some_and(Shared::has_subcommand);
    let parser = if is_shared { tree::shared(around.columns) } else { tree() };
    let parsed =
        parser.try_get_matches_from([&OsString::from("ravel")].into_iter().chain(arguments)).and_then(|found| {
            let colors = around.colors.or(found.get_one("color").copied().unwrap_or_default());
            Ok(match found.subcommand_name().is_some_and(Own::has_subcommand) {
                true => Parsed::Own(Own::from_arg_matches(&found)?, colors),
                false => Parsed::Shared(Box::new(Shared::from_arg_matches(&found)?.invocation(colors, around, tree))),
            })
        });
    parsed.unwrap_or_else(|error| {
        Parsed::Shared(Box::new(Invocation::Reply(refusal::reply(&error, &tree(), edition, arguments, around.colors))))
    })
}
