//! The actions of the next-state relation one by one: what bars each, and which of them a loop passes over.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_report::places::location;
use ravel_report::{Claim, Reason};
use ravel_tla_reference::{Part, Value};
use ravel_tla_resolve::{Builtin, ExprKind};

use super::causes::Detail;
use super::inquiry::{Inquiry, stretch};
use super::quote::{brief, shown};

const MOST_ACTIONS: usize = 200;

/// The most actions of one definition that are told.
const MOST_ALIKE: usize = 6;

/// In how many states of a loop the actions are listed. They differ only if Next quantifies over a variable.
const MOST_LISTINGS: usize = 16;

impl Inquiry<'_, '_> {
    /// The innermost of the user's definitions that disjunctions and `\E` lead to, and the disjuncts beside them.
    pub fn actions(&mut self, part: &Part) -> Vec<Part> {
        let inner: Vec<Part> = self.deeper(|this| {
            let mut found = Vec::new();
            match this.kind(part) {
                ExprKind::Builtin(Builtin::Or, args) => {
                    args.iter().for_each(|&arg| found.extend(this.actions(&part.beside(arg))));
                }
                ExprKind::Exists(..) => {
                    let Some(cases) = this.probe.cases(part) else { return found };
                    for index in 0..cases.indices() {
                        match this.probe.case(&cases, index) {
                            Ok(case) if found.len() < MOST_ACTIONS => {
                                found.extend(case.iter().flat_map(|case| this.actions(case)));
                            }
                            // Taken as one action, it is still covered whole.
                            _ => return Vec::new(),
                        }
                    }
                }
                _ if this.operands(part).is_some() => {}
                _ => found.extend(this.probe.unfold(part).iter().flat_map(|inner| this.actions(inner))),
            }
            found
        });
        if inner.iter().any(|it| self.callee(it).is_some()) { inner } else { vec![part.clone()] }
    }

    /// The action's name, with the values of its arguments. With `constant`, only of those that need no state.
    pub fn label(&mut self, action: &Part, constant: bool) -> String {
        let (Some(def), ExprKind::Call(_, args)) = (self.callee(action), self.kind(action)) else {
            return self.text(action);
        };
        let action = self.probe.place(action, self.probe.position(action).filter(|_| !constant), None);
        let argument = |arg: Part| self.probe.value(&arg).map_or_else(|_| self.text(&arg), |value| shown(&value));
        let own = args.iter().skip(def.instance_params as usize);
        let args: Vec<_> = own.map(|&arg| action.beside(arg)).map(argument).collect();
        if args.is_empty() { def.name.clone() } else { format!("{}({})", def.name, args.join(", ")) }
    }

    /// Whether an action is false whatever the next state is, although it cannot be evaluated without one.
    pub fn is_barred(&mut self, part: &Part) -> bool {
        self.deeper(|this| {
            let is_false = |this: &mut Self, part: &Part| this.truth(part) == Some(false);
            match this.kind(part) {
                ExprKind::Builtin(Builtin::And, args) => args.iter().any(|&arg| is_false(this, &part.beside(arg))),
                ExprKind::Builtin(Builtin::Or, args) => args.iter().all(|&arg| is_false(this, &part.beside(arg))),
                ExprKind::Builtin(Builtin::Angle, args) => is_false(this, &part.beside(args[0])),
                ExprKind::Builtin(Builtin::Implies, args) => {
                    this.truth(&part.beside(args[0])) == Some(true) && is_false(this, &part.beside(args[1]))
                }
                ExprKind::Builtin(Builtin::In, args) => {
                    this.probe.value(&part.beside(args[1])).is_ok_and(|set| set == Value::set(Vec::new()))
                }
                kind @ (ExprKind::Exists(..) | ExprKind::Forall(..)) => this.probe.cases(part).is_some_and(|cases| {
                    let needs_all = matches!(kind, ExprKind::Exists(..));
                    for index in 0..cases.indices() {
                        match this.probe.case(&cases, index) {
                            Ok(Some(case)) if is_false(this, &case) != needs_all => return !needs_all,
                            Ok(_) => {}
                            Err(_) => return false,
                        }
                    }
                    needs_all
                }),
                ExprKind::If(..) | ExprKind::Case { .. } => this.arm(part).is_some_and(|(_, arm)| is_false(this, &arm)),
                _ if this.operands(part).is_some() => false,
                _ => this.probe.unfold(part).is_some_and(|inner| is_false(this, &inner)),
            }
        })
    }

    /// What keeps an action from having a step, as far as the current state alone shows it.
    pub fn false_guards(&mut self, action: &Part) -> Vec<Reason> {
        let action = self.probe.place(action, self.probe.position(action), None);
        let outer = core::mem::replace(&mut self.by_guards, true);
        let is_false = self.truth(&action) == Some(false);
        let reasons = if is_false { self.why(&action, false, Detail::First) } else { Vec::new() };
        self.by_guards = outer;
        reasons
    }

    /// The right side of an action's definition, or else the action itself.
    fn body(&mut self, action: &Part) -> Part {
        self.callee(action).and_then(|_| self.probe.unfold(action)).unwrap_or_else(|| action.clone())
    }

    /// Words about an action, which point at its definition.
    fn about(&mut self, action: &Part, text: String) -> Reason {
        let remark = self.remark(action, text);
        Reason {
            location: self.callee(action).map(|def| location(self.sources, def.span)).or(remark.location),
            ..remark
        }
    }

    /// A reason for each of the actions that `tell` has one for, but only for the first few of one definition.
    pub fn each_action(
        &mut self,
        actions: &[Part],
        mut tell: impl FnMut(&mut Self, &Part) -> Option<Reason>,
    ) -> Vec<Reason> {
        let (mut reasons, mut told) = (Vec::new(), Vec::new());
        for action in actions {
            let place = self.callee(action).map_or(self.spec[action.expr].span, |def| def.span);
            if told.iter().filter(|&&it| it == place).count() == MOST_ALIKE {
                self.cut = true;
            } else if !self.is_full()
                && let Some(reason) = tell(self, action)
            {
                told.push(place);
                reasons.push(reason);
            }
        }
        reasons
    }

    /// The actions of `next` that have no step from its state, each with its false guards.
    pub fn disabled(&mut self, next: &Part) -> Vec<Reason> {
        let actions = self.actions(next);
        self.each_action(&actions, |this, action| {
            this.probe.ways(action, &mut |_| true).ok().filter(|has_step| !has_step)?;
            let (label, body) = (this.label(action, false), this.body(action));
            let mut reason = this.about(action, format!("`{}` is not possible", brief(&label)));
            reason.claim = Some(this.claim(action, format!("ENABLED ({})", this.text(action)), &Value::Bool(false)));
            reason.because = this.false_guards(&body);
            if reason.because.is_empty() {
                let text = "no next state satisfies all of its conjuncts".into();
                reason.because.push(Reason { text, location: this.location(&body), ..Reason::default() });
            }
            Some(reason)
        })
    }

    /// Why none of the actions takes the step on which they stand.
    pub fn not_taken(&mut self, actions: &[Part]) -> Vec<Reason> {
        self.each_action(actions, |this, action| {
            this.truth(action).filter(|truth| !truth)?;
            let (label, body) = (this.label(action, false), this.body(action));
            let reason = this.about(action, format!("`{}` does not take this step", brief(&label)));
            Some(Reason { states: None, because: this.why(&body, false, Detail::First), ..reason })
        })
    }

    /// The fairness conditions on single actions that the behaviour breaks.
    pub fn missing_fairness(&mut self, next: &Part) -> Vec<Reason> {
        let Some(start) = self.behavior.loop_start else { return Vec::new() };
        let (mut actions, mut labels, last) = (Vec::new(), Vec::new(), self.behavior.states.len() - 1);
        for at in (start..=last).take(MOST_LISTINGS) {
            for action in self.actions(&self.probe.place(next, Some(at), None)) {
                let label = self.label(&action, true);
                if !labels.contains(&label) {
                    labels.push(label);
                    actions.push(action);
                }
            }
        }
        let reasons = self.each_action(&actions, |this, action| this.passed_over(action, start));
        let end = self.probe.place(next, Some(last), None);
        if !reasons.is_empty() {
            reasons
        } else if start == last && matches!(self.probe.ways(&end, &mut |changes| changes), Ok(false)) {
            let text = "more fairness would not help, since no action can change anything".into();
            vec![Reason { text, states: self.states(&end), because: self.disabled(&end), ..Reason::default() }]
        } else {
            let text = "no action was found whose fairness would rule out the loop".into();
            vec![Reason { text, states: Some(stretch(start, last)), ..Reason::default() }]
        }
    }

    /// For an action that could change the state in the loop, and never does.
    fn passed_over(&mut self, action: &Part, start: usize) -> Option<Reason> {
        let (states, mut possible) = (&self.behavior.states, Vec::new());
        for at in start..states.len() {
            if self.probe.ways(&self.probe.place(action, Some(at), None), &mut |changes| changes).ok()? {
                let moves = states[at] != states[self.following(at)?];
                if moves && self.probe.holds(&self.leaving(action, at)).ok()? {
                    return None;
                }
                possible.push(at);
            }
        }
        let (first, label) = (*possible.first()?, self.label(action, true));
        let (kind, when, told) = match possible.len() == states.len() - start {
            true => ("WF", "all along", stretch(start, states.len() - 1)),
            false => ("SF", "again and again, as", stretch(first, first)),
        };
        let name = brief(&label);
        let text = format!("`{kind}_vars({name})` would rule this out: the action is never taken, yet possible {when}");
        let variables: Vec<_> = self.spec.variables.iter().map(|it| &*it.name).collect();
        let expression = format!("{kind}_<<{}>>({label})", variables.join(", "));
        let bindings = self.bindings(&self.probe.place(action, None, None));
        let claim = Some(Claim { expression, value: "FALSE".into(), bindings, states: Some(told) });
        Some(Reason { states: Some(told), claim, ..self.about(action, text) })
    }
}
