//! Expressions that bind nothing.

use alloc::vec::Vec;

use ravel_base::CompactSort;
use ravel_tla_resolve::{Builtin as B, Effect, ExprId, ExprKind, StringId, Update};

use super::env::Env;
use super::{Bank, Lowerer, Mode, View};
use crate::ir::{Loop, NodeId, Op};
use crate::runtime::Limit;
use crate::value::{Kind, Value};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, expr: ExprId, env: &Env, view: View) -> NodeId {
        match self.spec[expr].kind {
            ExprKind::Bool(value) => self.boolean(value),
            ExprKind::Int(number) => self.made(|m| m.int(number)),
            ExprKind::String(id) => self.constant(Value::string(id.0)),
            ExprKind::ModelValue(id) => self.constant(Value::model(id.0)),
            ExprKind::Var(var) => self.register(view.current, var.0 as usize),
            ExprKind::Mapped { var, .. } => self.register(view.current, self.ir.variables + var.0 as usize),
            ExprKind::Builtin(builtin, ref args) => self.builtin(builtin, args, expr, env, view),
            ExprKind::If(..) | ExprKind::Case { .. } => self.conditional(expr, env, view, Mode::Value),
            ExprKind::Forall(ref bounds, body) => self.quantifier(true, bounds, body, env, view, Mode::Value),
            ExprKind::Exists(ref bounds, body) => self.quantifier(false, bounds, body, env, view, Mode::Value),
            ExprKind::Choose(ref bound, body) => self.selection(Loop::Choose, bound, body, env, view),
            ExprKind::Filter(ref bound, body) => self.selection(Loop::Filter, bound, body, env, view),
            ExprKind::Map(ref bounds, body) => self.map(bounds, body, env, view),
            ExprKind::Function(ref bounds, body) => self.function(bounds, body, env, view),
            ExprKind::Record(ref fields) => self.record(fields, false, env, view),
            ExprKind::RecordSet(ref fields) => self.record(fields, true, env, view),
            ExprKind::Except(function, ref updates) => {
                let function = self.value(function, env, view);
                updates.iter().fold(function, |function, update| self.except(function, update, 0, env, view))
            }
            ExprKind::Number => self.fail(Some(Limit::Unsupported)),
            _ => self.fail(None),
        }
    }

    fn register(&mut self, bank: Option<Bank>, at: usize) -> NodeId {
        match bank {
            Some(Bank { first, open: true, .. }) => self.ir.add(Op::Open(first + at), &[]),
            Some(Bank { first, .. }) => self.ir.add(Op::Var(first + at), &[]),
            None => self.fail(None),
        }
    }

    /// IF or CASE. A branch that constants rule out is not lowered.
    pub(super) fn conditional(&mut self, expr: ExprId, env: &Env, view: View, mode: Mode) -> NodeId {
        let (arms, mut other) = match self.spec[expr].kind {
            ExprKind::If(condition, then, otherwise) => (&[(condition, then)][..], Some(otherwise)),
            ExprKind::Case { ref arms, other } => (&arms[..], other),
            _ => return self.fail(None),
        };
        let mut open = Vec::new();
        for &(condition, then) in arms {
            let condition = self.value(condition, env, view);
            match self.ir.constant(condition).and_then(Value::as_bool) {
                Some(true) => {
                    other = Some(then);
                    break;
                }
                Some(false) => {}
                None => open.push((condition, self.lower(then, env, view, mode))),
            }
        }
        let last = match other {
            Some(other) => self.lower(other, env, view, mode),
            None => self.fail(None),
        };
        self.chain(&open, last)
    }

    /// The value of the first pair whose condition is true, or else `last`.
    pub(super) fn chain(&mut self, pairs: &[(NodeId, NodeId)], last: NodeId) -> NodeId {
        pairs.iter().rfold(last, |otherwise, &(condition, then)| self.node(Op::If, &[condition, then, otherwise]))
    }

    fn record(&mut self, fields: &[(StringId, ExprId)], is_set: bool, env: &Env, view: View) -> NodeId {
        let mut fields = fields.to_vec();
        fields.compact_sort();
        let domain = self.made(|m| {
            m.stack.extend(fields.iter().map(|field| Value::string(field.0.0)));
            m.pop_sorted_set(m.stack.len() - fields.len())
        });
        let Some(domain) = self.ir.constant(domain) else { return domain };
        let lower =
            |&(_, expr): &(_, ExprId)| if is_set { self.value(expr, env, view) } else { self.item(expr, env, view) };
        let values: Vec<_> = fields.iter().map(lower).collect();
        self.node(if is_set { Op::Choices(domain) } else { Op::Table(domain) }, &values)
    }

    /// A tuple, or with `is_set` a product.
    pub(super) fn tuple(&mut self, parts: &[NodeId], is_set: bool) -> NodeId {
        let domain = self.made(|m| {
            let domain = m.range(Value::count(1), Value::count(parts.len()))?;
            m.list(domain)
        });
        let Some(domain) = self.ir.constant(domain) else { return domain };
        self.node(if is_set { Op::Choices(domain) } else { Op::Table(domain) }, parts)
    }

    /// `![a][b] = e` is `![a] = [@ EXCEPT ![b] = e]`.
    fn except(&mut self, function: NodeId, update: &Update, depth: usize, env: &Env, view: View) -> NodeId {
        let key = self.item(update.path[depth], env, view);
        let slot = self.ir.new_slot(self.frame);
        let old = self.ir.add(Op::Slot(slot), &[]);
        let new = if depth + 1 < update.path.len() {
            self.except(old, update, depth + 1, env, view)
        } else {
            let env = self.bind(env, update.at, old);
            self.item(update.value, &env, view)
        };
        self.node(Op::Except(slot), &[function, key, new])
    }

    /// `expr` is the builtin's own node, which tells in which instance it stands.
    pub(super) fn builtin(&mut self, builtin: B, args: &[ExprId], expr: ExprId, env: &Env, view: View) -> NodeId {
        match builtin {
            B::And | B::Or => {
                let (mut parts, decisive) = (Vec::new(), Value::bool(builtin == B::Or));
                for &arg in args {
                    parts.push(self.value(arg, env, view));
                    if self.ir.constant(parts[parts.len() - 1]) == Some(decisive) {
                        break;
                    }
                }
                self.builtin_node(builtin, &parts)
            }
            B::Apply if self.leads_to_function(args[0], env, view) => self.application(args, env, view, Mode::Value),
            B::Domain if self.leads_to_function(args[0], env, view) => self.lower(args[0], env, view, Mode::Domain),
            B::Prime => self.value(args[0], env, view.primed()),
            B::Unchanged => self.lower(args[0], env, view, Mode::Same),
            B::Square | B::Angle => {
                let (join, mode) = if builtin == B::Square { (B::Or, Mode::Same) } else { (B::And, Mode::Changed) };
                let parts = [self.value(args[0], env, view), self.lower(args[1], env, view, mode)];
                self.builtin_node(join, &parts)
            }
            B::Enabled | B::Compose => self.possible(builtin, args, expr, env, view),
            B::WeakFairness | B::StrongFairness => self.fairness(builtin, args, expr, env, view),
            B::SelectSeq | B::Fold => self.higher_order(builtin, args, env, view),
            _ => self.strict(builtin, args, env, view),
        }
    }

    /// An operator whose arguments are lowered as they are.
    #[inline(never)]
    fn strict(&mut self, builtin: B, args: &[ExprId], env: &Env, view: View) -> NodeId {
        let is_item = |at: usize| match builtin {
            B::Equal | B::NotEqual | B::Set | B::Tuple | B::MapsTo | B::Eval | B::ToString => true,
            B::In | B::NotIn | B::Print => at == 0,
            B::Apply | B::Append => at == 1,
            B::Native(native) => native.settles(at),
            _ => false,
        };
        let lower = |(at, &arg): (usize, &ExprId)| {
            if is_item(at) { self.item(arg, env, view) } else { self.value(arg, env, view) }
        };
        let args: Vec<_> = args.iter().enumerate().map(lower).collect();
        let node = self.operation(builtin, &args);
        let is_ambient = matches!(builtin, B::Native(native) if native.effect() == Effect::Ambient);
        if view.ahead && is_ambient { self.ir.add(Op::Ahead, &[node]) } else { node }
    }

    #[inline(never)]
    fn operation(&mut self, builtin: B, args: &[NodeId]) -> NodeId {
        match builtin {
            B::Implies => {
                let unless = self.builtin_node(B::Not, &args[..1]);
                self.builtin_node(B::Or, &[unless, args[1]])
            }
            B::NotIn => {
                let member = self.builtin_node(B::In, args);
                self.builtin_node(B::Not, &[member])
            }
            B::Assert => {
                let (yes, no) = (self.boolean(true), self.fail(None));
                self.node(Op::If, &[args[0], yes, no])
            }
            B::Eval => args[0],
            B::Tuple | B::Product => self.tuple(args, builtin == B::Product),
            B::Booleans => self.made(|m| {
                m.stack.extend([Value::FALSE, Value::TRUE]);
                m.pop_sorted_set(m.stack.len() - 2)
            }),
            B::Nat => self.made(|m| m.make(Kind::Nat, &[])),
            B::Int => self.made(|m| m.make(Kind::Int, &[])),
            B::Strings => self.made(|m| m.make(Kind::Strings, &[])),
            B::Any => self.made(|m| m.make(Kind::Any, &[])),
            _ => self.builtin_node(builtin, args),
        }
    }
}
