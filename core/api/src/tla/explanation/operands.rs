//! The values behind a comparison, and the part of a value that keeps it out of a set.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::{Claim, Reason};
use ravel_tla_reference::{Part, Symbolic, Value};
use ravel_tla_resolve::{Builtin, ExprKind};

use super::entries::selector;
use super::inquiry::Inquiry;
use super::quote::{brief, shown};

/// The most values that are told under one reason.
const MOST_VALUES: usize = 8;

/// What keeps a value out of a set such as `[S -> T]`.
struct Misfit {
    /// The keys that lead to the entry at fault.
    path: Vec<Value>,
    /// That entry, or the element of it that is at fault.
    value: Value,
    is_element: bool,
    set: Value,
}

impl Inquiry<'_, '_> {
    /// A formula that is not taken apart.
    pub fn atom(&mut self, part: &Part, truth: bool) -> Reason {
        let mut reason = self.reason(part, truth, "");
        match self.misfit_of(part).filter(|_| !truth || matches!(self.kind(part), ExprKind::Builtin(Builtin::NotIn, _)))
        {
            Some((left, misfit)) => reason.because.push(self.of_misfit(&left, misfit)),
            None => reason.values = self.values(part),
        }
        // The words already give the value of a variable that is the whole formula.
        reason.values.retain(|value| reason.claim.as_ref().is_none_or(|claim| claim.expression != value.expression));
        reason
    }

    /// The operands of a part, and what they read.
    pub fn values(&mut self, part: &Part) -> Vec<Claim> {
        let mut values = Vec::new();
        match self.operands(part).filter(|_| self.written_entry(part).is_none() || self.probe.form(part).is_err()) {
            Some(operands) => operands.iter().for_each(|&operand| self.tell(&part.beside(operand), &mut values)),
            None => self.tell_reads(part, &mut values),
        }
        values
    }

    /// Adds the value of a part, unless its text says as much, and those of the entries that it reads.
    pub fn tell(&mut self, part: &Part, values: &mut Vec<Claim>) {
        if self.written_entry(part).is_none()
            && let Ok(value) = self.probe.form(part)
        {
            // A small set says more when it is listed, but the form of a type is as good as its text.
            let is_type = matches!(value, Value::Symbolic(_, form) if is_shape(form) || form == Symbolic::Range);
            let value = if is_type { value } else { self.probe.value(part).unwrap_or(value) };
            let text = self.text(part);
            if text.replace(' ', "") != shown(&value).replace(' ', "") {
                let claim = self.claim(part, text, &value);
                add(values, claim);
            }
        }
        self.tell_reads(part, values);
    }

    fn tell_reads(&mut self, part: &Part, values: &mut Vec<Claim>) {
        for (entry, read) in self.reads(part) {
            let Ok(value) = self.probe.value(&read) else { continue };
            let (here, there) = (self.probe.position(part), self.probe.position(&read));
            let expression = entry.name(self.spec, if entry.is_primed { "'" } else { "" });
            let states = self.states(part).filter(|_| !entry.is_primed || !self.attempting);
            add(values, Claim { expression, value: shown(&value), bindings: Default::default(), states });
            let at = if entry.is_primed && !self.attempting { here.and_then(|at| self.following(at)) } else { there };
            self.involved.extend(at.map(|at| (entry, at)));
        }
    }

    /// The old and the new value of each entry of an expression that a step changes.
    pub fn moved(&mut self, part: &Part) -> Vec<Claim> {
        let mut values = Vec::new();
        let Some((from, to)) = self.probe.position(part).zip(self.probe.position(&part.primed())) else {
            return values;
        };
        let states = &self.behavior.states;
        for (entry, _) in self.reads(part) {
            let Some((before, after)) = states.get(from).zip(states.get(to)) else { continue };
            for entry in entry.changed(before, after) {
                for (state, prime) in [(before, ""), (after, "'")] {
                    let Some(value) = entry.value(state).map(shown) else { continue };
                    let (expression, states) = (entry.name(self.spec, prime), self.states(part));
                    add(&mut values, Claim { expression, value, bindings: Default::default(), states });
                }
                self.involved.push((entry, to));
            }
        }
        values
    }

    /// For a test of membership or inclusion that fails because of a part of its left side, that side and that part.
    fn misfit_of(&mut self, test: &Part) -> Option<(Part, Misfit)> {
        let ExprKind::Builtin(op @ (Builtin::In | Builtin::NotIn | Builtin::SubsetEq), args) = self.kind(test) else {
            return None;
        };
        let left = test.beside(args[0]);
        let (value, set) = (self.probe.value(&left).ok()?, self.probe.form(&test.beside(args[1])).ok()?);
        let misfit = if *op == Builtin::SubsetEq { self.stray(&value, &set) } else { self.misfit(&value, &set) }?;
        (misfit.is_element || !misfit.path.is_empty()).then_some((left, misfit))
    }

    fn stray(&mut self, subset: &Value, set: &Value) -> Option<Misfit> {
        let Value::Set(elements) = subset else { return None };
        let value = elements.iter().find(|element| self.probe.contains(set, element) == Some(false))?.clone();
        Some(Misfit { path: Vec::new(), value, is_element: true, set: set.clone() })
    }

    /// Nothing, unless the value is outside the set.
    fn misfit(&mut self, value: &Value, set: &Value) -> Option<Misfit> {
        if self.probe.contains(set, value)? {
            return None;
        }
        let inner = match (value, set) {
            (Value::Set(_), Value::Symbolic(parts, Symbolic::Powerset)) => self.stray(value, &parts[0]),
            (Value::Function(pairs), Value::Symbolic(parts, form)) => pairs.iter().find_map(|(key, entry)| {
                let range = match (form, key) {
                    (Symbolic::Functions, _) => parts.get(1),
                    (Symbolic::Seq, _) => parts.first(),
                    (Symbolic::Product, Value::Int(at)) => parts.get(usize::try_from(*at).ok()?.checked_sub(1)?),
                    (Symbolic::Records, _) => parts.as_chunks().0.iter().find(|[name, _]| name == key).map(|it| &it[1]),
                    _ => None,
                };
                let mut misfit = self.misfit(entry, range?)?;
                misfit.path.insert(0, key.clone());
                Some(misfit)
            }),
            _ => None,
        };
        inner.or_else(|| Some(Misfit { path: Vec::new(), value: value.clone(), is_element: false, set: set.clone() }))
    }

    fn of_misfit(&mut self, left: &Part, Misfit { path, value, is_element, set }: Misfit) -> Reason {
        let whole = match self.written_entry(left) {
            Some(entry) => entry.name(self.spec, if entry.is_primed { "'" } else { "" }),
            None => format!("({})", self.text(left)),
        };
        let name = whole + &path.iter().map(selector).collect::<String>();
        match self.entry(left).filter(|entry| !entry.is_primed).zip(self.probe.position(left)) {
            Some((mut entry, at)) => {
                entry.path.extend(path);
                self.involved.push((entry, at));
            }
            None => self.tell_reads(left, &mut Vec::new()),
        }
        let (verb, sign) = if is_element { ("has the element", r"\subseteq") } else { ("is", r"\in") };
        let words = format!("`{}` {verb} `{}`, which is not in `{}`", brief(&name), shown(&value), shown(&set));
        let claim = self.claim(left, format!("{name} {sign} {}", shown(&set)), &Value::Bool(false));
        Reason { claim: Some(claim), location: None, ..self.remark(left, words) }
    }
}

fn is_shape(form: Symbolic) -> bool {
    matches!(form, Symbolic::Functions | Symbolic::Records | Symbolic::Product | Symbolic::Seq | Symbolic::Powerset)
}

fn add(values: &mut Vec<Claim>, claim: Claim) {
    if values.len() < MOST_VALUES
        && !values.iter().any(|it| it.expression == claim.expression && it.value == claim.value)
    {
        values.push(claim);
    }
}
