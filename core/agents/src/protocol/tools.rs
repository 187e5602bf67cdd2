//! The tools that a spec's comments declare: `\* domain: bill them [tool: charge(amount: number) -> {ok}; impl: local]`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde_json::{Map, Value as Json, json};

use super::flow::Process;
use super::operations::{Fallible, fail};
use super::work::{Comments, Work};

const TYPES: [&str; 6] = ["string", "number", "integer", "boolean", "object", "array"];

const COORDINATION: &str = "acquire_lock release_lock send_message receive_message receive_any poll_channels signal_done \
                            post_content get_content report_progress";

const FORM: &str = "write `[tool: name(argument: type, ...) -> {field}; impl: external]`; the types are string, number, \
                    integer, boolean, object and array, and `impl` is external, local or builtin";

/// A tool that a spec declares for its agents' work.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    /// What an agent calls it by.
    pub name: String,
    /// What an agent is told about it.
    pub description: String,
    /// A JSON Schema.
    pub parameters: Json,
    /// The agents that may call it.
    pub agents: Vec<String>,
    /// Whether the workspace's own `tools_impl.py` implements it, and not an MCP server.
    pub local: bool,
}

impl Work {
    /// None for a comment without a tag, and for a tool that the agent's harness has already.
    pub fn tool(&self) -> Fallible<Option<Tool>> {
        let Some(tag) = &self.tag else { return Ok(None) };
        let bad = |what: &str| fail(self.span, format!("this tool tag {what}"), FORM);
        let Some((tag, _)) = tag.rsplit_once(']') else { return bad("is not closed") };
        let (call, kind) = tag.rsplit_once("impl:").map_or((tag, "external"), |(call, kind)| (call, kind.trim()));
        let call = call.split("->").next().unwrap_or(call).trim().trim_end_matches(';').trim();
        let (name, list) = match call.split_once('(') {
            Some((name, list)) if let Some(list) = list.strip_suffix(')') => (name.trim(), list),
            Some(_) => return bad("has no `)` after its arguments"),
            None => (call, ""),
        };
        let mut properties = Map::new();
        let mut required = Vec::new();
        for parameter in list.split(',').map(str::trim).filter(|it| !it.is_empty()) {
            let (key, kind) = parameter.split_once(':').map_or((parameter, "string"), |it| (it.0.trim(), it.1.trim()));
            if !is_name(key)
                || !TYPES.contains(&kind)
                || properties.insert(key.into(), json!({ "type": kind })).is_some()
            {
                return bad(&format!("has the argument `{parameter}`, which is no new name with a known type"));
            }
            required.push(key);
        }
        if !is_name(name) || COORDINATION.split_whitespace().any(|taken| taken == name) {
            return bad(&format!("names `{name}`, which a tool cannot be called"));
        } else if !matches!(kind, "external" | "local" | "builtin") {
            return bad(&format!("has `impl: {kind}`"));
        }
        let parameters = json!({ "type": "object", "properties": properties, "required": required });
        let description = if self.task.is_empty() { name } else { &self.task }.into();
        Ok((kind != "builtin").then(|| Tool {
            name: name.into(),
            description,
            parameters,
            agents: Vec::new(),
            local: kind == "local",
        }))
    }
}

fn is_name(text: &str) -> bool {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_plain && text.len() <= 64 && text.starts_with(|c: char| !c.is_ascii_digit())
}

pub fn declared(comments: &Comments, processes: &[Process]) -> Fallible<Vec<Tool>> {
    let mut tools: Vec<Tool> = Vec::new();
    for process in processes {
        for work in process.steps.iter().flat_map(|step| comments.at(step)) {
            let Some(tool) = work.tool()? else { continue };
            let at = tools.iter().position(|known| known.name == tool.name).unwrap_or_else(|| {
                tools.push(tool.clone());
                tools.len() - 1
            });
            let known = &mut tools[at];
            if known.parameters["properties"] != tool.parameters["properties"] || known.local != tool.local {
                return fail(
                    work.span,
                    format!("the tool `{}` is declared in two ways", tool.name),
                    "repeat the first tag",
                );
            }
            let new: Vec<_> = process.agents.iter().filter(|agent| !known.agents.contains(agent)).cloned().collect();
            known.agents.extend(new);
        }
    }
    Ok(tools)
}
