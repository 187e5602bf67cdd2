//! Finds what a trace violates, in the order in which a check would come upon it, or why it is no behaviour.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::places::location;
use ravel_report::{Explanation, ExplanationOutcome, Reason, Violation, ViolationKind};
use ravel_tla_reference::Part;
use ravel_tla_resolve::Named;

use super::causes::Detail;
use super::given::Given;
use super::inquiry::Inquiry;

/// Work goes on until something is found.
type Search = Result<(), Box<Explanation>>;

/// Whether a formula is to be tried.
type Wanted<'w> = &'w dyn Fn(ViolationKind, &str) -> bool;

impl Inquiry<'_, '_> {
    pub fn verdict(&mut self, given: &Given) -> Explanation {
        if given.kind == Some(ViolationKind::Postcondition) {
            let summary = "a postcondition is about the whole search, so no trace explains it";
            return Explanation::new(ExplanationOutcome::Unknown, summary);
        }
        let named = |kind, name: &str| given.kind == Some(kind) && given.name.as_deref().unwrap_or_default() == name;
        let count = self.behavior.states.len();
        // A check ends its trace where the violation is. Any other trace is searched from its start.
        let claimed = if given.kind.is_some() { self.search(count.saturating_sub(1), given, &named) } else { Ok(()) };
        match claimed.and_then(|()| self.search(0, given, &|_, _| true)) {
            Err(found) => *found,
            Ok(()) if count == 0 => Explanation::new(ExplanationOutcome::NoViolation, "there is no trace to explain"),
            Ok(()) => Explanation::new(
                ExplanationOutcome::NoViolation,
                "the trace is a behaviour of the spec, and violates nothing that the configuration checks",
            ),
        }
    }

    fn search(&mut self, from: usize, given: &Given, wanted: Wanted) -> Search {
        let (model, count) = (self.model, self.behavior.states.len());
        self.formulas(&model.assumptions, ViolationKind::Assumption, None, None, wanted)?;
        for at in from..count {
            self.formulas(&model.invariants, ViolationKind::Invariant, Some(at), None, wanted)?;
            match at.checked_sub(1) {
                None => self.formulas(&model.initial_properties, ViolationKind::ActionProperty, Some(0), None, wanted),
                before => {
                    self.formulas(&model.action_properties, ViolationKind::ActionProperty, before, Some(at), wanted)
                }
            }?;
        }
        match (&model.behavior, self.behavior.loop_start) {
            (None, _) => Ok(()),
            (Some(_), Some(start)) => {
                let (kind, last) = (ViolationKind::ActionProperty, Some(count - 1));
                self.formulas(&model.action_properties, kind, last, Some(start), wanted)?;
                self.cycle(wanted)
            }
            (Some(_), None) if !wanted(ViolationKind::Deadlock, "") && !wanted(ViolationKind::Assertion, "") => Ok(()),
            (Some(_), None) if count > 0 => self.end(count - 1).and_then(|()| self.temporal_errors(given)),
            (Some(behavior), None) if given.is_faulty => {
                self.attempt(&Part::closed(behavior.init.expr), "in the initial predicate").map(drop)
            }
            _ => Ok(()),
        }
    }

    fn formulas(
        &mut self,
        formulas: &[Named],
        kind: ViolationKind,
        current: Option<usize>,
        next: Option<usize>,
        wanted: Wanted,
    ) -> Search {
        let place = || match (current, next) {
            (Some(from), Some(to)) => format!(" on the step from state {} to state {}", from + 1, to + 1),
            (Some(at), None) => format!(" in state {}", at + 1),
            (None, _) => String::new(),
        };
        for formula in formulas.iter().filter(|formula| wanted(kind, &formula.name)) {
            let part = self.probe.place(&Part::closed(formula.expr), current, next);
            let subject = || {
                let noun = match kind {
                    ViolationKind::Assumption => "assumption",
                    ViolationKind::Invariant => "invariant",
                    _ => "property",
                };
                if formula.name.is_empty() { format!("an {noun}") } else { format!("{noun} {}", formula.name) }
            };
            match self.probe.holds(&part) {
                Ok(true) => {}
                Ok(false) => {
                    let causes = self.causes(&part);
                    return Err(self
                        .violated(kind, Some(formula), format!("{} is false{}", subject(), place()), causes)
                        .into());
                }
                Err(failure) => return Err(self.failed(failure, &format!("in {}{}", subject(), place())).into()),
            }
        }
        Ok(())
    }

    /// Why a formula is false. The summary has its name, so that is left out.
    fn causes(&mut self, formula: &Part) -> Vec<Reason> {
        let body = self.callee(formula).and_then(|_| self.probe.unfold(formula));
        self.why(body.as_ref().unwrap_or(formula), false, Detail::Every)
    }

    fn violated(
        &self,
        kind: ViolationKind,
        formula: Option<&Named>,
        summary: String,
        causes: Vec<Reason>,
    ) -> Explanation {
        let name = formula.map(|formula| formula.name.clone()).filter(|name| !name.is_empty());
        let location = formula.map(|formula| location(self.sources, formula.span));
        let violation = Some(Violation { kind, name, message: None, location, hint: None, notes: Vec::new() });
        Explanation { violation, causes, ..Explanation::new(ExplanationOutcome::Violated, summary) }
    }

    /// Whether an action or an initial predicate has a way. All are taken, since any may fail.
    fn attempt(&mut self, part: &Part, place: &str) -> Result<bool, Box<Explanation>> {
        let mut has_way = false;
        let result = self.probe.ways(part, &mut |_| {
            has_way = true;
            false
        });
        self.attempting = result.is_err();
        result.map(|_| has_way).map_err(|failure| self.failed(failure, place).into())
    }

    /// A check that cannot evaluate a temporal formula gives the trace up to there, without a loop.
    fn temporal_errors(&mut self, given: &Given) -> Search {
        let (model, last) = (self.model, self.behavior.states.len() - 1);
        let fairness = model.behavior.iter().flat_map(|behavior| behavior.fairness.iter().copied());
        for expr in model
            .temporal_properties
            .iter()
            .map(|it| it.expr)
            .chain(fairness)
            .filter(|_| given.is_faulty && given.kind.is_none())
        {
            let part = self.probe.place(&Part::closed(expr), Some(last), Some(last));
            if let Err(failure) = self.probe.holding(&part, &[last]) {
                return Err(self.failed(failure, &format!("in a temporal formula in state {}", last + 1)).into());
            }
        }
        Ok(())
    }

    /// What can go wrong in going on from the last state.
    fn end(&mut self, last: usize) -> Search {
        let model = self.model;
        let constraints = model.constraints.iter().map(|it| (it, Some(last), None));
        let on_step =
            model.action_constraints.iter().filter(|_| last > 0).map(|it| (it, last.checked_sub(1), Some(last)));
        for (formula, current, next) in constraints.chain(on_step) {
            match self.probe.holds(&self.probe.place(&Part::closed(formula.expr), current, next)) {
                Ok(true) => {}
                // A check does not go on from here.
                Ok(false) => return Ok(()),
                Err(failure) => {
                    return Err(self.failed(failure, &format!("in {} in state {}", formula.name, last + 1)).into());
                }
            }
        }
        if let Some(view) = &model.view
            && let Err(failure) = self.probe.value(&self.probe.place(&Part::closed(view.expr), Some(last), None))
        {
            return Err(self.failed(failure, &format!("in the VIEW of state {}", last + 1)).into());
        }
        let Some(behavior) = &model.behavior else { return Ok(()) };
        let next = self.probe.place(&Part::closed(behavior.next.expr), Some(last), None);
        if self.attempt(&next, &format!("on a step from state {}", last + 1))? || !model.check_deadlock {
            return Ok(());
        }
        let (summary, causes) =
            (format!("deadlock: no action is possible in state {}", last + 1), self.disabled(&next));
        Err(self.violated(ViolationKind::Deadlock, None, summary, causes).into())
    }

    fn cycle(&mut self, wanted: Wanted) -> Search {
        let model = self.model;
        let Some(behavior) = &model.behavior else { return Ok(()) };
        let fairness = behavior.fairness.iter().map(|&expr| (expr, None));
        let properties = model.temporal_properties.iter().filter(|it| wanted(ViolationKind::Liveness, &it.name));
        for (expr, property) in fairness.chain(properties.map(|it| (it.expr, Some(it)))) {
            let part = self.leaving(&Part::closed(expr), 0);
            match (self.probe.holding(&part, &[0]).map(|found| found.is_empty()), property) {
                (Ok(false), _) => {}
                (Err(failure), _) => return Err(self.failed(failure, "in a temporal formula").into()),
                (Ok(true), None) => {
                    let (causes, summary) = (self.causes(&part), "the loop breaks the spec's own fairness");
                    return Err(
                        Explanation { causes, ..Explanation::new(ExplanationOutcome::NotABehaviour, summary) }.into()
                    );
                }
                (Ok(true), Some(Named { name, .. })) => {
                    let (causes, summary) = (self.causes(&part), format!("property {name} is false of this behaviour"));
                    // What the guards read is no part of the cause.
                    let involved = self.involved.len();
                    let fairness = self.missing_fairness(&Part::closed(behavior.next.expr));
                    self.involved.truncate(involved);
                    let explanation = self.violated(ViolationKind::Liveness, property, summary, causes);
                    return Err(Explanation { fairness, ..explanation }.into());
                }
            }
        }
        Ok(())
    }

    /// For a trace whose state with the index `at` does not follow.
    pub fn strayed(&mut self, given: &Given, at: usize) -> Explanation {
        let answer = |summary: String, causes| Explanation {
            causes,
            ..Explanation::new(ExplanationOutcome::NotABehaviour, summary)
        };
        let Some(behavior) = &self.model.behavior else {
            return answer("the configuration names no behaviour".into(), Vec::new());
        };
        let Some(from) = at.checked_sub(1) else {
            let init = self.probe.place(&Part::closed(behavior.init.expr), Some(0), None);
            let causes = if self.truth(&init) == Some(false) { self.causes(&init) } else { Vec::new() };
            return answer("state 1 is not an initial state".into(), causes);
        };
        let to = given.loop_start.filter(|_| at == given.states.len()).unwrap_or(at);
        let mut actions = self.actions(&self.probe.place(&Part::closed(behavior.next.expr), Some(from), Some(to)));
        if let Some(meant) = actions.iter().find(|action| self.label(action, false) == given.actions[at]) {
            actions = Vec::from([meant.clone()]);
        }
        answer(format!("no action leads from state {} to state {}", from + 1, to + 1), self.not_taken(&actions))
    }
}
