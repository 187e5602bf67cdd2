//! Operators. Each is run once for a list of argument types.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_tla_resolve::{DefId, DefKind, ExprId, ExprKind, LocalId};

use super::blame::Giver;
use super::scope::{Env, Facts, Meaning, Step};
use super::{Context, Flow, Mode, Pass, Value};
use crate::lattice::Ty;
use crate::limits;

/// To remember a call costs about so much time and memory.
const STEPS_PER_CALL: usize = 8;

pub type Argument = (Meaning, Option<Giver>);

struct Known {
    value: Value,
    /// The turn in which it holds, if it rests on the unfinished result of a recursion.
    turn: Option<u64>,
}

#[derive(Default)]
pub struct Calls {
    known: HashMap<(ExprId, Context, Pass), Known>,
    /// How many contexts each body has had.
    counts: HashMap<ExprId, u32>,
    /// Names the innermost turn of a recursion.
    pub turn: u64,
    /// Goes up whenever the unfinished result of a recursion is used.
    pub guesses: u64,
}

impl Calls {
    /// For when a variable has grown.
    pub fn forget(&mut self) {
        self.known.clear();
        self.counts.clear();
    }

    fn count(&self, body: ExprId) -> u32 {
        self.counts.get(&body).copied().unwrap_or(0)
    }

    pub fn bytes(&self) -> usize {
        self.known.capacity() * size_of::<(ExprId, Context, Pass, Known)>()
    }
}

pub fn with_type(args: &[Argument], ty: Ty) -> Vec<Argument> {
    let replace = |meaning| if let Meaning::Value(_, place) = meaning { Meaning::Value(ty, place) } else { meaning };
    args.iter().map(|&(meaning, giver)| (replace(meaning), giver)).collect()
}

impl Flow<'_> {
    #[inline(never)]
    pub fn local(&mut self, local: LocalId, args: &[ExprId], context: Context) -> Value {
        match self.look_up(context.env, local) {
            Some((binding, Meaning::Value(ty, place))) if args.is_empty() => {
                self.named(Value { ty, place, path: None }, Step::Local(binding), context.facts)
            }
            Some((_, operator)) => {
                let args = self.arguments(self.parameters(operator), args, context);
                let result = self.invoke(operator, &args, context.mode);
                self.note_operator(local, &args, result.ty);
                result
            }
            None => Ty::ANY.into(),
        }
    }

    fn note_operator(&mut self, local: LocalId, args: &[Argument], result: Ty) {
        if self.pass == Pass::Record {
            self.note_local(local, result);
            let operands = self.seen.operands.entry(local).or_insert_with(|| vec![Ty::NOTHING; args.len()]);
            for (seen, (meaning, _)) in operands.iter_mut().zip(args) {
                *seen = self.lattice.join(*seen, if let Meaning::Value(ty, _) = meaning { *ty } else { Ty::ANY });
            }
        }
    }

    #[inline(never)]
    pub fn let_in(&mut self, defs: &[DefId], body: ExprId, context: Context) -> Value {
        let inner = Context { env: self.scopes.define(context.env, defs), ..context };
        let value = self.value(body, inner);
        if self.pass == Pass::Record {
            defs.iter().for_each(|&def| self.record_unused(def, inner));
        }
        value
    }

    /// Gives a definition that nothing has called a type, for arguments of which nothing is known.
    pub fn record_unused(&mut self, def: DefId, context: Context) {
        if self.seen.results[def.0 as usize].is_none() {
            // It may call the definition whose `LET` it stands in, and so get here again.
            self.seen.results[def.0 as usize] = Some(Ty::NOTHING);
            self.run_blindly(def, context.reading());
        }
    }

    pub fn run_blindly(&mut self, def: DefId, context: Context) -> Ty {
        self.run(def, vec![(Meaning::Value(Ty::ANY, None), None); self.spec[def].params.len()], context).ty
    }

    /// What an argument for an operator parameter stands for.
    pub fn operator(&mut self, arg: ExprId, env: Env) -> Meaning {
        let passed = if let ExprKind::Local(local, _) = self.spec[arg].kind { self.look_up(env, local) } else { None };
        passed.map_or(Meaning::Operator(arg, env), |(_, meaning)| meaning)
    }

    fn arguments(&mut self, params: &[LocalId], args: &[ExprId], context: Context) -> Vec<Argument> {
        let spec = self.spec;
        let argument = |(&param, &arg): (&LocalId, &ExprId)| {
            if spec[param].arity > 0 {
                return (self.operator(arg, context.env), None);
            }
            // What is known of this state says nothing of the next.
            let value = self.value(arg, if spec[param].primed { context.given(Facts::NONE) } else { context });
            (Meaning::Value(value.ty, value.place), Some(Giver::Argument(arg)))
        };
        params.iter().zip(args).map(argument).collect()
    }

    pub fn invoke(&mut self, operator: Meaning, args: &[Argument], mode: Mode) -> Value {
        let spec = self.spec;
        match operator {
            Meaning::Operator(lambda, env) if let ExprKind::Lambda(params, body) = &spec[lambda].kind => {
                self.body(*body, params, args, Context { env, facts: Facts::NONE, mode })
            }
            _ => Ty::ANY.into(),
        }
    }

    #[inline(never)]
    pub fn call(&mut self, expr: ExprId, def: DefId, args: &[ExprId], context: Context) -> Value {
        let (spec, site) = (self.spec, self.site);
        let args = self.arguments(&spec[def].params, args, context);
        if !self.is_built_in(spec[expr].span) {
            self.site = Some(expr);
        }
        let value = self.run(def, args, context);
        self.site = site;
        value
    }

    fn run(&mut self, id: DefId, args: Vec<Argument>, context: Context) -> Value {
        let (def, env) = (&self.spec[id], self.home(context.env, id));
        let is_plain = def.params.is_empty() && def.kind != DefKind::Function;
        // A `LET` is evaluated where it is used. The inner calls of a recursion may not have passed the same tests.
        let is_narrowed = def.local && (is_plain || !def.recursive) && self.calls.count(def.body) < limits::NARROWINGS;
        let facts = if is_narrowed { context.facts } else { Facts::NONE };
        let inner = Context { env, facts, mode: context.mode };
        let value = match self.open_value(id) {
            Some(ty) => ty.into(),
            None if def.recursive => self.recursion(id, args, inner),
            None => self.body(def.body, &def.params, &args, inner),
        };
        if self.pass == Pass::Record {
            let seen = &mut self.seen.results[id.0 as usize];
            *seen = Some(self.lattice.join(seen.unwrap_or(value.ty), value.ty));
        }
        if is_plain { self.named(value, Step::Definition(id, env), context.facts) } else { value }
    }

    pub fn with_arguments(&mut self, params: &[LocalId], args: &[Argument], mut context: Context) -> Context {
        for (&param, &(meaning, giver)) in params.iter().zip(args) {
            context.env = self.bind(context.env, param, meaning, giver);
        }
        context
    }

    fn recall(&mut self, body: ExprId, context: Context) -> Option<Value> {
        let calls = &mut self.calls;
        let known = calls.known.get(&(body, context, self.pass))?;
        let is_valid = known.turn.is_none_or(|turn| turn == calls.turn);
        calls.guesses += u64::from(is_valid && known.turn.is_some());
        is_valid.then_some(known.value)
    }

    /// `guesses` is what that count was before the value was worked out.
    pub fn remember(&mut self, body: ExprId, context: Context, value: Value, guesses: u64) -> Value {
        self.lattice.steps += STEPS_PER_CALL;
        // The path may name a parameter, which is another value in each call.
        let value = Value { path: None, ..value };
        let turn = (self.calls.guesses != guesses).then_some(self.calls.turn);
        if self.calls.known.insert((body, context, self.pass), Known { value, turn }).is_none() {
            *self.calls.counts.entry(body).or_default() += 1;
        }
        value
    }

    /// The value of the body if that is known. Otherwise its context, and whether that is the general one, which a body
    /// gets once it has had too many.
    pub fn prepare(
        &mut self,
        body: ExprId,
        params: &[LocalId],
        args: &[Argument],
        outer: Context,
    ) -> Result<Value, (Context, bool)> {
        let context = self.with_arguments(params, args, outer);
        if let Some(value) = self.recall(body, context) {
            return Ok(value);
        } else if self.calls.count(body) < limits::CONTEXTS {
            return Err((context, false));
        }
        let context = self.with_arguments(params, &with_type(args, Ty::ANY), outer.given(Facts::NONE));
        self.recall(body, context).ok_or((context, true))
    }

    fn body(&mut self, body: ExprId, params: &[LocalId], args: &[Argument], outer: Context) -> Value {
        self.prepare(body, params, args, outer).unwrap_or_else(|(context, _)| {
            let guesses = self.calls.guesses;
            let value = self.value(body, context);
            self.remember(body, context, value, guesses)
        })
    }
}

impl<'a> Flow<'a> {
    fn parameters(&self, operator: Meaning) -> &'a [LocalId] {
        let spec = self.spec;
        match operator {
            Meaning::Operator(lambda, _) if let ExprKind::Lambda(params, _) = &spec[lambda].kind => params,
            _ => &[],
        }
    }
}
