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
        let mut cutter = Cutter { atoms, frame, scopes: Vec::new(), triggers: Vec::new() };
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
                let enabled = self.atom(args[0], None, cutter);
                let guard = if let Formula::Atom(atom) = enabled { Some(atom as usize) } else { None };
                let taken =
                    if enabled == Formula::Const(false) { enabled.clone() } else { self.atom(args[1], guard, cutter) };
                return Some(match fairness {
                    B::WeakFairness => always(eventually(Formula::Or([not(enabled), taken].into()))),
                    _ => Formula::Or([eventually(always(not(enabled))), always(eventually(taken))].into()),
                });
            }
            _ => {}
        }
        let parts = args.iter().map(|&arg| self.cut(arg, cutter)).collect::<Option<Vec<_>>>()?;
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

    fn atom(&mut self, node: NodeId, enabled: Option<usize>, cutter: &mut Cutter) -> Formula {
        if let Some(value) = self.ir.constant(node).and_then(|value| value.as_bool()) {
            return Formula::Const(value);
        }
        let node = cutter.scopes.iter().rfold(node, |node, lazies| self.declare(lazies.clone(), node));
        let reads_next = self.ir.reads_next(node);
        let known = cutter.atoms.iter().position(|atom| (atom.node, atom.enabled) == (node, enabled));
        Formula::Atom(known.unwrap_or_else(|| {
            cutter.atoms.push(Atom { node, frame: cutter.frame, reads_next, enabled });
            cutter.atoms.len() - 1
        }) as u32)
    }
}
