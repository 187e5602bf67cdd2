//! Temporal formulas. They are lowered like any expression, and then cut into a skeleton and its atoms.

use alloc::boxed::Box;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_explicit::temporal::Formula;
use ravel_tla_resolve::{Builtin as B, ExprId, ExprKind};

use super::env::Env;
use super::{Lowerer, Mode, Role, View};
use crate::ir::{NodeId, Op};
use crate::runtime::Limit;

/// The most parts of a skeleton. It is a tree, so each definition that is used twice, and each `<=>`, can double it.
const MOST_PARTS: usize = 1 << 20;

/// A state predicate or an action within a temporal formula.
pub(crate) struct Atom {
    pub node: NodeId,
    pub frame: usize,
    pub reads_next: bool,
    /// For `<<A>>_v` in a fairness condition, the atom `ENABLED <<A>>_v`, without which it is false.
    pub enabled: Option<usize>,
}

/// The atoms of all formulas, each once.
#[derive(Default)]
pub(crate) struct Atoms {
    pub list: Vec<Atom>,
    /// The index of each atom, by its node and its `enabled`.
    known: HashMap<(NodeId, Option<usize>), usize>,
}

/// The skeleton of one formula, and the left side of each `~>` in it.
pub(crate) struct Skeleton {
    pub formula: Formula,
    pub triggers: Vec<Formula>,
}

struct Cutter<'a> {
    atoms: &'a mut Atoms,
    parts: usize,
    frame: usize,
    /// The LETs around the present place, innermost last.
    scopes: Vec<Vec<usize>>,
    /// What is true whenever the present place matters, from the operands before it at the same instant.
    guards: Vec<NodeId>,
    triggers: Vec<Formula>,
}

impl Cutter<'_> {
    fn count(&mut self, parts: usize) -> Result<(), Limit> {
        self.parts += parts;
        if self.parts > MOST_PARTS { Err(Limit::Size) } else { Ok(()) }
    }

    fn copy(&mut self, formula: &Formula) -> Result<Formula, Limit> {
        self.count(size(formula)).map(|()| formula.clone())
    }

    fn choice(&mut self, condition: Formula, then: Formula, otherwise: Formula) -> Result<Formula, Limit> {
        let first = Formula::And([self.copy(&condition)?, then].into());
        Ok(Formula::Or([first, Formula::And([not(condition), otherwise].into())].into()))
    }
}

fn size(formula: &Formula) -> usize {
    1 + match formula {
        Formula::Const(_) | Formula::Atom(_) => 0,
        Formula::Not(body) | Formula::Always(body) | Formula::Eventually(body) => size(body),
        Formula::And(parts) | Formula::Or(parts) => parts.iter().map(size).sum(),
    }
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

    /// It is unsupported if a part cannot be unfolded, such as a quantifier over a set that changes.
    pub fn skeleton(&mut self, expr: ExprId, atoms: &mut Atoms) -> Result<Skeleton, Limit> {
        let (node, frame) = self.formula(expr, Role::Transition);
        let mut cutter =
            Cutter { atoms, parts: 0, frame, scopes: Vec::new(), guards: Vec::new(), triggers: Vec::new() };
        self.frame = frame;
        Ok(Skeleton { formula: self.cut(node, &mut cutter)?, triggers: cutter.triggers })
    }

    fn cut(&mut self, node: NodeId, cutter: &mut Cutter) -> Result<Formula, Limit> {
        // Each part takes a copy of the guards.
        cutter.count(1 + cutter.guards.len() / 16)?;
        if !self.ir[node].facts.temporal {
            return Ok(self.atom(node, None, cutter));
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
                return Ok(match fairness {
                    B::WeakFairness => always(eventually(Formula::Or([not(enabled), taken].into()))),
                    _ => Formula::Or([eventually(always(not(enabled))), always(eventually(taken))].into()),
                });
            }
            _ => {}
        }
        let mut parts = self.cut_operands(&op, &args, cutter)?;
        let mut part = |at: usize| core::mem::replace(&mut parts[at], Formula::Const(false));
        Ok(match op {
            Op::Builtin(B::And) => Formula::And(parts),
            Op::Builtin(B::Or) => Formula::Or(parts),
            Op::Builtin(B::Not) => not(part(0)),
            Op::Builtin(B::Equivalent) => {
                let right = part(1);
                let denied = not(cutter.copy(&right)?);
                cutter.choice(part(0), right, denied)?
            }
            Op::If => cutter.choice(part(0), part(1), part(2))?,
            Op::Builtin(B::Always) => always(part(0)),
            Op::Builtin(B::Eventually) => eventually(part(0)),
            Op::Builtin(B::LeadsTo) => {
                let left = part(0);
                let trigger = cutter.copy(&left)?;
                cutter.triggers.push(trigger);
                always(Formula::Or([not(left), eventually(part(1))].into()))
            }
            _ => return Err(Limit::Unsupported),
        })
    }

    fn cut_operands(&mut self, op: &Op, args: &[NodeId], cutter: &mut Cutter) -> Result<Vec<Formula>, Limit> {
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
        Ok(parts)
    }

    fn atom(&mut self, node: NodeId, enabled: Option<usize>, cutter: &mut Cutter) -> Formula {
        if let Some(value) = self.ir.constant(node).and_then(|value| value.as_bool()) {
            return Formula::Const(value);
        }
        let node = self.builtin_node(B::And, &[&cutter.guards[..], &[node]].concat());
        let node = cutter.scopes.iter().rfold(node, |node, lazies| self.declare(lazies.clone(), node));
        let reads_next = self.ir.reads_next(node);
        let Atoms { list, known } = cutter.atoms;
        Formula::Atom(*known.entry((node, enabled)).or_insert_with(|| {
            list.push(Atom { node, frame: cutter.frame, reads_next, enabled });
            list.len() - 1
        }) as u32)
    }
}
