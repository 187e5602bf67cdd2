//! Function constructors. One that is only applied is evaluated at that key alone, which is what lets it recur.

use alloc::vec::Vec;

use ravel_tla_resolve::{Bound, Builtin as B, ExprId, ExprKind};

use super::binders::{Bodies, EXPRESSION};
use super::env::{Env, Meaning};
use super::{Lowerer, Mode, View};
use crate::ir::{Loop, NodeId, Op};
use crate::value::Value;

impl Lowerer<'_> {
    fn domain_of(&mut self, bounds: &[Bound], env: &Env, view: View) -> NodeId {
        let sets: Vec<_> = bounds.iter().map(|bound| self.set_of(bound, env, view)).collect();
        if let [only] = sets[..] { only } else { self.tuple(&sets, true) }
    }

    /// The same value, but an error if that is no set.
    fn as_set(&mut self, set: NodeId) -> NodeId {
        if matches!(self.ir[set].op, Op::Builtin(B::Range | B::Domain)) {
            return set;
        }
        self.with_slot(set, |this, set| {
            let (empty, otherwise) = (this.constant(Value::EMPTY), this.fail(None));
            let is_set = this.builtin_node(B::SubsetEq, &[empty, set]);
            this.node(Op::If, &[is_set, set, otherwise])
        })
    }

    fn at_key(
        &mut self,
        bounds: &[Bound],
        key: NodeId,
        env: &Env,
        body: &mut dyn FnMut(&mut Self, &Env) -> NodeId,
    ) -> NodeId {
        match bounds {
            [only] => self.matching(&only.pattern, key, env, body),
            _ => self.components(key, bounds.len(), &mut |this, parts| this.matching_all(bounds, parts, env, body)),
        }
    }

    pub(super) fn function(&mut self, bounds: &[Bound], body: ExprId, env: &Env, view: View) -> NodeId {
        let domain = self.domain_of(bounds, env, view);
        let domain = self.listed(domain);
        let bodies = self.bodies(domain, EXPRESSION, &mut |this, key| {
            this.at_key(bounds, key, env, &mut |this, env| this.item(body, env, view))
        });
        match (bodies, self.ir.constant(domain)) {
            (Bodies::Unrolled(_, nodes), Some(domain)) => self.node(Op::Table(domain), &nodes),
            (Bodies::Unrolled(..), None) => self.fail(None),
            (Bodies::Looped(slot, node), _) => self.node(Op::Loop(Loop::Function, slot), &[domain, node]),
        }
    }

    /// The mode that applies a function to `key`, and wants `then` of the result.
    pub(super) fn at(&mut self, key: NodeId, then: Mode) -> Mode {
        self.keys.push((key, then));
        Mode::At { step: self.keys.len() - 1, is_action: then.is_action() }
    }

    /// The keys of a mode in the order in which they are applied, and what is wanted in the end.
    pub(super) fn keys_of(&self, mut mode: Mode) -> (Vec<NodeId>, Mode) {
        let mut keys = Vec::new();
        while let Mode::At { step, .. } = mode {
            keys.push(self.keys[step].0);
            mode = self.keys[step].1;
        }
        (keys, mode)
    }

    pub(super) fn application(&mut self, args: &[ExprId], env: &Env, view: View, then: Mode) -> NodeId {
        let key = self.item(args[1], env, view);
        self.with_slot(key, |this, key| {
            let mode = this.at(key, then);
            this.lower(args[0], env, view, mode)
        })
    }

    /// One value of a function, or its domain.
    pub(super) fn part_of_function(&mut self, expr: ExprId, env: &Env, view: View, mode: Mode) -> NodeId {
        match self.spec[expr].kind {
            ExprKind::Function(ref bounds, body) => {
                let domain = self.domain_of(bounds, env, view);
                let Mode::At { step, .. } = mode else { return self.as_set(domain) };
                let (key, then) = self.keys[step];
                let (inside, outside) = (self.builtin_node(B::In, &[key, domain]), self.fail(None));
                if self.ir.constant(inside) == Some(Value::FALSE) {
                    return outside;
                }
                let value = self.with_slot(key, |this, key| {
                    this.at_key(bounds, key, env, &mut |this, env| this.lower(body, env, view, then))
                });
                self.node(Op::If, &[inside, value, outside])
            }
            ExprKind::If(..) | ExprKind::Case { .. } => self.conditional(expr, env, view, mode),
            ExprKind::Builtin(B::Apply, ref args) if self.leads_to_function(args[0], env, view) => {
                self.application(args, env, view, mode)
            }
            _ => {
                let function = self.expression(expr, env, view);
                self.in_mode(function, mode)
            }
        }
    }

    /// Whether the expression is a function constructor, or a value of one, seen through definitions, arguments and LET.
    pub(super) fn leads_to_function(&mut self, mut expr: ExprId, env: &Env, view: View) -> bool {
        let mut env = Some(env);
        for _ in 0..64 {
            expr = match self.spec[expr].kind {
                ExprKind::Function(..) => return true,
                ExprKind::Call(id, ref args) => {
                    let def = &self.spec[id];
                    if args.is_empty()
                        && !def.local
                        && !def.recursive
                        && matches!(self.spec[def.body].kind, ExprKind::Function(..))
                    {
                        // A constant table is quicker to look up.
                        let whole = self.value(expr, &Env::default(), view);
                        return self.ir.constant(whole).is_none();
                    }
                    env = env.filter(|_| args.is_empty()).and_then(|env| Some(env.home(id)?.0));
                    def.body
                }
                ExprKind::Local(local, _) => match env.and_then(|env| env.meaning(local)) {
                    Some(Meaning::Deferred(deferred)) => {
                        env = Some(&deferred.env);
                        deferred.expr
                    }
                    _ => return false,
                },
                ExprKind::Mapped { var, value } if !self.has_own_register(var, view, Mode::Value) => value,
                ExprKind::Let(_, body) => body,
                ExprKind::Builtin(B::Apply, ref args) => args[0],
                _ => return false,
            };
        }
        false
    }
}
