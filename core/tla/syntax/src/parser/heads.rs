//! Passes over the tokens that look further than a production can.

use alloc::vec::Vec;

use crate::Fixity;
use crate::token::{Kind, Token};

/// Marks the token that starts the left side of each `==`. Nothing else separates a definition from the one before.
pub fn mark(tokens: &mut [Token]) {
    let mut from = 0;
    for index in 0..tokens.len() {
        if tokens[index].kind == Kind::DoubleEquals {
            if let Some(length) = head_length(&tokens[from..index]) {
                tokens[index - length].head = true;
            }
            from = index;
        }
    }
}

fn head_length(before: &[Token]) -> Option<usize> {
    let back = |count: usize| before.len().checked_sub(count).map(|index| before[index]);
    let kind = |count: usize| back(count).map(|token| token.kind);
    let is_op = |count: usize, fixity| matches!(kind(count), Some(Kind::Op(op)) if op.is(fixity));
    let is_name = |count: usize| kind(count) == Some(Kind::Identifier);
    // In `a == b +` on one line and `c == d` on the next, an operand is missing and `+` is not being defined.
    let dangling = |count: usize| {
        let wants_operand = kind(count + 1) == Some(Kind::DoubleEquals) || is_op(count + 1, Fixity::Infix);
        wants_operand && back(1).is_some_and(|name| name.starts_line)
    };
    match kind(1)? {
        Kind::CloseParen | Kind::CloseSquare => {
            let mut depth = 0;
            let inside = before.iter().rev().position(|token| {
                depth += i32::from(matches!(token.kind, Kind::CloseParen | Kind::CloseSquare | Kind::CloseSquareSub));
                depth -= i32::from(matches!(token.kind, Kind::OpenParen | Kind::OpenSquare));
                depth == 0
            })?;
            is_name(inside + 2).then_some(inside + 2)
        }
        Kind::Identifier if is_op(2, Fixity::Infix) && is_name(3) && !dangling(3) => Some(3),
        Kind::Identifier if is_op(2, Fixity::Prefix) && !dangling(2) => {
            let mentioned = matches!(kind(3), Some(Kind::LeftArrow | Kind::Bang | Kind::Def | Kind::Comma));
            Some(if mentioned { 1 } else { 2 })
        }
        Kind::Identifier => Some(1),
        _ => (is_op(1, Fixity::Postfix) && is_name(2)).then_some(2),
    }
}

/// The index of each LET that no IN answers. Such a LET must not swallow the rest of the module's definitions.
pub fn unclosed_lets(tokens: &[Token]) -> Vec<usize> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let field = || {
            tokens[index.saturating_sub(1)].kind == Kind::Dot
                || matches!(tokens[index + 1].kind, Kind::MapsTo | Kind::Colon)
        };
        match token.kind {
            Kind::Let if !field() => open.push(index),
            Kind::In if !field() => drop(open.pop()),
            _ => {}
        }
    }
    open
}
