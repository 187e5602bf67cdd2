//! What was asked, as a ledger keeps it. These are typed options of Ravel's own checks: no program can be named here.

use ravel_api::path::module_path;
use ravel_report::{CheckRequest, DesignFormat, GuardRequest, SatSolver, is_net};
use serde::{Deserialize, Serialize};

use crate::Home;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    #[default]
    Check,
    Prove,
    Certify,
    Guard,
}

impl Command {
    pub fn name(self) -> &'static str {
        match self {
            Command::Check => "check",
            Command::Prove => "prove",
            Command::Certify => "certify",
            Command::Guard => "guard",
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Each field is the flag of that name. An unknown one is refused, since leaving it out would ask something else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Job {
    pub command: Command,
    pub file: String,
    #[serde(default, skip_serializing_if = "is_default")]
    config: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    library: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    constant: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    no_deadlock: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    translate: bool,
    #[serde(default, skip_serializing_if = "is_default", rename = "continue")]
    keep_going: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    deny_warnings: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    reduce: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    unsound_symmetry: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow_write: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow_exec: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    seed: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    property: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    formula: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) depth: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub out: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trace: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) ignore: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) effort: Effort,
}

/// What decides whether there is an answer, but not which.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Effort {
    #[serde(skip_serializing_if = "is_default")]
    timeout: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    max_states: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    memory: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    solver: Option<SatSolver>,
    #[serde(skip_serializing_if = "is_default")]
    all: bool,
}

fn with_extension(file: &str) -> String {
    if is_net(file) || DesignFormat::of(file).is_some() { file.into() } else { module_path(file) }
}

impl Job {
    /// `out` is where the certificate goes.
    pub fn checking(command: Command, request: &CheckRequest, out: Option<&str>) -> Job {
        let CheckRequest { timeout, max_states, memory, solver, .. } = *request;
        Job {
            command,
            file: with_extension(&request.spec),
            config: request.config.clone(),
            library: request.library.clone(),
            constant: request.constants.clone(),
            no_deadlock: request.no_deadlock,
            translate: request.translate,
            keep_going: request.keep_going,
            deny_warnings: request.deny_warnings,
            reduce: request.reduce,
            unsound_symmetry: request.unsound_symmetry,
            allow_write: request.allow_write,
            allow_exec: request.allow_exec,
            seed: request.seed,
            property: request.property.clone(),
            formula: request.formula.clone(),
            depth: request.depth,
            out: out.map(String::from),
            effort: Effort { timeout, max_states, memory, solver, all: false },
            ..Job::default()
        }
    }

    pub fn grading(request: &GuardRequest, trace: &[String], all: bool) -> Job {
        Job {
            command: Command::Guard,
            file: with_extension(&request.policy),
            config: request.config.clone(),
            library: request.library.clone(),
            constant: request.constants.clone(),
            trace: trace.into(),
            ignore: request.ignore.clone(),
            effort: Effort { timeout: request.timeout, all, ..Effort::default() },
            ..Job::default()
        }
    }

    pub fn check_request(&self) -> CheckRequest {
        let (job, mut it) = (self.clone(), CheckRequest::default());
        (it.spec, it.config, it.library, it.constants) = (job.file, job.config, job.library, job.constant);
        (it.no_deadlock, it.translate, it.keep_going) = (job.no_deadlock, job.translate, job.keep_going);
        (it.deny_warnings, it.reduce, it.unsound_symmetry) = (job.deny_warnings, job.reduce, job.unsound_symmetry);
        (it.allow_write, it.allow_exec, it.seed) = (job.allow_write, job.allow_exec, job.seed);
        (it.property, it.formula, it.depth) = (job.property, job.formula, job.depth);
        let Effort { timeout, max_states, memory, solver, .. } = job.effort;
        (it.timeout, it.max_states, it.memory, it.solver) = (timeout, max_states, memory, solver);
        it
    }

    /// With the value of `--all`.
    pub fn guard_request(&self) -> (GuardRequest, bool) {
        let (job, mut it) = (self.clone(), GuardRequest::default());
        (it.policy, it.config, it.library, it.constants) = (job.file, job.config, job.library, job.constant);
        (it.ignore, it.timeout) = (job.ignore, job.effort.timeout);
        (it, job.effort.all)
    }

    /// The same for all jobs whose verdicts take each other's place.
    pub(crate) fn question(&self) -> String {
        crate::digest(&Job { effort: Effort::default(), ..self.clone() })
    }

    pub(crate) fn asks_as(&self, other: &Job) -> bool {
        self.file == other.file && self.question() == other.question()
    }

    /// As in `check Lock.tla --config Small.cfg`: enough to tell the verdicts on one file apart.
    pub fn title(&self) -> String {
        let flags = [("config", &self.config), ("property", &self.property), ("formula", &self.formula)];
        let flags = flags.into_iter().flat_map(|(name, value)| value.iter().map(move |value| (name, value)));
        let lists = [("constant", &self.constant), ("trace", &self.trace)];
        let lists = lists.into_iter().flat_map(|(name, values)| values.iter().map(move |value| (name, value)));
        let start = format!("{} {}", self.command.name(), self.file);
        flags.chain(lists).fold(start, |title, (name, value)| format!("{title} --{name} {value}"))
    }

    /// The files and folders that it names as input.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &String> {
        [&self.file].into_iter().chain(&self.config).chain(&self.library).chain(&self.trace)
    }

    pub(crate) fn stored(mut self, home: &Home) -> Job {
        let paths = [&mut self.file].into_iter().chain(&mut self.config).chain(&mut self.library);
        paths.chain(&mut self.trace).chain(&mut self.out).for_each(|path| *path = home.store(path));
        self
    }

    /// What no command line would have let through.
    pub(crate) fn flaw(&self) -> Option<&'static str> {
        let flaws = [
            (self.effort.timeout.is_some_and(|seconds| seconds <= 0.0), "its timeout is not above zero"),
            (self.trace.iter().any(|path| path == "-"), "it grades standard input"),
            (self.command == Command::Guard && self.trace.is_empty(), "it grades no trace"),
        ];
        flaws.into_iter().find(|flaw| flaw.0).map(|flaw| flaw.1)
    }
}
