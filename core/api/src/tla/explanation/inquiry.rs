//! What all parts of an explanation share: the evaluator, the limits, and the way to make a reason.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_report::places::location;
use ravel_report::{Claim, Location, Reason, Stretch};
use ravel_tla_reference::{Part, Probe, Value};
use ravel_tla_resolve::{Def, DefKind, ExprId, ExprKind, LocalId, Model, Spec};

use super::entries::Entry;
use super::quote::{self, brief, shown};
use crate::tla::trace::Behavior;

const MOST_REASONS: usize = 300;

/// How many connectives, definitions and quantifiers are looked through, one inside the other.
const DEEPEST: usize = 64;

/// How many parts are looked at in all. Each can take an evaluation.
const MOST_VISITS: usize = 200_000;

pub struct Inquiry<'e, 'a> {
    pub probe: Probe<'e, 'a>,
    pub model: &'a Model,
    pub spec: &'a Spec,
    pub sources: &'a Sources,
    pub behavior: &'e Behavior,
    /// The entries that the reasons read, each with its state.
    pub involved: Vec<(Entry, usize)>,
    /// Whether an action counts as false if its guards show that, with no next state.
    pub by_guards: bool,
    /// Whether the next state is the one that a failed step was making.
    pub attempting: bool,
    pub cut: bool,
    reasons: usize,
    visits: usize,
    depth: usize,
}

impl<'e, 'a> Inquiry<'e, 'a> {
    pub fn new(probe: Probe<'e, 'a>, model: &'a Model, sources: &'a Sources, behavior: &'e Behavior) -> Self {
        Inquiry {
            probe,
            model,
            spec: &model.spec,
            sources,
            behavior,
            involved: Vec::new(),
            by_guards: false,
            attempting: false,
            cut: false,
            reasons: 0,
            visits: 0,
            depth: 0,
        }
    }

    /// Every recursion passes through here. Past a limit it gives the default.
    pub fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= DEEPEST || self.visits >= MOST_VISITS {
            self.cut = true;
            return T::default();
        }
        (self.depth, self.visits) = (self.depth + 1, self.visits + 1);
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Whether there are enough reasons, so that one is left out.
    pub fn is_full(&mut self) -> bool {
        self.cut |= self.reasons >= MOST_REASONS;
        self.reasons >= MOST_REASONS
    }

    pub fn kind(&self, part: &Part) -> &'a ExprKind {
        &self.spec[part.expr].kind
    }

    /// The user's own definition that the part calls.
    pub fn callee(&self, part: &Part) -> Option<&'a Def> {
        let ExprKind::Call(def, _) = self.kind(part) else { return None };
        Some(&self.spec[*def]).filter(|def| def.kind != DefKind::Hidden && !self.sources[def.span.file].built_in)
    }

    /// The operands of an operator of the language or of a built-in module.
    pub fn operands(&self, part: &Part) -> Option<&'a [ExprId]> {
        match self.kind(part) {
            ExprKind::Builtin(_, args) => Some(args),
            ExprKind::Call(def, args) if self.sources[self.spec[*def].span.file].built_in => Some(args),
            _ => None,
        }
    }

    /// The state that follows. The last state of a trace without a loop has none.
    pub fn following(&self, at: usize) -> Option<usize> {
        Some(at + 1).filter(|&next| next < self.behavior.states.len()).or(self.behavior.loop_start)
    }

    /// The part on the step that leaves a state.
    pub fn leaving(&self, part: &Part, at: usize) -> Part {
        self.probe.place(part, Some(at), self.following(at))
    }

    pub fn text(&self, part: &Part) -> String {
        quote::text(self.spec, self.sources, part.expr)
    }

    pub fn location(&self, part: &Part) -> Option<Location> {
        let span = self.spec[part.expr].span;
        (!self.sources[span.file].built_in).then(|| location(self.sources, span))
    }

    pub fn states(&self, part: &Part) -> Option<Stretch> {
        self.probe.position(part).map(|at| stretch(at, at))
    }

    pub fn bindings(&mut self, part: &Part) -> BTreeMap<String, String> {
        let (spec, mut bindings) = (self.spec, BTreeMap::new());
        let (mut waiting, mut own) = (Vec::from([part.expr]), Vec::new());
        while let Some(expr) = waiting.pop() {
            let first = waiting.len();
            spec[expr]
                .kind
                .for_each_child(|child| waiting.extend((!waiting[first..].ends_with(&[child])).then_some(child)));
            let name = match &spec[expr].kind {
                ExprKind::Let(defs, _) => {
                    own.extend_from_slice(defs);
                    waiting.extend(defs.iter().map(|&def| spec[def].body));
                    continue;
                }
                ExprKind::Call(def, _) if own.contains(def) => continue,
                ExprKind::Local(local, args) if args.is_empty() && !spec[*local].primed => &spec[*local].name,
                ExprKind::Call(def, args) if args.is_empty() && spec[*def].local => &spec[*def].name,
                _ => continue,
            };
            // A name that the part binds itself has no value out here.
            if !name.is_empty()
                && !bindings.contains_key(name)
                && let Ok(value) = self.probe.form(&part.beside(expr))
            {
                bindings.insert(name.clone(), shown(&value));
            }
        }
        bindings
    }

    pub fn claim(&mut self, part: &Part, expression: String, value: &Value) -> Claim {
        let alone = self.probe.place(part, self.probe.position(part), None);
        let states = self.states(part).filter(|_| !self.attempting || self.probe.form(&alone).is_ok());
        Claim { expression, value: shown(value), bindings: self.bindings(part), states }
    }

    /// Words about a part, without a claim.
    pub fn remark(&mut self, part: &Part, text: String) -> Reason {
        self.reasons += 1;
        Reason { text, states: self.states(part), location: self.location(part), ..Reason::default() }
    }

    /// That a part has this truth, which the caller has established. `more` goes on with the sentence.
    pub fn reason(&mut self, part: &Part, truth: bool, more: &str) -> Reason {
        let text = self.text(part);
        let remark = self.remark(part, format!("`{}` is {truth}{more}", brief(&text)));
        Reason { claim: Some(self.claim(part, text, &Value::Bool(truth))), ..remark }
    }

    /// As in `p = 1, q = 2`.
    pub fn assignment<'v>(&self, locals: impl Iterator<Item = (LocalId, &'v Value)>) -> String {
        let each = locals.map(|(local, value)| format!("`{} = {}`", self.spec[local].name, shown(value)));
        each.collect::<Vec<_>>().join(", ")
    }
}

/// From indices to the numbers that people read.
pub fn stretch(first: usize, last: usize) -> Stretch {
    Stretch { first: first as u32 + 1, last: last as u32 + 1 }
}

pub fn drop_repeated_states(reasons: &mut [Reason], above: Option<Stretch>) {
    for reason in reasons {
        drop_repeated_states(&mut reason.because, reason.states.or(above));
        reason.states.take_if(|states| Some(*states) == above);
    }
}
