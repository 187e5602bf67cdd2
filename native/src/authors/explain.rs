//! `ravel explain`: why a counterexample is one, or what an error code means.

use std::io::Read;
use std::path::Path;

use clap::Args;
use ravel_api::Check;
use ravel_api::pasted::remark_on_line;
use ravel_machine::console;
use ravel_report::command_line::{Colors, Deadlock, Exit, Form, Output, Resources, Source};
use ravel_report::text::{self, Terminal};
use ravel_report::{DesignFormat, Explanation, Progress, Report, Verdict, is_net};
use serde_json::{Value, json};

use crate::check;
use crate::presenter::Presenter;

const TRACE_BYTES: u64 = 256 << 20;

const EXIT_CODES: &str = "\
Exit codes:
  0  the code is explained, or there is no counterexample
  1  the counterexample is explained
  2  the command line, the spec or the trace is at fault
  3  a limit was reached, or the command was interrupted";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
#[command(mut_arg("file", |file| file.value_name("SPEC|CODE").help("A .tla spec, or a code such as unknown-name")))]
pub struct Explain {
    #[command(flatten)]
    source: Source,

    /// An ITF trace or a report of `--output json`, or - for standard input [default: check the spec first]
    #[arg(long, value_name = "FILE")]
    trace: Option<String>,

    #[command(flatten)]
    deadlock: Deadlock,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    form: Form,
}

#[derive(Clone, Copy)]
struct Explainer {
    form: Form,
    colors: Colors,
}

impl Explain {
    pub fn run(self, colors: Colors) -> Exit {
        let explainer = Explainer { form: self.form, colors };
        let mut request = self.source.request(self.resources);
        request.no_deadlock = self.deadlock.no_deadlock;
        if self.trace.is_none() && is_code(&request.spec) {
            return explainer.code(&request.spec);
        }
        if is_net(&request.spec) || DesignFormat::of(&request.spec).is_some() {
            let hint = "`ravel check` shows the counterexample of a net or a design";
            return explainer.output().mistake("only a TLA+ spec can be explained", Some(hint));
        }
        check::supervise(request, explainer, move |mut request, host, ending| {
            let counterexample = match self.trace {
                Some(path) => {
                    read(&path).unwrap_or_else(|it| ending.exit(&explainer.show(&ravel_api::unreadable_trace(it))))
                }
                None => {
                    let report = check::finish(&mut Check::new(request.clone(), host.clone()), ending);
                    if matches!(report.verdict, Verdict::Holds | Verdict::Unknown) {
                        ending.finish(&report);
                    }
                    request.timeout = request.timeout.map(|seconds| (seconds - report.stats.seconds).max(0.0));
                    let mut explanation = ravel_api::explain(&request, &json!(report), host);
                    // An error may be one that no trace leads to, as in a SYMMETRY.
                    if report.verdict == Verdict::Error && explanation.outcome.verdict() != Verdict::Error {
                        ending.finish(&report);
                    }
                    if explanation.outcome.verdict() != report.verdict {
                        let summary =
                            format!("the check finds a violation, but cannot explain it: {}", explanation.summary);
                        explanation = Explanation::unanswered(&Report::unknown(summary, report.stats));
                        explanation.violation = report.violation;
                    }
                    ending.exit(&explainer.show(&explanation))
                }
            };
            ending.exit(&explainer.show(&ravel_api::explain(&request, &counterexample, host)))
        })
    }
}

/// A code has no dot and no slash, and no spec has its name.
fn is_code(word: &str) -> bool {
    !word.contains(['.', '/', '\\']) && ![word, &format!("{word}.tla")].iter().any(|path| Path::new(path).is_file())
}

fn read(path: &str) -> Result<Value, String> {
    let mut bytes = Vec::new();
    ravel_machine::open_input(path.as_ref())
        .and_then(|file| file.take(TRACE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| ravel_machine::cannot_read(path, &error))?;
    if bytes.len() as u64 > TRACE_BYTES {
        return Err(format!("{path} is larger than {} MiB", TRACE_BYTES >> 20));
    }
    let text = ravel_api::decode(&bytes);
    serde_json::from_str(&text)
        .map_err(|error| format!("cannot read {path} as JSON: {error}{}", remark_on_line(&text, error.line())))
}

impl Explainer {
    fn output(self) -> Output {
        self.form.output(self.colors)
    }

    fn show(self, explanation: &Explanation) -> Exit {
        let code = explanation.outcome.verdict().exit_code();
        if self.form.is_json() {
            return Exit::json_because(explanation, code, Some(&explanation.summary));
        }
        let terminal = Terminal { color: self.colors.stdout, columns: console::stdout_columns() };
        Exit::text(text::explanation(explanation, terminal), code)
    }

    fn code(self, code: &str) -> Exit {
        match ravel_codes::look_up(code) {
            Ok(entries) => self.form.answer(&json!({ "meanings": entries }), 0, || {
                let entries: Vec<_> = entries.iter().map(ToString::to_string).collect();
                format!("{}\n", entries.join("\n\n").trim_end())
            }),
            Err(message) => {
                self.output().mistake(message, Some("give a code as an error shows it, or the path of a spec"))
            }
        }
    }
}

impl Presenter for Explainer {
    fn progress(&self, progress: &Progress) {
        self.output().progress(progress);
    }

    fn print(&self, line: &str) {
        self.output().print(line);
    }

    fn render(&self, report: &Report) -> Exit {
        self.show(&Explanation::unanswered(report))
    }
}
