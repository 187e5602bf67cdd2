//! `agents.json`.

use std::collections::HashSet;

use ravel_base::pasted::remark_on_line;
use serde::Deserialize;

use crate::failure::{Fallible, Source};
use crate::folder::Folder;

/// The author of the task, the inputs, the lenses and the skills.
pub const SCENARIO: &str = "scenario";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub id: String,
    pub domain: Option<String>,
    pub desc: Option<String>,
    #[serde(alias = "private")]
    doc: Option<String>,
    #[serde(default)]
    skills: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wrapped {
    agents: Vec<Agent>,
}

impl Agent {
    pub fn lens_path(&self) -> Option<String> {
        self.doc.as_deref().map(lens_path)
    }

    pub fn skill_paths(&self) -> impl Iterator<Item = String> {
        self.skills.iter().map(|skill| skill_path(skill))
    }
}

fn lens_path(doc: &str) -> String {
    format!("private/{doc}")
}

fn skill_path(skill: &str) -> String {
    format!("skills/{skill}/SKILL.md")
}

/// There is at least one, and each file that they name is in the folder.
pub fn read(folder: &Folder) -> Fallible<Vec<Agent>> {
    const FORM: &str = r#"write a list such as [{"id": "A1", "domain": "risk", "desc": "...", "doc": "risk.md"}]"#;
    let source = Source { name: folder.shown("agents.json"), text: folder.read("agents.json")? };
    let parsed = match source.text.trim_start().starts_with('[') {
        true => serde_json::from_str(&source.text),
        false => serde_json::from_str(&source.text).map(|wrapped: Wrapped| wrapped.agents),
    };
    let agents: Vec<Agent> = parsed.map_err(|error| {
        let before: usize = source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let (at, message) = (before + error.column().saturating_sub(1), error.to_string());
        let cause = message.rsplit_once(" at line ").map_or(&*message, |it| it.0);
        source.mistake(at..at + 1, format!("{cause}{}", remark_on_line(&source.text, error.line())), FORM)
    })?;
    if agents.is_empty() {
        return Err(source.mistake(0..1, "there is no agent", FORM));
    }
    let mut ids = HashSet::from([SCENARIO, ""]);
    for agent in &agents {
        if !ids.insert(agent.id.trim()) {
            let message = format!("the id `{}` is empty, reserved or used twice", agent.id);
            return Err(source.mistake_in(&agent.id, message, "give each agent an id of its own"));
        }
        let lens = agent.doc.iter().map(|doc| (doc, lens_path(doc)));
        for (name, path) in lens.chain(agent.skills.iter().map(|skill| (skill, skill_path(skill)))) {
            let message = match folder.inside(&path).filter(|_| !name.starts_with('/')) {
                Some(file) if file.is_file() => continue,
                Some(_) => format!("there is no file {}", folder.shown(&path)),
                None => format!("`{name}` leads out of its folder"),
            };
            return Err(source.mistake_in(name, message, "a lens is private/DOC, and a skill is skills/ID/SKILL.md"));
        }
    }
    Ok(agents)
}
