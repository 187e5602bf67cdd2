//! What a spec claims and assumes has to be the same after a repair. No search is needed to see that.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::mem::discriminant;

use ravel_tla_resolve::{Builtin, DefId, DefKind, Effect, ExprId, ExprKind, Model, Named, Native, Spec};

use super::likeness::{Versions, children, lists_variables, pairwise};
use super::steps::{choices, reach};
use super::{Leeway, Review};

pub fn compare(old: &Model, new: &Model, leeway: &Leeway) -> Review {
    let (mut review, versions) = (Review::default(), Versions { old: &old.spec, new: &new.spec });
    for ((kind, before), (_, after)) in formulas(old).into_iter().zip(formulas(new)) {
        let code = if kind == "assumption" { "changed-assumption" } else { "changed-property" };
        if before.len() != after.len() {
            let (before, after) = (before.len(), after.len());
            review.object(code, format!("the number of formulas of the kind `{kind}` went from {before} to {after}"));
            continue;
        }
        for (before, after) in before.iter().zip(after) {
            let formula =
                if before.name.is_empty() { "an ASSUME".into() } else { format!("the {kind} {}", before.name) };
            match versions
                .compare(before.expr, after.expr, &|_, _| false)
                .map_err(|def| def.map(|it| &old.spec[it].name))
            {
                Ok(()) => {}
                Err(Some(name)) if *name != before.name => {
                    review.object(code, format!("{name} has changed, and {formula} depends on it"));
                }
                Err(_) => review.object(code, format!("{formula} has changed")),
            }
        }
    }
    if (old.check_deadlock, old.behavior.is_some(), &old.name)
        != (new.check_deadlock, new.behavior.is_some(), &new.name)
    {
        review.object("changed-property", "the configuration no longer asks the same".into());
    }
    constants(old, new, &mut review);
    variables(old, new, &mut review);
    assertions(old, new, &mut review);
    fairness(old, new, leeway, &mut review);
    let known = outside_operators(old);
    if outside_operators(new).iter().any(|native| !known.contains(native)) {
        let message = "it newly uses an operator that draws at random, asks about the search or reads from outside";
        review.object("new-effect", message.into());
    }
    review
}

fn formulas(model: &Model) -> [(&'static str, &[Named]); 11] {
    [
        ("invariant", &model.invariants),
        ("initial property", &model.initial_properties),
        ("action property", &model.action_properties),
        ("temporal property", &model.temporal_properties),
        ("postcondition", &model.postconditions),
        ("_POSSIBLE predicate", &model.possible),
        ("constraint", &model.constraints),
        ("action constraint", &model.action_constraints),
        ("view", model.view.as_slice()),
        ("symmetry", model.symmetry.as_slice()),
        ("assumption", &model.assumptions),
    ]
}

/// `N <- Three` in the configuration makes `Three` part of it.
fn constants(old: &Model, new: &Model, review: &mut Review) {
    let versions = Versions { old: &old.spec, new: &new.spec };
    let is_given =
        |name: &str| old.constants.iter().any(|(given, _)| given.rsplit('!').next() == name.rsplit('!').next());
    for before in old.spec.defs.iter().filter(|def| def.kind == DefKind::Constant || !def.local && is_given(&def.name))
    {
        let mut namesakes = new.spec.defs.iter().filter(|def| def.name == before.name && !def.local);
        if !namesakes.any(|after| versions.same(before.body, after.body)) {
            review.object("changed-assumption", format!("the value that {} is given has changed", before.name));
        }
    }
}

fn variables(old: &Model, new: &Model, review: &mut Review) {
    let is_known = |name: &String| old.spec.variables.iter().any(|variable| variable.name == *name);
    if let Some((view, added)) = old.view.as_ref().zip(new.spec.variables.iter().find(|it| !is_known(&it.name))) {
        let message = format!("the view {} would hide the new variable {} from the search", view.name, added.name);
        review.object("changed-property", message);
    }
}

fn behavior(model: &Model) -> Vec<ExprId> {
    let parts =
        model.behavior.iter().flat_map(|it| [it.init.expr, it.next.expr].into_iter().chain(it.fairness.clone()));
    parts.collect()
}

fn outside_operators(model: &Model) -> BTreeSet<Native> {
    use Native::{CountLines, Deserialize, Environment, ReadCsv, ReadJson, ReadJsonLines};
    let roots = behavior(model).into_iter().chain(model.alias.iter().map(|alias| alias.expr)).collect();
    let natives = reach(&model.spec, roots).into_iter().filter_map(|expr| match model.spec[expr].kind {
        ExprKind::Builtin(Builtin::Native(native), _) => Some(native),
        _ => None,
    });
    let reads = |it: &Native| matches!(it, CountLines | Deserialize | Environment | ReadCsv | ReadJson | ReadJsonLines);
    natives.filter(|native| native.effect() != Effect::None || reads(native)).collect()
}

/// An `Assert` of the behaviour.
struct Assertion {
    owner: String,
    condition: ExprId,
    /// Each expression around it that may skip it, with the index of the part in which it stands.
    around: Vec<(ExprId, usize)>,
}

fn find_assertions(model: &Model) -> Vec<Assertion> {
    let (spec, mut found, mut seen) = (&model.spec, Vec::new(), BTreeSet::new());
    let mut waiting: Vec<_> = behavior(model).into_iter().map(|root| (root, None::<DefId>, Vec::new())).collect();
    while let Some((expr, owner, around)) = waiting.pop() {
        if !seen.insert(expr) {
            continue;
        }
        if let ExprKind::Call(def, args) = &spec[expr].kind {
            if let (ExprKind::Builtin(Builtin::Assert, _), [.., condition, _]) = (&spec[spec[*def].body].kind, &**args)
            {
                let owner = owner.map_or(model.name.clone(), |owner| spec[owner].name.clone());
                found.push(Assertion { owner, condition: *condition, around: around.clone() });
            } else if spec[*def].local {
                waiting.push((spec[*def].body, owner, around.clone()));
            } else {
                waiting.push((spec[*def].body, Some(*def), vec![]));
            }
        }
        let may_skip = !matches!(spec[expr].kind, ExprKind::Builtin(Builtin::And, _) | ExprKind::Let(..));
        for (at, child) in children(spec, expr).into_iter().enumerate() {
            waiting.push((child, owner, around.iter().copied().chain(may_skip.then_some((expr, at))).collect()));
        }
    }
    found
}

/// The parts of an expression that decide whether its other parts are evaluated.
fn deciders(spec: &Spec, expr: ExprId) -> Vec<ExprId> {
    match &spec[expr].kind {
        ExprKind::If(condition, ..) => vec![*condition],
        ExprKind::Case { arms, .. } => arms.iter().map(|arm| arm.0).collect(),
        ExprKind::Builtin(Builtin::Implies, args) => vec![args[0]],
        kind => kind.binder().into_iter().flat_map(|it| it.0).filter_map(|bound| bound.set).collect(),
    }
}

fn assertions(old: &Model, new: &Model, review: &mut Review) {
    let (versions, kept) = (Versions { old: &old.spec, new: &new.spec }, find_assertions(new));
    let same_place = |&(before, at): &(ExprId, usize), &(after, other): &(ExprId, usize)| {
        let (kinds, parts) = ((&old.spec[before].kind, &new.spec[after].kind), children(&old.spec, before).len());
        (discriminant(kinds.0), at, parts) == (discriminant(kinds.1), other, children(&new.spec, after).len())
            && pairwise(&deciders(&old.spec, before), &deciders(&new.spec, after), |&old, &new| versions.same(old, new))
    };
    for before in find_assertions(old) {
        let is_kept = |after: &Assertion| {
            before.owner == after.owner
                && versions.same(before.condition, after.condition)
                && pairwise(&before.around, &after.around, same_place)
        };
        if !kept.iter().any(is_kept) {
            let message =
                format!("an assertion in {} is gone or has changed, or the conditions around it have", before.owner);
            review.object("changed-property", message);
        }
    }
}

fn called(spec: &Spec, def: DefId) -> BTreeSet<&String> {
    let callee = |expr: ExprId| if let ExprKind::Call(def, _) = spec[expr].kind { Some(&spec[def].name) } else { None };
    reach(spec, vec![spec[def].body]).into_iter().filter_map(callee).collect()
}

/// Less fairness only adds behaviours. The actions that it names are the ones under repair, and so may differ.
fn fairness(old: &Model, new: &Model, leeway: &Leeway, review: &mut Review) {
    let Some((before, after)) = old.behavior.as_ref().zip(new.behavior.as_ref()) else { return };
    let (versions, actions) = (Versions { old: &old.spec, new: &new.spec }, choices(new).defs);
    let old_actions: BTreeSet<_> = choices(old).defs.into_iter().map(|def| &old.spec[def].name).collect();
    // An action that is moved under a fair one would become fair with it.
    let takes_in_others = |before, after| {
        let known = called(&old.spec, before);
        called(&new.spec, after).iter().any(|name| old_actions.contains(name) && !known.contains(name))
    };
    let may_differ = |before, after| {
        actions.contains(&after) && !takes_in_others(before, after)
            || lists_variables(&old.spec, before) && lists_variables(&new.spec, after)
    };
    let is_known = |&after: &ExprId| before.fairness.iter().any(|&it| versions.compare(it, after, &may_differ).is_ok());
    if after.fairness.iter().all(is_known) {
        return;
    }
    if leeway.fairness {
        review.notes.push("the repair assumes other fairness than the spec did".into());
    } else {
        review.object("changed-fairness", "it assumes fairness that the spec did not".into());
    }
}
