//! Confines an agent with bubblewrap, and says how far. The machine stays visible but read-only, since an agent needs
//! its own program, and whatever that needs.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Args, ValueEnum, ValueHint};
use serde::Serialize;

use crate::process;

const PROGRAM: &str = "bwrap";
const TRIAL_SECONDS: f64 = 60.0;

#[derive(Args)]
#[command(next_help_heading = "Confinement")]
#[group(id = "confinement")]
pub struct Flags {
    /// Whether the agent runs in bubblewrap
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    sandbox: Choice,

    /// Cut the agent off from the network, and so from any model's API
    #[arg(long)]
    no_network: bool,

    /// Also hide this folder, such as one with solutions (repeatable)
    #[arg(long, value_name = "DIR")]
    hide: Vec<PathBuf>,

    /// Let the agent write to this file or folder, such as its own settings (repeatable)
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    writable: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Choice {
    /// If it is installed and works
    Auto,
    /// Or else do not run
    Always,
    Never,
}

/// What the agent can and cannot do.
#[derive(Clone, Serialize)]
pub struct Confinement {
    /// `bubblewrap` or `none`.
    pub sandbox: &'static str,
    /// Why there is none.
    pub reason: Option<String>,
    /// `open` or `none`.
    pub network: &'static str,
    pub confined: Vec<String>,
    pub not_confined: Vec<String>,
}

pub struct Sandbox {
    pub confinement: Confinement,
    /// How bubblewrap's command line starts. Empty without it.
    start: Vec<OsString>,
    hidden: BTreeSet<PathBuf>,
    originals: BTreeSet<PathBuf>,
}

impl Sandbox {
    /// Hides the folder of each of `originals`, and `folders`. `ravel` is run once, to see that all this works here.
    pub fn new(
        flags: &Flags,
        originals: BTreeSet<PathBuf>,
        folders: Vec<PathBuf>,
        ravel: &Path,
    ) -> Result<Self, String> {
        let real = |path: &PathBuf| {
            fs::canonicalize(path).map_err(|error| format!("cannot find {}: {}", path.display(), error.kind()))
        };
        let mut hidden = folders.iter().chain(&flags.hide).map(real).collect::<Result<BTreeSet<_>, _>>()?;
        if let Some(file) = hidden.iter().find(|path| !path.is_dir()) {
            return Err(format!("--hide takes a folder, and {} is none", file.display()));
        }
        hidden.extend(originals.iter().filter_map(|path| Some(path.parent()?.to_owned())));
        let outermost = hidden.iter().filter(|path| !path.ancestors().skip(1).any(|outer| hidden.contains(outer)));
        let hidden: BTreeSet<PathBuf> = outermost.cloned().collect();
        let writable = flags.writable.iter().map(real).collect::<Result<Vec<_>, _>>()?;
        if let Some(path) = writable.iter().find(|path| hidden.iter().any(|folder| path.starts_with(folder))) {
            return Err(format!("{} cannot be writable: it is in a folder that is hidden", path.display()));
        }

        let start = start(flags.no_network, &writable, &hidden);
        let confinement = Confinement::within(flags.no_network, &hidden, &writable);
        let sandbox = Self { confinement, start, hidden, originals };
        let is_needed = flags.sandbox == Choice::Always || flags.no_network || !flags.hide.is_empty();
        let obstacle =
            if flags.sandbox == Choice::Never { Some("--sandbox is never".into()) } else { sandbox.trial(ravel) };
        match obstacle {
            None => Ok(sandbox),
            Some(reason) if is_needed => Err(format!("the agent cannot be confined as asked: {reason}")),
            Some(reason) => Ok(Self { confinement: Confinement::without(reason), start: Vec::new(), ..sandbox }),
        }
    }

    /// Why it does not work. Many containers and some systems forbid the namespaces that it needs.
    fn trial(&self, ravel: &Path) -> Option<String> {
        let words = self.around(vec![ravel.into(), "--version".into()], &[], &[], &[]);
        match process::run(Command::new(PROGRAM).args(&words[1..]), "", TRIAL_SECONDS, &|| false) {
            Ok(finished) if finished.code == Some(0) => None,
            Ok(finished) => Some(format!("bubblewrap does not work here: {}", finished.stderr.trim())),
            Err(_) => Some(format!("bubblewrap is not installed, or `{PROGRAM}` is not in PATH")),
        }
    }

    /// The command line that runs `words` confined. What a word names stays visible, as do `tools`, unless that would
    /// show an original.
    pub fn around(&self, words: Vec<OsString>, tools: &[&Path], own: &[&Path], fixed: &[PathBuf]) -> Vec<OsString> {
        if self.start.is_empty() {
            return words;
        }
        let mut line = self.start.clone();
        let named = words.iter().map(Path::new).filter(|path| path.is_absolute()).chain(tools.iter().copied());
        let is_wanted = |path: &PathBuf| {
            self.hidden.iter().any(|folder| path.starts_with(folder) && path != folder)
                && !self.originals.iter().any(|original| original.starts_with(path))
        };
        for path in named.filter_map(|path| fs::canonicalize(path).ok()).filter(is_wanted) {
            line.extend(bind("--ro-bind", &path));
        }
        line.extend(own.iter().flat_map(|path| bind("--bind", path)));
        line.extend(fixed.iter().flat_map(|path| bind("--ro-bind", path)));
        line.push("--".into());
        line.extend(words);
        line
    }
}

fn start(no_network: bool, writable: &[PathBuf], hidden: &BTreeSet<PathBuf>) -> Vec<OsString> {
    // With a capability left, root could unmount what hides the originals.
    let fixed = "--unshare-all --die-with-parent --new-session --cap-drop ALL --ro-bind / /";
    let mut line: Vec<OsString> = [PROGRAM].into_iter().chain(fixed.split(' ')).map(OsString::from).collect();
    line.extend((!no_network).then(|| "--share-net".into()));
    line.extend(writable.iter().flat_map(|path| bind("--bind", path)));
    line.extend(["--dev", "/dev", "--proc", "/proc"].map(OsString::from));
    line.extend(hidden.iter().flat_map(|folder| ["--tmpfs".into(), folder.into()]));
    line
}

fn bind(option: &str, path: &Path) -> [OsString; 3] {
    [option.into(), path.into(), path.into()]
}

const NETWORK: &str = "the network: the agent can reach whatever this machine can, published solutions included";
const ENVIRONMENT: &str = "environment variables, API keys included";
const RESOURCES: &str = "memory, processor time and disk space";

impl Confinement {
    fn within(no_network: bool, hidden: &BTreeSet<PathBuf>, writable: &[PathBuf]) -> Self {
        let list = |paths: &mut dyn Iterator<Item = &PathBuf>| {
            paths.map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
        };
        let also = if writable.is_empty() { String::new() } else { format!(", and in {}", list(&mut writable.iter())) };
        let mut confined = vec![
            format!("writing: only in its own folder and TMPDIR{also}; the context is read-only"),
            format!("the originals and the results, which are hidden: {}", list(&mut hidden.iter())),
            "processes: it sees only its own, and all end at the time limit".into(),
        ];
        let others = [
            "reading any other file, copies of the tasks included",
            "local services that listen on a socket file",
            ENVIRONMENT,
            RESOURCES,
        ];
        let mut not_confined = Vec::from(others.map(String::from));
        if no_network {
            confined.push("the network: it has none".into());
        } else {
            not_confined.insert(0, NETWORK.into());
        }
        let network = if no_network { "none" } else { "open" };
        Self { sandbox: "bubblewrap", reason: None, network, confined, not_confined }
    }

    fn without(reason: String) -> Self {
        let confined = vec!["time: its process group, and what else it started, ends at the limit".into()];
        let files =
            "files: it can read and change all that you can, the originals, the solver and the results included";
        let not_confined = [NETWORK, files, "other processes", ENVIRONMENT, RESOURCES].map(String::from).into();
        Self { sandbox: "none", reason: Some(reason), network: "open", confined, not_confined }
    }

    pub fn text(&self) -> String {
        let reason = self.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        let list = |items: &[String]| items.iter().map(|item| format!("  {item}\n")).collect::<String>();
        let (confined, open) = (list(&self.confined), list(&self.not_confined));
        format!("sandbox: {}{reason}\nconfined:\n{confined}not confined:\n{open}", self.sandbox)
    }
}
