//! What a spec does, whatever its properties say: which actions take a step, and which variables change.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Host, Sources, Step};
use ravel_report::{CheckRequest, Report, Stats, Verdict, ViolationKind};
use ravel_tla_resolve::{Builtin, ExprId, ExprKind, Model, Named, load_with};

use super::likeness::children;
use super::steps::Builder;
use crate::tla::{Check, input};

/// What happens in a spec, whatever its properties say.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// Whether every state was seen. If not, more may happen than is said here.
    pub complete: bool,
    /// The counts of the search.
    pub stats: Stats,
    /// How many states a constraint cut off.
    pub cut: u64,
    /// Each action, and whether it takes a step that changes something.
    pub actions: BTreeMap<String, bool>,
    /// The variables that change in a step that breaks no property. One that only flags a failure is not among them.
    pub changing: BTreeSet<String>,
    /// Whether each of the conditions that were asked about is true of some state.
    pub reached: Vec<bool>,
}

impl Check {
    pub(super) fn run_to_end(&mut self) -> Report {
        loop {
            if let Step::Done(report) = self.run(Budget { seconds: f64::INFINITY }) {
                return report;
            }
        }
    }
}

/// Leaves a model that asks for nothing.
pub(super) fn strip(model: &mut Model) {
    let safety = [&mut model.invariants, &mut model.initial_properties, &mut model.action_properties];
    let others = [&mut model.temporal_properties, &mut model.postconditions, &mut model.possible];
    safety.into_iter().chain(others).for_each(Vec::clear);
    (model.check_deadlock, model.alias) = (false, None);
}

/// Searches the spec, within the request's limits. `conditions` are state predicates. `None` if it does not load.
pub fn activity(request: &CheckRequest, host: &Arc<dyn Host>, conditions: &[String]) -> Option<Activity> {
    match search(request, host, conditions, false)? {
        (_, Verdict::Error) => search(request, host, conditions, true).map(|found| found.0),
        (activity, _) => Some(activity),
    }
}

fn search(
    request: &CheckRequest,
    host: &Arc<dyn Host>,
    conditions: &[String],
    as_text: bool,
) -> Option<(Activity, Verdict)> {
    let (mut check, mut sources) = (Check::new(request.clone(), host.clone()), Sources::default());
    let tuple = format!("<<{}>>", conditions.join(", "));
    let (mut model, tuple) = load_with(&**host, &mut sources, &input(request), &tuple, &mut Vec::new())?;
    let conditions = children(&model.spec, tuple.ok()?.expr);
    watch(&mut model, &conditions, as_text)?;
    (check.model, check.sources) = (Some(model), sources);

    let report = check.run_to_end();
    let (spec, totals) =
        (&check.model.as_ref()?.spec, check.checker.as_ref().map(|it| it.totals()).unwrap_or_default());
    let mut actions = BTreeMap::new();
    for &(def, _, steps) in &totals.actions {
        *actions.entry(spec[def].name.clone()).or_default() |= steps > 0;
    }
    let seen = |at: usize| totals.witnessed.get(at).is_some_and(|&count| count > 0);
    let changing = spec.variables.iter().enumerate().filter(|(at, _)| seen(conditions.len() + at));
    // That something was never seen is reported as a failed postcondition.
    let is_unseen = report.violation.as_ref().is_some_and(|it| it.kind == ViolationKind::Postcondition);
    let activity = Activity {
        complete: report.verdict == Verdict::Holds || is_unseen,
        stats: report.stats,
        cut: report.scope.cut_by_constraints,
        actions,
        changing: changing.map(|(_, variable)| variable.name.clone()).collect(),
        reached: (0..conditions.len()).map(seen).collect(),
    };
    Some((activity, report.verdict))
}

/// Replaces the model's questions by these: whether each condition is met, and then whether each variable changes.
fn watch(model: &mut Model, conditions: &[ExprId], as_text: bool) -> Option<()> {
    let next = model.behavior.as_ref()?.next.clone();
    for expr in &mut model.spec.exprs {
        if matches!(expr.kind, ExprKind::Builtin(Builtin::Assert, _)) {
            expr.kind = ExprKind::Bool(true);
        }
    }
    let mut builder = Builder { spec: &mut model.spec, place: next.expr };
    let mut sound: Vec<_> = model.invariants.iter().map(|invariant| invariant.expr).collect();
    sound.extend(model.invariants.iter().map(|invariant| builder.apply(Builtin::Prime, [invariant.expr])));
    sound.extend(model.action_properties.iter().map(|property| property.expr));
    let changes = builder.changes(as_text);
    let moving = builder.moving(next.expr, &changes, &[]);
    let changes = changes.into_iter().map(|change| builder.apply(Builtin::And, [&[change], &sound[..]].concat()));
    let watched = conditions.iter().copied().chain(changes).map(|expr| Named { expr, ..next.clone() }).collect();
    strip(model);
    model.possible = watched;
    model.behavior.as_mut()?.next.expr = moving;
    Some(())
}
