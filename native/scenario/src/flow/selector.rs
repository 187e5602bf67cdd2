//! Which entries a stage is given.

use ravel_ledger::{Kind, Node};
use serde::Deserialize;

use crate::scenario::{self, Part};

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub enum Selector {
    All,
    Stage(String),
    Type(Kind),
    Kind(String),
    Path(String),
    SourceUrl(String),
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (name, value) = text.split_once(':').unwrap_or((&text, ""));
        Ok(match (name.trim(), value.trim()) {
            ("all", "") => Self::All,
            (name @ ("kind" | "path"), value)
                if value.starts_with("private/") || (name, value) == ("kind", "private") =>
            {
                return Err(format!("`{text}` names a private lens, which only its agent is shown"));
            }
            ("entry_type", value) => Self::Type(Kind::parse(value).ok_or(format!("`{value}` is no type of entry"))?),
            ("stage", value) if !value.is_empty() => Self::Stage(value.into()),
            ("kind", value) if !value.is_empty() => Self::Kind(value.into()),
            ("path", value) if !value.is_empty() => Self::Path(value.into()),
            ("source_url", value) if !value.is_empty() => Self::SourceUrl(value.into()),
            _ => {
                let forms = "all, stage:ID, entry_type:TYPE, kind:KIND, path:FILE or source_url:URL";
                return Err(format!("unsupported selector `{text}`, expected {forms}"));
            }
        })
    }
}

impl Selector {
    pub fn matches(&self, entry: &Node) -> bool {
        let field = |key| scenario::field(entry, key);
        match self {
            Self::All => true,
            Self::Stage(id) => entry.stage.as_ref() == Some(id),
            Self::Type(kind) => entry.kind == *kind,
            Self::Kind(kind) => field("kind") == Some(kind),
            Self::Path(path) if path == scenario::TASK => Part::of(entry) == Some(Part::Task),
            Self::Path(path) => field("path") == Some(path) || scenario::file_of(entry) == Some(path),
            Self::SourceUrl(url) => field("source_url") == Some(url),
        }
    }
}
