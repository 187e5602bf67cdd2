//! How opencode is told to be one agent of a run.

use std::path::Path;
use std::time::Duration;

use serde_json::json;
use tokio::process::Command;

/// The agent's name in opencode. Its own id might be one of opencode's, such as `plan` or `title`, and take its settings.
const NAME: &str = "ravel";
/// What opencode waits for a tool, beyond the time in which the service answers.
const SLACK: Duration = Duration::from_secs(60);

pub struct Part<'a> {
    pub agent: &'a str,
    pub prompt: &'a str,
    pub kickoff: &'a str,
    pub model: Option<&'a str>,
    pub url: &'a str,
    pub token: &'a str,
    pub dir: &'a Path,
    /// The longest that the service takes to answer.
    pub longest_call: Duration,
    pub database: &'a Path,
}

pub fn instruct(command: &mut Command, part: &Part) {
    // With a title, it does not ask the model for one.
    command.args(["run", part.kickoff, "--agent", NAME, "--format", "json"]).arg(format!("--title={}", part.agent));
    command.arg("--dir").arg(part.dir).args(part.model.map(|model| format!("--model={model}")));
    command.env("OPENCODE_CONFIG_CONTENT", configuration(part));
    // Several that start at once would compete to set up one database.
    if std::env::var_os("OPENCODE_DB").is_none() {
        command.env("OPENCODE_DB", part.database);
    }
}

fn configuration(part: &Part) -> String {
    let timeout = (part.longest_call + SLACK).as_millis().min(i32::MAX as u128) as u64;
    let server = json!({
        "type": "remote",
        "url": part.url,
        "headers": { "Authorization": format!("Bearer {}", part.token) },
        "oauth": false,
        "enabled": true,
        "timeout": timeout,
    });
    // The last rule that matches counts, and `*` sorts first. `doom_loop` would end an agent at its third equal call,
    // and to receive three times from a channel is no mistake.
    let permission = json!({
        "*": "deny", "bash": "allow", "doom_loop": "allow", "edit": "allow", "ravel_*": "allow", "read": "allow",
    });
    let agent = json!({ "mode": "primary", "prompt": part.prompt, "permission": permission });
    let text = json!({ "mcp": { NAME: server }, "agent": { NAME: agent } }).to_string();
    // opencode replaces these with a variable or a file before it parses the text. A prompt must not get to do that.
    text.replace("{env:", r"\u007benv:").replace("{file:", r"\u007bfile:")
}
