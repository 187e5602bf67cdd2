//! ASSUME ... PROVE, and proofs.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;

use super::Parser;
use crate::ast::{
    AssumeProve, Expr, ExprKind, Fact, Facts, Hypothesis, Label, Name, NewKind, Proof, ProofKind, Step, StepKind,
};
use crate::token::{Kind, Op, Token};

/// What stands between the angle brackets of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Number(u32),
    /// `<*>`
    Same,
    /// `<+>`
    Deeper,
}

impl Parser<'_> {
    /// An expression or an ASSUME ... PROVE.
    pub(super) fn statement(&mut self) -> Expr {
        let assumes = |kind| matches!(kind, Kind::Assume | Kind::BoxAssume);
        if assumes(self.peek()) {
            self.nested(Self::assume_prove)
        } else if self.peek() == Kind::Identifier
            && self.peek_ahead(1) == Kind::DoubleColon
            && assumes(self.peek_ahead(2))
        {
            self.nested(|parser| {
                let name = parser.take_name();
                parser.bump();
                ExprKind::Label(Box::new(Label { name, params: Vec::new(), body: parser.statement() }))
            })
        } else {
            self.expression()
        }
    }

    fn assume_prove(&mut self) -> ExprKind {
        let opener = self.bump();
        let boxed = opener.kind == Kind::BoxAssume;
        let assumptions = self.list(Self::hypothesis);
        self.expect_keyword(if boxed { Kind::BoxProve } else { Kind::Prove }, opener, "ASSUME a, b PROVE goal");
        ExprKind::AssumeProve(Box::new(AssumeProve { boxed, assumptions, goal: self.expression() }))
    }

    fn hypothesis(&mut self) -> Hypothesis {
        let new = self.eat(Kind::New);
        let written = match self.peek() {
            Kind::Constant => Some(NewKind::Constant),
            Kind::Variable => Some(NewKind::Variable),
            Kind::State => Some(NewKind::State),
            Kind::Action => Some(NewKind::Action),
            Kind::Temporal => Some(NewKind::Temporal),
            _ if new => None,
            _ => return Hypothesis::Fact(self.statement()),
        };
        self.at += usize::from(written.is_some());
        let (kind, declaration) = (written.unwrap_or(NewKind::Constant), self.declaration());
        let bounded = kind == NewKind::Constant && declaration.arity == 0 && self.eat(Kind::Op(Op::IN));
        Hypothesis::New { kind, declaration, set: bounded.then(|| self.expression()) }
    }

    /// BY, USE or HIDE, and what follows it.
    pub(super) fn facts(&mut self) -> Facts {
        let only = self.bump().kind != Kind::Hide && self.eat(Kind::Only);
        let any = self.peek() == Kind::Module || Self::starts_expression(self.peek());
        let facts = if any { self.list(Self::fact) } else { Vec::new() };
        let definitions = if self.eat(Kind::Def) { self.list(Self::fact) } else { Vec::new() };
        Facts { only, facts, definitions }
    }

    fn fact(&mut self) -> Fact {
        if self.eat(Kind::Module) { Fact::Module(self.identifier()) } else { Fact::Expr(self.argument()) }
    }

    fn level(&self, token: Token) -> Option<Level> {
        if !matches!(token.kind, Kind::StepName | Kind::StepStart) {
            return None;
        }
        Some(match self.text(token)[1..].split('>').next()? {
            "*" => Level::Same,
            "+" => Level::Deeper,
            digits => Level::Number(digits.parse().unwrap_or(u32::MAX)),
        })
    }

    fn next_level(&self) -> Option<Level> {
        self.level(self.token()).filter(|_| self.peek() != Kind::Hidden)
    }

    fn step_name(&self, token: Token, level: u32) -> Option<Name> {
        let text = self.text(token).trim_end_matches('.');
        let (_, name) = text.split_once('>').filter(|(_, name)| !matches!(*name, "" | "*" | "-"))?;
        let span = self.span(Token { end: token.start + text.len() as u32, ..token });
        Some(Name { text: format!("<{level}>{name}"), span })
    }

    #[inline(never)]
    pub(super) fn step_reference(&mut self) -> Name {
        let token = self.bump();
        let level = match (self.level(token), self.proof_level) {
            (Some(Level::Number(level)), Some(_)) | (Some(Level::Same), Some(level)) => level,
            _ => {
                let message = format!("{} names no step that can be used here", self.describe(token));
                let hint = "refer to an earlier step of the same proof by its level and name, as in `<1>2`";
                self.fail("misplaced-step", self.span(token), message, hint);
                0
            }
        };
        self.step_name(token, level).unwrap_or_else(|| self.no_name())
    }

    fn at_proof(&self) -> bool {
        match self.next_level() {
            Some(Level::Number(level)) => Some(level) > self.proof_level,
            Some(Level::Same) => self.proof_level.is_none(),
            Some(Level::Deeper) => true,
            None => matches!(self.peek(), Kind::Proof | Kind::By | Kind::Obvious | Kind::Omitted),
        }
    }

    /// The proof that comes next, if one does.
    pub(super) fn proof(&mut self) -> Option<Proof> {
        if !self.at_proof() || !self.descend() {
            return None;
        }
        let start = self.start();
        self.eat(Kind::Proof);
        let kind = if self.eat(Kind::Obvious) {
            ProofKind::Obvious
        } else if self.eat(Kind::Omitted) {
            ProofKind::Omitted
        } else if self.peek() == Kind::By {
            ProofKind::By(self.facts())
        } else {
            ProofKind::Steps(self.steps())
        };
        self.depth -= 1;
        Some(Proof { kind, span: self.since(start) })
    }

    fn steps(&mut self) -> Vec<Step> {
        let (outer, first) = (self.proof_level, self.token());
        let level = match self.next_level() {
            Some(Level::Number(level)) if Some(level) > outer => level,
            _ => outer.map_or(0, |outer| outer.saturating_add(1)),
        };
        self.proof_level = Some(level);
        let mut steps: Vec<Step> = Vec::new();
        loop {
            let fits = match self.next_level() {
                Some(Level::Deeper) => steps.is_empty(),
                next => next == Some(Level::Same) || next == Some(Level::Number(level)),
            };
            if !fits {
                self.missing_step(first, level, steps.is_empty());
                break;
            }
            self.step(level, &mut steps);
            let Some(step) = steps.last_mut() else { break };
            if matches!(
                step.kind,
                StepKind::Assert(_) | StepKind::Suffices(_) | StepKind::Case(_) | StepKind::Pick(..) | StepKind::Qed
            ) {
                step.proof = self.proof();
            } else if self.at_proof() {
                let (span, hint) = (self.span(self.token()), "remove the proof, or make it the proof of an assertion");
                self.fail("misplaced-step", span, "the step before this proof is of a kind that takes none", hint);
            }
            if matches!(step.kind, StepKind::Qed) {
                break;
            }
        }
        self.proof_level = outer;
        steps
    }

    #[inline(never)]
    fn step(&mut self, level: u32, steps: &mut Vec<Step>) {
        let token = self.bump();
        let kind = match self.peek() {
            Kind::Use => StepKind::Use(self.facts()),
            Kind::Hide => StepKind::Hide(self.facts()),
            Kind::Instance => StepKind::Instance(self.instance()),
            Kind::Define | Kind::Head => {
                self.eat(Kind::Define);
                let mut units = Vec::new();
                while (units.is_empty() && !self.failed) || matches!(self.peek(), Kind::Head | Kind::Local) {
                    self.local_unit(&mut units);
                }
                StepKind::Define(units)
            }
            _ if self.eat(Kind::Qed) => StepKind::Qed,
            _ if self.eat(Kind::Have) => StepKind::Have(self.expression()),
            _ if self.eat(Kind::Case) => StepKind::Case(self.expression()),
            _ if self.eat(Kind::Suffices) => StepKind::Suffices(self.statement()),
            _ if self.eat(Kind::Witness) => StepKind::Witness(self.list(Self::expression)),
            _ if self.eat(Kind::Take) => StepKind::Take(self.bounds(true, r"TAKE x \in S")),
            _ if self.eat(Kind::Pick) => {
                const FORM: &str = r"PICK x \in S : formula";
                let bounds = self.bounds(true, FORM);
                self.expect(Kind::Colon, FORM);
                StepKind::Pick(bounds, self.expression())
            }
            _ => StepKind::Assert(self.statement()),
        };
        steps.push(Step {
            level,
            name: self.step_name(token, level),
            kind,
            proof: None,
            span: self.since(token.start),
        });
    }

    #[cold]
    fn missing_step(&mut self, first: Token, level: u32, empty: bool) {
        let token = self.token();
        let deeper = match self.level(token) {
            Some(Level::Number(found)) => empty || found > level,
            found => found.is_some(),
        };
        if deeper {
            let message = format!("the level of step {} does not fit here", self.describe(token));
            self.fail("misplaced-step", self.span(token), message, format!("number it `<{level}>`"));
        } else if empty {
            self.expected("a proof", "write `OBVIOUS`, `OMITTED`, `BY facts`, or steps that end with `QED`");
        } else if self.level(token).is_some() || token.head || Self::starts_unit(token.kind) {
            let message = "the proof that starts here has no QED step";
            self.fail("missing-qed", self.span(first), message, format!("end it with `<{level}> QED`"));
        } else {
            self.leftover();
        }
    }
}
