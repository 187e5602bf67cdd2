//! `ravel protocol init`, `validate`, `scaffold`, `verify`, `extract-states`, `prompts` and `guide`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueHint};
use ravel_api::agents::{Protocol, read_topology};
use ravel_machine::{ProcessHost, console};
use ravel_report::command_line::{Colors, Exit, Format, Output};
use ravel_report::text::{self, Terminal};
use ravel_report::{Progress, Report, VERSION, Verdict};
use serde_json::{Value as Json, json};

use crate::folder::{CHANNEL_BOUND, Fallible, read_file, read_ir, write_scaffold};
use crate::{GUIDE, VerifyFlags, Workspace, summary};

const VERIFY_EXIT_CODES: &str = "\
Exit codes:
  0  holds     no run of the protocol has a flaw
  1  violated  there is a run that has one
  2  error     the command line or a file is at fault
  3  unknown   a limit was reached, or the check was interrupted";

#[derive(Subcommand)]
pub enum Command {
    /// Start a workspace: a description, and an ir.json to fill in
    Init {
        /// The folder to make
        #[arg(value_hint = ValueHint::DirPath)]
        name: String,

        /// What the agents are to do
        #[arg(long, value_name = "TEXT")]
        task: Option<String>,

        /// The agents' ids
        #[arg(long, value_name = "A,B", value_delimiter = ',')]
        agents: Vec<String>,

        #[command(flatten)]
        form: Form,
    },

    /// Check an ir.json. Exits with 1 if it is invalid
    Validate {
        /// An ir.json, or a workspace
        #[arg(default_value = ".", value_hint = ValueHint::AnyPath)]
        path: String,

        #[command(flatten)]
        form: Form,
    },

    /// Write Protocol.tla and Protocol.cfg for an ir.json, with empty processes
    Scaffold(Scaffold),

    /// Check a protocol for deadlock, misused locks and channels, leftovers and endless runs
    #[command(after_help = VERIFY_EXIT_CODES)]
    Verify(Verify),

    /// Write states.json, and tools.json if the spec declares tools
    ExtractStates {
        #[command(flatten)]
        folder: Folder,

        /// Exit with 1 if there is a warning
        #[arg(long)]
        strict: bool,
    },

    /// Write each agent's instructions to prompts/runtime_b
    Prompts {
        #[command(flatten)]
        folder: Folder,

        /// Replace prompts that differ
        #[arg(long)]
        force: bool,
    },

    /// Print how to write a protocol, for a person or a language model
    Guide,
}

#[derive(Args, Clone, Copy)]
pub struct Form {
    /// The form of the report on standard output
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: Format,
}

#[derive(Args)]
pub struct Folder {
    /// The workspace
    #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
    dir: String,

    #[command(flatten)]
    form: Form,
}

#[derive(Args)]
pub struct Scaffold {
    /// An ir.json, or a workspace
    #[arg(default_value = ".", value_hint = ValueHint::AnyPath)]
    path: String,

    /// Where to write [default: beside ir.json]
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,

    /// The longest queue that the configuration lets TLC explore; 0 for no bound
    #[arg(long, value_name = "N", default_value_t = CHANNEL_BOUND)]
    channel_bound: u32,

    /// The depth to which the configuration lets TLC explore; 0 for no bound
    #[arg(long, value_name = "N", default_value_t = 0)]
    depth_bound: u32,

    /// Replace files that differ
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    form: Form,
}

#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    folder: Folder,

    #[command(flatten)]
    flags: VerifyFlags,

    /// Do not keep a failed attempt in history/
    #[arg(long)]
    no_history: bool,

    /// Write no file at all
    #[arg(long)]
    no_files: bool,

    /// Print one line in the form of TraceFix's `verify --json`
    #[arg(long, conflicts_with = "output", help_heading = "Output")]
    json: bool,
}

impl Command {
    pub fn run(self, colors: Colors) -> Exit {
        let (form, outcome) = match self {
            Command::Guide => return Exit { stdout: GUIDE.into(), ..Exit::default() },
            Command::Verify(verify) => return verify.run(colors),
            Command::Init { name, task, agents, form } => {
                let made = Workspace::create(&name, task.as_deref(), &agents);
                (form, made.map(|it| wrote(&[it.root.join("description.md"), it.spec.join("ir.json")], &[], form)))
            }
            Command::Validate { path, form } => (form, validate(&ir_path(&path), form)),
            Command::Scaffold(scaffold) => (scaffold.form, scaffold.run()),
            Command::ExtractStates { folder, strict } => (folder.form, folder.extract(strict)),
            Command::Prompts { folder, force } => {
                let written = folder.load().and_then(|(workspace, protocol)| workspace.write_prompts(&protocol, force));
                (folder.form, written.map(|paths| wrote(&paths, &[], folder.form)))
            }
        };
        outcome
            .unwrap_or_else(|report| Output::new(Some(form.output), colors).report(&report, console::stdout_columns()))
    }
}

fn ir_path(path: &str) -> PathBuf {
    if Path::new(path).is_dir() { Workspace::open(path).spec.join("ir.json") } else { path.into() }
}

fn json_line(json: &Json) -> String {
    text::escape_json(&json.to_string()) + "\n"
}

fn wrote(paths: &[PathBuf], warnings: &[String], form: Form) -> Exit {
    let paths: Vec<_> = paths.iter().map(|path| path.strip_prefix(".").unwrap_or(path).to_string_lossy()).collect();
    if form.output == Format::Json {
        return Exit {
            stdout: json_line(&json!({ "version": VERSION, "files": paths, "warnings": warnings })),
            ..Exit::default()
        };
    }
    let stderr = warnings.iter().map(|warning| text::escape_lines(&format!("warning: {warning}\n"))).collect();
    Exit { stdout: paths.iter().map(|path| text::escape_lines(&format!("wrote {path}\n"))).collect(), stderr, code: 0 }
}

fn validate(path: &Path, form: Form) -> Fallible<Exit> {
    let errors = read_topology(&read_file(path)?).err().unwrap_or_default();
    let stdout = match (form.output, errors.is_empty()) {
        (Format::Json, valid) => json_line(&json!({ "version": VERSION, "valid": valid, "errors": errors })),
        (Format::Text, true) => "VALID\n".into(),
        (Format::Text, false) => text::escape_lines(&format!("INVALID\n  - {}\n", errors.join("\n  - "))),
    };
    Ok(Exit { stdout, stderr: String::new(), code: u8::from(!errors.is_empty()) })
}

impl Scaffold {
    fn run(&self) -> Fallible<Exit> {
        let ir = ir_path(&self.path);
        let folder = self.out.as_deref().or(ir.parent()).unwrap_or(Path::new("."));
        let paths = write_scaffold(&read_ir(&ir)?, folder, [self.channel_bound, self.depth_bound], self.force)?;
        Ok(wrote(&paths, &[], self.form))
    }
}

impl Folder {
    fn load(&self) -> Fallible<(Workspace, Protocol)> {
        let workspace = Workspace::open(&self.dir);
        let protocol =
            workspace.load().map_err(|it| Report { diagnostics: it.diagnostics, ..Report::error("", "", None) })?;
        Ok((workspace, protocol))
    }

    fn extract(&self, strict: bool) -> Fallible<Exit> {
        let (workspace, protocol) = self.load()?;
        let warnings = protocol.states().warnings;
        let exit = wrote(&workspace.extract_states(&protocol)?, &warnings, self.form);
        Ok(Exit { code: u8::from(strict && !warnings.is_empty()), ..exit })
    }
}

impl Verify {
    fn run(self, colors: Colors) -> Exit {
        let workspace = Workspace::open(&self.folder.dir);
        let show = |progress: &Progress| {
            if progress.stats.seconds > 0.3 {
                console::show_progress(progress, colors);
            }
        };
        let mut verified = workspace.examine(&self.flags.options(), &show, ProcessHost::cancel_on_signals);
        if !self.no_files {
            workspace.record(&mut verified, !self.no_history);
        }
        let stdout = match self.folder.form.output {
            _ if self.json => json_line(&summary::line(&workspace, &verified, !self.no_files)),
            Format::Json => json_line(&json!(verified.report)),
            Format::Text => {
                text::protocol(&verified.report, Terminal { color: colors.stdout, columns: console::stdout_columns() })
            }
        };
        Exit { stdout, stderr: String::new(), code: Verdict::exit_code(verified.report.verdict) }
    }
}
