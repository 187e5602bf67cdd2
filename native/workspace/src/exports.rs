//! What is made from a protocol for others to read: its automata, its tools and its prompts.

use std::path::PathBuf;

use ravel_api::agents::{Protocol, Tool};
use ravel_report::Report;
use serde_json::{Map, Value as Json, json};

use crate::folder::{Fallible, Workspace, read_file, write_file, write_json, write_new};

impl Workspace {
    /// Writes `states.json` and, if the spec declares tools, `tools.json` and stubs. A stub is never overwritten.
    pub fn extract_states(&self, protocol: &Protocol) -> Fallible<Vec<PathBuf>> {
        let (states, tools) = (self.spec.join("states.json"), self.root.join("tools.json"));
        let listed = (!protocol.tools().is_empty()).then(|| self.tool_list(protocol.tools())).transpose()?;
        write_json(&states, &protocol.states().json)?;
        let mut written = vec![states];
        if let Some(listed) = listed {
            write_json(&tools, &listed)?;
            written.push(tools);
        }
        let (local, external): (Vec<_>, Vec<_>) = protocol.tools().iter().partition(|tool| tool.local);
        for (name, tools, text) in
            [("tools_impl.py", &local, python(&local)), ("mcp.json", &external, servers(&external))]
        {
            let path = self.root.join(name);
            if !tools.is_empty() && !path.exists() {
                write_file(&path, text.as_bytes())?;
                written.push(path);
            }
        }
        Ok(written)
    }

    /// Entries that the user wrote, for other tools, stay.
    fn tool_list(&self, tools: &[Tool]) -> Fallible<Json> {
        let path = self.root.join("tools.json");
        let old = if path.exists() { ravel_api::decode(&read_file(&path)?) } else { "[]".into() };
        let mut entries: Vec<Json> = serde_json::from_str(&old).map_err(|error| {
            Report::error(
                "invalid-tools",
                format!("{} is no list of tools: {error}", path.display()),
                Some("mend it, or move it away".into()),
            )
        })?;
        entries.retain(|entry| !tools.iter().any(|tool| entry["function"]["name"] == tool.name));
        entries.extend(tools.iter().map(|tool| {
            let function = json!({
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.parameters,
                "agent_ids": tool.agents,
                "can_fail": !tool.local,
                "x-impl": if tool.local { "local" } else { "external" },
            });
            json!({ "type": "function", "function": function })
        }));
        Ok(entries.into())
    }

    pub fn prompt_path(&self, agent: &str) -> PathBuf {
        self.root.join("prompts").join("runtime_b").join(format!("{agent}.md"))
    }

    pub fn write_prompts(&self, protocol: &Protocol, force: bool) -> Fallible<Vec<PathBuf>> {
        let (description, agents) = (self.description(), protocol.topology().agents.iter());
        write_new(
            agents.map(|agent| (self.prompt_path(&agent.id), protocol.prompt(&agent.id, &description))).collect(),
            force,
        )
    }
}

/// A JSON string is a Python string too, so a description cannot become code.
fn python(tools: &[&Tool]) -> String {
    let function = |tool: &&Tool| {
        let (name, about, keys) = (&tool.name, json!(tool.description), &tool.parameters["required"]);
        format!(
            "\n\ndef {name}(**arguments):\n    {about}\n    # The arguments are {keys}.\n    raise NotImplementedError(\"{name}\")\n"
        )
    };
    let head = "\"\"\"The protocol's local tools. Each returns what JSON can hold.\"\"\"\n".to_string();
    head + &tools.iter().map(function).collect::<String>()
}

fn servers(tools: &[&Tool]) -> String {
    let server = |tool: &&Tool| {
        (
            format!("{}_service", tool.name),
            json!({ "command": "", "args": [], "tools": [tool.name], "agent_ids": tool.agents }),
        )
    };
    format!("{:#}\n", json!({ "mcpServers": tools.iter().map(server).collect::<Map<_, _>>() }))
}
