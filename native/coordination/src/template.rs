//! The command that starts an agent. It is split into words before anything is filled in, so a value stays one word
//! and no shell ever reads it.

use std::ffi::{OsStr, OsString};

const NAMES: [&str; 8] = ["agent", "prompt", "prompt_file", "kickoff", "url", "dir", "workspace", "ravel"];

/// The value of each placeholder.
pub struct Values<'a> {
    pub agent: &'a str,
    pub prompt: &'a str,
    pub prompt_file: &'a OsStr,
    pub kickoff: &'a str,
    pub url: &'a str,
    pub dir: &'a OsStr,
    pub workspace: &'a OsStr,
    pub ravel: &'a OsStr,
}

#[derive(Clone, Debug)]
pub struct Template {
    words: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Placeholder(usize),
}

impl Template {
    pub fn parse(text: &str) -> Result<Template, String> {
        let words = shell_words::split(text).map_err(|error| error.to_string())?;
        if words.is_empty() {
            return Err("name a program".into());
        }
        Ok(Template { words: words.iter().map(|word| pieces(word)).collect::<Result<_, _>>()? })
    }

    pub fn fill(&self, values: &Values) -> Vec<OsString> {
        let Values { agent, prompt, prompt_file, kickoff, url, dir, workspace, ravel } = *values;
        let values: [&OsStr; NAMES.len()] =
            [agent.as_ref(), prompt.as_ref(), prompt_file, kickoff.as_ref(), url.as_ref(), dir, workspace, ravel];
        let word = |pieces: &Vec<Piece>| {
            let parts = pieces.iter().map(|piece| match piece {
                Piece::Text(text) => text.as_ref(),
                Piece::Placeholder(at) => values[*at],
            });
            parts.collect()
        };
        self.words.iter().map(word).collect()
    }
}

/// Only a lower-case name in braces is a placeholder, so JSON and `${NAME}` pass. `{{name}}` gives `{name}`.
fn pieces(mut rest: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    while let Some(open) = rest.find('{') {
        let (before, after) = (&rest[..open], &rest[open + 1..]);
        let (name, tail) = after.split_at(after.find(|c| !matches!(c, 'a'..='z' | '_')).unwrap_or(after.len()));
        let Some(tail) = tail.strip_prefix('}').filter(|_| !name.is_empty() && !before.ends_with('$')) else {
            pieces.push(Piece::Text(rest[..=open].into()));
            rest = after;
            continue;
        };
        let follows_brace = matches!(pieces.last(), Some(Piece::Text(text)) if text.ends_with('{'));
        if let Some(tail) = tail.strip_prefix('}').filter(|_| before.is_empty() && follows_brace) {
            pieces.push(Piece::Text(format!("{name}}}")));
            rest = tail;
            continue;
        }
        let at = NAMES.iter().position(|&known| known == name).ok_or_else(|| match name {
            "token" => format!("anyone can read a command line, so the token is only in ${}", crate::TOKEN_VARIABLE),
            _ => format!(
                "there is no placeholder {{{name}}}; write {{{{{name}}}}} for the text, or one of {{{}}}",
                NAMES.join("}, {")
            ),
        })?;
        pieces.extend([Piece::Text(before.into()), Piece::Placeholder(at)]);
        rest = tail;
    }
    pieces.push(Piece::Text(rest.into()));
    Ok(pieces)
}
