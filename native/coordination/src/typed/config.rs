//! Which program backs each typed tool: Python on `tools_impl.py`, or a server from `mcp.json`.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ravel_api::agents::Tool;
use ravel_api::pasted::remark_on_line;
use ravel_launch::program_path;
use ravel_report::Report;
use serde::Deserialize;

use super::{Place, python};

pub struct Program {
    pub path: PathBuf,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub local: bool,
}

#[derive(Default, Deserialize)]
struct Servers {
    #[serde(rename = "mcpServers", default)]
    servers: BTreeMap<String, Server>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Server {
    command: String,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    tools: Vec<String>,
}

/// For each tool, the index of its program or what is missing.
type Backing = Vec<Result<usize, String>>;

pub fn read(tools: &[Tool], place: &Place) -> Result<(Vec<Program>, Backing), Box<Report>> {
    let module = place.workspace.join("tools_impl.py");
    let servers = match tools.iter().all(|tool| tool.local) {
        true => Servers::default(),
        false => servers(&place.workspace.join("mcp.json"))?,
    };
    let backing = tools.iter().map(|Tool { name, local, .. }| {
        if *local {
            return module
                .is_file()
                .then_some(0)
                .ok_or_else(|| format!("{name} cannot run: there is no tools_impl.py"));
        }
        let serves = |server: &Server| server.tools.contains(name) && !server.command.is_empty();
        let found = servers.servers.values().position(serves).map(|at| at + 1);
        found.ok_or_else(|| format!("{name} cannot run: no server in mcp.json has a command and lists it in \"tools\""))
    });
    let backing = backing.collect();
    let path = program_path(&place.python, Path::new("."));
    let local = Program { path, args: python::arguments(), env: BTreeMap::new(), local: true };
    let external = servers.servers.into_values().map(|Server { command, args, env, .. }| Program {
        path: program_path(&command, &place.workspace),
        args,
        env,
        local: false,
    });
    Ok(([local].into_iter().chain(external).collect(), backing))
}

fn servers(path: &Path) -> Result<Servers, Box<Report>> {
    let read = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Servers::default()),
        Err(error) => Err(error.to_string()),
        Ok(bytes) => {
            let text = ravel_api::decode(&bytes);
            serde_json::from_str(&text).map_err(|error| format!("{error}{}", remark_on_line(&text, error.line())))
        }
    };
    read.map_err(|reason| {
        let hint = r#"write {"mcpServers": {NAME: {"command": PROGRAM, "args": [WORD], "tools": [TOOL]}}}"#;
        Box::new(Report::error(
            "bad-tool-servers",
            format!("cannot read {}: {reason}", path.display()),
            Some(hint.into()),
        ))
    })
}
