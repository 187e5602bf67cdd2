//! The providers' keys. They leave this module only for a request's header.

use std::fmt;

use crate::Environment;

/// The variables whose values are kept out of prompts, replies and errors.
pub const KEY_VARIABLES: [&str; 5] =
    ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY", "OLLAMA_API_KEY", "CODEX_API_KEY"];

/// Servers echo a key in part, so a piece of this length is hidden in an error. No real key is shorter.
const PIECE: usize = 8;

/// A longer piece for prompts and replies, where a key's public prefix may well be mentioned.
const LONG_PIECE: usize = 20;

/// How many characters of a server's or a command's words an error quotes.
const QUOTED: usize = 500;

#[derive(Clone)]
pub struct Keys(Vec<(&'static str, String)>);

impl Keys {
    pub fn read(environment: Environment) -> Self {
        let values = KEY_VARIABLES.into_iter().filter_map(|name| Some((name, environment(name)?.trim().to_owned())));
        Self(values.filter(|(_, value)| !value.is_empty()).collect())
    }

    pub fn get(&self, variable: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| *name == variable).map(|(_, value)| &**value)
    }

    /// For a prompt or a reply. A placeholder such as `none` is no secret, and hiding it would spoil the text.
    pub fn hide(&self, text: &str) -> String {
        mask(text, self.0.iter().map(|(_, key)| key.as_bytes()).filter(|key| key.len() >= PIECE), LONG_PIECE)
    }

    /// Someone else's words, fit for an error: without keys, on one line, and short.
    pub fn quote(&self, text: &str) -> String {
        // Hiding comes first, since cutting could leave a piece of a key that is too short to be found.
        let hidden = mask(text, self.0.iter().map(|(_, key)| key.as_bytes()), PIECE);
        let line = hidden.split_whitespace().collect::<Vec<_>>().join(" ");
        match line.char_indices().nth(QUOTED) {
            Some((end, _)) => format!("{}...", &line[..end]),
            None => line,
        }
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}

fn mask<'a>(text: &str, keys: impl Iterator<Item = &'a [u8]>, piece: usize) -> String {
    let bytes = text.as_bytes();
    let mut secret = vec![false; bytes.len()];
    let is_word = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    for key in keys {
        let length = piece.min(key.len());
        let pieces: std::collections::HashSet<_> = key.windows(length).collect();
        for (at, window) in bytes.windows(length).enumerate() {
            let is_by_chance = length < PIECE && (is_word(at.wrapping_sub(1)) || is_word(at + length));
            if !is_by_chance && pieces.contains(window) {
                secret[at..at + length].fill(true);
            }
        }
    }
    let mut masked = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if !secret[at] {
            masked.push(c);
        } else if at == 0 || !secret[at - 1] {
            masked.push_str("[key]");
        }
    }
    masked
}
