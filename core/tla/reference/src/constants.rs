//! A set or record that is made of literals and constants, such as `[1..N -> {"a", "b"}]`, is evaluated only once.

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_base::Lease;
use ravel_tla_resolve::{Builtin, ExprId, ExprKind, Spec};

use crate::problem::Fallible;
use crate::scope::Env;
use crate::{Evaluator, Value};

/// What is known of an expression.
pub enum Constancy {
    Unseen,
    /// It is evaluated each time.
    Plain,
    Constant(Box<(Value, Option<Lease>)>),
}

fn constructs(kind: &ExprKind) -> bool {
    use Builtin::*;
    match kind {
        ExprKind::Builtin(Set | Booleans | Strings | Nat | Int | Range | Powerset | Seq | Product | FunctionSet, _) => {
            true
        }
        ExprKind::Builtin(Union | Intersection | Difference | Flatten | Tuple, _) => true,
        _ => matches!(kind, ExprKind::Record(_) | ExprKind::RecordSet(_)),
    }
}

/// The expression and all within it, if none has an effect of its own or depends on the scope.
fn closed_parts(spec: &Spec, expr: ExprId) -> Option<Vec<ExprId>> {
    let (mut parts, mut done) = (Vec::from([expr]), 0);
    while let Some(&part) = parts.get(done) {
        match &spec[part].kind {
            ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::String(_) | ExprKind::ModelValue(_) => {}
            ExprKind::Call(def, args) if args.is_empty() && !spec[*def].local => {}
            ExprKind::Builtin(Builtin::Add | Builtin::Subtract | Builtin::Multiply | Builtin::Negate, _) => {}
            kind if constructs(kind) => {}
            _ => return None,
        }
        spec[part].kind.for_each_child(|child| parts.push(child));
        done += 1;
    }
    Some(parts)
}

impl Evaluator<'_> {
    /// The value of an expression that is not known to be plain, unless it turns out to be.
    #[inline(never)]
    pub(crate) fn constant(&mut self, expr: ExprId, env: &Env) -> Option<Fallible<Value>> {
        if let Constancy::Constant(known) = &self.constancy[expr.0 as usize] {
            return Some(Ok(known.0.clone()));
        }
        self.constancy[expr.0 as usize] = Constancy::Plain;
        constructs(&self.spec[expr].kind).then_some(())?;
        for part in closed_parts(self.spec, expr)? {
            self.constancy[part.0 as usize] = Constancy::Plain;
        }
        let outer = core::mem::take(&mut self.reads);
        let result = self.eval(expr, env).and_then(|value| {
            // A definition in it may have read a state.
            if !self.reads.current && !self.reads.next {
                let lease = self.lease_for(&value)?;
                self.constancy[expr.0 as usize] = Constancy::Constant(Box::new((value.clone(), lease)));
            }
            Ok(value)
        });
        self.reads.add(outer);
        Some(result)
    }
}
