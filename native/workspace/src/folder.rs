//! Where a workspace keeps what, and how one starts.

use std::fs;
use std::path::{Path, PathBuf};

use ravel_api::Unread;
use ravel_api::agents::{Protocol, read_topology, scaffold};
use ravel_api::limits::FILE_BYTES;
use ravel_machine::ProcessHost;
use ravel_report::{ProtocolReport, Report, Topology};
use serde_json::json;

/// Loading a spec recurses only as deep as its text nests.
const LOADING_STACK: usize = 2 << 20;

/// How many messages a scaffold's channels hold, unless the user says otherwise.
pub const CHANNEL_BOUND: u32 = 3;

pub type Fallible<T> = Result<T, Box<Report>>;

#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    /// `root/spec`, or `root` itself in a flat workspace.
    pub spec: PathBuf,
}

/// Replaces the file in one step, and makes its folders if need be.
pub fn write_file(path: &Path, bytes: &[u8]) -> Fallible<()> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        ravel_machine::replace(path, bytes)
    };
    write().map_err(|error| {
        let hint = "check that you may write to it and to its folder".into();
        Report::error("unwritable-file", format!("cannot write {}: {}", path.display(), error.kind()), Some(hint))
            .into()
    })
}

pub fn write_json(path: &Path, json: &serde_json::Value) -> Fallible<()> {
    write_file(path, format!("{json:#}\n").as_bytes())
}

pub fn read_file(path: &Path) -> Fallible<Vec<u8>> {
    let path = path.to_string_lossy();
    Unread::check(ravel_machine::read(&path), &path, FILE_BYTES)
        .map_err(|it| Report::error(it.code, it.message, None).into())
}

/// Writes all the files or, if one of them is there with other contents and `force` is off, none.
pub fn write_new(files: Vec<(PathBuf, String)>, force: bool) -> Fallible<Vec<PathBuf>> {
    let differs = |(path, text): &&(PathBuf, String)| {
        path.exists() && fs::read(path).ok().is_none_or(|old| old != text.as_bytes())
    };
    if let Some((path, _)) = files.iter().find(differs).filter(|_| !force) {
        let hint = "move it away, or pass --force to replace it".into();
        return Err(Report::error("file-exists", format!("{} is there already", path.display()), Some(hint)).into());
    }
    files.into_iter().map(|(path, text)| write_file(&path, text.as_bytes()).map(|()| path)).collect()
}

fn invalid(place: &str, errors: &[String]) -> Box<Report> {
    let one = |error| Report::error("invalid-topology", format!("{place}: {error}"), None).diagnostics;
    Report { diagnostics: errors.iter().flat_map(one).collect(), ..Report::error("", "", None) }.into()
}

pub fn read_ir(path: &Path) -> Fallible<Topology> {
    read_topology(&read_file(path)?).map_err(|errors| invalid(&path.display().to_string(), &errors))
}

pub fn write_scaffold(topology: &Topology, folder: &Path, bounds: [u32; 2], force: bool) -> Fallible<Vec<PathBuf>> {
    let made = scaffold(topology, bounds[0], bounds[1]);
    write_new(vec![(folder.join("Protocol.tla"), made.spec), (folder.join("Protocol.cfg"), made.config)], force)
}

impl Workspace {
    /// `dir` is the root or its `spec` folder.
    pub fn open(dir: &str) -> Workspace {
        let given = PathBuf::from(if dir.is_empty() { "." } else { dir });
        if !given.join("ir.json").exists() && given.join("spec").is_dir() {
            return Workspace { spec: given.join("spec"), root: given };
        }
        let is_spec = fs::canonicalize(&given).is_ok_and(|path| path.ends_with("spec"));
        let root = match given.parent() {
            _ if !is_spec => given.clone(),
            Some(parent) if given.ends_with("spec") => Path::new(".").join(parent).components().collect(),
            _ => given.join(".."),
        };
        Workspace { root, spec: given }
    }

    pub fn create(dir: &str, task: Option<&str>, agents: &[String]) -> Fallible<Workspace> {
        let examples = ["first".to_string(), "second".into()];
        let agents: Vec<_> =
            if agents.is_empty() { &examples } else { agents }.iter().map(|id| json!({ "id": id.trim() })).collect();
        let ir = format!("{:#}\n", json!({ "agents": agents, "resources": [], "channels": [] }));
        read_topology(ir.as_bytes()).map_err(|errors| invalid("--agents", &errors))?;
        let workspace = Workspace { root: dir.into(), spec: Path::new(dir).join("spec") };
        let files = vec![
            (workspace.root.join("description.md"), task.map(|task| format!("{}\n", task.trim())).unwrap_or_default()),
            (workspace.spec.join("ir.json"), ir),
        ];
        if let Some(path) =
            files.iter().map(|it| it.0.clone()).chain([workspace.root.join("ir.json")]).find(|it| it.exists())
        {
            let message = format!("{} is there already", path.display());
            return Err(Report::error("file-exists", message, Some("choose another folder".into())).into());
        }
        write_new(files, false).map(|_| workspace)
    }

    /// The task that the agents share, if the workspace has one.
    pub fn description(&self) -> String {
        read_file(&self.root.join("description.md")).map(|bytes| ravel_api::decode(&bytes)).unwrap_or_default()
    }

    pub fn load(&self) -> Result<Protocol, Box<ProtocolReport>> {
        let folder = if self.spec == Path::new(".") { "".into() } else { self.spec.to_string_lossy() };
        Protocol::load(&folder, &ProcessHost::new(LOADING_STACK, |_| {}))
    }
}
