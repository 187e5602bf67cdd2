//! Fixes within an expression.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::Span;
use ravel_tla_syntax::ast::{Expr, ExprKind, UnitKind};
use ravel_tla_syntax::walk::Walker;

use super::super::changes::{Change, advance};
use super::super::text::{Text, bracket, holds};
use super::{Case, Idea, layout};

/// The tokens of an expression, with the parentheses at its ends that its span leaves out.
fn balanced(text: &Text, span: Span) -> Option<Range<usize>> {
    let (start, end) = (text.token_from(span.start), text.token_from(span.end));
    let (mut depth, mut lowest) = (0, 0);
    for token in start..end {
        depth += bracket(text.token(token, 0));
        lowest = lowest.min(depth);
    }
    let tokens = start.checked_sub(lowest.unsigned_abs() as usize)?..end + (depth - lowest) as usize;
    (!tokens.is_empty() && tokens.end <= text.tokens.len() && !text.is_in_algorithm(span.start)).then_some(tokens)
}

pub fn assign_whole(case: &Case) -> Option<Idea> {
    let (whole, tokens) = (case.quoted_after("write ")?, balanced(case.text, case.span)?);
    let span = case.text.tokens[tokens.start].to(case.text.tokens[tokens.end - 1]);
    // `\E` reaches as far to the right as it can.
    let text = if whole.starts_with("\\E") { format!("({whole})") } else { whole.into() };
    Some(Idea::new(format!("Write `{whole}`"), [Change::replace(span, text)]))
}

pub fn make_record(case: &Case) -> Option<Idea> {
    let mut colons = Vec::new();
    let mut note = |expr: &mut Expr| match &expr.kind {
        ExprKind::RecordSet(fields) if colons.is_empty() && holds(expr.span, case.span.start) => {
            colons.extend(
                fields.iter().filter_map(|(name, _)| case.text.tokens.get(case.text.token_from(name.span.end))),
            );
        }
        _ => {}
    };
    Walker { span: &mut |_| {}, expr: &mut note }.unit(&mut layout::unit(case)?.clone());
    let changes: Vec<_> = colons.into_iter().map(|&colon| Change::replace(colon, "|->")).collect();
    (case.hint.starts_with("for one record") && !changes.is_empty())
        .then(|| Idea::new("Write one record, with `|->`", changes))
}

/// The ideas have ever more parentheses, and the first that parses is taken.
pub fn keep_unchanged(case: &Case) -> Vec<Idea> {
    let text = case.text;
    let Some((conjunct, tokens)) = case.quoted_after("add ").zip(action(case)) else { return Vec::new() };
    // After `f'[i] = 1`, here or in an action that this one calls, to keep `f` is the opposite of what is meant.
    let is_kept = |name: &str| conjunct.split([' ', ',', '<', '>']).any(|kept| kept == name);
    let is_primed = |token: &usize| text.token(*token, 1) == "'" && is_kept(text.token(*token, 0));
    if (0..text.tokens.len()).filter(is_primed).any(|it| tokens.contains(&it) || matches!(text.token(it, 2), "[" | "."))
    {
        return Vec::new();
    }
    let (first, last) = (text.tokens[tokens.start], text.tokens[tokens.end - 1]);
    let title = format!("Add `{}`", conjunct.trim_start_matches(['/', '\\', ' ']));
    let column = |token: usize| {
        let at = text.tokens[token].start;
        advance(0, &text.whole()[text.line_start(at) as usize..at as usize])
    };
    let (bullet, margin) = (text.token(tokens.start, 0), column(tokens.start));
    let is_within = |token: usize| {
        let starts_line = text.position(text.tokens[token - 1].end).line < text.position(text.tokens[token].start).line;
        !starts_line || column(token) > margin || column(token) == margin && text.token(token, 0) == bullet
    };
    if matches!(bullet, "/\\" | "∧") && tokens.clone().skip(1).all(is_within) {
        // A comment at the end of the line stays with its item.
        let end = text.line_end(last.end);
        let rest = text.whole()[last.end as usize..end as usize].trim_start();
        let line = format!("\n{}{}", " ".repeat(margin as usize), conjunct.replacen("/\\", bullet, 1));
        return Vec::from([Idea::new(
            title,
            [Change::insert(if rest.starts_with("\\*") { end } else { last.end }, line)],
        )]);
    }
    let mut depth = 0;
    let is_loose = tokens.clone().map(|token| text.token(token, 0)).any(|word| {
        depth += bracket(word);
        depth == 0 && LOOSE.split(' ').any(|loose| loose == word)
    });
    let forms = if is_loose { [["(", ")", ""], ["((", ")", ")"]] } else { [["", "", ""], ["(", "", ")"]] };
    let idea = |[before, between, after]: [&str; 3]| {
        let end = Change::insert(last.end, format!("{between} {conjunct}{after}"));
        let start = (!before.is_empty()).then(|| Change::insert(first.start, before));
        Idea::new(&*title, Vec::from_iter(start.into_iter().chain([end])))
    };
    forms.map(idea).into()
}

/// What would take a `/\` that follows into its own last operand.
const LOOSE: &str = r"IF CASE LET CHOOSE \A \E \forall \exists ∀ ∃ \/ \lor ∨ => ⇒ <=> \equiv ⇔ ≡";

/// The tokens of the branch that the diagnostic marks, or of the body of the definition that it names.
fn action(case: &Case) -> Option<Range<usize>> {
    let (text, unit) = (case.text, layout::unit(case)?);
    let word = case.written();
    match &unit.kind {
        UnitKind::Definition(it) if it.name.span == case.span => {
            let mut tokens = text.token_from(unit.span.start)..text.token_from(unit.span.end);
            tokens.find(|&token| matches!(text.token(token, 0), "==" | "≜"))?;
            Some(tokens).filter(|tokens| !tokens.is_empty())
        }
        // The name of an action in a LET is no expression.
        _ if case.diagnostic.message.starts_with(&format!("`{word}`")) => None,
        _ => balanced(text, case.span),
    }
}
