//! What an algorithm declares, for an editor. The parser stops at the first error and the translation has no macros, so
//! this goes by the tokens alone.

use alloc::vec::Vec;
use core::iter::from_fn;

use ravel_base::{FileId, Sources, Span};

use crate::lexer::{Lexer, Token};
use crate::locate;
use crate::parser::RESERVED;

pub struct Outline {
    /// From the keyword to the end of the comment.
    pub span: Span,
    pub tokens: Vec<Span>,
    /// In the order of the text.
    pub names: Vec<Declared>,
}

#[derive(Clone, Copy)]
pub struct Declared {
    pub name: Span,
    /// The name with its parameters.
    pub head: Span,
    pub role: Role,
    /// Where it may be used.
    pub scope: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Variable,
    /// In the `define` block.
    Definition,
    /// A macro, a procedure or a process.
    Routine,
    /// A parameter, or a name that `with` binds.
    Bound,
    Label,
}

/// A list of names ends at one of these, or with the brackets around it.
const AFTER_LIST: &[&str] = &["begin", "do", "define", "fair", "macro", "procedure", "process"];

const BEFORE_LABEL: &[&str] = &[";", "{", "}", ")", "begin", "do", "then", "else", "either", "or"];

pub fn outline(sources: &Sources, file: FileId) -> Option<Outline> {
    let source = &sources[file].text;
    let keyword = locate::in_force(source, file)?.keyword;
    let end = locate::after_comment(source, keyword).unwrap_or(source.len()) as u32;
    let span = Span { end, ..keyword };
    let mut lexer = Lexer::new(source, Span { start: keyword.end, ..keyword });
    let tokens: Vec<_> = from_fn(|| Some(lexer.token()).filter(|token| !token.text.is_empty())).collect();
    Some(Outline { span, names: names(&tokens, span), tokens: tokens.iter().map(|token| token.span).collect() })
}

fn names(tokens: &[Token], whole: Span) -> Vec<Declared> {
    let text = |index: usize| tokens.get(index).map_or("", |token| &*token.text);
    let mut names = Vec::<Declared>::new();
    // The routine that is being read, and the first of the names that belong to it.
    let (mut scope, mut first_own) = (whole, usize::MAX);
    // The list that is being read: the role of its names, its depth in brackets, and the index of its first name.
    let mut list: Option<(Role, i32, usize)> = None;
    let (mut depth, mut lets, mut routine) = (0, 0, None);
    for (index, token) in tokens.iter().enumerate() {
        let (word, before) = (&*token.text, text(index.wrapping_sub(1)));
        depth += token.bracket();
        list.take_if(|(_, inside, first)| index >= *first && (depth < *inside || AFTER_LIST.contains(&word)));
        let opens = text(index + 1) == "(";
        match word {
            _ if matches!(before, "end" | ".") => continue,
            "macro" | "procedure" | "process" => {
                for own in names.iter_mut().skip(first_own).filter(|it| it.role != Role::Routine) {
                    own.scope.end = token.span.start;
                }
                (scope.start, first_own) = (token.span.start, names.len());
                routine = Some(index + 1 + usize::from(opens));
                list = (word != "process").then_some((Role::Bound, depth + 1, index + 3));
            }
            "variable" | "variables" => list = Some((Role::Variable, depth, index + 1)),
            "with" => list = Some((Role::Bound, depth + i32::from(opens), index + 1 + usize::from(opens))),
            "LET" => lets += 1,
            "IN" => lets -= 1,
            _ => {}
        }
        if !token.is_name() || RESERVED.contains(&word) {
            continue;
        }
        let last = end_of_head(tokens, index);
        let is_item = |&(_, inside, first): &(Role, i32, usize)| {
            index == first || index > first && depth == inside && matches!(before, "," | ";")
        };
        let (role, scope) = if routine == Some(index) {
            (Role::Routine, whole)
        } else if let Some((role, ..)) = list.filter(is_item) {
            (role, Span { start: token.span.start, ..whole })
        } else if lets <= 0 && matches!(text(last + 1), "==" | "≜") {
            (Role::Definition, whole)
        } else if text(index + 1) == ":" && BEFORE_LABEL.contains(&before) && text(index + 3) != "\\in" {
            (Role::Label, scope)
        } else {
            continue;
        };
        names.push(Declared { name: token.span, head: token.span.to(tokens[last].span), role, scope });
    }
    names
}

/// The index of the bracket that closes the parameters of the name at `index`, or `index` if it has none.
fn end_of_head(tokens: &[Token], index: usize) -> usize {
    const LONGEST: usize = 100;
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += token.bracket();
        depth <= 0
    };
    match tokens.get(index + 1).map(|token| &*token.text) {
        Some("(" | "[") => tokens[index + 1..].iter().take(LONGEST).position(closes).map_or(index, |at| index + 1 + at),
        _ => index,
    }
}
