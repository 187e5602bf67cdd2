//! Conflicts. It is an error if no value of an operand's type fits. If only some do not, a test that inference does not
//! follow may keep them away, so that is a warning.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Severity};
use ravel_tla_resolve::{Builtin, DefKind, ExprId, ExprKind, StringId};

use super::blame::Blame;
use super::{Flow, Pass};
use crate::export::Exporter;
use crate::lattice::{Clash, Kinds, Lattice, Ty};
use crate::limits;

/// The most characters of an expression, and of a type, that a message has.
const QUOTED: usize = 40;
const SPELT: usize = 200;

/// To word a conflict takes about so long, and each call of an operator may find the same one again.
const STEPS_PER_CONFLICT: usize = 500;

const ONE_KIND: &str =
    "keep to one kind of value; for a missing one use a model value, which can be compared with anything";

/// An expression with its type.
pub type Operand = (ExprId, Ty);

struct Conflict {
    is_error: bool,
    code: &'static str,
    at: ExprId,
    message: String,
    hint: String,
}

fn shortened(text: &str, most: usize) -> String {
    ravel_base::words::shortened(text, most, "...")
}

fn wanted(kinds: Kinds) -> &'static str {
    match kinds {
        Kinds::BOOL => "a boolean",
        Kinds::INT => "an integer",
        Kinds::STR => "a string",
        Kinds::SET => "a set",
        Kinds::FUNCTION => "a function or a record",
        _ => "a sequence",
    }
}

fn advice(kinds: Kinds, found: Kinds) -> &'static str {
    match (kinds, found) {
        _ if found.is_empty() => "a model value can only be compared; use a value of the kind that is needed",
        (Kinds::BOOL, _) => "write a condition, such as a comparison",
        (Kinds::INT, Kinds::SET) => "`Cardinality` counts a set, and `\\cup` and `\\` add and remove elements",
        (Kinds::INT, Kinds::SEQ) => "`Len` counts a sequence, and `s[i]` is one of its items",
        (Kinds::SET, Kinds::INT) => {
            "write `{n}` for the set of one number, or `1..n` for a range; a record is `[a |-> n]`"
        }
        (Kinds::SET, _) if (found & Kinds::FUNCTION).is_empty() => {
            "write `{e}` for the set of one element; a record is `[a |-> e]`"
        }
        (Kinds::SET, _) => "write `{e}` for the set of one element, or `DOMAIN f` for the keys of a function",
        (_, Kinds::SET) => "a set has no order and no keys; pick an element with `\\E` or `CHOOSE`",
        _ => "change this use, or the value that reaches it",
    }
}

impl Flow<'_> {
    pub fn text(&self, ty: Ty) -> String {
        shortened(
            &Exporter { lattice: &self.lattice, names: &self.names, spec: self.spec }.export(ty).to_string(),
            SPELT,
        )
    }

    fn quoted(&self, expr: ExprId) -> String {
        match self.spec[expr].span {
            span if self.is_built_in(span) => "a value that this operator uses".into(),
            span => {
                let words: Vec<_> = self.sources.text(span).split_whitespace().take(QUOTED).collect();
                format!("`{}`", shortened(&words.join(" "), QUOTED))
            }
        }
    }

    fn is_checking(&self) -> bool {
        self.pass == Pass::Check && self.conflicts.len() < limits::CONFLICTS
    }

    fn report(&mut self, conflict: Conflict, blames: impl IntoIterator<Item = Blame>) {
        self.lattice.steps += STEPS_PER_CONFLICT;
        let Conflict { is_error, code, at, message, hint } = conflict;
        let at = match self.site {
            _ if !self.is_built_in(self.spec[at].span) => at,
            Some(site) if is_error => site,
            _ => return,
        };
        let span = self.spec[at].span;
        let severity = if is_error && !self.is_lenient { Severity::Error } else { Severity::Warning };
        let mut diagnostic =
            Diagnostic { severity, ..Diagnostic::error(Phase::Semantic, code, span, message).hint(hint) };
        for blame in blames {
            if diagnostic.notes.iter().all(|note| note.span != blame.span) {
                diagnostic = diagnostic.note(blame.span, blame.message);
            }
        }
        if self.conflicts.get(&span).is_none_or(|known| diagnostic.is_error() && !known.is_error()) {
            self.conflicts.insert(span, diagnostic);
        }
    }

    /// Whether the type has only model values, and they do not just stand for a value that is still missing.
    fn is_symbol(&self, expr: ExprId, ty: Ty) -> bool {
        let (node, spec) = (&self.lattice[ty], self.spec);
        let is_constant = matches!(spec[expr].kind, ExprKind::Call(def, _) if spec[def].kind == DefKind::Constant);
        !node.is_vague()
            && self.lattice.kinds(ty).is_empty()
            && node.models.iter().any(|&value| is_constant || self.names.has(value))
    }

    /// Evaluation fails unless the operand `expr`, of type `ty`, is one of `kinds`.
    pub fn need(&mut self, kinds: Kinds, expr: ExprId, ty: Ty) {
        let node = &self.lattice[ty];
        // A function with any keys may be empty, and so a sequence.
        let found = if node.map.is_some() { self.lattice.kinds(ty) | Kinds::SEQ } else { self.lattice.kinds(ty) };
        self.must_fail |= !node.is_vague() && (found & kinds).is_empty();
        self.check_kind(kinds, expr, ty);
    }

    pub fn check_kind(&mut self, kinds: Kinds, expr: ExprId, ty: Ty) {
        if self.is_checking() {
            self.learn(ty, kinds);
            let found = self.lattice.kinds(ty);
            if !(found & !kinds).is_empty() || found.is_empty() && self.is_symbol(expr, ty) {
                self.wrong_type(kinds, expr, ty);
            }
        }
    }

    #[inline(never)]
    fn wrong_type(&mut self, kinds: Kinds, at: ExprId, ty: Ty) {
        let found = self.lattice.kinds(ty);
        let is_error = (found & kinds).is_empty();
        let blame = self.blame(at, &|lattice, ty| {
            !(lattice.kinds(ty) & !kinds).is_empty() || found.is_empty() && !lattice[ty].models.is_empty()
        });
        let message =
            format!("{} has the type {}, but {} is needed here", self.quoted(at), self.text(ty), wanted(kinds));
        let hint = if is_error { advice(kinds, found) } else { "make sure that only values of that kind get here" };
        self.report(Conflict { is_error, code: "wrong-type", at, message, hint: hint.into() }, blame);
    }

    /// For the operand of `UNION`.
    pub fn need_sets(&mut self, at: ExprId, element: Ty) {
        let found = self.lattice.kinds(element);
        if self.is_checking() && !found.is_empty() && (found & Kinds::SET).is_empty() {
            self.wrong_elements(at, element, "sets", "`UNION` takes a set of sets, and `\\cup` joins two");
        }
    }

    /// For the set of a bound such as `<<a, b>> \in S`.
    pub fn need_tuples(&mut self, at: ExprId, element: Ty, length: usize) {
        let (node, found) = (&self.lattice[element], self.lattice.kinds(element));
        let fits = node.list.is_some() || node.map.is_some() || node.tuples.iter().any(|items| items.len() == length);
        if self.is_checking() && !found.is_empty() && !fits {
            let hint = "bind one name, or as many as the tuples have items";
            self.wrong_elements(at, element, &format!("tuples of length {length}"), hint);
        }
    }

    #[inline(never)]
    fn wrong_elements(&mut self, at: ExprId, element: Ty, wanted: &str, hint: &str) {
        let blame = self.blame(at, &|lattice, ty| lattice.elements(ty).element != Ty::NOTHING);
        let (set, element) = (self.quoted(at), self.text(element));
        let message = format!("the elements of {set} have the type {element}, but {wanted} are needed here");
        self.report(Conflict { is_error: true, code: "wrong-type", at, message, hint: hint.into() }, blame);
    }

    /// For `=`, and for `\in`, `\subseteq`, `\cap` and `\`, which compare elements.
    #[inline(never)]
    pub fn check_relation(&mut self, at: ExprId, op: Builtin, [left, right]: [Operand; 2]) {
        if !self.is_checking() {
            return;
        } else if op == Builtin::SubsetEq {
            self.need(Kinds::SET, left.0, left.1);
        }
        let opened = [!matches!(op, Builtin::Equal | Builtin::In), op != Builtin::Equal];
        let compared =
            |lattice: &Lattice, side: usize, ty| if opened[side] { lattice.elements(ty).element } else { ty };
        let (ours, theirs) = (compared(&self.lattice, 0, left.1), compared(&self.lattice, 1, right.1));
        // A set may well have more kinds than the value that is sought in it.
        let mut clashes = [self.lattice.clash(ours, theirs), None];
        if op == Builtin::Equal {
            clashes[1] = self.lattice.clash(theirs, ours);
        }
        let found = clashes.into_iter().enumerate().filter_map(|(side, clash)| Some((side, clash?)));
        let Some((side, clash)) = found.min_by_key(|(_, clash)| !clash.is_total) else { return };
        let (operands, types) = ([left.0, right.0], [ours, theirs]);
        let culprit = self.blame(operands[side], &|lattice, ty| {
            let ty = compared(lattice, side, ty);
            lattice.clash(ty, types[1 - side]).is_some()
        });
        let rival = self.blame(operands[1 - side], &|lattice, ty| {
            let ty = compared(lattice, 1 - side, ty);
            lattice.clash(types[side], ty).is_some()
        });
        let is_state = culprit.as_ref().is_some_and(|blame| blame.is_state);
        let is_error = clash.is_total || is_state && clash.is_outermost && !opened[side];
        let name = |side: usize| {
            format!("{}{}", if opened[side] { "an element of " } else { "" }, self.quoted(operands[side]))
        };
        let verb = if clash.is_total { "cannot" } else { "cannot always" };
        let (first, second) = (self.text(ours), self.text(theirs));
        let message = format!("{}, of type {first}, {verb} be compared with {}, of type {second}", name(0), name(1));
        let hint = self.reconcile(op, clash);
        self.report(
            Conflict { is_error, code: "incomparable-types", at, message, hint },
            culprit.into_iter().chain(rival),
        );
    }

    fn reconcile(&self, op: Builtin, clash: Clash) -> String {
        let is_set = |ty| self.lattice.kinds(ty) == Kinds::SET;
        match op {
            _ if !clash.is_outermost => {
                format!("inside them, {} meets {}; give both one type", self.text(clash.ours), self.text(clash.theirs))
            }
            Builtin::Equal if clash.is_total && is_set(clash.theirs) => "write `\\in` to ask for membership".into(),
            Builtin::In if clash.is_total && is_set(clash.ours) => "write `\\subseteq` to compare two sets".into(),
            _ => ONE_KIND.into(),
        }
    }

    /// For `function[key]` and `function.key`.
    #[inline(never)]
    pub fn check_application(&mut self, at: ExprId, (function, ty): Operand, key: Operand) {
        self.need(Kinds::FUNCTION, function, ty);
        if let Some((message, hint)) = self.missing_key("", (function, ty), key) {
            let domain = self.lattice.domain(ty).element;
            let whole = self.blame(function, &|lattice, ty| lattice.domain(ty).element != Ty::NOTHING);
            let part = self.blame(key.0, &|lattice, ty| ty != Ty::NOTHING && lattice.meet(ty, domain) == Ty::NOTHING);
            self.report(
                Conflict { is_error: true, code: "missing-key", at, message, hint },
                whole.into_iter().chain(part),
            );
        }
    }

    /// For one step in the path of an `EXCEPT`, after the keys `before`. At a missing key it does not fail.
    #[inline(never)]
    pub fn check_update(&mut self, function: ExprId, before: &[Ty], ty: Ty, key: Operand) {
        let part = if before.is_empty() { "" } else { "this part of " };
        if let Some((message, hint)) = self.missing_key(part, (function, ty), key) {
            let blame = self.blame(function, &|lattice, ty| lattice.domain(ty).element != Ty::NOTHING);
            let message = format!("{message}, so this EXCEPT changes nothing");
            self.report(Conflict { is_error: false, code: "missing-key", at: key.0, message, hint }, blame);
        }
    }

    /// The message and the hint, if no function of the type has the key.
    fn missing_key(&mut self, part: &str, (function, ty): Operand, (at, key): Operand) -> Option<(String, String)> {
        if !self.is_checking() {
            return None;
        }
        let (node, domain) = (self.lattice.node(ty), self.lattice.domain(ty).element);
        if domain == Ty::NOTHING || self.lattice[domain].is_vague() || self.lattice[key].is_vague() {
            return None;
        }
        let longest = node.tuples.last().filter(|_| node.list.is_none()).map_or(i64::MAX, |items| items.len() as i64);
        let (kinds, known) = (self.lattice.kinds(key), self.lattice.kinds(domain));
        let is_outside = self.lattice.meet(key, domain) == Ty::NOTHING;
        let name = || format!("{part}{}", self.quoted(function));
        match self.spec[at].kind {
            ExprKind::String(field) if is_outside && !node.records.is_empty() => {
                Some((format!("{} has no field `{}`", name(), self.spec[field]), self.fields(&node.records)))
            }
            ExprKind::Int(index) if node.map.is_none() && !is_outside && !(1..=longest).contains(&index) => {
                let hint =
                    if index < 1 { "positions count from 1".into() } else { format!("its type is {}", self.text(ty)) };
                Some((format!("{} has no item {index}", name()), hint))
            }
            _ if is_outside && (!kinds.is_empty() && (kinds & known).is_empty() || self.is_symbol(at, key)) => {
                let (keys, own) = (self.text(domain), self.text(key));
                let message =
                    format!("the keys of {} have the type {keys}, but {} has the type {own}", name(), self.quoted(at));
                Some((message, "use an element of its DOMAIN".into()))
            }
            _ => None,
        }
    }

    fn fields(&self, records: &[Vec<(StringId, Ty)>]) -> String {
        let mut names: Vec<_> = records.iter().flatten().map(|field| field.0).collect();
        names.sort_unstable();
        names.dedup();
        let names: Vec<_> = names.into_iter().map(|name| format!("`{}`", self.spec[name])).collect();
        format!("the fields that it can have here are {}", shortened(&names.join(", "), SPELT))
    }

    /// A set cannot be listed if it has several kinds of element at once.
    pub fn check_stored_sets(&mut self) {
        for (variable, declared) in self.variables.clone().iter().zip(&self.spec.variables) {
            let Some(element) = self.lattice.mixed_set(variable.ty).filter(|_| self.is_checking()) else { continue };
            let mut so_far = Ty::NOTHING;
            let Some(&(at, _)) = variable.history.iter().find(|&&(_, ty)| {
                so_far = self.lattice.join(so_far, ty);
                self.lattice.mixed_set(so_far).is_some()
            }) else {
                continue;
            };
            let message = format!("`{}` holds sets whose elements have the type {}", declared.name, self.text(element));
            let hint =
                "evaluation fails if two kinds ever meet in one set; wrap each in a record with a field of its own"
                    .into();
            self.report(Conflict { is_error: false, code: "mixed-set", at, message, hint }, None);
        }
    }
}
