//! Finds the comment that goes with a name, and takes off its frame.

use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Sources, Span};

/// How many bytes around a name are searched. A file may be one long line with a million names.
pub const REACH: usize = 4000;

/// The words that may stand before a name without taking the comment above for themselves.
const INTRODUCERS: &str = "CONSTANT CONSTANTS VARIABLE VARIABLES LOCAL LET ASSUME THEOREM LEMMA , \
    variable variables macro procedure process fair fair+ (";

/// The comment at the end of the name's line, or else the one right above it, or else one that opens its body.
pub fn of(sources: &Sources, name: Span) -> Option<String> {
    let (text, start) = (&sources[name.file].text, name.start as usize);
    let before = text.get(text.ceil_char_boundary(start.saturating_sub(REACH))..start)?;
    let after = text.get(start..text.floor_char_boundary(start + REACH))?;
    let (above, left) = before.rsplit_once('\n')?;
    let (right, below) = after.split_once('\n').unwrap_or((after, ""));

    let is_definition = right.contains("==") || right.contains('≜');
    // An infix operator follows its first operand, and a definition may follow its RECURSIVE.
    let is_symbol = !after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let leads = is_symbol || left.split_whitespace().all(|word| INTRODUCERS.split(' ').any(|it| it == word));
    let above = match above.rsplit_once('\n') {
        Some((higher, line)) if line.trim_start().starts_with("RECURSIVE") => higher,
        _ => above,
    };
    let over = || leads.then(|| ending(above)).flatten();
    let beside = || starting(&after[comment_start(right)?..]);
    match is_definition {
        true => over().or_else(beside).or_else(|| right.trim_end().ends_with(['=', '≜']).then(|| starting(below))?),
        false => beside().or_else(over),
    }
}

/// The comment below the header in which the module's name ends at `at`.
pub fn of_module(text: &str, at: usize) -> Option<String> {
    starting(text.get(at..)?.split_once('\n')?.1)
}

fn comment_start(line: &str) -> Option<usize> {
    let mut starts = [line.find("\\*"), line.find("(*")].into_iter().flatten();
    let first = starts.next()?;
    Some(starts.fold(first, usize::min)).filter(|&at| line[..at].matches('"').count().is_multiple_of(2))
}

fn nesting(line: &str) -> isize {
    line.matches("(*").count() as isize - line.matches("*)").count() as isize
}

/// The comments with which the text starts, up to an empty line.
fn starting(text: &str) -> Option<String> {
    let (mut lines, mut depth) = (Vec::new(), 0);
    for line in text.trim_start().lines() {
        let trimmed = line.trim_start();
        let is_block = depth > 0 || trimmed.starts_with("(*");
        if !is_block && !trimmed.starts_with("\\*") {
            break;
        }
        depth += if is_block { nesting(line) } else { 0 };
        match line.rfind("*)").filter(|_| is_block && depth <= 0) {
            Some(end) if !line[end + 2..].trim().is_empty() => {
                lines.push(&line[..end]);
                break;
            }
            _ => lines.push(line),
        }
    }
    plain(&lines)
}

/// The comments that fill the last lines of the text.
fn ending(text: &str) -> Option<String> {
    let (mut lines, mut whole, mut depth) = (Vec::new(), 0, 0);
    for line in text.rsplit('\n') {
        let trimmed = line.trim();
        let is_block = depth < 0 || trimmed.ends_with("*)");
        depth += if is_block { nesting(line) } else { 0 };
        if depth >= 0 && !trimmed.starts_with(if is_block { "(*" } else { "\\*" }) {
            break;
        }
        lines.push(line);
        whole = if depth >= 0 { lines.len() } else { whole };
    }
    lines.truncate(whole);
    lines.reverse();
    plain(&lines)
}

/// `None` if the comment says nothing, or belongs to a translator.
fn plain(lines: &[&str]) -> Option<String> {
    let is_foreign = |line: &&str| ["--algorithm", "--fair", " TRANSLATION"].iter().any(|word| line.contains(word));
    let bare = |line: &&str| {
        let line = line.trim();
        let line = line.strip_prefix("\\*").or_else(|| line.strip_prefix("(*")).unwrap_or(line);
        String::from(line.strip_suffix("*)").unwrap_or(line).trim_matches('*').trim())
    };
    let text = lines.iter().map(bare).collect::<Vec<_>>().join("\n");
    (text.contains(char::is_alphanumeric) && !lines.iter().any(is_foreign)).then(|| text.trim().into())
}

/// Joins the lines, without the indentation that they share.
pub fn dedent(lines: &[&str]) -> String {
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = lines.iter().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines.iter().map(|line| line.get(shared..).unwrap_or("")).collect::<Vec<_>>().join("\n")
}
