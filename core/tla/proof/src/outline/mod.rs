//! From a hierarchical proof to its obligations. If each obligation is valid and no leaf is omitted or malformed, the
//! statement follows from those that it cites.

mod context;
mod goal;
mod steps;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::Span;
use ravel_tla_resolve::DefId;
use ravel_tla_resolve::proofs::{Development, StatementKind};

use crate::logic::{Logic, Op, Opened, Term};
use context::{Context, Known};

/// A place in a proof where something has to be shown.
pub struct Leaf {
    /// An index into the development's statements.
    pub statement: usize,
    /// Such as `<2>3`. Empty for the proof of the statement itself.
    pub step: String,
    pub span: Span,
    pub kind: LeafKind,
    pub obligations: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafKind {
    /// BY or OBVIOUS.
    By,
    /// What a USE, HAVE, TAKE or WITNESS takes for granted, or an assumption of an instance.
    Side,
    Omitted,
    /// There is no proof at all.
    Missing,
    /// The step does not fit the goal, for this reason.
    Malformed(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Premise {
    pub formula: Term,
    /// Whether it holds at all times, and not only now.
    pub always: bool,
}

pub struct Obligation {
    pub premises: Vec<Premise>,
    pub goal: Term,
    pub opened: Opened,
    /// Everything that is assumed at this point of the proof, cited or not.
    pub assumed: Vec<Term>,
    /// The operators that the steps around have defined.
    pub defined: Vec<DefId>,
    /// Whether the proof asks for temporal reasoning.
    pub temporal: bool,
    /// Whether it asks for ENABLED to be spelt out.
    pub enabled: bool,
}

#[derive(Default)]
pub struct Outline {
    pub leaves: Vec<Leaf>,
    pub obligations: Vec<Obligation>,
    /// For each statement that has been outlined, those that its obligations use.
    pub cites: HashMap<usize, BTreeSet<usize>>,
}

struct Outliner<'o, 'a> {
    logic: &'o mut Logic<'a>,
    development: &'a Development,
    outline: Outline,
    /// The one that is being outlined.
    statement: usize,
}

/// Outlines `wanted`, and all that they cite.
pub fn outline(logic: &mut Logic, wanted: &[usize]) -> Outline {
    let mut outliner = Outliner { development: logic.development, logic, outline: Outline::default(), statement: 0 };
    let mut waiting: Vec<usize> = wanted.iter().rev().copied().collect();
    while let Some(statement) = waiting.pop() {
        if outliner.outline.cites.try_insert(statement, BTreeSet::new()).is_ok() {
            outliner.statement(statement);
            waiting.extend(&outliner.outline.cites[&statement]);
        }
    }
    outliner.outline
}

impl Outliner<'_, '_> {
    fn statement(&mut self, index: usize) {
        self.statement = index;
        let statement = &self.development.proofs.statements[index];
        let place = (String::new(), statement.span);
        match &statement.kind {
            StatementKind::Theorem(stated, proof) => {
                let mut context = self.module_context(index);
                self.enter(&mut context, *stated, None);
                self.proof(context, proof, place);
            }
            StatementKind::Use(facts) => {
                let mut context = self.module_context(index);
                let needed = self.cite(&mut context, facts);
                self.side_leaf(place, needed);
            }
            StatementKind::Assumption(stated) if statement.context != 0 => {
                let mut context = Context::new(self.logic.translate(*stated));
                context.opened = Opened::ALL;
                for (other, statement) in self.development.proofs.statements.iter().enumerate() {
                    if let (StatementKind::Assumption(_), 0) = (&statement.kind, statement.context) {
                        context.known.extend(self.known_statement(other, &[]));
                    }
                }
                let needed = self.obligation(&context, context.goal, false);
                self.leaf(place, LeafKind::Side, [needed].into());
            }
            StatementKind::Assumption(_) | StatementKind::Trusted(_) | StatementKind::Hide(_) => {}
        }
    }

    /// What a statement may use without citing it: assumptions without a name, and its module's USEs so far.
    fn module_context(&mut self, index: usize) -> Context {
        let statements = &self.development.proofs.statements;
        let (own, mut context) = (&statements[index], Context::new(self.logic.terms.leaf(Op::Bool(true))));
        for (other, statement) in statements[..index].iter().enumerate() {
            let is_near = statement.context == own.context && statement.module == own.module;
            match &statement.kind {
                StatementKind::Assumption(_) if statement.context == 0 || statement.context == own.context => {
                    let known = self.known_statement(other, &[]);
                    let visible = statement.name.is_none();
                    context.known.extend(known.map(|known| Known { visible, assumed: true, ..known }));
                }
                StatementKind::Use(facts) if is_near => self.take_from(&mut context, facts, other),
                StatementKind::Hide(facts) if is_near => self.hide(&mut context, facts),
                _ => {}
            }
        }
        context
    }

    fn leaf(&mut self, (step, span): (String, Span), kind: LeafKind, obligations: Vec<usize>) {
        self.outline.leaves.push(Leaf { statement: self.statement, step, span, kind, obligations });
    }

    fn side_leaf(&mut self, place: (String, Span), obligations: Vec<usize>) {
        if !obligations.is_empty() {
            self.leaf(place, LeafKind::Side, obligations);
        }
    }
}
