//! What names stand for while lowering, and the arguments and definitions that are evaluated at their first use.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use ravel_tla_resolve::{Bound, DefId, ExprId, ExprKind, LocalId, Spec};

use super::{Lowerer, Mode, View};
use crate::ir::{Lazy, NodeId, Op};

#[derive(Clone, Default)]
pub(super) struct Env(Option<Rc<Link>>);

struct Link {
    id: usize,
    entry: Entry,
    parent: Env,
}

pub(super) enum Entry {
    Local(LocalId, Meaning),
    /// The definitions of a LET, and its scope.
    Defs(Box<[DefId]>, usize),
}

#[derive(Clone)]
pub(super) enum Meaning {
    /// An atomic node.
    Node(NodeId),
    Deferred(Deferred),
    /// A lambda, and where it stands.
    Operator(ExprId, Env),
}

#[derive(Clone)]
pub(super) struct Deferred {
    pub expr: ExprId,
    pub env: Env,
    pub scope: usize,
}

/// The extent of some deferred expressions: they are evaluated at most once each time that it is entered.
pub(super) struct Scope {
    frame: usize,
    loops: usize,
    view: View,
    /// Whether variables may be assigned within it.
    is_action: bool,
    lazies: Vec<usize>,
}

impl Env {
    pub fn id(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.id)
    }

    fn links(&self) -> impl Iterator<Item = (&Env, &Entry)> {
        let envs = core::iter::successors(Some(self), |env| Some(&env.0.as_ref()?.parent));
        envs.filter_map(|env| Some((env, &env.0.as_ref()?.entry)))
    }

    pub fn meaning(&self, local: LocalId) -> Option<&Meaning> {
        self.links().find_map(|(_, entry)| match entry {
            Entry::Local(bound, meaning) if *bound == local => Some(meaning),
            _ => None,
        })
    }

    /// Where a LET definition stands.
    pub fn home(&self, def: DefId) -> Option<(&Env, usize)> {
        self.links().find_map(|(env, entry)| match entry {
            Entry::Defs(defs, scope) if defs.contains(&def) => Some((env, *scope)),
            _ => None,
        })
    }

    /// The least part of this that `expr` needs, so that recursion sees that it passes the same operator each time.
    pub fn trimmed(&self, spec: &Spec, expr: ExprId) -> Env {
        let (mut locals, mut defs, mut todo) = (Vec::new(), Vec::new(), alloc::vec![expr]);
        while let Some(expr) = todo.pop() {
            match spec[expr].kind {
                ExprKind::Local(local, _) => locals.push(local),
                ExprKind::Call(def, _) => defs.push(def),
                _ => {}
            }
            push_parts(spec, expr, &mut todo);
        }
        let needed = self.links().find(|(_, entry)| match entry {
            Entry::Local(local, _) => locals.contains(local),
            Entry::Defs(held, _) => held.iter().any(|def| defs.contains(def)),
        });
        needed.map(|(env, _)| env.clone()).unwrap_or_default()
    }
}

fn push_parts(spec: &Spec, expr: ExprId, parts: &mut Vec<ExprId>) {
    use ExprKind as E;
    let mut binder = |bounds: &[Bound], body| parts.extend(bounds.iter().filter_map(|bound| bound.set).chain([body]));
    match &spec[expr].kind {
        E::Forall(bounds, body) | E::Exists(bounds, body) | E::Map(bounds, body) | E::Function(bounds, body) => {
            binder(bounds, *body)
        }
        E::Choose(bound, body) | E::Filter(bound, body) => binder(core::slice::from_ref(bound), *body),
        E::Local(_, args) | E::Call(_, args) | E::Builtin(_, args) => parts.extend(args),
        E::Mapped { value: body, .. } | E::Lambda(_, body) | E::TemporalQuantifier { body, .. } => parts.push(*body),
        E::Let(defs, body) => parts.extend(defs.iter().map(|&def| spec[def].body).chain([*body])),
        E::If(condition, then, otherwise) => parts.extend([condition, then, otherwise]),
        E::Case { arms, other } => parts.extend(arms.iter().flat_map(|&(guard, value)| [guard, value]).chain(*other)),
        E::Record(fields) | E::RecordSet(fields) => parts.extend(fields.iter().map(|field| field.1)),
        E::Except(function, updates) => {
            parts.push(*function);
            parts.extend(updates.iter().flat_map(|update| update.path.iter().chain([&update.value])));
        }
        E::Bool(_) | E::Int(_) | E::Number | E::String(_) | E::ModelValue(_) | E::Var(_) | E::Opaque => {}
    }
}

impl Lowerer<'_> {
    pub(super) fn link(&mut self, parent: &Env, entry: Entry) -> Env {
        self.links += 1;
        Env(Some(Rc::new(Link { id: self.links, entry, parent: parent.clone() })))
    }

    pub(super) fn bind(&mut self, env: &Env, local: LocalId, node: NodeId) -> Env {
        self.link(env, Entry::Local(local, Meaning::Node(node)))
    }

    pub(super) fn scoped(&mut self, view: View, mode: Mode, body: impl FnOnce(&mut Self, usize) -> NodeId) -> NodeId {
        let scope = self.scopes.len();
        self.scopes.push(Scope {
            frame: self.frame,
            loops: self.loops,
            view,
            is_action: mode.is_action(),
            lazies: Vec::new(),
        });
        let node = body(self, scope);
        let lazies = core::mem::take(&mut self.scopes[scope].lazies);
        self.declare(lazies, node)
    }

    /// The scope of the top-level definitions.
    pub(super) fn top_scope(&self) -> usize {
        let frames = core::iter::successors(Some(self.frame), |&frame| self.ir.frames[frame].parent);
        self.top_scopes[&frames.last().unwrap_or(self.frame)]
    }

    pub(super) fn use_deferred(&mut self, deferred: &Deferred, mut view: View, mode: Mode) -> NodeId {
        let Deferred { expr, ref env, scope } = *deferred;
        // An argument that was written outside an instance has had that instance's variables substituted already.
        for bank in [&mut view.current, &mut view.next].into_iter().flatten() {
            bank.own = bank.own.filter(|&own| !self.spec.encloses(self.spec[expr].instance, own));
        }
        if mode != Mode::Value {
            return self.lower(expr, env, view, mode);
        }
        let Scope { frame, loops, .. } = self.scopes[scope];
        let here = (self.frame, self.loops);
        let (node, again) = match self.deferred.get(&(scope, expr, view)) {
            Some(&node) => (node, true),
            None => {
                (self.frame, self.loops) = (frame, loops);
                let node = self.value(expr, env, view);
                (self.frame, self.loops) = here;
                let node = self.defer(node, scope, view);
                self.deferred.insert((scope, expr, view), node);
                (node, false)
            }
        };
        match self.ir[node].op {
            Op::Lazy(lazy) => {
                let lazy = &mut self.ir.lazies[lazy];
                lazy.shared |= again || here != (frame, loops);
                node
            }
            _ if self.ir.is_atomic(node) || here.0 == frame => node,
            _ => self.value(expr, env, view),
        }
    }

    /// Makes a lazy of the node, unless it is better or necessary to evaluate it at each use.
    fn defer(&mut self, node: NodeId, scope: usize, view: View) -> NodeId {
        let (facts, within) = (&self.ir[node].facts, &self.scopes[scope]);
        let may_change = facts.reads_open() && (within.is_action && view.target.is_some() || within.view != view);
        if self.ir.is_atomic(node)
            || matches!(self.ir[node].op, Op::Lazy(_))
            || facts.is_closed()
            || facts.temporal
            || may_change
        {
            return node;
        }
        let (shared, lazy) = (facts.effects || facts.provisional, self.ir.lazies.len());
        let slot = self.ir.new_slot(within.frame);
        self.ir.lazies.push(Lazy { slot, value: node, shared });
        self.scopes[scope].lazies.push(lazy);
        self.ir.add(Op::Lazy(lazy), &[])
    }
}
