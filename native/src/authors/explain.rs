//! `ravel explain`: why a counterexample is one, or what an error code means.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use clap::{Args, ValueEnum, ValueHint};
use ravel_api::Check;
use ravel_machine::console;
use ravel_report::command_line::{Colors, Exit, Format, Output, Resources, Source};
use ravel_report::text::{self, Terminal};
use ravel_report::{DesignFormat, Explanation, Progress, Report, VERSION, Verdict, is_net};
use serde_json::{Value, json};

use crate::check;
use crate::presenter::Presenter;

const TRACE_BYTES: u64 = 256 << 20;

#[derive(Args)]
#[command(mut_arg("file", |file| file.value_name("SPEC|CODE").help("A .tla spec, or a code such as unknown-name")))]
pub struct Explain {
    #[command(flatten)]
    source: Source,

    /// An ITF trace, or a report of `--output json` [default: check the spec first]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    trace: Option<String>,

    /// Allow states that have no successor
    #[arg(long)]
    no_deadlock: bool,

    #[command(flatten)]
    resources: Resources,

    /// The form of the answer
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
    Text,
    Json,
}

#[derive(Clone, Copy)]
struct Explainer {
    form: Form,
    colors: Colors,
}

impl Explain {
    pub fn run(self, colors: Colors) -> Exit {
        let explainer = Explainer { form: self.output, colors };
        let mut request = self.source.request(self.resources);
        request.no_deadlock = self.no_deadlock;
        if self.trace.is_none() && is_code(&request.spec) {
            return explainer.code(&request.spec);
        }
        if is_net(&request.spec) || DesignFormat::of(&request.spec).is_some() {
            let hint = "`ravel check` shows the counterexample of a net or a design".into();
            return explainer.render(&Report::error("usage", "only a TLA+ spec can be explained", Some(hint)));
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
    File::open(path)
        .and_then(|file| file.take(TRACE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {path}: {}", error.kind()))?;
    if bytes.len() as u64 > TRACE_BYTES {
        return Err(format!("{path} is larger than {} MiB", TRACE_BYTES >> 20));
    }
    serde_json::from_str(&ravel_api::decode(&bytes)).map_err(|error| format!("cannot read {path} as JSON: {error}"))
}

impl Explainer {
    fn output(self) -> Output {
        Output::new(Some(if self.form == Form::Json { Format::Json } else { Format::Text }), self.colors)
    }

    fn show(self, explanation: &Explanation) -> Exit {
        let terminal = Terminal { color: self.colors.stdout, columns: console::stdout_columns() };
        let stdout = match self.form {
            Form::Text => text::explanation(explanation, terminal),
            Form::Json => text::escape_json(&json!(explanation).to_string()) + "\n",
        };
        Exit { stdout, stderr: String::new(), code: explanation.outcome.verdict().exit_code() }
    }

    fn code(self, code: &str) -> Exit {
        let stdout = match (ravel_codes::look_up(code), self.form) {
            (Ok(entries), Form::Text) => entries.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"),
            (Ok(entries), Form::Json) => {
                text::escape_json(&json!({ "version": VERSION, "meanings": entries }).to_string())
            }
            (Err(message), _) => {
                let hint = "give a code as an error shows it, or the path of a spec".into();
                return self.output().render(&Report::error("usage", message, Some(hint)));
            }
        };
        Exit { stdout: format!("{}\n", stdout.trim_end()), ..Exit::default() }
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
