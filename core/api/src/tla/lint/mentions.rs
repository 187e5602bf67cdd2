//! How often a piece of syntax mentions each name. TLA+ lets no name hide another, so the text of a name is enough.

use alloc::collections::BTreeMap;
use alloc::string::String;

use ravel_tla_syntax::ast::{Expr, ExprKind, Selector, Unit};
use ravel_tla_syntax::walk::Walker;

#[derive(Default)]
pub struct Mentions(BTreeMap<String, usize>);

impl Mentions {
    pub fn of_unit(unit: &mut Unit) -> Self {
        let mut mentions = Self::default();
        mentions.unit(unit);
        mentions
    }

    pub fn count(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(0)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn add(&mut self, name: &str) {
        *self.0.entry(name.into()).or_default() += 1;
    }

    pub fn unit(&mut self, unit: &mut Unit) {
        each_expr(unit, |expr| self.note(expr));
    }

    pub fn expr(&mut self, expr: &mut Expr) {
        Walker { span: &mut |_| {}, expr: &mut |expr| self.note(expr) }.expr(expr);
    }

    /// Takes only the expression's own names, and not those of its parts.
    pub fn note(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Apply(name, _) => self.add(&name.text),
            ExprKind::Path(selectors) => {
                for selector in selectors {
                    if let Selector::Name(name, _) = selector {
                        self.add(&name.text);
                    }
                }
            }
            _ => {}
        }
    }
}

/// Visits each expression after its parts, those of proofs and nested modules too.
pub fn each_expr(unit: &mut Unit, mut visit: impl FnMut(&mut Expr)) {
    Walker { span: &mut |_| {}, expr: &mut visit }.unit(unit);
}
