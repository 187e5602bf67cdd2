//! Cuts a routine into steps, one for each label, and turns its control flow into assignments to `pc` and `stack`.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_syntax::ast::Name;

use crate::expr::Expr;
use crate::tree::{AfterCall, Assignment, Kind, Routine, RoutineKind, Statement, Variable};

pub struct Step {
    pub label: Name,
    /// Without labels, loops, jumps, calls and returns.
    pub body: Vec<Statement>,
}

struct Cutter<'a> {
    routine: &'a Routine,
    procedures: &'a [Routine],
    has_pc: bool,
}

/// The part of a block that belongs to the current step.
#[derive(Default)]
struct Flow {
    body: Vec<Statement>,
    /// The steps that start inside it.
    inner: Vec<Step>,
    /// Whether it has yet to set `pc`.
    open: bool,
}

/// The steps are in the order of `pcal.trans`, which decides the order of successors.
pub fn cut(routine: &Routine, procedures: &[Routine], has_pc: bool) -> Vec<Step> {
    let end = if matches!(routine.kind, RoutineKind::Procedure) { "Error" } else { "Done" };
    Cutter { routine, procedures, has_pc }.steps(&routine.body, end)
}

fn first_label<'a>(block: &'a [Statement], otherwise: &'a str) -> &'a str {
    block.first().and_then(|first| first.label.as_ref()).map_or(otherwise, |label| &label.name.text)
}

/// Splits a block at its first label.
fn split(block: &[Statement]) -> (&[Statement], &[Statement]) {
    block.split_at(block.iter().position(|statement| statement.label.is_some()).unwrap_or(block.len()))
}

fn set(variable: &str, value: Expr, span: Span) -> Assignment {
    Assignment { variable: Name { text: variable.into(), span }, path: Expr::default(), value }
}

fn assign(variable: &str, value: &str, span: Span) -> Statement {
    Statement::new(Kind::Assign(vec![set(variable, Expr::generated(value, span), span)]), span)
}

fn jump(label: &str, span: Span) -> Statement {
    assign("pc", &format!("\"{label}\""), span)
}

impl Cutter<'_> {
    /// `block` is empty or starts with a label. Control goes on to `next`.
    fn steps(&self, mut block: &[Statement], next: &str) -> Vec<Step> {
        let mut steps = Vec::new();
        while let [first @ Statement { label: Some(label), .. }, rest @ ..] = block {
            let (own, later) = block.split_at(1 + split(rest).0.len());
            let (name, next) = (&label.name, first_label(later, next));
            let Flow { mut body, inner, .. } = match &first.kind {
                Kind::While(test, body) => self.repetition(name, test, body, &own[1..], next, first.span),
                _ => self.closed(own, next, name.span),
            };
            if self.has_pc {
                let guard = Expr::generated(&format!("pc = \"{}\"", name.text), name.span);
                body.insert(0, Statement::new(Kind::Await(guard), name.span));
            }
            steps.push(Step { label: name.clone(), body });
            steps.extend(inner);
            block = later;
        }
        steps
    }

    fn repetition(
        &self,
        label: &Name,
        test: &Expr,
        body: &[Statement],
        after: &[Statement],
        next: &str,
        span: Span,
    ) -> Flow {
        let (own, later) = split(body);
        let mut turn = self.closed(own, first_label(later, &label.text), label.span);
        turn.inner.splice(..0, self.steps(later, &label.text));
        if !test.is(&["TRUE"]) && !test.is(&["(", "TRUE", ")"]) {
            let exit = self.closed(after, next, label.span);
            turn.body = vec![Statement::new(Kind::If(test.clone(), [turn.body, exit.body]), span)];
            turn.inner.extend(exit.inner);
        }
        turn
    }

    fn closed(&self, block: &[Statement], next: &str, span: Span) -> Flow {
        let mut flow = self.flow(block, next);
        self.close(&mut flow, next, span);
        flow
    }

    fn close(&self, flow: &mut Flow, next: &str, span: Span) {
        if core::mem::take(&mut flow.open) && self.has_pc {
            flow.body.push(jump(next, span));
        }
    }

    /// By the labelling rules, only the last statement before a label can hold a label or leave the step.
    fn flow(&self, block: &[Statement], next: &str) -> Flow {
        let Some((last, before)) = block.split_last() else { return Flow { open: true, ..Flow::default() } };
        let (mut flow, span) = (Flow { body: before.into(), ..Flow::default() }, last.span);
        match &last.kind {
            Kind::If(test, _) => {
                let mut branches = self.branches(last, next, &mut flow).into_iter();
                let branches = [(); 2].map(|()| branches.next().unwrap_or_default());
                flow.body.push(Statement::new(Kind::If(test.clone(), branches), span));
            }
            Kind::Either(_) => {
                let branches = self.branches(last, next, &mut flow);
                flow.body.push(Statement::new(Kind::Either(branches), span));
            }
            Kind::With(variable, body) => {
                let Flow { body, open, .. } = self.flow(body, next);
                flow.body.push(Statement::new(Kind::With(variable.clone(), body), span));
                flow.open = open;
            }
            Kind::Goto(target) => flow.body.push(jump(&target.text, span)),
            Kind::Call(name, arguments, after) => self.call(name, arguments, after, next, span, &mut flow.body),
            Kind::Return => {
                let names = ["pc"].into_iter().chain(self.routine.locals().map(|local| &*local.name.text));
                flow.body.extend(names.map(|name| assign(name, &format!("Head(stack).{name}"), span)));
                flow.body.push(assign("stack", "Tail(stack)", span));
            }
            _ => {
                flow.body.push(last.clone());
                flow.open = true;
            }
        }
        flow
    }

    /// If every branch runs on to `next`, `flow` is left open, so that `pc` is set once for them all.
    fn branches(&self, statement: &Statement, next: &str, flow: &mut Flow) -> Vec<Vec<Statement>> {
        let parts = statement.blocks().iter().map(|block| split(block));
        let mut parts: Vec<_> = parts.map(|(own, later)| (self.flow(own, first_label(later, next)), later)).collect();
        flow.open = parts.iter().all(|(own, later)| own.open && later.is_empty());
        let mut deferred = Vec::new();
        for (own, later) in &mut parts {
            if !flow.open {
                self.close(own, first_label(later, next), statement.span);
            }
            if matches!(statement.kind, Kind::If(..)) { &mut deferred } else { &mut flow.inner }.append(&mut own.inner);
            flow.inner.extend(self.steps(later, next));
        }
        flow.inner.extend(deferred);
        parts.into_iter().map(|(own, _)| own.body).collect()
    }

    fn call(
        &self,
        name: &Name,
        arguments: &[Expr],
        after: &AfterCall,
        next: &str,
        span: Span,
        body: &mut Vec<Statement>,
    ) {
        let callee = self.procedures.iter().find(|it| it.name.text == name.text).expect("calls have been checked");
        let push = |back: &str, below: &str| set("stack", Expr::generated(&frame(callee, back, below), span), span);
        let mut parts = match after {
            AfterCall::Continue => vec![push(&format!("\"{next}\""), "stack")],
            AfterCall::Goto(target) => vec![push(&format!("\"{}\"", target.text), "stack")],
            // A procedure that ends by calling itself keeps its frame.
            AfterCall::Return if name.text == self.routine.name.text => Vec::new(),
            AfterCall::Return => {
                let names = self.routine.variables.iter().map(|variable| &variable.name.text);
                let restored = names.map(|name| set(name, Expr::generated(&format!("Head(stack).{name}"), span), span));
                restored.chain([push("Head(stack).pc", "Tail(stack)")]).collect()
            }
        };
        parts
            .extend(callee.parameters.iter().zip(arguments).map(|(it, value)| set(&it.name.text, value.clone(), span)));
        if !parts.is_empty() {
            body.push(Statement::new(Kind::Assign(parts), span));
        }
        for Variable { name, value } in &callee.variables {
            body.push(Statement::new(Kind::Assign(vec![set(&name.text, value.expr.clone(), name.span)]), name.span));
        }
        body.push(jump(callee.first_label(), span));
    }
}

/// The stack `below`, under a frame that saves the callee's variables and the label `back`.
fn frame(callee: &Routine, back: &str, below: &str) -> String {
    let mut text = format!("<< [ procedure |->  \"{}\",\n     pc        |->  {back}", callee.name.text);
    for local in callee.locals() {
        text += &format!(",\n     {0:<9} |->  {0}", local.name.text);
    }
    text + " ] >>\n\\o " + below
}
