//! Finds the algorithm of a file, and the place of its translation.

use core::ops::Range;

use ravel_base::{FileId, Span};

use crate::lexer::{comment_end, is_word_byte, string_length};
use crate::{Fallible, fail};

#[derive(Clone, Copy)]
pub struct Found {
    /// `--algorithm` or `--fair`
    pub keyword: Span,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// In a comment of the module.
    Live,
    /// In a comment within a comment, in a line comment or in a string.
    CommentedOut,
    /// Before or after the module.
    Outside,
}

/// The lines with `BEGIN TRANSLATION` and `END TRANSLATION`, without their endings.
pub struct Markers {
    pub begin: Range<usize>,
    pub end: Range<usize>,
}

impl Markers {
    pub fn between(&self) -> Range<usize> {
        self.begin.end + 1..self.end.start
    }
}

pub fn span(file: FileId, range: Range<usize>) -> Span {
    Span { file, start: range.start as u32, end: range.end as u32 }
}

pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |end| at + end)
}

/// The first live algorithm, or else the first of any kind.
pub fn algorithm(text: &str, file: FileId) -> Option<Found> {
    if !text.contains("--algorithm") && !text.contains("--fair") {
        return None;
    }
    let bytes = text.as_bytes();
    let is_header = |&at: &usize| text[..at].trim_end_matches(' ').ends_with("----");
    let start = text.match_indices("MODULE").map(|(at, _)| at).find(is_header).unwrap_or(0);
    let (mut at, mut depth, mut modules) = (start, 0, 1);
    while at < bytes.len() && modules > 0 {
        match bytes[at..] {
            [b'(', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b')', ..] if depth > 0 => (depth, at) = (depth - 1, at + 2),
            [b'\\', b'*', ..] if depth == 0 => at = line_end(text, at),
            [b'"', ..] if depth == 0 => at += string_length(&bytes[at..]),
            [b'=', b'=', b'=', b'=', ..] if depth == 0 => (modules, at) = (modules - 1, line_end(text, at)),
            [b'-', b'-', b'-', b'-', ..] if depth == 0 => {
                at = text.len() - text[at..].trim_start_matches(['-', ' ']).len();
                modules += i32::from(text[at..].starts_with("MODULE"));
            }
            [b'-', b'-', ..] if depth == 1 => match keyword(text, at) {
                Some(range) => return Some(Found { keyword: span(file, range), standing: Standing::Live }),
                None => at += 1,
            },
            _ => at += 1,
        }
    }
    let range = text.match_indices('-').find_map(|(at, _)| keyword(text, at))?;
    let standing = if (start..at).contains(&range.start) { Standing::CommentedOut } else { Standing::Outside };
    Some(Found { keyword: span(file, range), standing })
}

/// The algorithm that counts when the file is read.
pub fn in_force(text: &str, file: FileId) -> Option<Found> {
    algorithm(text, file).filter(|found| found.standing != Standing::CommentedOut)
}

/// Prose may mention the keyword. So it counts only at the start of a line or comment, or if what follows fits.
fn keyword(text: &str, at: usize) -> Option<Range<usize>> {
    let word = ["--algorithm", "--fair"].into_iter().find(|word| text[at..].starts_with(word))?;
    let rest = text[at + word.len()..].strip_prefix(char::is_whitespace)?.trim_start();
    let rest = if word == "--fair" { rest.strip_prefix("algorithm")?.trim_start() } else { rest };
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii() && is_word_byte(c as u8)).trim_start();
    let before = text[..at].trim_end_matches([' ', '\t']);
    let openers = ["{", "variable", "define", "macro", "procedure", "process", "fair", "begin", "(*", "\\*"];
    let fits = before.ends_with(['\n', '*']) || openers.iter().any(|opener| after_name.starts_with(opener));
    (fits && !before.ends_with("\\*")).then_some(at..at + word.len())
}

pub fn markers(text: &str, file: FileId) -> Fallible<Option<Markers>> {
    // Prose in a block comment that mentions the words is no marker.
    let line = |word: &str, mut start: usize| {
        text[start..].split('\n').find_map(|line| {
            let range = start..start + line.len();
            start = range.end + 1;
            let (before, after) = line.split_once(word)?;
            let is_bare = before.trim_start().starts_with("\\*") || !before.contains(char::is_alphanumeric);
            (is_bare && after.trim_start().starts_with("TRANSLATION")).then_some(range)
        })
    };
    let Some(begin) = line("BEGIN", 0) else { return Ok(None) };
    match line("END", begin.end) {
        Some(end) => Ok(Some(Markers { begin, end })),
        None => {
            let hint = "add the line `\\* END TRANSLATION` where the translation ends";
            fail("misplaced-translation", span(file, begin), "no `END TRANSLATION` line follows this one", hint)
        }
    }
}

/// Where the comment around the algorithm ends.
pub fn after_comment(text: &str, keyword: Span) -> Fallible<usize> {
    match comment_end(&text.as_bytes()[keyword.end as usize..]) {
        Some(length) => Ok(keyword.end as usize + length),
        None => {
            let hint = "put the algorithm between `(*` and `*)`, inside the module";
            fail("misplaced-translation", keyword, "this algorithm does not stand in a closed comment", hint)
        }
    }
}
