//! Operators and their precedence. They wait on an explicit stack, so a chain of any length takes one call.

use alloc::boxed::Box;
use alloc::vec;
use core::mem::replace;

use super::Parser;
use crate::ast::{Expr, ExprKind, Junction};
use crate::token::{Kind, Op};
use crate::{Fixity, TREE_DEPTH};

pub struct Operand {
    expr: Expr,
    /// With any parentheses around it.
    start: u32,
    height: usize,
}

impl Operand {
    fn take(&mut self) -> Expr {
        Expr { kind: replace(&mut self.expr.kind, ExprKind::Error), span: self.expr.span }
    }
}

pub struct Pending {
    pub op: Op,
    /// The index of the operator's token.
    pub index: usize,
    /// Absent for a prefix operator.
    left: Option<Operand>,
}

pub fn junction(op: Op) -> Option<Junction> {
    match op {
        Op::AND => Some(Junction::And),
        Op::OR => Some(Junction::Or),
        _ => None,
    }
}

impl Parser<'_> {
    pub fn whole_expression(&mut self) -> Expr {
        let expr = self.expression();
        if self.peek() != Kind::End {
            self.leftover();
        }
        expr
    }

    pub(super) fn expression(&mut self) -> Expr {
        if !self.descend() {
            return self.error_expr();
        }
        let (base, siblings) = (self.pending.len(), self.height);
        loop {
            self.prefixes(base);
            self.height = 0;
            let start = self.start();
            let mut operand = Operand { expr: self.primary(base), start, height: self.height + 1 };
            self.suffixes(base, &mut operand);
            if !self.infix(base, &mut operand) {
                while self.pending.len() > base {
                    self.reduce(&mut operand);
                }
                self.height = siblings.max(operand.height);
                self.depth -= 1;
                return operand.expr;
            }
        }
    }

    /// The operator that the operand in progress belongs to, if the expression that began at `base` has one.
    pub(super) fn waiting(&self, base: usize) -> Option<&Pending> {
        self.pending[base..].last()
    }

    /// The operator that `op` is in front of an operand. `-.` only ever names the operator.
    pub(super) fn as_prefix(op: Op) -> Option<Op> {
        match op {
            Op::MINUS => Some(Op::NEGATE),
            Op::NEGATE => None,
            _ => op.is(Fixity::Prefix).then_some(op),
        }
    }

    #[inline(never)]
    fn prefixes(&mut self, base: usize) {
        while let Kind::Op(op) = self.peek()
            && let Some(op) = Self::as_prefix(op)
        {
            if op == Op::NEGATE && self.waiting(base).is_some_and(|left| left.op.binds_tighter_than(op)) {
                return self.negation_conflict();
            }
            if self.pending.len() - base > TREE_DEPTH {
                return self.too_long(self.start());
            }
            self.shift(op, None);
        }
    }

    fn shift(&mut self, op: Op, left: Option<Operand>) {
        self.pending.push(Pending { op, index: self.at, left });
        self.last_operator = Some(op);
        self.bump();
    }

    #[inline(never)]
    fn suffixes(&mut self, base: usize, operand: &mut Operand) {
        loop {
            let kind = match self.peek() {
                Kind::OpenSquare => {
                    self.height = operand.height;
                    let arguments = self.indices();
                    (operand.height, self.last_operator) = (self.height, None);
                    ExprKind::Index(Box::new(operand.take()), arguments)
                }
                Kind::Dot => {
                    self.bump();
                    ExprKind::Field(Box::new(operand.take()), self.field_name())
                }
                Kind::Op(op) if op.is(Fixity::Postfix) && self.yields_to(base, op, operand) => {
                    self.last_operator = Some(op);
                    ExprKind::Apply(self.take_name(), vec![operand.take()])
                }
                _ => return,
            };
            self.grow(operand, kind, operand.height + 1);
        }
    }

    /// Takes the infix operator that follows `operand`, if there is one.
    #[inline(never)]
    fn infix(&mut self, base: usize, operand: &mut Operand) -> bool {
        let Kind::Op(op) = self.peek() else { return false };
        if !op.is(Fixity::Infix) || !self.yields_to(base, op, operand) {
            return false;
        }
        if self.token().starts_line {
            self.warn_of_misalignment();
        }
        self.shift(op, Some(Operand { expr: operand.take(), ..*operand }));
        true
    }

    /// Applies the waiting operators that bind tighter than `next`. False if `next` cannot take the operand.
    fn yields_to(&mut self, base: usize, next: Op, operand: &mut Operand) -> bool {
        // In a configuration, `+ <- Plus` may follow a value.
        if self.token_at(self.at + 1).kind == Kind::LeftArrow {
            return false;
        }
        while let Some(&Pending { op, index, .. }) = self.waiting(base) {
            if op.binds_tighter_than(next) || (op == next && op.info().left_associative) {
                self.reduce(operand);
            } else if next.binds_tighter_than(op) {
                break;
            } else {
                self.precedence_conflict(index);
                break;
            }
        }
        !self.failed
    }

    /// Applies the last waiting operator to `right`, and leaves the result there.
    #[inline(never)]
    fn reduce(&mut self, right: &mut Operand) {
        let Some(Pending { op, index, left }) = self.pending.pop() else { return };
        let token = self.tokens[index];
        let Some(mut left) = left else {
            let kind = ExprKind::Apply(self.operator_name(op, token), vec![right.take()]);
            right.start = token.start;
            return self.grow(right, kind, right.height + 1);
        };
        let bare = left.start == left.expr.span.start;
        let chain = match &mut left.expr.kind {
            ExprKind::Junction { junction: kind, bulleted: false, items } if junction(op) == Some(*kind) => Some(items),
            ExprKind::Product(items) if op == Op::TIMES => Some(items),
            _ => None,
        };
        right.start = left.start;
        if bare && let Some(items) = chain {
            items.push(right.take());
            return self.grow(right, left.expr.kind, left.height.max(right.height + 1));
        }
        let items = vec![left.expr, right.take()];
        let kind = match junction(op) {
            Some(junction) => ExprKind::Junction { junction, bulleted: false, items },
            None if op == Op::TIMES => ExprKind::Product(items),
            None => ExprKind::Apply(self.operator_name(op, token), items),
        };
        self.grow(right, kind, left.height.max(right.height) + 1);
    }

    /// Makes `kind` the operand, unless the tree would become too deep.
    fn grow(&mut self, operand: &mut Operand, kind: ExprKind, height: usize) {
        operand.expr.span = self.since(operand.start);
        if self.depth + height <= TREE_DEPTH {
            (operand.expr.kind, operand.height) = (kind, height);
        } else {
            self.too_long(operand.start);
            (operand.expr.kind, operand.height) = (ExprKind::Error, 1);
        }
    }
}
