//! An algorithm, with its macros expanded. Expressions stay lists of tokens.

use alloc::string::String;
use alloc::vec::Vec;
use core::slice;

use ravel_base::Span;
use ravel_tla_syntax::ast::Name;

use crate::expr::Expr;

#[derive(Default)]
pub struct Algorithm {
    /// From the keyword to the name.
    pub span: Span,
    /// Where its last token ends.
    pub end: u32,
    /// `--fair algorithm`
    pub fair: bool,
    pub variables: Vec<Variable>,
    pub definitions: Expr,
    /// The procedures, and then either the processes or the main body.
    pub routines: Vec<Routine>,
    pub has_default: bool,
    pub has_goto: bool,
    pub has_goto_done: bool,
}

impl Algorithm {
    pub fn has_processes(&self) -> bool {
        self.routines.last().is_some_and(|routine| routine.id().is_some())
    }

    pub fn procedures(&self) -> &[Routine] {
        &self.routines[..self.routines.partition_point(|routine| matches!(routine.kind, RoutineKind::Procedure))]
    }

    /// The processes, or the main body.
    pub fn threads(&self) -> &[Routine] {
        &self.routines[self.procedures().len()..]
    }
}

pub struct Routine {
    /// Empty for the main body.
    pub name: Name,
    pub kind: RoutineKind,
    pub parameters: Vec<Variable>,
    pub variables: Vec<Variable>,
    /// Never empty.
    pub body: Vec<Statement>,
    /// The procedures that its own text calls, as indices of routines. As in `pcal.trans`, a macro's do not count.
    pub calls: Vec<usize>,
}

pub enum RoutineKind {
    Main,
    Procedure,
    Process { id: Choice, fairness: Option<Strength> },
}

impl Routine {
    pub fn id(&self) -> Option<&Choice> {
        if let RoutineKind::Process { id, .. } = &self.kind { Some(id) } else { None }
    }

    /// In the order in which a stack frame lists them.
    pub fn locals(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().chain(&self.parameters)
    }

    pub fn labels(&self) -> Vec<&Label> {
        let mut labels = Vec::new();
        visit(&self.body, &mut |statement| labels.extend(&statement.label));
        labels
    }

    pub fn first_label(&self) -> &str {
        self.body[0].label.as_ref().map_or("", |label| &label.name.text)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    Weak,
    Strong,
}

/// `= expr` or `\in expr`
#[derive(Clone)]
pub struct Choice {
    pub is_set: bool,
    pub expr: Expr,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Name,
    pub value: Choice,
}

#[derive(Clone)]
pub struct Label {
    pub name: Name,
    pub modifier: Option<Modifier>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modifier {
    Plus,
    Minus,
}

#[derive(Clone)]
pub struct Statement {
    pub label: Option<Label>,
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone)]
pub enum Kind {
    Assign(Vec<Assignment>),
    If(Expr, [Vec<Statement>; 2]),
    Either(Vec<Vec<Statement>>),
    While(Expr, Vec<Statement>),
    With(Variable, Vec<Statement>),
    Await(Expr),
    Print(Expr),
    /// With the places that its message names: its own, and that of the call of its macro.
    Assert(Expr, String, Option<String>),
    Skip,
    Goto(Name),
    Call(Name, Vec<Expr>, AfterCall),
    Return,
}

/// A `goto` or `return` that follows a call belongs to the call's step.
#[derive(Clone)]
pub enum AfterCall {
    Continue,
    Goto(Name),
    Return,
}

/// `variable[a].b := value`
#[derive(Clone)]
pub struct Assignment {
    pub variable: Name,
    pub path: Expr,
    pub value: Expr,
}

impl Statement {
    pub fn new(kind: Kind, span: Span) -> Self {
        Self { label: None, kind, span }
    }

    pub fn blocks(&self) -> &[Vec<Statement>] {
        match &self.kind {
            Kind::If(_, branches) => branches,
            Kind::Either(branches) => branches,
            Kind::While(_, body) | Kind::With(_, body) => slice::from_ref(body),
            _ => &[],
        }
    }

    pub fn blocks_mut(&mut self) -> &mut [Vec<Statement>] {
        match &mut self.kind {
            Kind::If(_, branches) => branches,
            Kind::Either(branches) => branches,
            Kind::While(_, body) | Kind::With(_, body) => slice::from_mut(body),
            _ => &mut [],
        }
    }

    /// Its own expressions, without those of its blocks.
    pub fn exprs_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            Kind::Assign(parts) => parts.iter_mut().flat_map(|part| [&mut part.path, &mut part.value]).collect(),
            Kind::If(expr, _)
            | Kind::While(expr, _)
            | Kind::With(Variable { value: Choice { expr, .. }, .. }, _)
            | Kind::Await(expr)
            | Kind::Print(expr)
            | Kind::Assert(expr, ..) => [expr].into(),
            Kind::Call(_, arguments, _) => arguments.iter_mut().collect(),
            Kind::Either(_) | Kind::Skip | Kind::Goto(_) | Kind::Return => Vec::new(),
        }
    }

    pub fn holds_label(&self) -> bool {
        self.blocks().iter().flatten().any(|inner| inner.label.is_some() || inner.holds_label())
    }
}

/// Shows every statement, each before those inside it.
pub fn visit<'a>(block: &'a [Statement], see: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        see(statement);
        statement.blocks().iter().for_each(|inner| visit(inner, see));
    }
}

pub fn change(
    block: &mut [Statement],
    edit: &mut impl FnMut(&mut Statement) -> crate::Fallible<()>,
) -> crate::Fallible<()> {
    block.iter_mut().try_for_each(|statement| {
        edit(statement)?;
        statement.blocks_mut().iter_mut().try_for_each(|inner| change(inner, edit))
    })
}
