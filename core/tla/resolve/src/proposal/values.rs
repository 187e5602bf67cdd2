//! Writes a value for each constant.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::usage::{Sort, Usage};
use super::{DEPTH, Guess, Subject, numbers};
use crate::resolver::Table;
use crate::{Bound, Builtin, DefId, DefKind, ExprId, ExprKind};

struct Writer<'a> {
    subject: Subject<'a>,
    root: &'a Table<'a>,
    usage: Usage<'a>,
    assumed: &'a [ExprId],
    /// The number that was chosen for a constant.
    numbers: Vec<(DefId, i64)>,
    /// The elements of the sets that depend on no other constant.
    sets: Vec<(DefId, Vec<String>)>,
}

/// `assumed` are the conjuncts of the assumptions.
pub fn guess<'a>(subject: Subject<'a>, root: &'a Table<'a>, constants: &[DefId], assumed: &'a [ExprId]) -> Vec<Guess> {
    let (spec, usage) = (subject.spec, Usage::new(subject));
    let unknowns: Vec<_> = (constants.iter())
        .filter_map(|&def| match usage.sort(def)? {
            Sort::Number => Some((def, false)),
            Sort::Set | Sort::Numbers => Some((def, true)),
            _ => None,
        })
        .collect();
    let chosen = numbers::choose(subject, &unknowns, assumed);
    let mut writer = Writer { subject, root, usage, assumed, numbers: Vec::new(), sets: Vec::new() };
    for (&(def, is_set), number) in unknowns.iter().zip(chosen) {
        let is_part = || writer.superset(def).is_some_and(|whole| subject.constant(whole).is_some());
        if !is_set {
            writer.numbers.push((def, number));
        } else if !is_part() {
            let stem = if writer.usage.sort(def) == Some(Sort::Numbers) { String::new() } else { writer.stem(def) };
            writer.sets.push((def, (1..=number).map(|index| format!("{stem}{index}")).collect()));
        }
    }
    let guess = |&def: &DefId| {
        let (name, span) = (spec[def].name.clone(), spec[def].span);
        let value = (spec[def].kind == DefKind::Constant).then(|| writer.value(def)).flatten();
        Guess { value: value.unwrap_or_else(|| name.clone()), name, span }
    };
    constants.iter().map(guess).collect()
}

fn set(elements: &[String]) -> String {
    format!("{{{}}}", elements.join(", "))
}

impl Writer<'_> {
    /// The start of the names of a set's model values, which no other set has.
    fn stem(&self, def: DefId) -> String {
        let name = &self.subject.spec[def].name;
        let lower = name.to_ascii_lowercase();
        let is_free = |stem: &&str| {
            let first = format!("{stem}1");
            stem.ends_with(|c: char| c.is_ascii_alphabetic())
                && !self.root.names.contains_key(&*first)
                && self.sets.iter().all(|(_, elements)| elements.first() != Some(&first))
        };
        (1..=lower.len())
            .filter_map(|end| lower.get(..end))
            .find(is_free)
            .map_or_else(|| format!("{name}_"), String::from)
    }

    /// The `S` of an assumption `constant op S`.
    fn assumed(&self, constant: DefId, op: Builtin) -> Option<ExprId> {
        self.assumed.iter().find_map(|&formula| match self.subject.operator(formula)? {
            (found, &[left, right]) if found == op && self.subject.constant(left) == Some(constant) => {
                Some(right).filter(|&set| !self.mentions(set, constant))
            }
            _ => None,
        })
    }

    fn mentions(&self, expr: ExprId, constant: DefId) -> bool {
        self.subject.spec.subexpressions(expr).any(|part| self.subject.constant(part) == Some(constant))
    }

    fn subsets_of(&self, expr: ExprId) -> Option<ExprId> {
        if let (Builtin::Powerset, &[whole]) = self.subject.operator(expr)? { Some(whole) } else { None }
    }

    fn superset(&self, constant: DefId) -> Option<ExprId> {
        self.assumed(constant, Builtin::SubsetEq).or_else(|| self.subsets_of(self.assumed(constant, Builtin::In)?))
    }

    fn elements(&self, constant: DefId) -> Option<&[String]> {
        self.sets.iter().find(|(def, _)| *def == constant).map(|(_, elements)| &elements[..])
    }

    fn listed(&self, set: ExprId) -> Option<&[String]> {
        self.elements(self.subject.constant(set)?)
    }

    /// `None` if a model value will do.
    fn value(&self, def: DefId) -> Option<String> {
        if let Some((_, number)) = self.numbers.iter().find(|(it, _)| *it == def) {
            return Some(number.to_string());
        }
        let sort = self.usage.sort(def);
        if let Some(whole) = self.superset(def) {
            if let Some(elements) = self.listed(whole) {
                return Some(set(&elements[..elements.len().div_ceil(2)]));
            } else if sort != Some(Sort::Numbers) {
                return self.subsets_of(whole).and_then(|all| self.majorities(all)).or_else(|| self.part(whole));
            }
        }
        if let Some(elements) = self.elements(def) {
            return Some(set(elements));
        }
        if let Some(example) = self.assumed(def, Builtin::In).and_then(|set| self.example(set, DEPTH)) {
            return Some(example);
        }
        let domain = self.usage.domain(def).filter(|&set| !self.mentions(set, def));
        Some(match sort? {
            Sort::Boolean => "TRUE".into(),
            Sort::Text => format!("\"{}\"", self.subject.spec[def].name),
            Sort::Number => "1".into(),
            Sort::Set | Sort::Numbers => "{1, 2}".into(),
            Sort::Sets if let Some(sets) = domain.and_then(|all| self.majorities(all)) => sets,
            Sort::Sets => match &self.sets[..] {
                [(_, elements), ..] => majorities(elements),
                [] => majorities(&["1", "2", "3"].map(String::from)),
            },
            Sort::Function if let Some(fields) = self.usage.fields(def) => {
                format!("[{}]", fields.iter().map(|field| format!("{field} |-> 1")).collect::<Vec<_>>().join(", "))
            }
            Sort::Function if let Some(domain) = domain.and_then(|it| self.text(it)) => {
                format!("[{} \\in {domain} |-> 1]", self.fresh(DEPTH))
            }
            Sort::Function | Sort::Sequence => "<<1, 2, 3>>".into(),
        })
    }

    fn majorities(&self, all: ExprId) -> Option<String> {
        self.listed(all).map(majorities)
    }

    /// A subset of `whole` that is not empty.
    fn part(&self, whole: ExprId) -> Option<String> {
        Some(set(&[self.example(whole, DEPTH)?]))
    }

    /// An element of the set.
    fn example(&self, set: ExprId, depth: u32) -> Option<String> {
        if let Some(elements) = self.listed(set) {
            return elements.first().cloned();
        }
        let inner = |set: ExprId| self.example(set, depth.checked_sub(1)?);
        if let ExprKind::Filter(Bound { set: Some(all), .. }, _) = self.subject.spec[self.subject.unfold(set)].kind {
            return inner(all);
        }
        Some(match self.subject.operator(set) {
            Some((Builtin::Nat | Builtin::Int, _)) => "1".into(),
            Some((Builtin::Difference, &[all, _])) if inner(all).is_some_and(|it| it == "1") => "1".into(),
            Some((Builtin::Booleans, _)) => "TRUE".into(),
            Some((Builtin::Strings, _)) => "\"a\"".into(),
            Some((Builtin::Set | Builtin::Range, &[first, ..])) => self.text(first)?,
            Some((Builtin::Powerset, &[all])) => format!("{{{}}}", inner(all)?),
            Some((Builtin::Seq, &[items])) => format!("<<{0}, {0}>>", inner(items)?),
            Some((Builtin::FunctionSet, &[domain, range])) => {
                format!("[{} \\in {} |-> {}]", self.fresh(depth), self.text(domain)?, inner(range)?)
            }
            _ => format!("CHOOSE {} \\in {} : TRUE", self.fresh(depth), self.text(set)?),
        })
    }

    /// A name to bind, which is another at each depth.
    fn fresh(&self, depth: u32) -> String {
        let names = ["i", "j", "k"].map(String::from).into_iter().chain((1..).map(|number| format!("key{number}")));
        names.filter(|name| !self.root.names.contains_key(&**name)).nth((DEPTH - depth) as usize).unwrap_or_default()
    }

    /// The expression as the spec has it, if it fits on a line and means the same in a configuration.
    fn text(&self, expr: ExprId) -> Option<String> {
        let Subject { spec, sources } = self.subject;
        let is_outside = |part: ExprId| match spec[part].kind {
            ExprKind::Local(..) | ExprKind::Var(_) | ExprKind::Mapped { .. } => true,
            ExprKind::Call(def, _) => !self.root.names.contains_key(&*spec[def].name),
            _ => false,
        };
        let text = sources.text(spec[expr].span);
        (!text.contains('\n') && !spec.subexpressions(expr).any(is_outside)).then(|| text.into())
    }
}

/// Sets of which any two overlap: each leaves out one element.
fn majorities(elements: &[String]) -> String {
    let without = |index: usize| set(&[&elements[..index], &elements[index + 1..]].concat());
    match elements.len() {
        3..=5 => set(&(0..elements.len()).rev().map(without).collect::<Vec<_>>()),
        _ => set(&[set(elements)]),
    }
}
