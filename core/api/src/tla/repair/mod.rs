//! Whether a changed spec is a repair: it claims what the original did, and does not hold merely by doing less.
//!
//! The two versions are read with one request, each from a host of its own.

mod activity;
mod claims;
mod likeness;
mod steps;
mod text;

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, Sources};
use ravel_report::{CheckRequest, Report, Verdict};
use ravel_tla_resolve::{Builtin, ExprKind, Model, Named, load};

pub use self::activity::{Activity, activity};
use self::likeness::Versions;
use self::steps::{Builder, choices};
pub use self::text::{Translated, algorithm_tokens, clean, modules, stores_translation, translated};
pub use super::analysis::bracket;
use super::{Check, input};

/// Where a search stops that need not end: that of the faulty spec, and one without its VIEW and SYMMETRY.
pub const SURVEYED_STATES: u64 = 1_000_000;

/// What the user allows a repair beyond the rules.
#[derive(Clone, Debug, Default)]
pub struct Leeway {
    /// To assume other fairness.
    pub fairness: bool,
    /// To answer a deadlock with a step that changes nothing.
    pub idling: bool,
    /// The actions that may cease to be taken, and the variables that may cease to change.
    pub dropped: Vec<String>,
}

/// One reason why a change is no repair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    /// A kebab-case name for the kind of reason.
    pub code: &'static str,
    /// The reason, in words.
    pub message: String,
}

/// What is to be said of a changed spec.
#[derive(Clone, Debug, Default)]
pub struct Review {
    /// Why the change is no repair.
    pub objections: Vec<Objection>,
    /// What the user should know before accepting it.
    pub notes: Vec<String>,
}

impl Review {
    fn object(&mut self, code: &'static str, message: String) {
        let objection = Objection { code, message };
        if !self.objections.contains(&objection) {
            self.objections.push(objection);
        }
    }
}

/// The spec before its repair.
pub struct Original {
    request: CheckRequest,
    leeway: Leeway,
    model: Model,
    activity: Activity,
}

fn model(request: &CheckRequest, host: &Arc<dyn Host>) -> Option<Model> {
    load(&**host, &mut Sources::default(), &input(request), &mut Vec::new())
}

fn bounded(request: &CheckRequest) -> CheckRequest {
    let mut request = request.clone();
    request.max_states = Some(SURVEYED_STATES);
    request
}

impl Original {
    /// Searches the spec beyond its violations. `None` if it does not load, or has no behaviour.
    pub fn new(request: &CheckRequest, host: &Arc<dyn Host>, leeway: Leeway) -> Option<Original> {
        let activity = activity(&bounded(request), host, &[])?;
        Some(Original { request: request.clone(), leeway, model: model(request, host)?, activity })
    }

    /// The names that [`Leeway::dropped`] can have.
    pub fn droppable(&self) -> impl Iterator<Item = &String> {
        self.activity.actions.keys().chain(self.model.spec.variables.iter().map(|variable| &variable.name))
    }

    /// What can be seen without evaluating anything. `None` if the new version does not load.
    pub fn compare(&self, host: &Arc<dyn Host>) -> Option<Review> {
        Some(claims::compare(&self.model, &model(&self.request, host)?, &self.leeway))
    }

    /// The whole review, for a new version that holds. It searches up to four times.
    pub fn review(&self, host: &Arc<dyn Host>) -> Review {
        let Some((new, activity)) = model(&self.request, host).zip(activity(&self.request, host, &[])) else {
            let mut review = Review::default();
            review.object("unconfirmed-repair", "it has no behaviour that could be compared".into());
            return review;
        };
        let mut review = claims::compare(&self.model, &new, &self.leeway);
        if activity.complete && activity.stats.distinct == 0 {
            review.object("vacuous-repair", "there is no initial state".into());
            return review;
        }
        self.compare_activity(&new, &activity, &mut review);
        for look in [Self::look_for_idling, Self::look_for_fair_behavior, Self::look_without_reductions] {
            if review.objections.is_empty() {
                look(self, &new, host, &mut review);
            }
        }
        review
    }

    fn compare_activity(&self, new: &Model, after: &Activity, review: &mut Review) {
        let (before, versions) = (&self.activity, Versions { old: &self.model.spec, new: &new.spec });
        let body = |model: &Model, name: &str| {
            choices(model).defs.into_iter().map(|def| &model.spec[def]).find(|def| def.name == name).map(|def| def.body)
        };
        let is_untouched =
            |name| body(&self.model, name).zip(body(new, name)).is_some_and(|(a, b)| versions.same_step(a, b));
        // If the original's search was cut short, an action that it did not see may still have had steps.
        let is_whole = before.complete && before.stats.distinct > 0;
        let actions = before.actions.iter().filter(|&(name, &taken)| taken || !is_whole && !is_untouched(name));
        let actions = actions.filter_map(|(name, _)| match after.actions.get(name) {
            Some(true) => None,
            Some(false) => Some((name, format!("the action {name} no longer takes a step that changes anything"))),
            None => Some((name, format!("the action {name} is gone"))),
        });
        let variables = before.changing.difference(&after.changing);
        for (name, loss) in
            actions.chain(variables.map(|name| (name, format!("the variable {name} no longer changes"))))
        {
            match (self.leeway.dropped.contains(name), after.complete) {
                (true, _) => review.notes.push(loss),
                (false, true) => review.object("vacuous-repair", loss),
                (false, false) => {
                    review.object("unconfirmed-repair", format!("the search ended before it saw {name} at work"));
                }
            }
        }
        if before.complete && before.cut == 0 && after.cut > 0 {
            review.object("vacuous-repair", "a constraint now cuts states off, and did not before".into());
        }
        if after.stats.initial < before.stats.initial {
            let (before, after) = (before.stats.initial, after.stats.initial);
            review.notes.push(format!("the number of initial states went from {before} to {after}"));
        }
        if before.complete && after.complete {
            let (before, after) = (before.stats.distinct, after.stats.distinct);
            review.notes.push(format!("the number of reachable states went from {before} to {after}"));
        }
    }

    fn check(&self, request: CheckRequest, host: &Arc<dyn Host>, change: impl FnOnce(&mut Model)) -> Report {
        let mut check = Check::new(request, host.clone());
        if let Some(model) = &mut check.model {
            change(model);
        }
        check.run_to_end()
    }

    /// `\/ UNCHANGED vars` ends every deadlock, and mends none.
    fn look_for_idling(&self, new: &Model, host: &Arc<dyn Host>, review: &mut Review) {
        if !new.check_deadlock || self.request.no_deadlock {
            return;
        }
        let search = |as_text| {
            self.check(self.request.clone(), host, |model| {
                let (versions, known) =
                    (Versions { old: &self.model.spec, new: &model.spec }, choices(&self.model).leaves);
                let mut exempt = choices(model).leaves;
                exempt.retain(|&leaf| known.iter().any(|&known| versions.same_step(known, leaf)));
                activity::strip(model);
                model.check_deadlock = true;
                if let Some(behavior) = &mut model.behavior {
                    let mut builder = Builder { spec: &mut model.spec, place: behavior.next.expr };
                    let changes = builder.changes(as_text);
                    behavior.next.expr = builder.moving(behavior.next.expr, &changes, &exempt);
                }
            })
        };
        let message = "in some state the only step is a new one that changes nothing";
        match Some(search(false).verdict).filter(|&it| it != Verdict::Error).unwrap_or_else(|| search(true).verdict) {
            Verdict::Holds => {}
            Verdict::Violated if self.leeway.idling => review.notes.push(message.into()),
            Verdict::Violated => review.object("hidden-deadlock", message.into()),
            _ => review.object("unconfirmed-repair", "the search for a hidden deadlock did not end".into()),
        }
    }

    /// If no behaviour is fair, every temporal property holds, and so does `<>FALSE`.
    fn look_for_fair_behavior(&self, new: &Model, host: &Arc<dyn Host>, review: &mut Review) {
        if new.temporal_properties.is_empty() || new.behavior.iter().all(|behavior| behavior.fairness.is_empty()) {
            return;
        }
        let report = self.check(self.request.clone(), host, |model| {
            let Some(property) = model.temporal_properties.first().cloned() else { return };
            let mut builder = Builder { spec: &mut model.spec, place: property.expr };
            let never = builder.add(ExprKind::Bool(false));
            let expr = builder.apply(Builtin::Eventually, [never]);
            activity::strip(model);
            model.temporal_properties.push(Named { expr, ..property });
        });
        match report.verdict {
            Verdict::Violated => {}
            Verdict::Holds => review.object("vacuous-repair", "no behaviour satisfies its fairness".into()),
            _ => review.object("unconfirmed-repair", "the search for a fair behaviour did not end".into()),
        }
    }

    /// A VIEW or a SYMMETRY that suited the original may hide a violation of the new version.
    fn look_without_reductions(&self, new: &Model, host: &Arc<dyn Host>, review: &mut Review) {
        if new.view.is_none() && new.symmetry.is_none() {
            return;
        }
        match self.check(bounded(&self.request), host, |model| (model.view, model.symmetry) = (None, None)).verdict {
            Verdict::Holds => {}
            Verdict::Unknown => review.notes.push("the verdict rests on VIEW or SYMMETRY still being sound".into()),
            _ => review.object("hidden-violation", "it holds only because of the VIEW or the SYMMETRY".into()),
        }
    }
}
