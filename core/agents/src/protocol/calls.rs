//! Cuts a process's steps so that each makes at most one call, and lets a call that the service would forbid lead to a
//! label that says so.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_report::Topology;
use ravel_tla_pluscal::edit::{Assignment, Choice, Expr, Kind, Label, Statement, Variable};
use ravel_tla_syntax::ast::Name;

use super::flow::{End, Flow, Item, Names, Process, Step};
use super::operations::{Operation, Shared, Verb, literal};
use super::topology::variable;

/// Why a call is forbidden.
#[derive(Clone)]
pub enum Misuse {
    NotHolder,
    NotSender,
    NotReceiver,
    Undeclared(Expr),
    NotString(Expr),
}

/// What a label of the call model stands for.
#[derive(Clone)]
pub struct Place {
    /// The label in the user's text.
    pub written: Name,
    /// What the step may wait for.
    pub awaits: Vec<Shared>,
    /// Present if it is no step, but where a forbidden call leads.
    pub misuse: Option<(Misuse, Shared)>,
}

pub struct Cutter<'a> {
    pub topology: &'a Topology,
    pub process: &'a Process,
    pub names: &'a mut Names,
    pub places: &'a mut BTreeMap<String, Place>,
    /// The variables that keep what a `with` chose, from one call to the next.
    pub kept: Vec<Variable>,
}

pub fn assignment(name: &Name, value: Expr) -> Statement {
    Statement::new(
        Kind::Assign([Assignment { variable: name.clone(), path: Expr::default(), value }].into()),
        name.span,
    )
}

impl Cutter<'_> {
    pub fn steps(&mut self) -> Vec<Step> {
        let mut steps = Vec::new();
        for written in &self.process.steps {
            let mut waiting = Vec::from([written.clone()]);
            while let Some(Step { label, mut flow }) = waiting.pop() {
                self.cut(&mut flow, false, &mut Vec::new(), &written.label, &mut waiting);
                let awaits = flow.operations().filter(|it| it.can_block()).map(|it| it.object).collect();
                let place = Place { written: written.label.name.clone(), awaits, misuse: None };
                self.places.insert(label.name.text.clone(), place);
                self.watch(&mut flow, &written.label.name);
                steps.push(Step { label, flow });
            }
        }
        steps
    }

    /// The cut comes as late as it can, but before any branch that leads to another call: an agent that may receive on
    /// either of two channels has not yet chosen one.
    fn cut(&mut self, flow: &mut Flow, called: bool, bound: &mut Vec<Name>, label: &Label, later: &mut Vec<Step>) {
        let mut calls = (0..flow.items.len()).filter(|&at| flow.items[at].operation().is_some());
        let called = called || calls.next().is_some();
        let goes_on = || flow.end.arms().iter().any(|arm| arm.operations().next().is_some());
        let Some(at) = calls.next().or_else(|| (called && goes_on()).then_some(flow.items.len())) else {
            let outer = bound.len();
            bound.extend(if let End::With(variable, _) = &flow.end { Some(variable.name.clone()) } else { None });
            flow.end.arms_mut().iter_mut().for_each(|arm| self.cut(arm, called, bound, label, later));
            return bound.truncate(outer);
        };
        let name = Name { text: self.names.fresh(&label.name.text), span: label.name.span };
        let end = core::mem::replace(&mut flow.end, End::Goto(name.text.clone()));
        let mut rest = Flow { items: flow.items.split_off(at), end };
        for chosen in bound.iter().rev() {
            if rest.tokens().any(|token| token.text == chosen.text) {
                let word = |name: &str| Expr::generated(name, chosen.span);
                let store = Name { text: self.names.fresh(&chosen.text), span: chosen.span };
                flow.items.push(Item::Own(assignment(&store, word(&chosen.text))));
                let value = Choice { is_set: false, expr: word(&store.text) };
                rest =
                    Flow { items: Vec::new(), end: End::With(Variable { name: chosen.clone(), value }, rest.into()) };
                self.kept.push(Variable { name: store, value: Choice { is_set: false, expr: word("\"\"") } });
            }
        }
        later.push(Step { label: Label { name, ..label.clone() }, flow: rest });
    }

    fn watch(&mut self, flow: &mut Flow, written: &Name) {
        flow.end.arms_mut().iter_mut().for_each(|arm| self.watch(arm, written));
        let mut calls = flow.items.iter().enumerate().filter_map(|(at, item)| Some((at, item.operation()?)));
        let Some((at, operation)) = calls.next() else { return };
        let object = operation.object;
        for (test, misuse) in self.conditions(operation, written.span).into_iter().rev() {
            let name = self.names.fresh(&format!("{}_forbidden", written.text));
            let rest = Flow {
                items: flow.items.split_off(at),
                end: core::mem::replace(&mut flow.end, End::Goto(String::new())),
            };
            flow.end = End::If(test, Box::new([rest, Flow::to(&name)]));
            self.places
                .insert(name, Place { written: written.clone(), awaits: Vec::new(), misuse: Some((misuse, object)) });
        }
    }

    /// What has to be true for the service to take the call, where the text alone does not show that it is.
    fn conditions(&self, operation: &Operation, span: Span) -> Vec<(Expr, Misuse)> {
        let among = |value: &Expr, texts: &[String]| {
            let texts: Vec<_> = texts.iter().map(|text| format!("\"{text}\"")).collect();
            value.between("(", &format!(") \\in {{{}}}", texts.join(", ")), span)
        };
        let end = |ends: &[String], misuse| {
            (!self.process.agents.iter().all(|agent| ends.contains(agent)))
                .then(|| (among(&self.process.this, ends), misuse))
        };
        match (&operation.verb, operation.object) {
            (Verb::Release, lock @ Shared::Lock(_)) => {
                let holder = format!("{} = (", variable(lock.id(self.topology)));
                [(self.process.this.between(&holder, ")", span), Misuse::NotHolder)].into()
            }
            (Verb::Receive(_), Shared::Channel(at)) => {
                end(&self.topology.channels[at].to, Misuse::NotReceiver).into_iter().collect()
            }
            (Verb::Send(message), Shared::Channel(at)) => {
                let channel = &self.topology.channels[at];
                let label = match literal(message) {
                    Some(label) if channel.labels.contains(&label) => None,
                    _ if is_no_string(message) => {
                        Some((Expr::generated("FALSE", span), Misuse::NotString(message.clone())))
                    }
                    _ => Some((among(message, &channel.labels), Misuse::Undeclared(message.clone()))),
                };
                end(&channel.from, Misuse::NotSender).into_iter().chain(label).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Whether it is plainly a number, a Boolean, a tuple, a record or a set, none of which can be compared with a label.
fn is_no_string(expr: &Expr) -> bool {
    let texts: Vec<_> = expr.tokens.iter().map(|token| &*token.text).skip_while(|&text| text == "(").collect();
    let is_closed_last = || {
        let mut depths = expr.tokens.iter().skip(expr.tokens.len() - texts.len()).scan(0, |depth, token| {
            *depth += token.bracket();
            Some(*depth)
        });
        depths.position(|depth| depth == 0).is_some_and(|at| texts[at + 1..].iter().all(|&text| text == ")"))
    };
    match texts.first().copied().unwrap_or("") {
        "<<" | "[" | "{" => is_closed_last(),
        first => matches!(first, "TRUE" | "FALSE") || first.bytes().all(|byte| byte.is_ascii_digit()),
    }
}
