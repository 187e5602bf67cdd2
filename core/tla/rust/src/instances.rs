//! The functions of the module: one for each definition, purpose and list of argument types.
//!
//! A function for a LET definition, or for a recursion with an argument by name, also takes the variables of its
//! surroundings that it mentions. Until the module is put together, a function's name is its number between two marks.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_resolve::{DefId, ExprId};

use crate::calls::{Argument, Use};
use crate::code::{Code, Form, Mode};
use crate::names::mentions;
use crate::scope::{Assigned, Binding, Context, Frame, Held, Scope};
use crate::translator::{Live, Translator};
use crate::ty::Ty;
use crate::uses::Reads;
use crate::{Fallible, limits};

/// No literal or comment has it.
pub const MARK: char = '\u{1}';

#[derive(Clone, PartialEq)]
pub enum Purpose {
    Value,
    Member(Ty),
    Apply(Ty),
    /// The successors that an action gives. As a conjunct it goes on from a draft, with these variables assigned.
    Ways(Option<Assigned>),
    /// The successors, each with the action that gave it.
    Steps,
}

#[derive(Clone, PartialEq)]
enum Param {
    Value(Ty),
    Lazy(Ty),
    Name(ExprId, Scope),
}

#[derive(Clone, PartialEq)]
pub struct Key {
    pub def: DefId,
    pub purpose: Purpose,
    params: Vec<Param>,
    /// The surroundings, and whether they are primed.
    around: Option<(Scope, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Method,
    Function,
    Const,
    /// A function that works out a constant once.
    Static,
}

pub struct Instance {
    pub key: Key,
    pub shape: Shape,
    /// All that follows the name.
    pub text: String,
    /// What each way of an action has assigned.
    pub ends: Vec<Assigned>,
    /// The keys that turned out to give this text.
    twins: Vec<Key>,
    result: Ty,
    captured: Vec<Live>,
    is_risky: bool,
    is_reentered: bool,
}

impl Translator<'_> {
    /// A call, and the number of its function.
    pub fn invoke(
        &mut self,
        def: DefId,
        purpose: Purpose,
        (arguments, subject): (Vec<Argument>, Option<Code>),
        reads: Reads,
        context: &Context,
    ) -> Fallible<(Code, usize)> {
        let param = |argument: &Argument| match argument {
            Argument::Value(code) | Argument::Name(Binding::Value(Held { code, .. })) => Param::Value(code.ty.clone()),
            Argument::Lazy(code) => Param::Lazy(code.ty.clone()),
            Argument::Name(Binding::Name { expr, scope, .. }) => Param::Name(*expr, scope.clone()),
        };
        let is_nested = self.spec[def].local || arguments.iter().any(|it| matches!(it, Argument::Name(_)));
        let around = is_nested.then(|| (context.scope.home(def), context.primed));
        let key = Key { def, purpose, params: arguments.iter().map(param).collect(), around };
        let takes_next = matches!(key.purpose, Purpose::Ways(Some(_))) || reads.next && !key.purpose.is_action();
        let twin = self.instances_of(def).find(|(_, it)| it.twins.contains(&key));
        let id = match twin.or_else(|| self.instances_of(def).find(|(_, it)| it.key == key)).map(|(id, _)| id) {
            Some(id) => id,
            None => self.instantiate(key, &arguments, (reads.now, takes_next))?,
        };
        let instance = &mut self.instances[id];
        instance.is_reentered |= instance.text.is_empty();
        self.risks += usize::from(instance.is_risky);
        let (shape, ty) = (instance.shape, instance.result.clone());
        let mut args: Vec<_> = instance.captured.iter().map(|it| it.name.clone()).collect();
        for argument in arguments.into_iter().chain(subject.map(Argument::Value)) {
            match argument {
                Argument::Value(code) | Argument::Name(Binding::Value(Held { code, .. })) => {
                    args.push(self.passed(&code))
                }
                Argument::Lazy(code) => args.push(format!("&tla::lazy(|| {})", self.owned(&code))),
                Argument::Name(_) => {}
            }
        }
        match context.next {
            Frame::Draft("next", _) if takes_next => args.push("&next".into()),
            Frame::Draft(name, _) | Frame::Whole(name) if takes_next => args.push(name.into()),
            _ => {}
        }
        let (name, args) = (format!("{MARK}{id}{MARK}"), args.join(", "));
        let code = match shape {
            Shape::Const => Code::call(ty, name),
            Shape::Static => Code::lasting(ty, format!("{name}()"), Mode::Ref),
            Shape::Function => Code::call(ty, format!("{name}({args})")),
            Shape::Method => Code::call(ty, format!("{}.{name}({args})", self.whole(&context.now).unwrap_or("self"))),
        };
        Ok((code, id))
    }

    /// A recursion starts with no result and no captured variables, and is translated again until neither grows.
    fn instantiate(
        &mut self,
        key: Key,
        arguments: &[Argument],
        (is_method, takes_next): (bool, bool),
    ) -> Fallible<usize> {
        let (id, def) = (self.instances.len(), &self.spec[key.def]);
        let endless = self.refuse(
            &format!("`{}`, whose types or operator arguments change with each recursive call", def.name),
            "keep the values in a set or a sequence, and pass operators on as they are",
        );
        if self.instances_of(key.def).filter(|(_, it)| it.text.is_empty()).count() >= limits::ROUNDS {
            return Err(endless);
        }
        self.by_definition.insert((key.def, id));
        self.instances.push(Instance {
            key: key.clone(),
            shape: if is_method { Shape::Method } else { Shape::Function },
            text: String::new(),
            ends: Vec::new(),
            twins: Vec::new(),
            result: Ty::Never,
            captured: Vec::new(),
            is_risky: true,
            is_reentered: false,
        });
        let outer = if key.around.is_some() { self.live.clone() } else { core::mem::take(&mut self.live) };
        let mut outcome = Ok(false);
        for _ in 0..limits::ROUNDS {
            self.forget_from(id + 1);
            outcome = self.at(def.body, |this| this.attempt_instance(id, arguments, takes_next));
            if !matches!(outcome, Ok(false)) {
                break;
            }
        }
        self.live = outer;
        if !matches!(outcome, Ok(true)) {
            self.forget_from(id);
            return Err(outcome.err().unwrap_or(endless));
        }
        let this = &self.instances[id];
        let same = self.instances_of(key.def).find(|(_, it)| (&it.text, &it.ends) == (&this.text, &this.ends));
        let first = same.map_or(id, |(first, _)| first);
        self.instances[first].twins.push(key);
        Ok(first)
    }

    fn instances_of(&self, def: DefId) -> impl Iterator<Item = (usize, &Instance)> {
        self.by_definition.range((def, 0)..=(def, usize::MAX)).map(|&(_, id)| (id, &self.instances[id]))
    }

    pub fn forget_from(&mut self, id: usize) {
        for (id, instance) in (id..).zip(self.instances.drain(id.min(self.instances.len())..)) {
            self.by_definition.remove(&(instance.key.def, id));
        }
    }

    /// Gives whether the guesses about the function were right.
    fn attempt_instance(&mut self, id: usize, arguments: &[Argument], takes_next: bool) -> Fallible<bool> {
        let (spec, key, risks) = (self.spec, self.instances[id].key.clone(), self.risks);
        let (def, height) = (&spec[key.def], self.live.len());
        let (mut scope, primed) = key.around.clone().unwrap_or_default();
        for (&param, argument) in def.params.iter().zip(arguments) {
            let binding = match argument {
                Argument::Value(code) | Argument::Name(Binding::Value(Held { code, .. })) => {
                    Code::variable(code.ty.clone(), &self.variable(&spec[param].name, &code.ty)).into()
                }
                Argument::Lazy(code) => Binding::Value(Held {
                    code: self.lazy_variable(&spec[param].name, &code.ty).1,
                    is_lazy: true,
                    primed: None,
                }),
                Argument::Name(binding) => binding.clone(),
            };
            scope = scope.with(param, binding);
        }
        let usage = match &key.purpose {
            Purpose::Member(ty) => Use::Member(Code::variable(ty.clone(), &self.variable("value", ty))),
            Purpose::Apply(ty) => Use::Apply(Code::variable(ty.clone(), &self.variable("key", ty))),
            _ => Use::Value,
        };
        let now = if self.instances[id].shape == Shape::Method { Frame::Whole("self") } else { Frame::Absent };
        let context =
            Context { scope, now, next: if takes_next { Frame::Whole("next") } else { Frame::Absent }, primed };
        let (mut shape, mut result, mut ends) = (self.instances[id].shape, Ty::Never, Vec::new());
        let (returns, body) = if key.purpose.is_action() {
            self.at(def.body, |this| this.action_body(key.def, &key.purpose, context, &mut ends))?
        } else {
            let code = self.translate(def.body, &context, usage)?;
            result = code.ty.join(&self.instances[id].result);
            let code = self.convert(code, &result);
            if shape == Shape::Function && self.live.is_empty() && key.around.is_none() && !def.recursive {
                let is_path = code.is_simple() && !matches!(code.form, Form::Items(_));
                shape = if is_path {
                    Shape::Const
                } else if result.is_copy() {
                    shape
                } else {
                    Shape::Static
                };
            }
            (self.catalog.name(&result), self.statements(&code))
        };
        let before = &self.instances[id].captured;
        let is_captured = |it: &&Live| before.contains(it) || mentions(&body, &it.name);
        let captured: Vec<_> = self.live[..height].iter().filter(is_captured).cloned().collect();
        let mut params: Vec<String> = (shape == Shape::Method).then(|| "&self".into()).into_iter().collect();
        let name = |name: &str| format!("{}{name}", if mentions(&body, name) { "" } else { "_" });
        for Live { name: param, ty, is_lazy } in [&captured[..], &self.live[height..]].concat() {
            let (by, ty) = (if ty.is_copy() { "" } else { "&" }, self.catalog.name(&ty));
            let ty = if is_lazy { format!("&tla::Lazy<'_, {ty}>") } else { format!("{by}{ty}") };
            params.push(format!("{}: {ty}", name(&param)));
        }
        params.extend(takes_next.then(|| format!("{}: &State", name("next"))));
        let instance = &mut self.instances[id];
        let is_settled = !instance.is_reentered || (&result, &captured) == (&instance.result, &instance.captured);
        (instance.result, instance.captured, instance.ends) = (result, captured, ends);
        if is_settled {
            (instance.shape, instance.is_risky) = (shape, self.risks > risks);
            instance.text = match shape {
                Shape::Const => format!(": {returns} = {body};"),
                Shape::Static => format!(
                    "() -> &'static {returns} {{ static VALUE: LazyLock<{returns}> = LazyLock::new(|| {}); &VALUE }}",
                    if body.contains("let ") { format!("{{ {body} }}") } else { body }
                ),
                _ => format!("({}) -> {returns} {{ {body} }}", params.join(", ")),
            };
        }
        Ok(is_settled)
    }
}

impl Purpose {
    fn is_action(&self) -> bool {
        matches!(self, Purpose::Ways(_) | Purpose::Steps)
    }
}
