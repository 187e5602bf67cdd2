//! A scenario's files, and the entries that stand for them in the ledger.

use std::collections::BTreeSet;
use std::path::Path;

use ravel_ledger::{Kind, Meta, NewEntry, Node};
use serde_json::Value;

use crate::agents::{self, Agent, SCENARIO};
use crate::failure::{self, Fallible, Source};
use crate::flow::Flow;
use crate::folder::{self, Folder};

pub const TASK: &str = "task.md";

/// The fields of an input's front matter that become its entry's `meta`.
const FRONT_MATTER: [&str; 8] =
    ["source_url", "final_url", "title", "fetched_at", "content_type", "source_id", "source_cluster", "cluster_key"];

/// The bytes of all inputs together.
const INPUT_BYTES: usize = 64 << 20;

pub struct Scenario {
    pub folder: Folder,
    pub agents: Vec<Agent>,
    pub flow: Flow,
    /// Of the flow.
    pub source: Source,
    pub task: NewEntry,
    /// Lenses, inputs and skills, which do not cite the task yet.
    pub files: Vec<NewEntry>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Task,
    Lens,
    Input,
    Skill,
}

impl Part {
    pub fn of(entry: &Node) -> Option<Self> {
        let kind = field(entry, "kind").filter(|_| entry.author == SCENARIO)?;
        [Self::Task, Self::Lens, Self::Input, Self::Skill].into_iter().find(|part| part.name() == kind)
    }

    /// Its `meta.kind`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Lens => "private",
            Self::Input => "input",
            Self::Skill => "skill",
        }
    }

    fn entry(self, text: impl Into<String>) -> NewEntry {
        let kind = match self {
            Self::Task => Kind::Chunk,
            Self::Lens | Self::Input => Kind::CorpusChunk,
            Self::Skill => Kind::Procedure,
        };
        NewEntry::new(kind, SCENARIO, text).with("kind", self.name())
    }
}

pub fn field<'a>(entry: &'a Node, key: &str) -> Option<&'a str> {
    entry.meta.get(key)?.as_str()
}

/// Its path, without the number of a chunk.
pub fn file_of(entry: &Node) -> Option<&str> {
    let path = field(entry, "path")?;
    Some(path.rsplit_once('#').filter(|_| entry.meta.contains_key("chunk_index")).map_or(path, |it| it.0))
}

impl Scenario {
    pub fn read(path: &Path, config: Option<&Path>) -> Fallible<Self> {
        let folder = Folder::open(path)?;
        let task = folder.read(TASK)?;
        if task.trim().is_empty() {
            return Err(failure::scenario(format!("{} is empty", folder.shown(TASK)), "write the question there"));
        }
        let agents = agents::read(&folder)?;
        let source = match config {
            None => Source { name: folder.shown("flow.toml"), text: folder.read("flow.toml")? },
            Some(config) => {
                let config = if config.exists() { config.into() } else { path.join(config) };
                let name = config.display().to_string();
                Source { text: folder::read_text(&config, &name)?, name }
            }
        };
        let flow = Flow::parse(&source)?;
        flow.vet(&source, &folder)?;
        let task = Part::Task.entry(task.trim());
        let mut scenario = Self { folder, agents, flow, source, task, files: Vec::new(), notes: Vec::new() };
        scenario.add(Part::Lens, scenario.agents.iter().filter_map(Agent::lens_path).collect())?;
        scenario.add_inputs()?;
        scenario.add(Part::Skill, scenario.agents.iter().flat_map(Agent::skill_paths).collect())?;
        Ok(scenario)
    }

    fn add(&mut self, part: Part, paths: BTreeSet<String>) -> Fallible<()> {
        for path in paths {
            self.files.push(part.entry(self.folder.read(&path)?).with("path", path));
        }
        Ok(())
    }

    fn add_inputs(&mut self) -> Fallible<()> {
        let mut bytes = 0;
        for path in self.folder.list("inputs")? {
            let Some(text) = folder::read_if_text(&self.folder.path(&path)?, &self.folder.shown(&path))? else {
                self.notes.push(format!("{path} is left out, since it is not UTF-8 text"));
                continue;
            };
            bytes += text.len();
            if bytes > INPUT_BYTES {
                let message = format!("the inputs are larger than {} MiB, at {path}", INPUT_BYTES >> 20);
                return Err(failure::error("file-too-large", message, "keep only those that matter"));
            }
            let (meta, chunks) = (front_matter(&text).0, chunks(&text, self.flow.header.input_chunk_paragraphs));
            for (number, chunk) in (1_usize..).zip(&chunks) {
                let mut entry = match chunks.len() {
                    1 => Part::Input.entry(chunk).with("path", &*path),
                    _ => {
                        Part::Input.entry(chunk).with("path", format!("{path}#{number:02}")).with("chunk_index", number)
                    }
                };
                entry.meta.extend(meta.clone());
                self.files.push(entry);
            }
        }
        Ok(())
    }
}

fn chunks(text: &str, size: usize) -> Vec<String> {
    let paragraphs: Vec<_> = text.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty()).collect();
    if size == 0 || paragraphs.len() <= size {
        return vec![text.into()];
    }
    paragraphs.chunks(size).map(|chunk| chunk.join("\n\n")).collect()
}

/// The known fields between two lines `---` at the top, and the rest of the text.
pub fn front_matter(text: &str) -> (Meta, &str) {
    let Some((fields, body)) = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n")) else {
        return (Meta::new(), text);
    };
    let fields = fields.lines().filter_map(|line| line.split_once(':')).filter(|(key, _)| FRONT_MATTER.contains(key));
    let value = |text: &str| Value::String(serde_json::from_str(text).unwrap_or_else(|_| text.trim().into()));
    (fields.map(|(key, text)| (key.into(), value(text))).collect(), body)
}
