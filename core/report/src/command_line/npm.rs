//! The command line of the npm package: what it adds to the shared commands, and what it cannot do.

use std::ffi::OsString;

use clap::{Args, Subcommand, ValueHint};

use super::flags::Form;
use super::{Edition, Invocation, Parsed, Surroundings, values};

const AFTER_HELP: &str = "\
A block declares its verdict after its language. A cfg block may follow it.
  ```tla verdict=holds
  ```tla verdict=violated [invariant=NAME | property=NAME | deadlock]
  ```tla verdict=error [code=CODE]
  ```tla verdict=unknown

Exit codes:
  0  every spec has the verdict that it declares
  1  a spec has another verdict
  2  the command line, a setting or a spec is at fault, or there is no spec
  3  a limit was reached, or the check was interrupted";

#[derive(Subcommand)]
enum Own {
    /// Check the specs in Markdown files against their verdicts
    Docs(Docs),
}

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
struct Docs {
    /// Files, or folders to search apart from node_modules and dot folders
    #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
    paths: Vec<String>,

    /// Give up on a spec after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = values::seconds)]
    timeout: f64,

    #[command(flatten)]
    form: Form,
}

/// Reads the arguments after the program's name. The package's searches stay in memory, and it watches no file, keeps
/// no ledger and runs no solver.
pub fn parse_for_npm(arguments: &[OsString], around: &Surroundings) -> Invocation {
    let invocation = match super::parse(Edition::Npm, arguments, around) {
        Parsed::Shared(invocation) => *invocation,
        Parsed::Own(Own::Docs(Docs { paths, timeout, form }), colors) => {
            Invocation::Docs { paths, timeout, output: form.output(colors) }
        }
    };
    let (flag, output) = match &invocation {
        Invocation::Check { storage, output, .. } if let Some(flag) = storage.demand() => (flag, output),
        Invocation::Check { output, .. } | Invocation::Certify { output, .. } | Invocation::Prove { output, .. }
            if output.ledger.is_some() =>
        {
            ("--ledger", output)
        }
        Invocation::ProveAllSizes { output, .. } => ("--all-sizes", output),
        Invocation::Watch { output, .. } => ("--watch", output),
        _ => return invocation,
    };
    Invocation::Reply(output.mistake(format!("`{flag}` needs the native ravel binary"), None))
}
