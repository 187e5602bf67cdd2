//! The meaning of each kind of step.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_resolve::proofs::{Hypothesis, Proof, Step, StepKind};
use ravel_tla_resolve::{DefId, ExprId, ExprKind, Pattern};

use super::{Context, LeafKind, Outliner};
use crate::logic::{Op, Term};

impl Outliner<'_, '_> {
    /// Makes a statement the goal, and takes on its assumptions. `step` is the name that cites those.
    pub fn enter(&mut self, context: &mut Context, stated: ExprId, step: Option<DefId>) {
        let Some(sequent) = self.development.proofs.sequents.get(&stated).filter(|it| !it.boxed) else {
            context.goal = self.logic.translate(stated);
            return;
        };
        for hypothesis in &sequent.hypotheses {
            match *hypothesis {
                Hypothesis::New(_, None) => {}
                Hypothesis::New(local, Some(set)) => {
                    let parts = [self.logic.local(local), self.logic.translate(set)];
                    let member = self.logic.terms.make(Op::In, &parts);
                    self.assume(context, member, None);
                }
                Hypothesis::Fact(fact) => {
                    let fact = self.logic.translate(fact);
                    self.assume(context, fact, step);
                }
            }
        }
        context.goal = self.logic.translate(sequent.goal);
    }

    pub fn proof(&mut self, mut context: Context, proof: &Proof, place: (String, Span)) {
        match proof {
            Proof::Missing => self.leaf(place, LeafKind::Missing, Vec::new()),
            Proof::Omitted => self.leaf(place, LeafKind::Omitted, Vec::new()),
            Proof::By(facts) => {
                let mut needed = self.cite(&mut context, facts);
                needed.push(self.obligation(&context, context.goal, false));
                self.leaf(place, LeafKind::By, needed);
            }
            Proof::Steps(steps) => {
                steps.iter().for_each(|step| self.step(&mut context, step));
                if !steps.last().is_some_and(|last| matches!(last.kind, StepKind::Qed)) {
                    self.leaf(place, LeafKind::Malformed("this proof has no QED step"), Vec::new());
                }
            }
        }
    }

    fn step(&mut self, context: &mut Context, step: &Step) {
        let name = step.def.map_or_else(|| format!("<{}>", step.level), |def| self.development.spec[def].name.clone());
        let place = (name, step.span);
        let needed = match &step.kind {
            StepKind::Use(facts) => Ok(self.cite(context, facts)),
            StepKind::Have(formula) => self.have(context, *formula),
            StepKind::Take(bounds) => self.take_bounds(context, bounds),
            StepKind::Witness(values) => self.witness(context, values),
            StepKind::Hide(facts) => return self.hide(context, facts),
            StepKind::Define(defs) => {
                context.opened.defs.extend(defs);
                return context.defined.extend(defs);
            }
            _ => return self.claim(context, step, place),
        };
        match needed {
            Ok(needed) => self.side_leaf(place, needed),
            Err(reason) => self.leaf(place, LeafKind::Malformed(reason), Vec::new()),
        }
    }

    /// A step that has a proof.
    fn claim(&mut self, context: &mut Context, step: &Step, place: (String, Span)) {
        let mut inner = context.clone();
        match step.kind {
            StepKind::Assert(stated) => {
                self.enter(&mut inner, stated, step.def);
                context.learn(self.logic.translate(stated), step.def);
            }
            StepKind::Case(case) => {
                let case = self.logic.translate(case);
                self.assume(&mut inner, case, step.def);
                context.learn(self.logic.terms.make(Op::Implies, &[case, context.goal]), step.def);
            }
            StepKind::Suffices(stated) => {
                inner.learn(self.logic.translate(stated), None);
                self.enter(context, stated, step.def);
            }
            StepKind::Pick(exists) => {
                inner.goal = self.logic.translate(exists);
                self.picked(context, exists, step.def);
            }
            _ => {}
        }
        self.proof(inner, &step.proof, place);
    }

    fn picked(&mut self, context: &mut Context, exists: ExprId, step: Option<DefId>) {
        let ExprKind::Exists(bounds, body) = &self.development.spec[exists].kind else { return };
        for bound in bounds {
            let Some(set) = bound.set else { continue };
            let parts = [self.element(&bound.pattern), self.logic.translate(set)];
            let member = self.logic.terms.make(Op::In, &parts);
            self.assume(context, member, None);
        }
        let body = self.logic.translate(*body);
        self.assume(context, body, step);
    }

    pub fn element(&mut self, pattern: &Pattern) -> Term {
        let symbols: Vec<_> = pattern.locals().iter().map(|&local| self.logic.local(local)).collect();
        if let Pattern::One(_) = pattern { symbols[0] } else { self.logic.terms.make(Op::Tuple, &symbols) }
    }
}
