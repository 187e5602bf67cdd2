//! Proofs. The name of a step is a definition, so that subexpression names reach into it as into any other.

use alloc::format;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_syntax::ast::{self, ExprKind as Syntax, Name, ProofKind, UnitKind};

use super::scope::Visibility;
use super::{LetScope, Owner, Place, Resolver, Symbol, error};
use crate::proofs::{Facts, Hypothesis, Proof, Proofs, Sequent, Statement, StatementKind, Step, StepKind};
use crate::{Bound, DefId, DefKind, ExprId, ExprKind, LocalId, Pattern};

impl<'a> Resolver<'a> {
    pub(super) fn proofs(&mut self) -> &mut Proofs {
        self.proofs.get_or_insert_default()
    }

    /// Follows each unit of a module. `stated` is the expression of a theorem or an assumption.
    pub(super) fn note_unit(&mut self, unit: &'a ast::Unit, stated: Option<ExprId>, place: &Place) {
        // What an INSTANCE in a LET states may depend on the identifiers around that LET.
        if self.proofs.is_none() || place.scope.is_some() {
            return;
        }
        let source = &self.sources[unit.span.file];
        let (name, span, kind) = match (&unit.kind, stated) {
            (UnitKind::Definition(definition), _) if source.built_in => {
                let for_proofs = source.path.ends_with("Theorems.tla") || source.path.ends_with("Induction.tla");
                if let Some(&Symbol::Def(def)) = self.frame.table.names.get(&*definition.name.text).map(|it| &it.symbol)
                {
                    let body = self.spec[def].body;
                    self.proofs().private.extend(definition.local.then_some(def));
                    self.proofs().native.extend((!for_proofs).then_some(body));
                }
                return;
            }
            (UnitKind::Assumption { name, .. }, Some(expr)) => (name, unit.span, StatementKind::Assumption(expr)),
            (UnitKind::Theorem { name, .. }, Some(expr)) if source.built_in => {
                let unproved = StatementKind::Theorem(expr, Proof::Missing);
                (name, unit.span, if self.is_about_the_library(expr) { StatementKind::Trusted(expr) } else { unproved })
            }
            (UnitKind::Theorem { name, body, proof }, Some(expr)) => {
                // The theorem is noted only afterwards. Within its own proof, its name is a formula like any other.
                let proof = self.proof_of(body, expr, proof.as_deref());
                (name, Span { end: body.span.end, ..unit.span }, StatementKind::Theorem(expr, proof))
            }
            (UnitKind::Use(facts), _) => (&None, unit.span, StatementKind::Use(self.cited(facts))),
            (UnitKind::Hide(facts), _) => (&None, unit.span, StatementKind::Hide(self.cited(facts))),
            _ => return,
        };
        let name = name.as_ref().map(|name| format!("{}{}", place.prefix, name.text));
        let module = self.frame.units.first().and_then(|units| units.first()).map_or(span, |first| first.span);
        let statement = Statement { kind, name, span, module, context: self.frame.context };
        let proofs = self.proofs();
        proofs.stated.extend(stated.map(|expr| (expr, proofs.statements.len())));
        proofs.statements.push(statement);
    }

    /// A project may have its own copy of a module, and the library's theorems say nothing about what that defines.
    fn is_about_the_library(&self, stated: ExprId) -> bool {
        let (spec, mut waiting, mut seen) = (&self.spec, alloc::vec![stated], hashbrown::HashSet::new());
        while let Some(body) = waiting.pop() {
            if !self.sources[spec[body].span.file].built_in {
                return false;
            }
            for expr in spec.subexpressions(body) {
                match (&spec[expr].kind, self.proofs.as_ref().and_then(|it| it.sequents.get(&expr))) {
                    (&ExprKind::Call(def, _), _) if seen.insert(def) => waiting.push(spec[def].body),
                    (_, Some(sequent)) => waiting.extend(sequent.parts()),
                    _ => {}
                }
            }
        }
        true
    }

    /// Each of `parts` is a NEW with its set, if it has one, or else a fact.
    pub(super) fn note_sequent(
        &mut self,
        node: ExprId,
        written: &ast::AssumeProve,
        parts: Vec<(Option<LocalId>, Option<ExprId>)>,
        goal: ExprId,
    ) {
        let Some(proofs) = &mut self.proofs else { return };
        let hypothesis =
            |(local, expr): (Option<_>, _)| local.map(|it| Hypothesis::New(it, expr)).or(expr.map(Hypothesis::Fact));
        let hypotheses = parts.into_iter().filter_map(hypothesis).collect();
        proofs.sequents.insert(node, Sequent { boxed: written.boxed, hypotheses, goal });
    }

    /// The proof of a statement, in the scope of its NEWs.
    fn proof_of(&mut self, written: &'a ast::Expr, stated: ExprId, proof: Option<&'a ast::Proof>) -> Proof {
        let outside = self.frame.declared.len();
        self.reopen(written, stated);
        let proof = self.proof(proof);
        self.end_scope(outside);
        proof
    }

    /// Brings back the names that a statement introduced.
    fn reopen(&mut self, mut written: &'a ast::Expr, stated: ExprId) {
        while let Syntax::Label(label) = &written.kind {
            written = &label.body;
        }
        let (Syntax::AssumeProve(written), Some(sequent)) = (&written.kind, self.proofs().sequents.get(&stated)) else {
            return;
        };
        for pair in written.assumptions.iter().zip(sequent.hypotheses.clone()) {
            if let (ast::Hypothesis::New { declaration, .. }, Hypothesis::New(local, _)) = pair {
                self.declare(&declaration.name, Symbol::Local(local), Visibility::Local);
            }
        }
    }

    fn proof(&mut self, proof: Option<&'a ast::Proof>) -> Proof {
        let Some(proof) = proof else { return Proof::Missing };
        match &proof.kind {
            ProofKind::Omitted => Proof::Omitted,
            ProofKind::Obvious => Proof::By(Facts::default()),
            ProofKind::By(facts) => Proof::By(self.cited(facts)),
            ProofKind::Steps(_) if !self.descend(1, proof.span) => Proof::Missing,
            ProofKind::Steps(steps) => {
                let (outside, mut previous) = (self.frame.declared.len(), None);
                let place = Place { scope: Some(self.scopes.len()), ..Place::default() };
                self.scopes.push(LetScope::default());
                let steps = steps.iter().map(|step| self.step(step, &place, &mut previous)).collect();
                self.end_scope(outside);
                self.depth -= 1;
                Proof::Steps(steps)
            }
        }
    }

    /// `previous` is what `@` stands for: the right side of the assertion before.
    fn step(&mut self, step: &'a ast::Step, place: &Place, previous: &mut Option<ExprId>) -> Step {
        self.frame.owners.push(Owner::default());
        let kind = self.step_kind(step, place, previous);
        let stated = match kind {
            StepKind::Assert(expr) | StepKind::Suffices(expr) | StepKind::Case(expr) => expr,
            StepKind::Have(expr) | StepKind::Pick(expr) => expr,
            _ => self.node(ExprKind::Opaque, step.span),
        };
        self.obligations.formulas.push(stated);
        let def = self.name_step(step.name.as_ref(), stated, place);
        let proof = match &step.kind {
            ast::StepKind::Assert(written) => self.proof_of(written, stated, step.proof.as_ref()),
            _ => self.proof(step.proof.as_ref()),
        };
        match (&step.kind, &self.spec[stated].kind) {
            (ast::StepKind::Suffices(written), _) => self.reopen(written, stated),
            (ast::StepKind::Pick(written, _), ExprKind::Exists(bounds, _)) => {
                let locals: Vec<LocalId> = bounds.iter().flat_map(|bound| bound.pattern.locals()).copied().collect();
                for (name, local) in written.iter().flat_map(|bound| &bound.names).zip(locals) {
                    self.declare(name, Symbol::Local(local), Visibility::Local);
                }
            }
            _ => {}
        }
        Step { def, level: step.level, span: step.span, kind, proof }
    }

    fn name_step(&mut self, name: Option<&'a Name>, stated: ExprId, place: &Place) -> Option<DefId> {
        let Some(name) = name else {
            self.frame.owners.pop();
            return None;
        };
        let def = self.new_def(name, DefKind::Operator, Vec::new(), place);
        self.complete(def, stated);
        self.declare(name, Symbol::Def(def), Visibility::Local);
        self.proofs().steps.insert(def);
        Some(def)
    }

    fn step_kind(&mut self, step: &'a ast::Step, place: &Place, previous: &mut Option<ExprId>) -> StepKind {
        match &step.kind {
            ast::StepKind::Assert(statement) => StepKind::Assert(self.assertion(statement, previous)),
            ast::StepKind::Suffices(statement) => StepKind::Suffices(self.expr(statement)),
            ast::StepKind::Case(formula) => StepKind::Case(self.expr(formula)),
            ast::StepKind::Have(formula) => StepKind::Have(self.expr(formula)),
            ast::StepKind::Take(bounds) => StepKind::Take(self.taken(bounds)),
            ast::StepKind::Witness(values) => {
                StepKind::Witness(values.iter().map(|it| self.checked_expr(it)).collect())
            }
            ast::StepKind::Pick(bounds, body) => StepKind::Pick(self.binder(bounds, body, step.span, ExprKind::Exists)),
            ast::StepKind::Use(facts) => StepKind::Use(self.cited(facts)),
            ast::StepKind::Hide(facts) => StepKind::Hide(self.cited(facts)),
            ast::StepKind::Define(units) => StepKind::Define(self.define(units, place)),
            ast::StepKind::Instance(_) => {
                let error = error("unsupported-proof", step.span, "a step cannot be an INSTANCE without a name");
                self.report(error.hint("give it a name, as in `DEFINE I == INSTANCE M`"));
                StepKind::Define(Vec::new())
            }
            ast::StepKind::Qed => StepKind::Qed,
        }
    }

    fn assertion(&mut self, statement: &'a ast::Expr, previous: &mut Option<ExprId>) -> ExprId {
        let continues =
            matches!(&statement.kind, Syntax::Apply(_, args) if args.len() == 2 && args[0].kind == Syntax::At);
        let at = previous.filter(|_| continues).map(|value| (self.local("@", statement.span, 0), value));
        self.frame.at = at.map(|(local, _)| local);
        let expr = self.expr(statement);
        self.frame.at = None;
        *previous = match (&statement.kind, &self.spec[expr].kind) {
            (Syntax::Apply(_, written), ExprKind::Call(_, args) | ExprKind::Builtin(_, args)) if written.len() == 2 => {
                args.last().copied()
            }
            _ => None,
        };
        let Some((local, value)) = at else { return expr };
        *previous = previous.map(|right| self.spec.bind([local].into(), right, [value].into(), right));
        self.spec.bind([local].into(), expr, [value].into(), expr)
    }

    fn taken(&mut self, bounds: &'a [ast::Bound]) -> Vec<Bound> {
        let sets: Vec<_> = bounds.iter().map(|bound| bound.set.as_ref().map(|set| self.checked_expr(set))).collect();
        let mut taken = Vec::new();
        for (bound, set) in bounds.iter().zip(sets) {
            let locals = bound.names.iter().map(|name| self.declare_local(name, 0));
            if bound.tuple {
                taken.push(Bound { pattern: Pattern::Tuple(locals.collect()), set });
            } else {
                taken.extend(locals.map(|local| Bound { pattern: Pattern::One(local), set }));
            }
        }
        taken
    }

    fn define(&mut self, units: &'a [ast::Unit], place: &Place) -> Vec<DefId> {
        let scope = place.scope.unwrap_or_default();
        let (earlier, mut own) = (self.scopes[scope].defs.len(), Vec::new());
        for unit in units {
            let UnitKind::Definition(definition) = &unit.kind else { continue };
            self.definition(definition, place);
            if let Some(&Symbol::Def(def)) = self.frame.table.names.get(&*definition.name.text).map(|it| &it.symbol) {
                own.push(def);
            }
        }
        let made = self.scopes[scope].defs[earlier..].to_vec();
        self.proofs().defined.extend(made);
        own
    }
}
