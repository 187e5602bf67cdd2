//! A process as one decision tree for each label, with no loops and nothing after a branch.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{CompactSort, Span};
use ravel_tla_pluscal::NESTING;
use ravel_tla_pluscal::edit::{Expr, Kind, Label, Statement, Token, Variable, change};
use ravel_tla_syntax::ast::Name;

use super::operations::{Fallible, Objects, Operation, Verb, fail};

/// The most statements of all trees together. What follows a branch is copied into each of its arms.
const STATEMENTS: usize = 100_000;

pub const DONE: &str = "Done";

pub struct Process {
    pub name: Name,
    pub agents: Vec<String>,
    /// How it refers to its own id.
    pub this: Expr,
    pub variables: Vec<Variable>,
    /// In the order of the text.
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Step {
    pub label: Label,
    pub flow: Flow,
}

#[derive(Clone)]
pub struct Flow {
    pub items: Vec<Item>,
    pub end: End,
}

#[derive(Clone)]
pub enum Item {
    /// An assignment, an `await` or an `assert`.
    Own(Statement),
    Call(Operation),
}

#[derive(Clone)]
pub enum End {
    Goto(String),
    If(Expr, Box<[Flow; 2]>),
    Either(Vec<Flow>),
    With(Variable, Box<Flow>),
}

impl Process {
    /// Whether it is declared with `\in`, so that its actions and its variables take an agent's id.
    pub fn is_many(&self) -> bool {
        self.this.is(&["self"])
    }

    pub fn step(&self, label: &str) -> Option<&Step> {
        self.steps.iter().find(|step| step.label.name.text == label)
    }
}

impl Item {
    pub fn statements(&self) -> &[Statement] {
        match self {
            Item::Own(statement) => core::slice::from_ref(statement),
            Item::Call(operation) => &operation.statements,
        }
    }

    pub fn operation(&self) -> Option<&Operation> {
        if let Item::Call(operation) = self { Some(operation) } else { None }
    }
}

impl End {
    pub fn arms(&self) -> &[Flow] {
        match self {
            End::Goto(_) => &[],
            End::If(_, arms) => &arms[..],
            End::Either(arms) => arms,
            End::With(_, arm) => core::slice::from_ref(arm),
        }
    }

    pub fn arms_mut(&mut self) -> &mut [Flow] {
        match self {
            End::Goto(_) => &mut [],
            End::If(_, arms) => &mut arms[..],
            End::Either(arms) => arms,
            End::With(_, arm) => core::slice::from_mut(arm),
        }
    }

    pub fn expr(&self) -> Option<&Expr> {
        match self {
            End::If(test, _) => Some(test),
            End::With(variable, _) => Some(&variable.value.expr),
            _ => None,
        }
    }
}

impl Flow {
    pub fn to(label: &str) -> Flow {
        Flow { items: Vec::new(), end: End::Goto(label.into()) }
    }

    /// This flow and all within it.
    pub fn parts(&self) -> impl Iterator<Item = &Flow> {
        let mut waiting = Vec::from([self]);
        core::iter::from_fn(move || waiting.pop().inspect(|flow| waiting.extend(flow.end.arms().iter().rev())))
    }

    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.parts().flat_map(|flow| &flow.items).filter_map(Item::operation)
    }

    /// The expressions of this part that a prompt shows: not those that make up a call, but for what is sent.
    pub fn visible_exprs(&self) -> impl Iterator<Item = &Expr> {
        let own = self.items.iter().flat_map(|item| match item {
            Item::Own(statement) => exprs(statement),
            Item::Call(Operation { verb: Verb::Send(label), .. }) => [label].into(),
            Item::Call(_) => Vec::new(),
        });
        own.chain(self.end.expr())
    }

    /// The tokens of all its expressions.
    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        let exprs = self
            .parts()
            .flat_map(|flow| flow.items.iter().flat_map(Item::statements).flat_map(exprs).chain(flow.end.expr()));
        exprs.flat_map(|expr| &expr.tokens)
    }
}

pub fn exprs(statement: &Statement) -> Vec<&Expr> {
    match &statement.kind {
        Kind::Assign(parts) => parts.iter().flat_map(|part| [&part.path, &part.value]).collect(),
        Kind::Await(expr) | Kind::Assert(expr, ..) => [expr].into(),
        _ => Vec::new(),
    }
}

/// Makes names that nothing else has.
pub struct Names(pub BTreeSet<String>);

impl Names {
    pub fn fresh(&mut self, stem: &str) -> String {
        let mut name = String::from(stem);
        for number in 2.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name = format!("{stem}_{number}");
        }
        name
    }
}

/// What is left to do when a block ends.
#[derive(Clone, Copy)]
enum Then<'a> {
    Goto(&'a str),
    Block(&'a [Statement], &'a Then<'a>),
}

pub struct Lowering<'a> {
    pub objects: &'a Objects,
    pub names: &'a mut Names,
    pub statements: usize,
    /// That of the process at hand.
    pub this: Expr,
}

impl Lowering<'_> {
    pub fn steps(&mut self, body: &mut [Statement]) -> Fallible<Vec<Step>> {
        self.separate_bindings(body)?;
        let mut steps = Vec::new();
        self.collect(body, &Then::Goto(DONE), &mut steps)?;
        steps.compact_sort_by_key(|step: &Step| step.label.name.span);
        Ok(steps)
    }

    /// What follows a `with` ends up inside it, and may bind the same name again.
    fn separate_bindings(&mut self, body: &mut [Statement]) -> Fallible<()> {
        change(body, &mut |statement| {
            let Kind::With(Variable { name, .. }, inner) = &mut statement.kind else { return Ok(()) };
            let new = self.names.fresh(&name.text);
            let old = core::mem::replace(&mut name.text, new.clone());
            let renamed = |token: &Token| {
                (token.text == old).then(|| Expr::new([Token { text: new.clone(), ..token.clone() }].into()))
            };
            change(inner, &mut |statement| {
                statement.exprs_mut().into_iter().for_each(|expr| *expr = expr.replace(renamed));
                Ok(())
            })
        })
    }

    fn collect(&mut self, block: &[Statement], then: &Then, steps: &mut Vec<Step>) -> Fallible<()> {
        for (at, statement) in block.iter().enumerate() {
            if let Some(label) = &statement.label {
                steps.push(Step {
                    label: label.clone(),
                    flow: self.flow(&block[at..], then, Start::Label, label.name.span, 0)?,
                });
            }
            let then = match (&statement.kind, &statement.label) {
                (Kind::While(..), Some(label)) => Then::Goto(&label.name.text),
                _ => Then::Block(&block[at + 1..], then),
            };
            statement.blocks().iter().try_for_each(|inner| self.collect(inner, &then, steps))?;
        }
        Ok(())
    }

    fn flow<'a>(
        &mut self,
        mut block: &'a [Statement],
        mut then: &'a Then<'a>,
        mut start: Start,
        label: Span,
        depth: usize,
    ) -> Fallible<Flow> {
        let mut items = Vec::new();
        let end = loop {
            self.statements += 1;
            if self.statements > STATEMENTS || depth > NESTING {
                return fail(label, "this step has too many branches", "split it with more labels");
            }
            let (first, rest) = match (block.split_first(), then) {
                (Some(parts), _) => parts,
                (None, Then::Goto(target)) => break End::Goto((*target).into()),
                (None, Then::Block(outer, after)) => {
                    (block, then) = (outer, after);
                    continue;
                }
            };
            if let (Some(next), Start::Within) = (&first.label, core::mem::replace(&mut start, Start::Within)) {
                break End::Goto(next.name.text.clone());
            }
            if let Some(operation) = self.objects.operation(block, &self.this, label)? {
                block = &block[operation.statements.len()..];
                items.push(Item::Call(operation));
                continue;
            }
            let after = Then::Block(rest, then);
            let mut arm = |block: &[Statement], then: &Then| self.flow(block, then, Start::Within, label, depth + 1);
            match &first.kind {
                Kind::Skip | Kind::Print(_) => {}
                Kind::Assign(_) | Kind::Await(_) | Kind::Assert(..) => {
                    items.push(Item::Own(Statement { label: None, ..first.clone() }))
                }
                Kind::Goto(target) => break End::Goto(target.text.clone()),
                Kind::If(test, [yes, no]) => break End::If(test.clone(), [arm(yes, &after)?, arm(no, &after)?].into()),
                Kind::Either(arms) => {
                    break End::Either(arms.iter().map(|it| arm(it, &after)).collect::<Fallible<_>>()?);
                }
                Kind::With(variable, body) => break End::With(variable.clone(), arm(body, &after)?.into()),
                Kind::While(test, body) => {
                    let turn = arm(body, &Then::Goto(first.label.as_ref().map_or(DONE, |label| &label.name.text)))?;
                    if test.is(&["TRUE"]) || test.is(&["(", "TRUE", ")"]) {
                        return Ok(turn);
                    }
                    break End::If(test.clone(), [turn, arm(rest, then)?].into());
                }
                Kind::Call(..) | Kind::Return => {
                    return fail(first.span, "a protocol cannot have procedures", "use a macro, or `goto`");
                }
            }
            block = rest;
        };
        Ok(Flow { items, end })
    }
}

/// Whether a label on the first statement is that of the step itself.
#[derive(Clone, Copy)]
enum Start {
    Label,
    Within,
}
