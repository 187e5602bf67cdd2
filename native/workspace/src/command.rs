//! `ravel protocol init`, `validate`, `scaffold`, `verify`, `extract-states`, `prompts` and `guide`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueHint};
use ravel_api::agents::{Protocol, read_topology};
use ravel_machine::{ProcessHost, console};
use ravel_report::command_line::{Colors, Exit, Form, json_line};
use ravel_report::text;
use ravel_report::{Progress, Report};
use serde_json::json;

use crate::folder::{CHANNEL_BOUND, Fallible, read_file, read_ir, write_scaffold};
use crate::{GUIDE, VerifyFlags, Workspace, summary};

const VERIFY_EXIT_CODES: &str = "\
Exit codes:
  0  holds     no run of the protocol has a flaw
  1  violated  there is a run that has one
  2  error     the command line or a file is at fault
  3  unknown   a limit was reached, or the check was interrupted";

const VALIDATE_EXIT_CODES: &str = "\
Exit codes:
  0  it is valid
  1  it is not
  2  the command line is at fault, or the file cannot be read";

const EXTRACT_EXIT_CODES: &str = "\
Exit codes:
  0  the files are written
  1  they are, but there is a warning and --strict
  2  the command line or a file is at fault";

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

    /// Check an ir.json
    #[command(after_help = VALIDATE_EXIT_CODES)]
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
    #[command(after_help = EXTRACT_EXIT_CODES)]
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
    #[arg(short, long, value_name = "DIR")]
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
#[command(mut_arg("json", |json| json.help("Print one line in the form of TraceFix's `verify --json`")))]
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
        form.finish(colors, outcome)
    }
}

fn ir_path(path: &str) -> PathBuf {
    if Path::new(path).is_dir() { Workspace::open(path).spec.join("ir.json") } else { path.into() }
}

fn wrote(paths: &[PathBuf], warnings: &[String], form: Form) -> Exit {
    let paths: Vec<_> = paths.iter().map(|path| path.strip_prefix(".").unwrap_or(path).to_string_lossy()).collect();
    if form.is_json() {
        return Exit::json(&json!({ "files": paths, "warnings": warnings }), 0);
    }
    let stderr = warnings.iter().map(|warning| text::escape_lines(&format!("warning: {warning}\n"))).collect();
    Exit { stdout: paths.iter().map(|path| text::escape_lines(&format!("wrote {path}\n"))).collect(), stderr, code: 0 }
}

fn validate(path: &Path, form: Form) -> Fallible<Exit> {
    let errors = read_topology(&read_file(path)?).err().unwrap_or_default();
    let valid = errors.is_empty();
    Ok(form.answer(&json!({ "valid": valid, "errors": errors }), u8::from(!valid), || match valid {
        true => "VALID\n".into(),
        false => text::escape_lines(&format!("INVALID\n  - {}\n", errors.join("\n  - "))),
    }))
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
        let (form, report, code) = (self.folder.form, &verified.report, verified.report.verdict.exit_code());
        if form.is_foreign() {
            return Exit::text(json_line(&summary::line(&workspace, &verified, !self.no_files)), code);
        }
        form.output(colors).answer(report, code, console::stdout_columns(), |terminal| text::protocol(report, terminal))
    }
}
