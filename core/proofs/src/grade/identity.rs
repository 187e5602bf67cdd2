//! Whether a submission still states the task. The text outside the regions must be the same, and must also parse the
//! same: what stands in a region can comment it out, cut it off or continue it.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_resolve::proofs::{Development, Hypothesis};
use ravel_tla_resolve::{ExprId, ExprKind};
use ravel_tla_syntax::ast::{Module, Unit, UnitKind};
use ravel_tla_syntax::walk::Walker;

use super::document::Document;
use super::{Cause, Finding, Mode, contents, rejections};

pub fn review(task: &Document, submitted: &Document, mode: Mode) -> Vec<Finding> {
    if let Some(finding) = changed_text(task, submitted, mode) {
        return vec![finding];
    }
    let errors = rejections(&submitted.sources, &submitted.diagnostics);
    if !errors.is_empty() {
        return errors;
    }
    let parts = |it: &Document| (it.tree.modules.len(), it.tree.configs.len());
    let whole = |root: &&Module| root.span.end > submitted.proof.end && parts(task) == parts(submitted);
    let (Some(original), Some(root)) = (task.root(), submitted.root().filter(whole)) else {
        let at = submitted.root().map_or(0, |root| root.span.end.saturating_sub(1));
        let line = submitted.text().as_bytes()[..at as usize].iter().rposition(|&byte| byte == b'\n');
        let at = line.map_or(0, |at| at as u32 + 1);
        return vec![submitted.finding(Cause::ModuleBoundary, "the module does not end where the task's does", at)];
    };

    let mut findings = Vec::new();
    let lemmas = submitted.lemmas(mode).unwrap_or_default();
    for unit in &root.units {
        if submitted.proof.contains(&unit.span.start) {
            let message = "the proof region may hold only the proof of the theorem";
            findings.push(submitted.finding(Cause::DeclarationInProof, message, unit.span.start));
        } else if lemmas.contains(&unit.span.start) {
            findings.extend(contents::of_helper(submitted, unit));
            if unit.span.end > lemmas.end {
                let message = "this goes on past the end of the helper region";
                findings.push(submitted.finding(Cause::ChangedMeaning, message, unit.span.start));
            }
        }
    }
    let extends = |module: &Module| module.extends.iter().map(|name| name.text.clone()).collect::<Vec<_>>();
    let (before, after) = (fixed_units(task, original, mode), fixed_units(submitted, root, mode));
    let same = before.iter().zip(&after).take_while(|(before, after)| before.1 == after.1).count();
    match submitted.goal() {
        Some(goal) if same == before.len().max(after.len()) && extends(original) == extends(root) => {
            findings.extend(contents::inside(submitted, goal, &submitted.proof));
        }
        _ => {
            let at = after.get(same).map_or(submitted.proof.start, |unit| unit.0);
            let message = "text in a region continues, hides or swallows what the task states";
            findings.push(submitted.finding(Cause::ChangedMeaning, message, at));
        }
    }
    findings
}

/// A part of a region that one of the task's statements has come to depend on. Nearly every name that is in use is
/// refused by the resolver, but not the `I` of an `I!Op` that came in through an INSTANCE.
pub fn captured(development: &Development, submitted: &Document, mode: Mode) -> Option<Finding> {
    let (spec, lemmas) = (&development.spec, submitted.lemmas(mode)?);
    let is_added = |span: Span| span.file == development.root.span.file && lemmas.contains(&span.start);
    let stated = development.proofs.stated.iter().filter(|&(_, &at)| !is_added(development.proofs.statements[at].span));
    let mut waiting: Vec<ExprId> = stated.map(|(&expr, _)| expr).collect();
    waiting.sort();
    let mut seen = BTreeSet::new();
    while let Some(expr) = waiting.pop() {
        if is_added(spec[expr].span) {
            let message = "this takes the place of something that the task's statement names";
            return Some(submitted.finding(Cause::ChangedMeaning, message, spec[expr].span.start));
        }
        if !seen.insert(expr) {
            continue;
        }
        spec[expr].kind.for_each_child(|child| waiting.push(child));
        if let ExprKind::Call(def, _) = spec[expr].kind {
            waiting.push(spec[def].body);
        }
        if let Some(sequent) = development.proofs.sequents.get(&expr) {
            waiting.push(sequent.goal);
            waiting.extend(sequent.hypotheses.iter().filter_map(|hypothesis| match *hypothesis {
                Hypothesis::New(_, set) => set,
                Hypothesis::Fact(fact) => Some(fact),
            }));
        }
    }
    None
}

/// The first difference outside the regions.
fn changed_text(task: &Document, submitted: &Document, mode: Mode) -> Option<Finding> {
    if task.helpers.is_some() != submitted.helpers.is_some() {
        let has = if task.helpers.is_some() { "the markers of the helper region are gone" } else { NO_HELPERS };
        return Some(Finding::new(Cause::Markers, has, None));
    }
    let mut pairs = fixed_text(task, mode).into_iter().zip(fixed_text(submitted, mode));
    let ((_, before), (start, after)) = pairs.find(|(before, after)| before.1 != after.1)?;
    let same: usize = before.chars().zip(after.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
    let message = match mode {
        Mode::FromScratch => "the text differs from the task's here, outside the two regions",
        Mode::Completion => "the text differs from the task's here, outside the proof region",
    };
    Some(submitted.finding(Cause::OutsideRegions, message, start + same as u32))
}

const NO_HELPERS: &str = "the task has no helper region";

/// The stretches around the regions, each with its start.
fn fixed_text(document: &Document, mode: Mode) -> Vec<(u32, &str)> {
    let (text, mut start, mut stretches) = (document.text(), 0, Vec::new());
    for region in document.lemmas(mode).iter().chain([&document.proof]) {
        stretches.push((start, &text[start as usize..region.start as usize]));
        start = region.end;
    }
    stretches.push((start, text[start as usize..].trim_end_matches('\n')));
    stretches
}

/// The units that start outside the regions, each with its start, and without its places or the goal's proof.
fn fixed_units(document: &Document, root: &Module, mode: Mode) -> Vec<(u32, Unit)> {
    let (lemmas, goal) = (document.lemmas(mode).unwrap_or_default(), document.goal().map(|goal| goal.span));
    let is_fixed = |unit: &&Unit| !lemmas.contains(&unit.span.start) && !document.proof.contains(&unit.span.start);
    let bare = |unit: &Unit| {
        let mut bare = unit.clone();
        if let (UnitKind::Theorem { proof, .. }, true) = (&mut bare.kind, goal == Some(unit.span)) {
            *proof = None;
        }
        Walker { span: &mut |span| *span = Span::default(), expr: &mut |_| {} }.unit(&mut bare);
        (unit.span.start, bare)
    };
    root.units.iter().filter(is_fixed).map(bare).collect()
}
