//! What is known at a point of a proof, and how BY, USE and HIDE change it.

use alloc::vec::Vec;

use ravel_tla_resolve::proofs::{Fact, Facts, StatementKind};
use ravel_tla_resolve::{DefId, ExprId, LocalId};

use super::{Obligation, Outliner, Premise};
use crate::logic::{Moods, Op, Opened, Term};

/// How far definitions are opened to see that an assumption holds at all times.
const TIMELESS_DEPTH: u32 = 64;

#[derive(Clone, Copy)]
pub struct Known {
    pub premise: Premise,
    /// Whether it is used without being cited.
    pub visible: bool,
    pub assumed: bool,
    /// The step whose name cites it.
    pub step: Option<DefId>,
    /// The statement that vouches for it.
    pub source: Option<usize>,
}

#[derive(Clone)]
pub struct Context {
    pub known: Vec<Known>,
    pub opened: Opened,
    pub defined: Vec<DefId>,
    pub goal: Term,
    /// Whether each assumption, once true, stays true. Only then does what is proved here hold at all times.
    pub timeless: bool,
    temporal: bool,
    enabled: bool,
}

impl Context {
    pub fn new(goal: Term) -> Self {
        let (known, opened, defined) = Default::default();
        Self { known, opened, defined, goal, timeless: true, temporal: false, enabled: false }
    }

    /// Adds what has been proved here. As in TLAPS, a fact with a name has to be cited by it.
    pub fn learn(&mut self, formula: Term, step: Option<DefId>) {
        let premise = Premise { formula, always: self.timeless };
        self.known.push(Known { premise, visible: step.is_none(), assumed: false, step, source: None });
    }
}

impl Outliner<'_, '_> {
    pub fn assume(&mut self, context: &mut Context, formula: Term, step: Option<DefId>) {
        context.timeless &= self.stays_true(formula, TIMELESS_DEPTH);
        let premise = Premise { formula, always: false };
        context.known.push(Known { premise, visible: step.is_none(), assumed: true, step, source: None });
    }

    fn stays_true(&mut self, formula: Term, depth: u32) -> bool {
        let (op, args) = self.logic.terms.parts(formula);
        match (op, &args[..]) {
            _ if self.logic.terms.is_rigid(formula) => true,
            _ if depth == 0 || !self.logic.terms.has(formula, Moods::LATER) => false,
            (Op::Always, _) => true,
            (Op::Implies, &[guard, body]) => self.logic.terms.is_rigid(guard) && self.stays_true(body, depth - 1),
            (Op::And | Op::Or | Op::Forall | Op::Exists | Op::Lambda | Op::Eventually, _) => {
                args.iter().all(|&arg| self.stays_true(arg, depth - 1))
            }
            _ => self.logic.open(formula).is_some_and(|body| self.stays_true(body, depth - 1)),
        }
    }

    /// `None` if an argument is no constant, since the statement was made for constants.
    pub fn known_statement(&mut self, index: usize, args: &[(LocalId, ExprId)]) -> Option<Known> {
        let (StatementKind::Assumption(stated) | StatementKind::Trusted(stated) | StatementKind::Theorem(stated, _)) =
            self.development.proofs.statements[index].kind
        else {
            return None;
        };
        let pairs: Vec<_> =
            args.iter().map(|&(param, arg)| (self.logic.local(param), self.logic.translate(arg))).collect();
        let formula = self.logic.translate(stated);
        let premise = Premise { formula: self.logic.terms.replace(formula, &pairs), always: true };
        let known = Known { premise, visible: true, assumed: false, step: None, source: Some(index) };
        let is_constant = |arg| self.logic.terms.is_rigid(arg) && !self.logic.terms.has(arg, Moods::SHIFTS);
        pairs.iter().all(|&(_, arg)| is_constant(arg)).then_some(known)
    }

    /// Makes facts and definitions visible. Gives the obligations for those facts that are not known yet.
    pub fn cite(&mut self, context: &mut Context, facts: &Facts) -> Vec<usize> {
        let (mut needed, formulas) = (Vec::new(), self.take(context, facts));
        for formula in formulas {
            // Whatever is known may serve to show it, whether it is visible or not.
            needed.push(self.obligation(context, formula, true));
            context.learn(formula, None);
        }
        needed
    }

    /// Follows the USE that is the statement `source`, whose obligations are its own.
    pub fn take_from(&mut self, context: &mut Context, facts: &Facts, source: usize) {
        for formula in self.take(context, facts) {
            let premise = Premise { formula, always: true };
            context.known.push(Known { premise, visible: true, assumed: false, step: None, source: Some(source) });
        }
    }

    /// Gives the formulas that have yet to be shown.
    fn take(&mut self, context: &mut Context, facts: &Facts) -> Vec<Term> {
        context.opened.defs.extend(&facts.definitions);
        context.known.iter_mut().for_each(|known| known.visible &= !facts.only);
        let mut unproved = Vec::new();
        for fact in &facts.facts {
            match fact {
                Fact::Step(step) => context.known.iter_mut().for_each(|it| it.visible |= it.step == Some(*step)),
                Fact::Statement(index, args) => context.known.extend(self.known_statement(*index, args)),
                Fact::Formula(expr) => {
                    let formula = self.logic.translate(*expr);
                    match context.known.iter_mut().rfind(|known| known.premise.formula == formula) {
                        Some(known) => known.visible = true,
                        None => unproved.push(formula),
                    }
                }
                Fact::Method(name) => {
                    context.temporal |= name == "PTL" || name.starts_with("LS4");
                    context.enabled |= name.contains("ENABLED") || name == "AutoUSE";
                }
            }
        }
        unproved
    }

    pub fn hide(&mut self, context: &mut Context, facts: &Facts) {
        context.opened.defs.retain(|def| !facts.definitions.contains(def));
        for fact in &facts.facts {
            let formula = if let Fact::Formula(expr) = fact { Some(self.logic.translate(*expr)) } else { None };
            for known in &mut context.known {
                known.visible &= match fact {
                    Fact::Step(step) => known.step != Some(*step),
                    Fact::Statement(index, _) => known.source != Some(*index),
                    Fact::Formula(_) | Fact::Method(_) => Some(known.premise.formula) != formula,
                };
            }
        }
    }

    pub fn obligation(&mut self, context: &Context, goal: Term, hidden_too: bool) -> usize {
        let mut premises = Vec::new();
        for known in context.known.iter().filter(|known| known.visible || hidden_too) {
            self.outline.cites.entry(self.statement).or_default().extend(known.source);
            if !premises.contains(&known.premise) {
                premises.push(known.premise);
            }
        }
        self.outline.obligations.push(Obligation {
            premises,
            goal,
            opened: context.opened.clone(),
            assumed: context.known.iter().filter(|it| it.assumed).map(|it| it.premise.formula).collect(),
            defined: context.defined.clone(),
            temporal: context.temporal,
            enabled: context.enabled,
        });
        self.outline.obligations.len() - 1
    }
}
