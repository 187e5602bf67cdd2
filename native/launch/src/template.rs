//! The command that starts an agent. It is split into words before anything is filled in, so a value stays one word
//! and no shell ever reads it.

use std::ffi::{OsStr, OsString};

/// It has `N` placeholders.
#[derive(Clone, Debug)]
pub struct Template<const N: usize> {
    words: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Placeholder(usize),
}

/// Says why a name is no placeholder, if there is more to say than that it is unknown.
type Refusal = dyn Fn(&str) -> Option<String>;

impl<const N: usize> Template<N> {
    pub fn parse(text: &str, names: [&str; N], refusal: &Refusal) -> Result<Self, String> {
        let words = shell_words::split(text).map_err(|error| error.to_string())?;
        if words.is_empty() {
            return Err("name a program".into());
        }
        Ok(Template { words: words.iter().map(|word| pieces(word, &names, refusal)).collect::<Result<_, _>>()? })
    }

    /// The values are in the order of the names.
    pub fn fill(&self, values: [&OsStr; N]) -> Vec<OsString> {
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
fn pieces(mut rest: &str, names: &[&str], refusal: &Refusal) -> Result<Vec<Piece>, String> {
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
        let at = names.iter().position(|&known| known == name).ok_or_else(|| {
            refusal(name).unwrap_or_else(|| {
                let known = names.join("}, {");
                format!("there is no placeholder {{{name}}}; write {{{{{name}}}}} for the text, or one of {{{known}}}")
            })
        })?;
        pieces.extend([Piece::Text(before.into()), Piece::Placeholder(at)]);
        rest = tail;
    }
    pieces.push(Piece::Text(rest.into()));
    Ok(pieces)
}
