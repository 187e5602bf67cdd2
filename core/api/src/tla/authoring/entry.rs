//! What has been typed so far: which kind of entry it is, and whether it is all there.

use alloc::vec::Vec;

use ravel_base::{Diagnostic, Sources};
use ravel_tla_syntax::{is_keyword, parse_expression, tokens, whole_file};

/// How much of an entry for a [`Session`](crate::Session) has been typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// There is nothing but white space and comments.
    Empty,
    /// Something is still open, such as a bracket, a comment or an operator.
    Open,
    /// It is whole, but has a bulleted list, which the next line may continue.
    List,
    /// It is whole, or wrong in a way that more text cannot mend.
    Whole,
}

const BULLETS: [&str; 4] = ["/\\", "\\/", "∧", "∨"];

/// Whether the text so far is a whole entry.
pub fn extent(text: &str) -> Extent {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let file = sources.add("", text.as_bytes());
    let tokens: Vec<&str> = tokens(&sources, whole_file(&sources, file)).iter().map(|&it| sources.text(it)).collect();
    parse_expression(&sources, whole_file(&sources, file), &mut found);
    if found.iter().any(|it| it.code == "unclosed-comment") {
        return Extent::Open;
    }
    let Some(&last) = tokens.last() else { return Extent::Empty };
    let count = |wanted: &[&str]| tokens.iter().filter(|token| wanted.contains(token)).count();
    let is_open = count(&["(", "[", "{", "<<", "⟨"]) > count(&[")", "]", "]_", "}", ">>", ">>_", "⟩", "⟩_"])
        || count(&["LET"]) > count(&["IN"])
        || count(&["IF"]) > count(&["ELSE"])
        || count(&["\\A", "\\E", "∀", "∃", "CHOOSE"]) > count(&[":"])
        || tokens[0] == "RECURSIVE" && count(&["==", "≜"]) == 0
        || !ends_operand(last);
    let starts_list = |pair: &[&str]| BULLETS.contains(&pair[1]) && !ends_operand(pair[0]);
    if is_open && found.iter().any(Diagnostic::is_error) && !found.iter().any(|it| it.code == "unclosed-string") {
        Extent::Open
    } else if BULLETS.contains(&tokens[0]) || tokens.windows(2).any(starts_list) {
        Extent::List
    } else {
        Extent::Whole
    }
}

impl Extent {
    /// Whether `line` belongs to an entry of this extent. An empty line ends any.
    pub fn takes(self, line: &str) -> bool {
        let goes_on = line.starts_with([' ', '\t']) || BULLETS.iter().any(|bullet| line.starts_with(bullet));
        !line.trim().is_empty() && (self != Extent::List || goes_on)
    }
}

fn ends_operand(token: &str) -> bool {
    match token {
        ")" | "]" | "}" | ">>" | "⟩" | "'" | "@" | "^+" | "^*" | "^#" | "TRUE" | "FALSE" | "BOOLEAN" | "STRING" => {
            true
        }
        _ => token.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '"') && !is_keyword(token),
    }
}
