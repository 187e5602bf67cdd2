//! A shape as a set, in the forms that the encoder reads back as a shape.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_encode::{Domains, Functions, Shape};
use ravel_tla_reference::Value;

use super::{Binding, Notation, SetText, joined};

impl Notation {
    /// The conjuncts which say that a variable has this shape. The first is `x \in S` or `x \subseteq S`.
    pub(crate) fn memberships(&self, variable: &str, shape: &Shape) -> Vec<String> {
        if let Shape { functions: Some(functions), sets: None, range: None, atoms } = shape
            && let Domains::Listed(domains) = &functions.domains
            && let (Some(keys), 1, true) = (domains.first(), domains.len(), atoms.is_empty())
            && self.as_product(functions, keys, &[]).is_none()
        {
            let all = format!("{variable} \\in {}", self.all_with_keys(functions, keys, &[]).0);
            return [all].into_iter().chain(self.narrowings(variable, functions, keys, &[])).collect();
        }
        Vec::from([self.membership_within(variable, shape, &[])])
    }

    fn membership_within(&self, subject: &str, shape: &Shape, bound: &[String]) -> String {
        match shape {
            Shape { sets: Some(elements), range: None, functions: None, atoms } if atoms.is_empty() => {
                format!("{subject} \\subseteq {}", self.set(elements))
            }
            _ => format!("{subject} \\in {}", self.shape_within(shape, bound).0),
        }
    }

    pub(super) fn shape_within(&self, shape: &Shape, bound: &[String]) -> SetText {
        let mut parts = Vec::from_iter(shape.range.map(|(low, high)| self.range(low, high)));
        parts.extend(shape.sets.as_ref().map(|elements| self.compact(elements).subsets()));
        parts.extend(shape.functions.iter().flat_map(|functions| self.functions(functions, bound)));
        parts.extend((!shape.atoms.is_empty()).then(|| self.compact(&shape.atoms)));
        SetText::union(parts)
    }

    fn functions(&self, functions: &Functions, bound: &[String]) -> Vec<SetText> {
        let Functions { domains, fields } = functions;
        let keys = Vec::from_iter(fields.keys().cloned());
        let is_uniform = fields.values().all(|field| Some(field) == fields.values().next());
        let union = |stem: &str, domain: fn(&str) -> String, family: String| {
            let name = self.fresh(stem, bound);
            let bound = [bound, core::slice::from_ref(&name)].concat();
            let range = self.shape_within(&joint(functions, &keys), &bound).0;
            SetText(format!("UNION {{[{} -> {range}] : {name} \\in {family}}}", domain(&name)), Binding::Prefix)
        };
        match (domains, functions.lengths()) {
            (_, Some((least, most))) if is_uniform && most > least + 1 && self.has("..") => {
                Vec::from([union("n", |length| format!("1..{length}"), format!("{least}..{most}"))])
            }
            (Domains::Any, _) => {
                let all = union("D", |name| name.into(), self.compact(&keys.iter().cloned().collect()).subsets().0);
                Vec::from([if is_uniform { all } else { self.narrowed(all, functions, &keys, bound) }])
            }
            (Domains::Listed(domains), _) => {
                domains.iter().map(|keys| self.with_keys(functions, keys, bound)).collect()
            }
        }
    }

    fn as_product(&self, functions: &Functions, keys: &[Value], bound: &[String]) -> Option<SetText> {
        let mut sets: Vec<SetText> = Vec::with_capacity(keys.len());
        for (at, key) in keys.iter().enumerate() {
            let repeats = at > 0 && functions.fields[&keys[at - 1]] == functions.fields[key];
            sets.push(if repeats { sets[at - 1].clone() } else { self.shape_within(&functions.fields[key], bound) });
        }
        self.product(keys, sets)
    }

    fn all_with_keys(&self, functions: &Functions, keys: &[Value], bound: &[String]) -> SetText {
        SetText::closed(format!("[{} -> {}]", self.set(keys), self.shape_within(&joint(functions, keys), bound).0))
    }

    fn with_keys(&self, functions: &Functions, keys: &[Value], bound: &[String]) -> SetText {
        self.as_product(functions, keys, bound)
            .unwrap_or_else(|| self.narrowed(self.all_with_keys(functions, keys, bound), functions, keys, bound))
    }

    /// Those of `all` whose values have the shape of their own key.
    fn narrowed(&self, all: SetText, functions: &Functions, keys: &[Value], bound: &[String]) -> SetText {
        let name = self.fresh("f", bound);
        let tests = self.narrowings(&name, functions, keys, &[bound, core::slice::from_ref(&name)].concat());
        let operand =
            |test: &String| if tests.len() > 1 && test.starts_with('\\') { format!("({test})") } else { test.clone() };
        let test = joined(tests.iter().map(operand), " /\\ ");
        if tests.is_empty() { all } else { SetText::closed(format!("{{{name} \\in {} : {test}}}", all.0)) }
    }

    /// A formula for each shape that is less than the joint one, about the keys that have it.
    fn narrowings(&self, function: &str, functions: &Functions, keys: &[Value], bound: &[String]) -> Vec<String> {
        let (widest, mut groups) = (joint(functions, keys), Vec::<(&Shape, Vec<&Value>)>::new());
        for (key, shape) in keys.iter().map(|key| (key, &functions.fields[key])).filter(|it| *it.1 != widest) {
            match groups.iter_mut().find(|group| group.0 == shape) {
                Some(group) => group.1.push(key),
                None => groups.push((shape, Vec::from([key]))),
            }
        }
        let (name, is_partial) = (self.fresh("k", bound), functions.domains == Domains::Any);
        let bound = [bound, core::slice::from_ref(&name)].concat();
        let test = |(shape, keys): (&Shape, Vec<&Value>)| match keys[..] {
            [key] if !is_partial => self.membership_within(&self.applied(function, key, &[]), shape, &bound),
            _ => {
                let guard = if is_partial { format!("{name} \\in DOMAIN {function} => ") } else { String::new() };
                let fits = self.membership_within(&format!("{function}[{name}]"), shape, &bound);
                format!("\\A {name} \\in {} : {guard}{fits}", self.set(keys))
            }
        };
        groups.into_iter().map(test).collect()
    }
}

fn joint(functions: &Functions, keys: &[Value]) -> Shape {
    let mut all = Shape::default();
    keys.iter().for_each(|key| all.join(&functions.fields[key]));
    all
}
