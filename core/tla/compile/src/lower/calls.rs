//! Operators. Most are inlined. Those that recur or are large become procedures.

use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_tla_resolve::{DefId, DefKind, ExprId, ExprKind, LocalId};

use super::env::{Deferred, Entry, Env, Meaning};
use super::{Lowerer, Mode, View};
use crate::ir::{Act, NodeId, Op, Procedure};
use crate::runtime::Limit;

/// An operator that once took more work than this to inline is large.
const INLINE_WORK: usize = 3_000;
/// Large operators are called once all lowering has taken this much work. Actions gain more from inlining.
const INLINE_UNTIL: usize = 100_000;
const INLINE_ACTIONS_UNTIL: usize = 400_000;
/// How many calls of a recursion are inlined where constants decide its course.
const UNROLLED_CALLS: usize = 40;
/// How many procedures may be specialised one inside another, as when recursion passes a new operator each time.
const NESTED_PROCEDURES: usize = 100;

/// All that makes the code of one procedure differ from that of another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    def: DefId,
    home: usize,
    view: View,
    /// How many keys the result is applied to, and what is wanted then.
    keys: usize,
    mode: Mode,
    /// For each argument that is built into the code, its expression and environment.
    fixed: Vec<Option<(ExprId, usize)>>,
}

#[derive(Default)]
pub(super) struct Calls {
    /// By signature and parent frame.
    procedures: HashMap<(Signature, Option<usize>), usize>,
    work: HashMap<DefId, usize>,
    /// How many more recursive calls may be inlined, while one is being inlined.
    unrolling: Option<usize>,
    /// How many procedures are being lowered.
    open: usize,
}

impl Lowerer<'_> {
    pub(super) fn local(&mut self, local: LocalId, args: &[ExprId], env: &Env, view: View, mode: Mode) -> NodeId {
        match env.meaning(local) {
            Some(&Meaning::Node(node)) => self.in_mode(node, mode),
            Some(Meaning::Deferred(deferred)) => self.use_deferred(deferred, view, mode),
            Some(Meaning::Operator(lambda, home)) => match self.spec[*lambda].kind {
                ExprKind::Lambda(ref params, body) => self.scoped(view, mode, |this, scope| {
                    let env = this.pass(params, args, env, home, scope);
                    this.lower(body, &env, view, mode)
                }),
                _ => self.fail(None),
            },
            None => self.fail(None),
        }
    }

    /// A value that is the same in both states, as `mode` wants it.
    pub(super) fn in_mode(&mut self, node: NodeId, mode: Mode) -> NodeId {
        match mode {
            Mode::Value => node,
            Mode::At { step, .. } => {
                let (key, then) = self.keys[step];
                let value = self.builtin_node(ravel_tla_resolve::Builtin::Apply, &[node, key]);
                self.in_mode(value, then)
            }
            Mode::Domain => self.builtin_node(ravel_tla_resolve::Builtin::Domain, &[node]),
            Mode::Same | Mode::Changed => self.boolean(mode == Mode::Same),
            Mode::Unchanged => self.seq(&[]),
            Mode::Action | Mode::Step(_) => self.guard(node),
        }
    }

    /// The body of an operator argument, applied to atomic nodes.
    pub(super) fn apply_operator(&mut self, operator: ExprId, args: &[NodeId], env: &Env, view: View) -> NodeId {
        let Meaning::Operator(lambda, mut env) = self.operator(operator, env) else { return self.fail(None) };
        let ExprKind::Lambda(ref params, body) = self.spec[lambda].kind else { return self.fail(None) };
        for (&param, &arg) in params.iter().zip(args) {
            env = self.bind(&env, param, arg);
        }
        self.value(body, &env, view)
    }

    fn operator(&self, arg: ExprId, env: &Env) -> Meaning {
        self.passed_on(arg, env).unwrap_or_else(|| Meaning::Operator(arg, env.clone()))
    }

    /// The meaning of an argument that is just a local.
    fn passed_on(&self, arg: ExprId, env: &Env) -> Option<Meaning> {
        match self.spec[arg].kind {
            ExprKind::Local(local, ref args) if args.is_empty() => env.meaning(local).cloned(),
            _ => None,
        }
    }

    fn argument(&self, param: LocalId, arg: ExprId, env: &Env, scope: usize) -> Meaning {
        match self.spec[param].arity {
            0 => self
                .passed_on(arg, env)
                .unwrap_or_else(|| Meaning::Deferred(Deferred { expr: arg, env: env.clone(), scope })),
            _ => self.operator(arg, env),
        }
    }

    fn pass(&mut self, params: &[LocalId], args: &[ExprId], env: &Env, home: &Env, scope: usize) -> Env {
        params.iter().zip(args).fold(home.clone(), |inner, (&param, &arg)| {
            let meaning = self.argument(param, arg, env, scope);
            self.link(&inner, Entry::Local(param, meaning))
        })
    }

    pub(super) fn call(&mut self, id: DefId, args: &[ExprId], env: &Env, view: View, mut mode: Mode) -> NodeId {
        let def = &self.spec[id];
        if mode == Mode::Value
            && let ExprKind::Builtin(builtin, ref inner) = self.spec[def.body].kind
            && inner.len() == args.len()
            && !def.params.iter().any(|&param| self.spec[param].primed)
            && inner.iter().zip(&def.params).all(|(&arg, &param)| self.is_bare(arg, param))
        {
            return self.builtin(builtin, args, def.body, env, view);
        }
        if matches!(mode, Mode::Step(_)) && def.kind != DefKind::Hidden {
            mode = Mode::Step(Some(id));
        }
        let (home, scope) = match def.local {
            false => (Env::default(), self.top_scope()),
            true => match env.home(id) {
                Some((home, scope)) => (home.clone(), scope),
                None => return self.fail(None),
            },
        };
        if def.recursive {
            return self
                .unroll_call(id, args, env, &home, view, mode)
                .unwrap_or_else(|| self.call_procedure(id, args, env, &home, view, mode));
        }
        if args.is_empty() && mode == Mode::Value {
            // A variable that an instance maps to a constant is a variable again under that instance's ENABLED.
            let is_plain = [view.current, view.next].iter().flatten().all(|bank| bank.own.is_none_or(|own| own.0 == 0));
            if let Some(&node) = self.constants.get(&def.body).filter(|_| is_plain) {
                return node;
            }
            let node = self.use_deferred(&Deferred { expr: def.body, env: home, scope }, view, mode);
            if !def.local && self.ir.constant(node).is_some() {
                self.constants.insert(def.body, node);
            }
            return node;
        }
        let large = self.calls.work.get(&id).is_some_and(|&work| work > INLINE_WORK);
        if large && self.work > if mode.is_action() { INLINE_ACTIONS_UNTIL } else { INLINE_UNTIL } {
            return self.call_procedure(id, args, env, &home, view, mode);
        }
        let before = self.work;
        let node = self.scoped(view, mode, |this, scope| {
            let env = this.pass(&def.params, args, env, &home, scope);
            this.lower(def.body, &env, view, mode)
        });
        // A temporal formula has to be unfolded, however large it is.
        self.calls.work.insert(id, if self.ir[node].facts.temporal { 0 } else { self.work - before });
        node
    }

    fn is_bare(&self, expr: ExprId, local: LocalId) -> bool {
        matches!(self.spec[expr].kind, ExprKind::Local(used, ref args) if used == local && args.is_empty())
    }

    /// Inlines one call of a recursive operator, if its body is an IF that constants decide.
    fn unroll_call(
        &mut self,
        id: DefId,
        args: &[ExprId],
        env: &Env,
        home: &Env,
        view: View,
        mode: Mode,
    ) -> Option<NodeId> {
        let (def, outer) = (&self.spec[id], self.calls.unrolling);
        let ExprKind::If(condition, then, otherwise) = self.spec[def.body].kind else { return None };
        let left = outer.unwrap_or(UNROLLED_CALLS).checked_sub(1)?;
        self.calls.unrolling = Some(left);
        let mut decided = false;
        let node = self.scoped(view, mode, |this, scope| {
            let env = this.pass(&def.params, args, env, home, scope);
            let condition = this.value(condition, &env, view);
            let Some(taken) = this.ir.constant(condition).and_then(|value| value.as_bool()) else { return condition };
            decided = true;
            let mode = if let Mode::Step(_) = mode { Mode::Action } else { mode };
            this.lower(if taken { then } else { otherwise }, &env, view, mode)
        });
        if outer.is_none() {
            self.calls.unrolling = None;
        }
        decided.then(|| self.labelled(node, mode))
    }

    fn call_procedure(
        &mut self,
        id: DefId,
        args: &[ExprId],
        env: &Env,
        home: &Env,
        view: View,
        wanted: Mode,
    ) -> NodeId {
        let def = &self.spec[id];
        let node = self.scoped(view, wanted, |this, scope| {
            let (mut fixed, mut passed) = (Vec::new(), Vec::new());
            for (&param, &arg) in def.params.iter().zip(args) {
                let meaning = this.fixed_argument(param, arg, env, view, wanted, scope);
                if meaning.is_none() {
                    passed.push(this.value(arg, env, view));
                }
                fixed.push(meaning);
            }
            let (keys, mode) = this.keys_of(wanted);
            let mode = if let Mode::Step(_) = mode { Mode::Action } else { mode };
            passed.extend(&keys);
            let identity = |meaning: &Option<Meaning>| match meaning.as_ref()? {
                Meaning::Deferred(Deferred { expr, env, .. }) | Meaning::Operator(expr, env) => Some((*expr, env.id())),
                Meaning::Node(_) => None,
            };
            let signature = Signature {
                def: id,
                home: home.id(),
                view,
                keys: keys.len(),
                mode,
                fixed: fixed.iter().map(identity).collect(),
            };
            let stands_alone = home.id() == 0
                && fixed.iter().flatten().all(|meaning| matches!(meaning, Meaning::Operator(_, env) if env.id() == 0));
            let parent = (!stands_alone).then_some(this.frame);
            let mut parents =
                core::iter::successors(Some(parent), |frame| frame.map(|frame| this.ir.frames[frame].parent));
            let known = parents.find_map(|parent| this.calls.procedures.get(&(signature.clone(), parent)).copied());
            if known.is_none() && this.calls.open >= NESTED_PROCEDURES && !stands_alone {
                return this.fail(Some(Limit::Unsupported));
            }
            let procedure = known.unwrap_or_else(|| {
                this.calls.procedures.insert((signature, parent), this.ir.procedures.len());
                this.procedure(parent, passed.len(), view, mode.is_action(), |this, params| {
                    let mut params = params.iter().copied();
                    let env = def.params.iter().zip(fixed).fold(home.clone(), |env, (&param, meaning)| {
                        let meaning = meaning.or_else(|| params.next().map(Meaning::Node));
                        meaning.map_or(env.clone(), |meaning| this.link(&env, Entry::Local(param, meaning)))
                    });
                    let mode = params.rfold(mode, |then, key| this.at(key, then));
                    this.lower(def.body, &env, view, mode)
                })
            });
            this.node(if mode.is_action() { Op::Act(Act::Run(procedure)) } else { Op::Call(procedure) }, &passed)
        });
        self.labelled(node, wanted)
    }

    /// The meaning of an argument that is more than one value, and so has to be built into a procedure.
    fn fixed_argument(
        &mut self,
        param: LocalId,
        arg: ExprId,
        env: &Env,
        view: View,
        mode: Mode,
        scope: usize,
    ) -> Option<Meaning> {
        match self.argument(param, arg, env, scope) {
            Meaning::Node(_) => None,
            Meaning::Operator(lambda, home) => Some(Meaning::Operator(lambda, home.trimmed(self.spec, lambda))),
            Meaning::Deferred(deferred) => {
                let is_fixed = self.spec[param].primed
                    || matches!(mode, Mode::Same | Mode::Changed | Mode::Unchanged)
                    || mode.is_action() && {
                        let node = self.use_deferred(&deferred, view, Mode::Value);
                        self.ir[node].facts.reads_open()
                    };
                is_fixed.then(|| {
                    Meaning::Deferred(Deferred { env: deferred.env.trimmed(self.spec, deferred.expr), ..deferred })
                })
            }
        }
    }

    pub(super) fn procedure(
        &mut self,
        parent: Option<usize>,
        params: usize,
        view: View,
        is_action: bool,
        body: impl FnOnce(&mut Self, &[NodeId]) -> NodeId,
    ) -> usize {
        let (id, since, frame) = (self.ir.procedures.len(), self.ir.nodes.len(), self.ir.new_frame(parent));
        let routine = self.workshop.reserve(is_action);
        self.ir.procedures.push(Procedure { frame, body: None, is_action, strict: 0, routine });
        let params: Vec<_> = (0..params).map(|_| Op::Param(self.ir.new_slot(frame))).collect();
        let params: Vec<_> = params.into_iter().map(|param| self.ir.add(param, &[])).collect();
        self.calls.open += 1;
        let unrolling = self.calls.unrolling.replace(0);
        let node = self.in_frame(frame, view, |this| {
            let node = body(this, &params);
            if is_action { this.tighten(node, view, true) } else { node }
        });
        self.calls.unrolling = unrolling;
        self.calls.open -= 1;
        self.ir.procedures[id].body = Some(node);
        if self.calls.open == 0 {
            self.ir.close_procedures(id, since);
        }
        id
    }
}
