//! Fixes that put one word or symbol in the place of another.

use alloc::format;
use alloc::vec::Vec;

use ravel_base::Span;

use super::super::changes::Change;
use super::{Case, Idea};

pub fn replace(case: &Case) -> Vec<Idea> {
    let written = case.written();
    let words = match (&*case.diagnostic.code, written) {
        _ if let Some(name) = case.quoted_after("did you mean ") => Vec::from([name]),
        ("single-equals", _) => Vec::from(["=="]),
        ("arrow-for-maps-to", _) => Vec::from(["|->"]),
        ("module-name-mismatch", _) => {
            Vec::from_iter(case.quoted_after("write ").and_then(|it| it.strip_prefix("MODULE ")))
        }
        ("foreign-syntax", "=<") => Vec::from(["= <"]),
        ("foreign-syntax" | "unknown-keyword", "//" | "--" | "#" | "%") if case.hint.contains("\\*") => {
            Vec::from(["\\*"])
        }
        ("invalid-character", ";") => {
            return Vec::from([Idea::new("Remove the `;`", [Change::replace(case.span, "")])]);
        }
        ("invalid-character", "“" | "”" | "„" | "‘") | ("foreign-syntax", "'") => {
            return Vec::from_iter(quotes(case));
        }
        ("invalid-character", _) if case.hint.contains("ordinary space") => return Vec::from([spaces(case)]),
        ("foreign-syntax" | "unknown-keyword" | "unknown-operator" | "double-equals" | "short-line", _)
        | ("invalid-character", "’" | "′" | "´" | "–" | "—" | "−") => advised(case.hint),
        _ => Vec::new(),
    };
    let idea = |word: &str| Idea::new(format!("Replace `{written}` with `{word}`"), [Change::replace(case.span, word)]);
    words.into_iter().map(idea).collect()
}

/// The single tokens that a hint says to write. What has spaces in it is a pattern, as `x' = value` is.
fn advised(hint: &str) -> Vec<&str> {
    let pieces: Vec<_> = hint.split('`').collect();
    let is_advised = |[before, quoted]: &&[&str; 2]| {
        ["write ", " or ", "four: ", "plain ", "straight "].iter().any(|words| before.ends_with(words))
            && (!quoted.contains(' ') || *quoted == "ELSE IF")
    };
    let is_replacement = hint.contains("write ") && !hint.contains("before it");
    pieces.as_chunks().0.iter().filter(|_| is_replacement).filter(is_advised).map(|[_, quoted]| *quoted).collect()
}

fn quotes(case: &Case) -> Option<Idea> {
    let rest =
        case.text.sources.text(Span { start: case.span.end, end: case.text.line_end(case.span.end), ..case.span });
    let closers: &[char] = if matches!(case.written(), "'" | "‘") { &['\'', '’'] } else { &['“', '”', '"'] };
    let (at, closer) = rest.match_indices(closers).next()?;
    let start = case.span.end + at as u32;
    let both = [case.span, Span { start, end: start + closer.len() as u32, ..case.span }];
    Some(Idea::new("Use straight double quotes", both.map(|quote| Change::replace(quote, "\""))))
}

/// Only the first odd space of a file is reported. Those in strings are meant.
fn spaces(case: &Case) -> Idea {
    let (text, odd) = (case.text, case.written());
    let spans = text.whole().match_indices(odd).map(|(at, _)| at as u32);
    let is_outside = |&at: &u32| text.token_from(at).checked_sub(1).is_none_or(|before| text.tokens[before].end <= at);
    let change = |start| Change { start, end: start + odd.len() as u32, text: " ".into() };
    Idea::new("Use ordinary spaces", spans.filter(is_outside).map(change).collect::<Vec<_>>())
}
