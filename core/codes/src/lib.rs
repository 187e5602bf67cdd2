//! What each error code means, in the words of the manual, and an example of it.

#![no_std]

extern crate alloc;

mod example;

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

use serde::Serialize;

pub use crate::example::{Example, File, Version};

/// `docs/errors.md`, which lies elsewhere in a packaged crate.
const MANUAL: &str = include_str!(concat!("../", env!("CARGO_PKG_README")));

const MOST_SUGGESTED: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub code: &'static str,
    /// The manual's heading. A few codes have a meaning under each of several.
    pub area: &'static str,
    pub meaning: String,
    pub example: Option<Example>,
}

/// Every code, in the manual's order.
pub fn entries() -> Vec<Entry> {
    let (mut area, mut examples) = ("", example::all());
    let entry = |line: &'static str| {
        area = line.strip_prefix("## ").unwrap_or(area);
        let (code, meaning) = line.strip_prefix("| `")?.strip_suffix(" |")?.split_once("` | ")?;
        let example = examples.iter().position(|it| it.0 == code).map(|at| examples.remove(at).1);
        Some(Entry { code, area, meaning: without_links(&meaning.replace("\\|", "|")), example })
    };
    MANUAL.lines().filter_map(entry).collect()
}

/// The code may be given as it is shown, as in `error[unknown-name]`. An error names the codes that are alike.
pub fn look_up(code: &str) -> Result<Vec<Entry>, String> {
    let code = code.rsplit('[').next().unwrap_or(code).trim_matches([']', '`', ' ', ':']).to_lowercase();
    let (found, others): (Vec<_>, Vec<_>) = entries().into_iter().partition(|entry| entry.code == code);
    if !found.is_empty() {
        return Ok(found);
    }
    let is_alike = |known: &&str| known.split('-').any(|word| word.len() > 3 && code.contains(word));
    let mut alike = Vec::from_iter(others.iter().map(|entry| entry.code).filter(is_alike).collect::<BTreeSet<_>>());
    alike.sort_by_key(|known| Reverse(known.chars().zip(code.chars()).take_while(|(a, b)| a == b).count()));
    alike.truncate(MOST_SUGGESTED);
    let advice = if alike.is_empty() { String::new() } else { format!("; these are alike: {}", alike.join(", ")) };
    Err(format!("no diagnostic has the code `{code}`{advice}"))
}

/// `[words](page.md#part)` becomes `words (docs/page.md)`.
fn without_links(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once("](")
        && let Some(((start, words), (target, rest))) = before.rsplit_once('[').zip(after.split_once(')'))
    {
        let page = target.split('#').next().unwrap_or(target);
        plain += &if words == page { format!("{start}docs/{page}") } else { format!("{start}{words} (docs/{page})") };
        text = rest;
    }
    plain + text
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({}): {}", self.code, self.area, self.meaning)?;
        self.example.iter().try_for_each(|example| write!(f, "\n\n{example}"))
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn every_code_has_an_example_and_every_example_a_code() {
        let lacking: Vec<_> =
            entries().iter().filter(|entry| entry.example.is_none()).map(|entry| entry.code).collect();
        assert_eq!((lacking, entries().len()), (Vec::new(), example::all().len()));
    }

    #[test]
    fn a_code_is_found_as_it_is_shown() {
        let text = look_up("error[Single-Equals]:").unwrap()[0].to_string();
        assert!(text.starts_with("single-equals (Syntax): ") && text.contains("- Limit = 3\n  + Limit == 3"), "{text}");
        assert!(look_up("design-too-large").unwrap()[0].meaning.ends_with("past a limit (docs/limits.md)."));
        assert!(look_up("unknown-nam").unwrap_err().contains("these are alike: unknown-name, "));
    }
}
