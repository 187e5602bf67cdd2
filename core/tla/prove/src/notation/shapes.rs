//! A shape as a set, in the forms that the encoder reads back as a shape.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_encode::{Domains, Functions, Shape};
use ravel_tla_reference::Value;

use super::{Binding, Notation, SetText, joined};

impl Notation {
    /// `x \in S`, or `x \subseteq S`.
    pub(crate) fn membership(&self, subject: &str, shape: &Shape) -> String {
        self.membership_within(subject, shape, &[])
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
                Vec::from([if is_uniform { all } else { self.narrowed(all, functions, &keys, true, bound) }])
            }
            (Domains::Listed(domains), _) => {
                domains.iter().map(|keys| self.with_keys(functions, keys, bound)).collect()
            }
        }
    }

    fn with_keys(&self, functions: &Functions, keys: &[Value], bound: &[String]) -> SetText {
        let mut sets: Vec<SetText> = Vec::with_capacity(keys.len());
        for (at, key) in keys.iter().enumerate() {
            let repeats = at > 0 && functions.fields[&keys[at - 1]] == functions.fields[key];
            sets.push(if repeats { sets[at - 1].clone() } else { self.shape_within(&functions.fields[key], bound) });
        }
        self.product(keys, sets).unwrap_or_else(|| {
            let all = format!("[{} -> {}]", self.set(keys), self.shape_within(&joint(functions, keys), bound).0);
            self.narrowed(SetText::closed(all), functions, keys, false, bound)
        })
    }

    /// Those of `all` whose values have the shape of their own key.
    fn narrowed(
        &self,
        all: SetText,
        functions: &Functions,
        keys: &[Value],
        may_lack: bool,
        bound: &[String],
    ) -> SetText {
        let (name, widest) = (self.fresh("f", bound), joint(functions, keys));
        let bound = [bound, core::slice::from_ref(&name)].concat();
        let test = |key: &Value| {
            let fits = self.membership_within(&self.applied(&name, key, &[]), &functions.fields[key], &bound);
            if may_lack { format!("({} \\in DOMAIN {name} => {fits})", self.value(key, &[])) } else { fits }
        };
        let tests = joined(keys.iter().filter(|&key| functions.fields[key] != widest).map(test), " /\\ ");
        if tests.is_empty() { all } else { SetText::closed(format!("{{{name} \\in {} : {tests}}}", all.0)) }
    }
}

fn joint(functions: &Functions, keys: &[Value]) -> Shape {
    let mut all = Shape::default();
    keys.iter().for_each(|key| all.join(&functions.fields[key]));
    all
}
