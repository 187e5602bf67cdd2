//! The ways to satisfy an initial predicate or an action, as nested statements.
//!
//! A guard is an `if`, a choice is a `for`, and the conjuncts that follow go inside. So it is known at each place which
//! variables have been assigned.

use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin, ExprId, ExprKind, VarId};

use crate::Fallible;
use crate::code::{Code, Form, Let, declare};
use crate::names::{literal, mentions};
use crate::scope::{Context, Frame, Scope};
use crate::steps::{Label, Sink};
use crate::translator::Translator;
use crate::ty::Ty;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Formula,
    /// A formula that was reached through disjunctions, `\E`, LET and calls alone, so that a call names the step.
    Naming,
    Unchanged,
    Changed,
}

#[derive(Clone)]
pub struct Goal {
    pub task: Task,
    pub expr: ExprId,
    pub scope: Scope,
}

/// What the code may do with the variable `next`.
#[derive(Clone, Copy, PartialEq)]
pub enum Right {
    Read,
    Move,
    Change,
}

#[derive(Clone)]
pub struct Way {
    /// What is left to do, the first last.
    pub goals: Vec<Goal>,
    pub context: Context,
    pub right: Right,
    pub label: Option<Label>,
}

impl Way {
    pub fn then(mut self, task: Task, expr: ExprId, scope: &Scope) -> Way {
        self.goals.push(Goal { task, expr, scope: scope.clone() });
        self
    }

    /// For one of several ways that start from here.
    fn shared(&self) -> Way {
        Way { right: Right::Read, ..self.clone() }
    }

    fn is_initial(&self) -> bool {
        matches!(self.context.next, Frame::Absent)
    }

    fn is_open(&self, var: VarId) -> bool {
        match (&self.context.now, &self.context.next) {
            (Frame::Parts(parts), _) => parts[var.0 as usize].is_none(),
            (_, Frame::Draft(_, assigned)) => !assigned.contains(&var),
            _ => false,
        }
    }

    fn mark(&mut self, var: VarId) {
        if let Frame::Draft(_, assigned) = &mut self.context.next {
            assigned.insert(var);
        }
    }

    /// The statement after which `next` may be changed.
    fn unlock(&mut self) -> String {
        let Frame::Draft(name, _) = &mut self.context.next else { return String::new() };
        match (core::mem::replace(&mut self.right, Right::Change), core::mem::replace(name, "next")) {
            (Right::Change, _) => String::new(),
            (Right::Move, _) => "let mut next = next; ".into(),
            (Right::Read, from) => format!("let mut next = {from}.clone(); "),
        }
    }
}

/// What a goal came to.
enum Outcome {
    /// The way goes on, perhaps under a guard.
    Then(Box<Way>, Option<Code>),
    /// The statements for the goal and all that follows.
    Code(String),
}

fn go_on(way: Way, guard: Option<Code>) -> Outcome {
    Outcome::Then(way.into(), guard)
}

impl Translator<'_> {
    pub fn ways(&mut self, mut way: Way, sink: &mut Sink) -> Fallible<String> {
        let (mut guards, risks) = (Vec::new(), self.risks);
        let body = loop {
            let Some(goal) = way.goals.pop() else { break self.finish(&way, sink)? };
            match self.at(goal.expr, |this| this.pursue(&goal, way, sink))? {
                Outcome::Then(_, Some(Code { form: Form::Bool(false), .. })) => {
                    sink.is_forked = true;
                    break String::new();
                }
                Outcome::Then(_, Some(Code { form: Form::Fail(message), .. })) => {
                    sink.is_forked = true;
                    break format!("tla::fail::<()>({});", literal(&message));
                }
                Outcome::Then(next, guard) => {
                    guards.extend(guard.filter(|guard| !guard.is_literal()));
                    way = *next;
                }
                Outcome::Code(code) => break code,
            }
        };
        sink.is_forked |= !guards.is_empty();
        if guards.is_empty() || body.is_empty() && self.risks == risks {
            return Ok(body);
        }
        let guard = self.junction(true, guards);
        if body.is_empty() {
            // The way leads nowhere, but it may fail first.
            return Ok(format!("let _ = {};", self.owned(&guard)));
        }
        Ok(format!("if {} {{ {body} }}", self.owned(&guard)))
    }

    fn pursue(&mut self, goal: &Goal, mut way: Way, sink: &mut Sink) -> Fallible<Outcome> {
        use Builtin::*;
        let (spec, Goal { task, expr, scope }) = (self.spec, goal);
        let (task, expr, context) = (*task, *expr, way.context.within(scope.clone()));
        match task {
            Task::Unchanged => return self.keep(expr, &context, way),
            Task::Changed => {
                let same = self.unchanged(expr, &context)?;
                return Ok(go_on(way, Some(self.not(&same))));
            }
            _ => {}
        }
        let reads = self.reads(expr, scope);
        if let (Frame::Parts(parts), true) = (&context.now, reads.now)
            && parts.iter().all(Option::is_some)
        {
            let lets = [Let { name: "state".into(), value: format!("&{}", self.initial_state(parts)) }];
            way.context.now = Frame::Whole("state");
            return Ok(Outcome::Code(declare(&lets, self.ways(way.then(task, expr, scope), sink)?)));
        }
        let is_open = if way.is_initial() { reads.now } else { reads.next };
        let target = if way.is_initial() { &context.now } else { &context.next };
        let mut lets = Vec::new();
        let code = match (self.builtin(expr), &spec[expr].kind) {
            _ if !is_open || self.whole(target).is_some() => return self.guard(expr, &context, way),
            (Some((And, parts)), _) => {
                return Ok(go_on(
                    parts.iter().rev().fold(way, |way, &part| way.then(Task::Formula, part, scope)),
                    None,
                ));
            }
            (Some((Unchanged, args)), _) => return Ok(go_on(way.then(Task::Unchanged, args[0], scope), None)),
            (Some((Angle, args)), _) => {
                return Ok(go_on(way.then(Task::Changed, args[1], scope).then(Task::Formula, args[0], scope), None));
            }
            (Some((op @ (Equal | In | SubsetEq), args)), _)
                if let Some(var) = self.open_variable(args[0], scope, &way) =>
            {
                let (risks, is_step) = (self.risks, op == Equal && !way.is_initial());
                let code = self.assignment(op, var, args[1], &context, way, sink)?;
                let is_dropped = is_step && self.risks > risks && !mentions(&code, "next");
                if is_dropped { self.probe(args[1], &context)? + &code } else { code }
            }
            (Some((op @ (Or | Square), parts)), _) => self.joined(way, sink, &mut |this, way, sink| {
                sink.is_forked = true;
                let mut all = String::new();
                for (at, &part) in parts.iter().enumerate() {
                    let task = if op == Or { task } else { [Task::Formula, Task::Unchanged][at] };
                    let code = this.ways(way.shared().then(task, part, scope), sink)?;
                    all += &if code.starts_with("let ") { format!("{{ {code} }} ") } else { code };
                }
                Ok(all)
            })?,
            (Some((Implies, args)), _) => self.branches((&[(args[0], args[1])], Some(None)), scope, way, sink)?,
            (Some(_), _) => return self.guard(expr, &context, way),
            (_, ExprKind::If(test, yes, no)) => self.branches((&[(*test, *yes)], Some(Some(*no))), scope, way, sink)?,
            (_, ExprKind::Case { arms, other }) => self.branches((arms, other.map(Some)), scope, way, sink)?,
            (_, ExprKind::Exists(bounds, body)) => {
                sink.is_forked = true;
                let (loops, inner) = self.loops(bounds, &context)?;
                let body = self.ways(way.shared().then(task, *body, &inner.scope), sink)?;
                loops.into_iter().rev().fold(body, |body, each| each.in_order().around(&body))
            }
            (_, ExprKind::Let(defs, body)) => {
                let inner = self.define(defs, *body, &context, &mut lets);
                self.ways(way.then(task, *body, &inner), sink)?
            }
            (_, ExprKind::Call(def, args)) => self.action_call(goal, (*def, args), way, sink)?,
            (_, ExprKind::Local(_, args)) if !args.is_empty() => {
                let (body, inner) = self.enter(expr, &context, &mut lets)?;
                self.ways(way.then(task, body, &inner), sink)?
            }
            (_, ExprKind::Local(..) | ExprKind::Mapped { .. })
                if let (inner, scope) = self.peel(expr, scope, false)
                    && inner != expr =>
            {
                return Ok(go_on(way.then(task, inner, &scope), None));
            }
            _ => return self.guard(expr, &context, way),
        };
        Ok(Outcome::Code(declare(&lets, code)))
    }

    /// A statement that evaluates a value which nothing reads, if that may fail.
    fn probe(&mut self, expr: ExprId, context: &Context) -> Fallible<String> {
        let risks = self.risks;
        let value = self.value(expr, context)?;
        Ok(if self.risks > risks { format!("let _ = {};", self.borrowed(&value)) } else { String::new() })
    }

    fn guard(&mut self, expr: ExprId, context: &Context, way: Way) -> Fallible<Outcome> {
        Ok(go_on(way, Some(self.typed(expr, &Ty::Bool, context)?)))
    }

    fn keep(&mut self, expr: ExprId, context: &Context, mut way: Way) -> Fallible<Outcome> {
        let (inner, scope) = self.peel(expr, &context.scope, true);
        match &self.spec[inner].kind {
            ExprKind::Builtin(Builtin::Tuple, parts) => {
                way = parts.iter().rev().fold(way, |way, &part| way.then(Task::Unchanged, part, &scope));
            }
            ExprKind::Var(var) if way.is_open(*var) && !way.is_initial() => way.mark(*var),
            _ => return Ok(go_on(way, Some(self.unchanged(expr, context)?))),
        }
        Ok(go_on(way, None))
    }

    fn variable_of(&mut self, expr: ExprId, scope: &Scope) -> Option<VarId> {
        let inner = self.peel(expr, scope, true).0;
        if let ExprKind::Var(var) = self.spec[inner].kind { Some(var) } else { None }
    }

    fn open_variable(&mut self, expr: ExprId, scope: &Scope, way: &Way) -> Option<VarId> {
        let (inner, scope) = self.peel(expr, scope, true);
        let var = match self.builtin(inner) {
            _ if way.is_initial() => self.variable_of(inner, &scope),
            Some((Builtin::Prime, args)) => self.variable_of(args[0], &scope),
            _ => None,
        };
        var.filter(|&var| way.is_open(var))
    }

    fn assignment(
        &mut self,
        op: Builtin,
        var: VarId,
        right: ExprId,
        context: &Context,
        way: Way,
        sink: &mut Sink,
    ) -> Fallible<String> {
        let (field, ty) = self.fields[var.0 as usize].clone();
        if op != Builtin::Equal {
            sink.is_forked = true;
            let each = if op == Builtin::In {
                self.each(&field, right, context)?
            } else {
                let set = self.set(right, context)?.0;
                let subsets = self.support(Ty::set(set.ty.clone()), "subsets", &[&set]);
                self.each_of(&field, &subsets, set.ty)
            };
            let body = self.assign(var, each.item(), way.shared(), sink)?;
            return Ok(each.in_order().around(&body));
        }
        if !way.is_initial() {
            if self.variable_of(right, &context.scope) == Some(var) {
                return self.changed(var, String::new(), way, sink);
            } else if let ExprKind::Except(base, updates) = &self.spec[right].kind
                && self.variable_of(*base, &context.scope) == Some(var)
                && let Some(changes) = self.changes(&format!("next.{field}"), &ty, updates, context)?
            {
                return self.changed(var, changes, way, sink);
            }
        }
        let value = self.value(right, context)?;
        self.assign(var, value, way, sink)
    }

    fn assign(&mut self, var: VarId, value: Code, mut way: Way, sink: &mut Sink) -> Fallible<String> {
        let (field, ty) = self.fields[var.0 as usize].clone();
        let (value, mut lets) = (self.convert(value, &ty), Vec::new());
        let Frame::Parts(parts) = &mut way.context.now else {
            let statement = format!("next.{field} = {};", self.stored(&value));
            return self.changed(var, statement, way, sink);
        };
        Rc::make_mut(parts)[var.0 as usize] =
            Some(if value.is_empty() { value } else { self.simple(&field, value, &mut lets) });
        Ok(declare(&lets, self.ways(way, sink)?))
    }

    fn changed(&mut self, var: VarId, statements: String, mut way: Way, sink: &mut Sink) -> Fallible<String> {
        let unlock = if statements.is_empty() { String::new() } else { way.unlock() };
        way.mark(var);
        let rest = self.ways(way, sink)?;
        let is_read = sink.is_straight() || mentions(&rest, "next");
        Ok(if is_read { format!("{unlock}{statements}{rest}") } else { rest })
    }

    /// IF, CASE and `=>`. After the arms there is an error, nothing to do, or a formula.
    fn branches(
        &mut self,
        cases: (&[(ExprId, ExprId)], Option<Option<ExprId>>),
        scope: &Scope,
        way: Way,
        sink: &mut Sink,
    ) -> Fallible<String> {
        self.joined(way, sink, &mut |this, way, sink| {
            let mut text = String::new();
            for &(test, arm) in cases.0 {
                let test = this.condition(test, &way.context.within(scope.clone()))?;
                text +=
                    &format!("if {test} {{ {} }} else ", this.ways(way.clone().then(Task::Formula, arm, scope), sink)?);
            }
            let last = match cases.1 {
                None => format!("tla::fail::<()>({});", literal(&this.message("no arm of the CASE applies"))),
                Some(None) => this.ways(way, sink)?,
                Some(Some(other)) => this.ways(way.then(Task::Formula, other, scope), sink)?,
            };
            Ok(if last.is_empty() { text.trim_end_matches("else ").into() } else { format!("{text}{{ {last} }}") })
        })
    }

    /// Branches, and then the rest of the way. That is written once if all branches assign the same variables.
    fn joined(
        &mut self,
        way: Way,
        sink: &mut Sink,
        branches: &mut dyn FnMut(&mut Self, Way, &mut Sink) -> Fallible<String>,
    ) -> Fallible<String> {
        if way.is_initial() || way.goals.iter().all(|goal| goal.task == Task::Unchanged) {
            return branches(self, way, sink);
        }
        let (mut alone, mut straight) = (Way { goals: Vec::new(), ..way.clone() }, Sink::default());
        let (mut rest, mut unlocked) = (way.clone(), alone.clone());
        let unlock = unlocked.unlock();
        let code = branches(self, unlocked, &mut straight)?;
        let Some(assigned) = straight.common_end().filter(|_| code.contains("next.")) else {
            return branches(self, way, sink);
        };
        rest.context.next = Frame::Draft("next", assigned);
        if !straight.is_forked {
            rest.right = Right::Change;
            return Ok(format!("{unlock}{code}{}", self.ways(rest, sink)?));
        }
        sink.is_forked = true;
        (rest.right, alone.right) = (Right::Move, Right::Read);
        let mut list = Sink { list: self.variable("drafts", &Ty::Never), ..Sink::default() };
        let code = branches(self, alone, &mut list)?;
        Ok(format!("let mut {0} = Vec::new(); {code}{1}", list.list, self.resume(&list.list, rest, sink)?))
    }

    /// The rest of the way, for each of the drafts.
    pub fn resume(&mut self, drafts: &str, way: Way, sink: &mut Sink) -> Fallible<String> {
        let (label, body) = (way.label.clone(), self.ways(way, sink)?);
        let list = &sink.list;
        Ok(match label {
            _ if body == format!("{list}.push(next);") => format!("{list}.extend({drafts});"),
            Some(Label { code, is_safe: true, .. }) if body == format!("{list}.push(({code}, next));") => {
                format!("{list}.extend(tla::named({code}, {drafts}));")
            }
            _ if let Some(body) = body.strip_prefix("let mut next = next; ") => {
                format!("for mut next in {drafts} {{ {body} }}")
            }
            _ => format!("for {} in {drafts} {{ {body} }}", if mentions(&body, "next") { "next" } else { "_" }),
        })
    }
}
