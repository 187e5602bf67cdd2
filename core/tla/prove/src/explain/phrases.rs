//! A condition as TLA+ that can be evaluated in every state within the shapes.
//!
//! TLA+ cannot compare `1` with `"one"`. Where a shape has both, only their texts tell them apart.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::discriminant;

use ravel_tla_encode::{Functions, Shape, Test};
use ravel_tla_reference::{Value, distinct};
use ravel_tla_resolve::Spec;

use super::conditions::{Claim, Condition};
use crate::notation::{Bindings, Notation, joined};

/// A formula and its negation. Neither needs parentheses as an operand of `/\`.
#[derive(Clone, PartialEq, Eq)]
pub struct Phrase {
    pub yes: String,
    pub no: String,
}

impl Phrase {
    fn infix(left: &str, [yes, no]: [&str; 2], right: &str) -> Phrase {
        Phrase { yes: format!("{left} {yes} {right}"), no: format!("{left} {no} {right}") }
    }

    fn among(left: &str, mut elements: Vec<String>) -> Phrase {
        match elements.len() {
            1 => Phrase::infix(left, EQUAL, &elements.remove(0)),
            _ => Phrase::infix(left, IN, &format!("{{{}}}", elements.join(", "))),
        }
    }

    pub fn all(mut phrases: Vec<Phrase>) -> Phrase {
        if phrases.len() == 1 {
            return phrases.remove(0);
        }
        let yes =
            if phrases.is_empty() { "TRUE".into() } else { joined(phrases.into_iter().map(|it| it.yes), " /\\ ") };
        Phrase { no: format!("~({yes})"), yes: format!("({yes})") }
    }

    pub fn negated(self) -> Phrase {
        Phrase { yes: self.no, no: self.yes }
    }
}

const EQUAL: [&str; 2] = ["=", "#"];
const IN: [&str; 2] = ["\\in", "\\notin"];

/// The standard names of the operators that compare numbers.
const ORDER: [&str; 4] = ["<", ">", "\\leq", "\\geq"];

/// The phrases whose conjunction is a claim. Each can be evaluated where those before it are true.
pub struct Statement {
    pub phrases: Vec<Phrase>,
    pub holds: bool,
}

pub struct Writer<'a> {
    pub spec: &'a Spec,
    pub notation: &'a Notation,
    pub shapes: &'a [Shape],
    pub bound: &'a Bindings,
    /// Whether a quantifier may range over this value, which then must not be named in passing.
    pub is_interchangeable: &'a dyn Fn(&Value) -> bool,
}

fn is_model(value: &Value) -> bool {
    matches!(value, Value::Model { .. })
}

/// How many kinds of value it has that are not listed.
fn large_kinds(shape: &Shape) -> usize {
    usize::from(shape.range.is_some()) + usize::from(shape.sets.is_some()) + usize::from(shape.functions.is_some())
}

fn is_mixed(shape: &Shape) -> bool {
    let mut kinds: Vec<_> = shape.atoms.iter().filter(|atom| !is_model(atom)).map(discriminant).collect();
    kinds.dedup();
    kinds.len() + large_kinds(shape) > 1
}

impl Writer<'_> {
    fn value(&self, value: &Value) -> String {
        self.notation.value(value, self.bound)
    }

    /// `shown` is the same condition with the values that are to be written.
    pub fn statement(&self, condition: &Condition, shown: &Condition) -> Statement {
        let variable = condition.place.variable;
        let (mut text, mut shape) = (self.spec[variable].name.clone(), &self.shapes[variable.0 as usize]);
        let (mut phrases, mut holds) = (Vec::new(), condition.holds);
        for (key, written) in condition.place.path.iter().zip(&shown.place.path) {
            let Some(functions) = &shape.functions else { break };
            phrases.extend(self.is_kind(&text, shape, "<[("));
            phrases.extend(functions.may_lack(key).then(|| self.defines(&text, functions, key, written)));
            (text, shape) = (self.notation.applied(&text, written, self.bound), &functions.fields[key]);
        }
        let is_integer = || self.is_kind(&text, shape, "-0123456789");
        match (&condition.claim, &shown.claim) {
            (Claim::Among(atoms), _) if *atoms == shape.atoms && large_kinds(shape) == 0 => {}
            (Claim::Among(atoms), _) => {
                let others = &shape.atoms - atoms;
                let is_plainer = others.len() < atoms.len() || others.len() == atoms.len() && !holds;
                let turns = is_plainer
                    && !others.is_empty()
                    && large_kinds(shape) == 0
                    && !others.iter().any(self.is_interchangeable);
                if turns && phrases.is_empty() {
                    holds = !holds;
                    phrases.push(self.among(&text, shape, &others));
                } else {
                    phrases.push(self.among(&text, shape, atoms));
                }
            }
            (&Claim::Between(low, high), _) => {
                phrases.extend(is_integer());
                phrases.push(self.between(&text, shape, low, high));
            }
            (Claim::Passes(Test::AtLeast(_)), _) => phrases.extend(is_integer()),
            (Claim::Passes(Test::Bit { low, bit }), _) => {
                phrases.extend(is_integer());
                let offset = if *low == 0 { text } else { format!("({text} - ({}))", self.notation.number(*low)) };
                let shifted = if *bit == 0 { offset } else { format!("({offset} \\div {})", 1u64 << bit) };
                phrases.push(Phrase { yes: format!("{shifted} % 2 = 1"), no: format!("{shifted} % 2 = 0") });
            }
            (Claim::Passes(Test::Has(element)), Claim::Passes(Test::Has(written))) => {
                phrases.extend(self.is_kind(&text, shape, "{"));
                phrases.push(self.has(&text, shape.sets.iter().flatten(), element, written));
            }
            (Claim::Passes(Test::Defines(key)), Claim::Passes(Test::Defines(written))) => {
                phrases.extend(self.is_kind(&text, shape, "<[("));
                phrases.extend(shape.functions.as_ref().map(|functions| self.defines(&text, functions, key, written)));
            }
            (Claim::Passes(Test::IsSet), _) => phrases.extend(self.is_kind(&text, shape, "{")),
            (Claim::Passes(_), _) => phrases.extend(self.is_kind(&text, shape, "<[(")),
        }
        Statement { phrases, holds }
    }

    /// Whether it is of the kind whose text starts with one of these characters. Nothing if it always is.
    fn is_kind(&self, text: &str, shape: &Shape, starts: &str) -> Option<Phrase> {
        if !is_mixed(shape) {
            let models = BTreeSet::from_iter(shape.atoms.iter().filter(|atom| is_model(atom)).cloned());
            (!models.is_empty()).then(|| self.listed(text, &models).negated())
        } else if large_kinds(shape) == 1 {
            Some(self.spelt(text, &shape.atoms).negated())
        } else {
            let first = format!("SubSeq(ToString({text}), 1, 1)");
            Some(Phrase::among(&first, starts.chars().map(|start| format!("\"{start}\"")).collect()))
        }
    }

    fn spelt(&self, text: &str, atoms: &BTreeSet<Value>) -> Phrase {
        let bound = self.bindings_for(atoms);
        let texts = atoms.iter().map(|atom| format!("ToString({})", self.notation.value(atom, bound)));
        Phrase::among(&format!("ToString({text})"), texts.collect())
    }

    /// A set with a value that is interchangeable but not bound has its whole class, so it needs no bound name.
    fn bindings_for(&self, atoms: &BTreeSet<Value>) -> &Bindings {
        let is_bound = |atom: &Value| self.bound.iter().any(|binding| binding.0 == *atom);
        let mut members = atoms.iter().filter(|atom| (self.is_interchangeable)(atom)).peekable();
        if members.peek().is_some() && members.all(is_bound) { self.bound } else { &[] }
    }

    fn listed(&self, text: &str, atoms: &BTreeSet<Value>) -> Phrase {
        match self.bindings_for(atoms) {
            [] if atoms.len() > 1 => Phrase::infix(text, IN, &self.notation.set(atoms)),
            bound => Phrase::among(text, atoms.iter().map(|atom| self.notation.value(atom, bound)).collect()),
        }
    }

    fn among(&self, text: &str, shape: &Shape, atoms: &BTreeSet<Value>) -> Phrase {
        let is_all = |test: fn(&Value) -> bool| large_kinds(shape) == 0 && shape.atoms.iter().all(test);
        match (atoms.first(), atoms.last()) {
            _ if is_mixed(shape) && !atoms.iter().all(is_model) => self.spelt(text, atoms),
            (Some(Value::Bool(truth)), _) if atoms.len() == 1 && is_all(|it| matches!(it, Value::Bool(_))) => {
                let phrase = Phrase { yes: text.into(), no: format!("~{text}") };
                if *truth { phrase } else { phrase.negated() }
            }
            (Some(first @ Value::Int(low)), Some(last @ Value::Int(high)))
                if is_all(|it| matches!(it, Value::Int(_)))
                    && shape.atoms.range(first..=last).eq(atoms)
                    && self.notation.has("..") =>
            {
                self.between(text, shape, *low, *high)
            }
            _ => self.listed(text, atoms),
        }
    }

    fn between(&self, text: &str, shape: &Shape, low: i64, high: i64) -> Phrase {
        let (first, last) = (self.notation.number(low), self.notation.number(high));
        match shape.span().filter(|_| ORDER.iter().all(|operator| self.notation.has(operator))) {
            _ if low == high => Phrase::infix(text, EQUAL, &first),
            Some((_, most)) if high == most => Phrase::infix(text, [">=", "<"], &first),
            Some((least, _)) if low == least => Phrase::infix(text, ["<=", ">"], &last),
            _ => Phrase::infix(text, IN, &format!("{first}..{last}")),
        }
    }

    fn has<'v>(&self, set: &str, mut all: impl Iterator<Item = &'v Value>, element: &Value, written: &Value) -> Phrase {
        if all.all(|other| other == element || distinct(other, element)) {
            return Phrase::infix(&self.value(written), IN, set);
        }
        let name = self.notation.fresh("element", &[]);
        let yes = format!("(\\E {name} \\in {set} : ToString({name}) = ToString({}))", self.value(written));
        Phrase { no: format!("~{yes}"), yes }
    }

    fn defines(&self, text: &str, functions: &Functions, key: &Value, written: &Value) -> Phrase {
        let has_length = ORDER.iter().chain(&["Len"]).all(|operator| self.notation.has(operator));
        match key {
            Value::Int(1) if functions.lengths().is_some() => Phrase::infix(text, EQUAL, "<<>>").negated(),
            Value::Int(at) if functions.lengths().is_some() && has_length => {
                Phrase::infix(&format!("Len({text})"), [">=", "<"], &format!("{at}"))
            }
            _ => self.has(&format!("DOMAIN {text}"), functions.fields.keys(), key, written),
        }
    }
}

/// The premises and the conclusions of a formula which says that the statements are not all true.
pub fn implication(statements: Vec<Statement>) -> (Vec<String>, Vec<String>) {
    let (mut held, mut denied): (Vec<_>, Vec<_>) = statements.into_iter().partition(|statement| statement.holds);
    if held.is_empty()
        && denied.len() > 1
        && let Some(at) = denied.iter().position(|statement| statement.phrases.len() == 1)
    {
        held.push(Statement { phrases: Vec::from([Phrase::all(denied.remove(at).phrases).negated()]), holds: true });
    }
    let mut premises: Vec<Phrase> = Vec::new();
    for phrase in held.into_iter().flat_map(|statement| statement.phrases) {
        premises.extend((!premises.contains(&phrase)).then_some(phrase));
    }
    denied.iter_mut().for_each(|statement| statement.phrases.retain(|phrase| !premises.contains(phrase)));
    let conclusions = match &denied[..] {
        [] => Vec::from([premises.pop().map_or("FALSE".into(), |last| last.no)]),
        [only] if !only.phrases.is_empty() => only.phrases.iter().map(|phrase| phrase.yes.clone()).collect(),
        _ => Vec::from([joined(denied.into_iter().map(|statement| Phrase::all(statement.phrases).yes), " \\/ ")]),
    };
    (premises.into_iter().map(|phrase| phrase.yes).collect(), conclusions)
}
