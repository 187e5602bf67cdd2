//! Which parts of a formula give it its truth. A connective has no reason of its own, only those of its operands.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_report::Reason;
use ravel_tla_reference::{Part, Value};
use ravel_tla_resolve::{Bound, Builtin, ExprId, ExprKind};

use super::inquiry::Inquiry;

/// The most false conjuncts that are told of one conjunction.
const MOST_CONJUNCTS: usize = 12;

/// The most cases that are told of a quantifier whose body has the same truth in all.
const MOST_CASES: usize = 4;

/// Where every one of several alternatives has to fail, one reason for each is enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Every,
    First,
}

impl Inquiry<'_, '_> {
    /// Nothing, if the part cannot be evaluated.
    pub fn truth(&mut self, part: &Part) -> Option<bool> {
        match self.probe.holds(part) {
            Ok(truth) => Some(truth),
            Err(failure) if failure.is_temporal() => {
                let at = self.probe.position(part).filter(|_| self.behavior.loop_start.is_some())?;
                self.probe.holding(part, &[at]).ok().map(|found| !found.is_empty())
            }
            Err(_) => (self.by_guards && self.is_barred(part)).then_some(false),
        }
    }

    /// The part must have this truth.
    pub fn why(&mut self, part: &Part, truth: bool, detail: Detail) -> Vec<Reason> {
        if self.is_full() { Vec::new() } else { self.deeper(|this| this.reasons(part, truth, detail)) }
    }

    /// The reasons for the truth that the part has, if it has one.
    fn whichever(&mut self, part: &Part, detail: Detail) -> Vec<Reason> {
        self.truth(part).map(|truth| self.why(part, truth, detail)).unwrap_or_default()
    }

    fn reasons(&mut self, part: &Part, truth: bool, detail: Detail) -> Vec<Reason> {
        match self.kind(part) {
            ExprKind::Builtin(op, args) => self.of_operator(part, *op, args, truth, detail),
            ExprKind::Forall(bounds, _) => vec![self.of_quantifier(part, bounds, truth, !truth, detail)],
            ExprKind::Exists(bounds, _) => vec![self.of_quantifier(part, bounds, truth, truth, detail)],
            ExprKind::If(..) | ExprKind::Case { .. } => {
                let Some((tests, arm)) = self.arm(part) else { return vec![self.atom(part, truth)] };
                let mut reasons: Vec<_> = tests.iter().flat_map(|test| self.whichever(test, Detail::First)).collect();
                reasons.extend(self.why(&arm, truth, detail));
                reasons
            }
            _ if self.operands(part).is_some() => vec![self.atom(part, truth)],
            _ => match (self.probe.unfold(part), self.callee(part)) {
                (None, _) => vec![self.atom(part, truth)],
                (Some(inner), None) => self.why(&inner, truth, detail),
                (Some(inner), Some(_)) => {
                    let reason = self.reason(part, truth, "");
                    vec![Reason { because: self.why(&inner, truth, detail), ..reason }]
                }
            },
        }
    }

    /// The arm of an IF or a CASE that applies, after the conditions that chose it.
    pub fn arm(&mut self, part: &Part) -> Option<(Vec<Part>, Part)> {
        let (arms, other) = match self.kind(part) {
            ExprKind::If(test, yes, no) => (&[(*test, *yes)][..], Some(*no)),
            ExprKind::Case { arms, other } => (&arms[..], *other),
            _ => return None,
        };
        for &(test, arm) in arms {
            if self.truth(&part.beside(test))? {
                return Some((vec![part.beside(test)], part.beside(arm)));
            }
        }
        Some((arms.iter().map(|arm| part.beside(arm.0)).collect(), part.beside(other?)))
    }

    fn of_operator(&mut self, part: &Part, op: Builtin, args: &[ExprId], truth: bool, detail: Detail) -> Vec<Reason> {
        let operand = |at: usize| part.beside(args[at]);
        match (op, truth) {
            (Builtin::And, false) | (Builtin::Or, true) => {
                let most = if op == Builtin::And && detail == Detail::Every { MOST_CONJUNCTS } else { 1 };
                let (mut reasons, mut found) = (Vec::new(), 0);
                for item in (0..args.len()).map(operand) {
                    if found == most && most == 1 || self.truth(&item) != Some(truth) {
                        continue;
                    } else if found == most {
                        self.cut = true;
                        break;
                    }
                    found += 1;
                    reasons.extend(self.why(&item, truth, detail));
                }
                reasons
            }
            (Builtin::And | Builtin::Or, _) => {
                (0..args.len()).flat_map(|at| self.why(&operand(at), truth, Detail::First)).collect()
            }
            (Builtin::Not, _) => self.why(&operand(0), !truth, detail),
            (Builtin::Prime, _) if self.kind(&operand(0)).binder().is_some() || self.callee(&operand(0)).is_some() => {
                let reason = self.reason(part, truth, "");
                vec![Reason { because: self.why(&operand(0).primed(), truth, detail), ..reason }]
            }
            (Builtin::Implies, true) if self.truth(&operand(0)) == Some(false) => self.why(&operand(0), false, detail),
            (Builtin::Implies, true) => self.why(&operand(1), true, detail),
            (Builtin::Implies | Builtin::Equivalent, _) => {
                let mut reasons = self.whichever(&operand(0), Detail::First);
                reasons.extend(self.whichever(&operand(1), detail));
                reasons
            }
            (Builtin::Square | Builtin::Angle, _) => {
                // The action alone decides a true `[A]_v` and a false `<<A>>_v`, if it has the same truth.
                let (action, is_either) = (self.truth(&operand(0)), truth == (op == Builtin::Square));
                let mut reasons = Vec::new();
                if !is_either || action != Some(truth) {
                    reasons.extend(self.subscript(&operand(1)));
                }
                if action == Some(truth) {
                    reasons.extend(self.why(&operand(0), truth, detail));
                }
                reasons
            }
            (Builtin::Unchanged, false) => {
                let reason = self.reason(part, truth, "");
                vec![Reason { values: self.moved(&operand(0)), ..reason }]
            }
            (Builtin::Unchanged, true) | (Builtin::Compose, _) | (Builtin::Enabled, true) => {
                vec![self.reason(part, truth, "")]
            }
            (Builtin::Enabled, false) => {
                let reason = self.reason(part, truth, "");
                vec![Reason { because: self.false_guards(&operand(0)), ..reason }]
            }
            (Builtin::Always | Builtin::Eventually | Builtin::LeadsTo, _) => self.over_time(part, op, args, truth),
            (Builtin::WeakFairness | Builtin::StrongFairness, _) => vec![self.of_fairness(part, op, args, truth)],
            _ => vec![self.atom(part, truth)],
        }
    }

    /// Whether the subscript of an action changes.
    fn subscript(&mut self, subscript: &Part) -> Option<Reason> {
        let same = self.probe.value(subscript).ok()? == self.probe.value(&subscript.primed()).ok()?;
        let text = self.text(subscript);
        let words = format!("`{}` {}", super::quote::brief(&text), if same { "stays as it is" } else { "changes" });
        let claim = self.claim(subscript, format!("UNCHANGED ({text})"), &Value::Bool(same));
        Some(Reason { claim: Some(claim), values: self.moved(subscript), ..self.remark(subscript, words) })
    }

    /// One case decides a quantifier that `has_witness`. Otherwise all cases do, and the first few are told.
    fn of_quantifier(
        &mut self,
        part: &Part,
        bounds: &[Bound],
        truth: bool,
        has_witness: bool,
        detail: Detail,
    ) -> Reason {
        let (mut found, mut more) = (Vec::new(), false);
        if let Some(cases) = self.probe.cases(part) {
            for index in 0..cases.indices() {
                let Ok(case) = self.probe.case(&cases, index) else { break };
                let Some(case) = case.filter(|case| !has_witness || self.truth(case) == Some(truth)) else { continue };
                more = found.len() == MOST_CASES;
                found.extend((!more).then_some(case));
                if has_witness || more {
                    break;
                }
            }
        }
        if let ([case], true) = (&found[..], has_witness) {
            let reason = self.reason(part, truth, &format!(" for {}", self.case_of(bounds, case)));
            return Reason { because: self.why(case, truth, detail), ..reason };
        }
        let mut reason = self.reason(part, truth, "");
        for set in bounds.iter().filter_map(|bound| bound.set) {
            self.tell(&part.beside(set), &mut reason.values);
        }
        for case in &found {
            if !self.is_full() {
                let words = format!("for {}", self.case_of(bounds, case));
                let remark = Reason { location: None, ..self.remark(case, words) };
                reason.because.push(Reason { because: self.why(case, truth, Detail::First), ..remark });
            }
        }
        let rest = || Reason { text: format!("and its body is {truth} for the other values too"), ..Reason::default() };
        reason.because.extend(more.then(rest));
        reason
    }

    fn case_of(&self, bounds: &[Bound], case: &Part) -> String {
        let locals = bounds.iter().flat_map(|bound| bound.pattern.locals());
        self.assignment(locals.filter_map(|&local| Some((local, case.bound(local)?))))
    }
}
