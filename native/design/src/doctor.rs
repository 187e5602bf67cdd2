//! `ravel doctor`. It reaches no server but the one that `--model` names.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use ravel_llm::{KEY_VARIABLES, Model, ModelFlags};
use ravel_report::VERSION;
use ravel_report::command_line::{Colors, Exit, Form};
use ravel_report::text::escape_lines;
use serde::Serialize;

use crate::outcome::shown;
use crate::session::model_error;

const PROGRAMS: [&str; 3] = ["claude", "codex", "opencode"];

/// How long a program or a server gets to answer.
const PATIENCE: Duration = Duration::from_secs(20);

const EXIT_CODES: &str = "\
Exit codes:
  0  the model of --model is available, or none was named
  1  it is not available
  2  the command line or the model's setup is at fault";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Doctor {
    #[command(flatten)]
    form: Form,

    #[command(flatten)]
    model: ModelFlags,
}

#[derive(Serialize)]
struct Findings {
    version: u32,
    ravel: &'static str,
    keys: Vec<Key>,
    programs: Vec<Program>,
    model: Option<Named>,
}

#[derive(Serialize)]
struct Key {
    variable: &'static str,
    set: bool,
}

#[derive(Serialize)]
struct Program {
    name: &'static str,
    path: Option<String>,
    version: Option<String>,
    problem: Option<String>,
}

#[derive(Serialize)]
struct Named {
    name: String,
    available: bool,
    /// The models that its server lists.
    offered: Vec<String>,
    problem: Option<String>,
}

impl Doctor {
    pub fn run(self, colors: Colors) -> Exit {
        let model_timeout = self.model.model_timeout.min(PATIENCE.as_secs_f64());
        let flags = ModelFlags { model_timeout, retries: 0, ..self.model };
        let model = match flags.model.as_ref().map(|_| Model::open(&flags)).transpose() {
            Ok(model) => model.as_ref().map(examine),
            Err(error) => return self.form.failure(colors).report(&model_error(error), None),
        };
        let keys = KEY_VARIABLES.map(|variable| Key { variable, set: ravel_llm::has_key(variable) }).into();
        let programs = PROGRAMS.map(program).into();
        let findings = Findings { version: VERSION, ravel: env!("CARGO_PKG_VERSION"), keys, programs, model };
        let is_lacking = findings.model.as_ref().is_some_and(|model| !model.available);
        self.form.answer(&findings, is_lacking.into(), || findings.text())
    }
}

fn examine(model: &Model) -> Named {
    let offered = match model.program() {
        Some(program) => find(program).map(|_| Vec::new()).ok_or_else(|| "its program is not found".to_owned()),
        None => model.offered().map_err(|error| error.message),
    };
    let problem = offered.as_ref().err().cloned();
    Named { name: model.label().into(), available: problem.is_none(), offered: offered.unwrap_or_default(), problem }
}

fn program(name: &'static str) -> Program {
    let path = find(name);
    let answer = path.as_ref().map(|path| ravel_llm::version(path, PATIENCE));
    let problem = answer.clone().and_then(Result::err).map(|error| error.message);
    Program { name, path: path.as_deref().map(shown), version: answer.and_then(Result::ok), problem }
}

fn find(program: &str) -> Option<PathBuf> {
    let folders: Vec<_> = match program.contains(std::path::is_separator) {
        true => vec![PathBuf::new()],
        false => env::split_paths(&env::var_os("PATH")?).collect(),
    };
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ""] } else { &[""] };
    let mut paths =
        folders.iter().flat_map(|folder| endings.iter().map(move |end| folder.join(format!("{program}{end}"))));
    paths.find(|path| is_executable(path))
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |metadata: &std::fs::Metadata| std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_: &std::fs::Metadata| true;
    path.metadata().is_ok_and(|metadata| metadata.is_file() && may_run(&metadata))
}

impl Findings {
    fn text(&self) -> String {
        let row = |name: &str, value: &str| format!("  {name:19} {}\n", value.replace('\n', " "));
        let mut text = format!("ravel {}\n\nKeys\n", self.ravel);
        text.extend(self.keys.iter().map(|key| row(key.variable, if key.set { "set" } else { "not set" })));
        text += "\nPrograms\n";
        for Program { name, path, version, problem } in &self.programs {
            let found = version.as_ref().zip(path.as_ref()).map(|(version, path)| format!("{version} ({path})"));
            text += &row(name, found.as_deref().or(problem.as_deref()).unwrap_or("not on PATH"));
        }
        text += "\nModel\n";
        match &self.model {
            None => text += "  none was tried; name one with --model\n",
            Some(Named { name, offered, problem, .. }) => {
                text += &row(name, problem.as_deref().unwrap_or("available"));
                let is_listed = name.split_once(':').is_some_and(|(_, name)| offered.iter().any(|it| it == name));
                if !offered.is_empty() && !is_listed {
                    let more = if offered.len() > 10 { ", ..." } else { "" };
                    text += &row(
                        "",
                        &format!(
                            "its server lists only other names: {}{more}",
                            offered[..offered.len().min(10)].join(", ")
                        ),
                    );
                }
            }
        }
        escape_lines(&text)
    }
}
