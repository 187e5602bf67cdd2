//! Temporal formulas. They are lowered like any expression, and then cut into a skeleton and its atoms.

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_explicit::temporal::Formula;
use ravel_tla_resolve::{Builtin as B, ExprId, ExprKind};

use super::env::Env;
use super::{Lowerer, Mode, Role, View};
use crate::ir::{NodeId, Op};

/// A state predicate or an action within a temporal formula.
pub(crate) struct Atom {
    pub node: NodeId,
    pub frame: usize,
    pub reads_next: bool,
    /// For `<<A>>_v` in a fairness condition, the atom `ENABLED <<A>>_v`, without which it is false.
    pub enabled: Option<usize>,
}

/// The skeleton of one formula, and the left side of each `~>` in it.
pub(crate) struct Skeleton {
    pub formula: Formula,
    pub triggers: Vec<Formula>,
}

struct Cutter<'a> {
    atoms: &'a mut Vec<Atom>,
    frame: usize,
    /// The LETs around the present place, innermost last.
    scopes: Vec<Vec<usize>>,
    /// What is true whenever the present place matters, from the operands before it at the same instant.
    guards: Vec<NodeId>,
    triggers: Vec<Formula>,
}

fn not(formula: Formula) -> Formula {
    Formula::Not(Box::new(formula))
}

fn always(formula: Formula) -> Formula {
    Formula::Always(Box::new(formula))
}

fn eventually(formula: Formula) -> Formula {
    Formula::Eventually(Box::new(formula))
}

fn choice(condition: Formula, then: Formula, otherwise: Formula) -> Formula {
    Formula::Or(
        [Formula::And([condition.clone(), then].into()), Formula::And([not(condition), otherwise].into())].into(),
    )
}

impl Lowerer<'_> {
    /// A node whose arguments are `ENABLED <<A>>_v` and `<<A>>_v`.
    pub(super) fn fairness(&mut self, builtin: B, args: &[ExprId], expr: ExprId, env: &Env, view: View) -> NodeId {
        let enabled = self.enabled(expr, view, |this, view| this.builtin_action(B::Angle, args, expr, env, view));
        let mut taken = self.lower(args[1], env, view, Mode::Changed);
        // Every step of the graph that changes anything is a step of Next.
        if !matches!(self.spec[args[0]].kind, ExprKind::Call(def, ref args) if args.is_empty() && Some(def) == self.next)
        {
            let parts = [self.value(args[0], env, view), taken];
            taken = self.builtin_node(B::And, &parts);
        }
        self.builtin_node(builtin, &[enabled, taken])
    }

    /// `None` if the formula has a part that cannot be unfolded, such as a quantifier over a set that changes.
    pub fn skeleton(&mut self, expr: ExprId, atoms: &mut Vec<Atom>) -> Option<Skeleton> {
        let (node, frame) = self.formula(expr, Role::Transition);
        let mut cutter = Cutter { atoms, frame, scopes: Vec::new(), guards: Vec::new(), triggers: Vec::new() };
        self.frame = frame;
        Some(Skeleton { formula: self.cut(node, &mut cutter)?, triggers: cutter.triggers })
    }

    fn cut(&mut self, node: NodeId, cutter: &mut Cutter) -> Option<Formula> {
        if !self.ir[node].facts.temporal {
            return Some(self.atom(node, None, cutter));
        }
        let (op, args) = (self.ir[node].op.clone(), self.ir[node].args.to_vec());
        match op {
            Op::Let(lazies) => {
                cutter.scopes.push(lazies.into());
                let formula = self.cut(args[0], cutter);
                cutter.scopes.pop();
                return formula;
            }
            Op::Builtin(fairness @ (B::WeakFairness | B::StrongFairness)) => {
                let guards = core::mem::take(&mut cutter.guards);
                let enabled = self.atom(args[0], None, cutter);
                let guard = if let Formula::Atom(atom) = enabled { Some(atom as usize) } else { None };
                let taken =
                    if enabled == Formula::Const(false) { enabled.clone() } else { self.atom(args[1], guard, cutter) };
                cutter.guards = guards;
                return Some(match fairness {
                    B::WeakFairness => always(eventually(Formula::Or([not(enabled), taken].into()))),
                    _ => Formula::Or([eventually(always(not(enabled))), always(eventually(taken))].into()),
                });
            }
            _ => {}
        }
        let parts = self.cut_operands(&op, &args, cutter)?;
        let part = |at: usize| parts[at].clone();
        Some(match op {
            Op::Builtin(B::And) => Formula::And(parts),
            Op::Builtin(B::Or) => Formula::Or(parts),
            Op::Builtin(B::Not) => not(part(0)),
            Op::Builtin(B::Equivalent) => choice(part(0), part(1), not(part(1))),
            Op::If => choice(part(0), part(1), part(2)),
            Op::Builtin(B::Always) => always(part(0)),
            Op::Builtin(B::Eventually) => eventually(part(0)),
            Op::Builtin(B::LeadsTo) => {
                cutter.triggers.push(part(0));
                always(Formula::Or([not(part(0)), eventually(part(1))].into()))
            }
            _ => return None,
        })
    }

    fn cut_operands(&mut self, op: &Op, args: &[NodeId], cutter: &mut Cutter) -> Option<Vec<Formula>> {
        let (outer, mut parts) = (cutter.guards.clone(), Vec::new());
        if matches!(op, Op::Builtin(B::Always | B::Eventually | B::LeadsTo)) {
            cutter.guards.clear();
        }
        for (at, &arg) in args.iter().enumerate() {
            let guard = match (op, at) {
                (Op::Builtin(B::And), 1..) | (Op::If, 1) => Some((args[at - 1], true)),
                (Op::Builtin(B::Or), 1..) => Some((args[at - 1], false)),
                (Op::If, 2) => {
                    cutter.guards.truncate(outer.len());
                    Some((args[0], false))
                }
                _ => None,
            };
            if let Some((test, wanted)) = guard.filter(|&(test, _)| !self.ir[test].facts.temporal) {
                cutter.guards.push(if wanted { test } else { self.builtin_node(B::Not, &[test]) });
            }
            parts.push(self.cut(arg, cutter)?);
        }
        cutter.guards = outer;
        Some(parts)
    }

    fn atom(&mut self, node: NodeId, enabled: Option<usize>, cutter: &mut Cutter) -> Formula {
        if let Some(value) = self.ir.constant(node).and_then(|value| value.as_bool()) {
            return Formula::Const(value);
        }
        let node = self.builtin_node(B::And, &[&cutter.guards[..], &[node]].concat());
        let node = cutter.scopes.iter().rfold(node, |node, lazies| self.declare(lazies.clone(), node));
        let reads_next = self.ir.reads_next(node);
        let known = cutter.atoms.iter().position(|atom| (atom.node, atom.enabled) == (node, enabled));
        Formula::Atom(known.unwrap_or_else(|| {
            cutter.atoms.push(Atom { node, frame: cutter.frame, reads_next, enabled });
            cutter.atoms.len() - 1
        }) as u32)
    }
}
