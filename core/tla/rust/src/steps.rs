//! Actions as functions, the names of their steps, and where the finished states go.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprId, ExprKind, InstanceId, LocalId, Named, VarId};

use crate::Fallible;
use crate::calls::{Argument, Use};
use crate::code::{Code, Prec, declare};
use crate::instances::Purpose;
use crate::names::{self, Namer, mentions, pascal, snake};
use crate::scope::{Assigned, Binding, Context, Frame, Scope};
use crate::translator::{Translator, refusal};
use crate::ty::Ty;
use crate::uses::Reads;
use crate::ways::{Goal, Right, Task, Way};

/// A variant of `Action`.
pub struct Variant {
    pub def: Option<DefId>,
    /// As traces have it.
    pub title: String,
    pub name: String,
    pub fields: Vec<(LocalId, String, Ty)>,
}

#[derive(Clone)]
pub struct Label {
    pub code: String,
    /// Whether the arguments can be evaluated even if there is no step.
    pub is_safe: bool,
    title: String,
    span: Span,
}

#[derive(Default)]
pub struct Sink {
    /// The `Vec` that takes the states. Without one, the way just runs on.
    pub list: String,
    /// Whether the states must be complete. They then go with the way's label.
    pub is_final: bool,
    pub ends: Vec<Assigned>,
    /// Whether there may be more or fewer ways than one.
    pub is_forked: bool,
}

impl Sink {
    pub fn is_straight(&self) -> bool {
        self.list.is_empty()
    }

    pub fn common_end(&self) -> Option<Assigned> {
        self.ends.first().filter(|&first| self.ends.iter().all(|end| end == first)).cloned()
    }
}

impl Translator<'_> {
    pub fn initial_state(&mut self, parts: &[Option<Code>]) -> String {
        let values: Vec<_> = parts.iter().flatten().map(|part| self.stored(part)).collect();
        format!("State {{ {} }}", names::fields(self.fields.iter().map(|field| field.0.clone()).zip(values)))
    }

    pub fn finish(&mut self, way: &Way, sink: &mut Sink) -> Fallible<String> {
        let (state, assigned): (String, Assigned) = match (&way.context.now, &way.context.next) {
            (Frame::Parts(parts), _) => (
                self.initial_state(parts),
                (0..).map(VarId).zip(parts.iter()).filter(|it| it.1.is_some()).map(|it| it.0).collect(),
            ),
            (_, Frame::Draft(name, assigned)) if way.right == Right::Read => {
                (format!("{name}.clone()"), assigned.clone())
            }
            (_, Frame::Draft(_, assigned)) => ("next".into(), assigned.clone()),
            _ => return Ok(format!("{}.push(state.clone());", sink.list)),
        };
        let open = (0..).zip(&self.spec.variables).find(|(at, _)| !assigned.contains(&VarId(*at)));
        if let (Some((_, variable)), true) = (open, sink.is_final) {
            let (title, span) = way
                .label
                .as_ref()
                .map_or(("the initial predicate".into(), self.site), |it| (format!("`{}`", it.title), Some(it.span)));
            let what = format!("{title}, which may leave `{}` without a value", variable.name);
            return Err(refusal(span, &what, "assign the variable in every branch, or list it under UNCHANGED"));
        }
        sink.ends.push(assigned);
        Ok(match &way.label {
            _ if sink.is_straight() => String::new(),
            Some(label) if sink.is_final => format!("{}.push(({}, {state}));", sink.list, label.code),
            _ => format!("{}.push({state});", sink.list),
        })
    }

    /// The statements that give a `Vec` of all the ways.
    fn collected(&mut self, wish: &str, way: Way, sink: &mut Sink) -> Fallible<String> {
        sink.list = self.variable(wish, &Ty::Never);
        let (code, list) = (self.ways(way, sink)?, &sink.list);
        Ok(if mentions(&code, list) {
            format!("let mut {list} = Vec::new(); {code} {list}")
        } else {
            format!("{code} Vec::<_>::new()")
        })
    }

    fn start(&self, context: Context, assigned: Option<Assigned>) -> Way {
        let next = match assigned {
            Some(assigned) => Frame::Draft("next", assigned),
            None => Frame::Draft(self.whole(&context.now).unwrap_or("self"), Assigned::new()),
        };
        Way { goals: Vec::new(), context: Context { next, ..context }, right: Right::Read, label: None }
    }

    pub fn init(&mut self, init: &Named) -> Fallible<String> {
        let context = Context::top(Frame::Parts(Rc::new(vec![None; self.fields.len()])), Frame::Absent);
        let way = Way { goals: Vec::new(), context, right: Right::Read, label: None }.then(
            Task::Formula,
            init.expr,
            &Scope::default(),
        );
        self.at(init.expr, |this| this.collected("states", way, &mut Sink { is_final: true, ..Sink::default() }))
    }

    pub fn next(&mut self, next: &Named) -> Fallible<String> {
        let (mut way, mut expr) = (self.start(Context::top(Frame::Whole("self"), Frame::Absent), None), next.expr);
        way.label = Some(self.label(None, (&next.name, next.span), Vec::new(), true));
        if let ExprKind::Call(def, args) = &self.spec[expr].kind
            && args.is_empty()
            && self.is_named(*def)
        {
            (way.label, expr) = (Some(self.label_of(*def, &way.context)), self.spec[*def].body);
        }
        let way = way.then(Task::Naming, expr, &Scope::default());
        self.at(expr, |this| this.collected("steps", way, &mut Sink { is_final: true, ..Sink::default() }))
    }

    /// The result's type and the statements of an action's function.
    pub fn action_body(
        &mut self,
        def: DefId,
        purpose: &Purpose,
        context: Context,
        ends: &mut Vec<Assigned>,
    ) -> Fallible<(String, String)> {
        let (body, scope, mut sink) = (self.spec[def].body, context.scope.clone(), Sink::default());
        let Purpose::Ways(assigned) = purpose else {
            let label = Some(self.label_of(def, &context));
            let way = Way { label, ..self.start(context, None) }.then(Task::Naming, body, &scope);
            sink.is_final = true;
            return Ok(("Vec<(Action, State)>".into(), self.collected("steps", way, &mut sink)?));
        };
        let code =
            self.collected("ways", self.start(context, assigned.clone()).then(Task::Formula, body, &scope), &mut sink)?;
        *ends = sink.common_end().map_or(sink.ends, |end| vec![end]);
        Ok(("Vec<State>".into(), code))
    }

    pub fn enabled(&mut self, expr: ExprId, action: ExprId, context: &Context) -> Fallible<Code> {
        if self.spec[expr].instance != InstanceId(0) || context.primed || self.whole(&context.now).is_none() {
            let what = "ENABLED in an instance, under a prime, or before the initial state is complete";
            return Err(self.refuse(what, "write out the condition under which the action can be taken"));
        }
        let way = self.start(context.clone(), None).then(Task::Formula, action, &context.scope);
        let code = self.collected("ways", way, &mut Sink::default())?.replace("Vec::<_>::new()", "Vec::<State>::new()");
        self.risks += 1;
        let (start, list) = code.rsplit_once(' ').unwrap_or_default();
        Ok(
            match start
                .strip_prefix(&format!("let mut {list} = Vec::new(); {list}.extend("))
                .and_then(|it| it.strip_suffix(");"))
            {
                Some(call) if !call.contains(';') => Code::new(Ty::Bool, format!("!{call}.is_empty()"), Prec::Unary),
                _ => Code::new(Ty::Bool, format!("{{ {start} !{list}.is_empty() }}"), Prec::Block),
            },
        )
    }

    fn is_named(&self, def: DefId) -> bool {
        self.spec[def].kind != DefKind::Hidden && !self.is_built_in(self.spec[def].span)
    }

    /// Whether a call within the action may name a step.
    fn dispatches(&mut self, expr: ExprId) -> bool {
        let found = self.at(expr, |this| {
            Ok(match (this.builtin(expr), &this.spec[expr].kind) {
                (Some((op, parts)), _) => op == Builtin::Or && parts.iter().any(|&part| this.dispatches(part)),
                (_, ExprKind::Exists(_, body) | ExprKind::Let(_, body)) => this.dispatches(*body),
                (_, kind) => matches!(kind, ExprKind::Call(..) | ExprKind::Local(..)),
            })
        });
        found.unwrap_or(true)
    }

    pub fn action_call(
        &mut self,
        goal: &Goal,
        (id, args): (DefId, &[ExprId]),
        mut way: Way,
        sink: &mut Sink,
    ) -> Fallible<String> {
        let (def, context) = (&self.spec[id], way.context.within(goal.scope.clone()));
        let (is_label, is_initial) =
            (goal.task == Task::Naming && self.is_named(id), matches!(context.next, Frame::Absent));
        if def.recursive && (!is_initial || self.summary(id, &goal.scope).now) {
            return Err(self.refuse(
                &format!("the recursive action `{}`", def.name),
                "work out the new values with a recursive operator",
            ));
        }
        let arguments = if self.is_named(id) && !is_initial { Some(self.arguments(id, args, &context)) } else { None };
        if let (Some(arguments), Frame::Draft(_, assigned)) = (arguments, &context.next)
            && !arguments.iter().any(|it| matches!(it, Argument::Name(_)))
        {
            let is_first = assigned.is_empty() && way.goals.is_empty();
            let purpose = if is_label && self.dispatches(def.body) {
                Purpose::Steps
            } else {
                Purpose::Ways((!is_first).then(|| assigned.clone()))
            };
            let reads = Reads { now: true, next: true };
            let (call, instance) = self.invoke(id, purpose.clone(), (arguments.clone(), None), reads, &context)?;
            let call = self.owned(&call);
            let was_forked = core::mem::replace(&mut sink.is_forked, true);
            match self.instances[instance].ends.clone().as_slice() {
                [] if purpose == Purpose::Steps => return Ok(format!("{}.extend({call});", sink.list)),
                [] => return Ok(format!("{call};")),
                [end] => {
                    if is_label {
                        let is_safe = arguments.iter().all(|it| matches!(it, Argument::Value(_)));
                        let values = def.params.iter().zip(arguments).filter_map(|(&param, argument)| match argument {
                            Argument::Value(code) | Argument::Lazy(code) => Some((param, code)),
                            Argument::Name(_) => None,
                        });
                        way.label = Some(self.label(Some(id), (&def.name, def.span), values.collect(), is_safe));
                    }
                    (way.context.next, way.right) = (Frame::Draft("next", end.clone()), Right::Move);
                    return self.resume(&call, way, sink);
                }
                _ => sink.is_forked = was_forked,
            }
        }
        let mut lets = Vec::new();
        let (body, scope) = self.enter(goal.expr, &context, &mut lets)?;
        if is_label {
            way.label = Some(self.label_of(id, &context.within(scope.clone())));
        }
        Ok(declare(&lets, self.ways(way.then(goal.task, body, &scope), sink)?))
    }

    /// In the scope of the definition's body. Arguments that are operators or actions, or have no value, are left out.
    fn label_of(&mut self, id: DefId, context: &Context) -> Label {
        let (spec, risks, mut values) = (self.spec, self.risks, Vec::new());
        for &param in spec[id].params.iter().filter(|&&param| spec[param].arity == 0) {
            if !matches!(context.scope.local(param), Some(Binding::Name { reads: Reads { next: true, .. }, .. })) {
                values.extend(self.local(param, context, Use::Value).ok().map(|code| (param, code)));
            }
        }
        self.label(Some(id), (&spec[id].name, spec[id].span), values, self.risks == risks)
    }

    fn label(
        &mut self,
        def: Option<DefId>,
        (title, span): (&str, Span),
        values: Vec<(LocalId, Code)>,
        is_safe: bool,
    ) -> Label {
        let key = (def, values.iter().map(|it| it.0).collect());
        let at = *self.action_positions.entry(key).or_insert_with(|| {
            let name = self.action_names.take(&pascal(if def.is_some() { title } else { "Step" }));
            let mut namer = Namer::without("");
            let fields = values
                .iter()
                .map(|(param, code)| (*param, namer.take(&snake(&self.spec[*param].name)), code.ty.clone()));
            self.actions.push(Variant { def, title: title.into(), name, fields: fields.collect() });
            self.actions.len() - 1
        });
        let mut fields = Vec::new();
        for (index, (_, value)) in values.into_iter().enumerate() {
            let (_, name, ty) = &mut self.actions[at].fields[index];
            if !ty.covers(&value.ty) {
                (*ty, self.is_stale) = (ty.join(&value.ty), true);
            }
            let (name, ty) = (name.clone(), ty.clone());
            let value = self.convert(value, &ty);
            fields.push((name, self.stored(&value)));
        }
        let fields = if fields.is_empty() { String::new() } else { format!(" {{ {} }}", names::fields(fields)) };
        Label { code: format!("Action::{}{fields}", self.actions[at].name), is_safe, title: title.into(), span }
    }
}
