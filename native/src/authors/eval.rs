//! `ravel eval`, and the flags that it shares with `ravel repl`.

use std::sync::Arc;

use clap::{Args, ValueHint};
use ravel_api::{Host, Session};
use ravel_machine::console;
use ravel_report::command_line::{self, Colors, Exit, Form, Setting};
use ravel_report::text::{self, Terminal};
use ravel_report::{CheckRequest, Diagnostic, Evaluation, Verdict};
use serde_json::json;

use crate::check;

const EXIT_CODES: &str = "\
Exit codes:
  0  the expression has a value, be that FALSE
  2  it has none, or the command line or the spec is at fault
  3  a limit was reached, or the evaluation was interrupted";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Eval {
    /// A constant expression, such as '{n \in 1..20 : n % 3 = 0}'
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,

    #[command(flatten)]
    context: Context,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = command_line::seconds)]
    timeout: Option<f64>,

    #[command(flatten)]
    form: Form,
}

#[derive(Args)]
#[command(mut_arg("config", |it| it.requires("spec")), mut_arg("constant", |it| it.requires("spec")))]
pub struct Context {
    /// A .tla spec, whose definitions and constants can be used [default: the standard modules]
    #[arg(value_hint = ValueHint::FilePath, value_parser = command_line::spec)]
    spec: Option<String>,

    #[command(flatten)]
    setting: Setting,

    /// Read the PlusCal algorithm, and not the translation that is stored beside it
    #[arg(long, requires = "spec")]
    translate: bool,

    /// Without a spec, also use this module, such as SequencesExt (repeatable)
    #[arg(long, value_name = "MODULE", conflicts_with = "spec")]
    extends: Vec<String>,

    /// The most memory for values, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = command_line::size)]
    memory: Option<u64>,
}

impl Context {
    /// Also gives the modules to extend.
    pub fn request(self, timeout: Option<f64>) -> (CheckRequest, Vec<String>) {
        let (mut request, Setting { config, constant, modules }) = (CheckRequest::default(), self.setting);
        (request.spec, request.config, request.constants) = (self.spec.unwrap_or_default(), config, constant);
        (request.library, request.translate) = (modules.library, self.translate);
        (request.memory, request.timeout, request.workers) = (self.memory, timeout, Some(1));
        (request, self.extends)
    }
}

pub fn extend(session: &mut Session, modules: &[String], host: &Arc<dyn Host>) -> Option<Diagnostic> {
    modules.iter().find_map(|module| session.extend(module, host.clone()))
}

impl Eval {
    pub fn run(self, colors: Colors) -> Exit {
        let (request, modules) = self.context.request(self.timeout);
        check::supervise(request, self.form.failure(colors), move |request, host, ending| {
            let (mut session, host): (_, Arc<dyn Host>) = (Session::new(request), host);
            let result = match extend(&mut session, &modules, &host) {
                None => session.evaluate(&self.expression, host),
                error => Evaluation { error, ..Evaluation::default() },
            };
            let Evaluation { text, value, error } = &result;
            ending.exit(&match self.form.is_json() {
                true => {
                    Exit::json(&json!({ "text": text, "value": value, "diagnostics": error.as_slice() }), code(&result))
                }
                false => shown(&result, colors),
            })
        })
    }
}

/// On a terminal a long value is laid out, and elsewhere it takes one line.
pub fn shown(result: &Evaluation, colors: Colors) -> Exit {
    let stderr = Terminal { color: colors.stderr, columns: None };
    Exit {
        stdout: result.text.iter().map(|value| text::value(value, console::stdout_columns()) + "\n").collect(),
        stderr: result.error.iter().map(|error| text::diagnostic(error, stderr) + "\n").collect(),
        code: code(result),
    }
}

fn code(result: &Evaluation) -> u8 {
    let verdict = |error| if ravel_api::is_limit(error) { Verdict::Unknown } else { Verdict::Error };
    result.error.as_ref().map_or(Verdict::Holds, verdict).exit_code()
}
