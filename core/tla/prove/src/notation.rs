//! Values and shapes in TLA+.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_tla_encode::{Domains, Encoded, Functions, Shape};
use ravel_tla_reference::Value;

use crate::Subject;

/// Writes text that means the same at the end of the root module.
pub struct Notation {}

impl Notation {
    pub fn new(_subject: Subject) -> Encoded<Notation> {
        Ok(Notation {})
    }

    pub fn set<'v>(&self, elements: impl IntoIterator<Item = &'v Value>) -> String {
        format!("{{{}}}", elements.into_iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
    }

    /// The set of just the values that the shape has.
    pub fn shape(&self, shape: &Shape) -> String {
        let mut parts = Vec::from_iter((!shape.atoms.is_empty()).then(|| self.set(&shape.atoms)));
        parts.extend(shape.range.map(|(low, high)| format!("({low})..({high})")));
        parts.extend(shape.sets.as_ref().map(|elements| format!("SUBSET {}", self.set(elements))));
        parts.extend(shape.functions.iter().flat_map(|functions| self.functions(functions)));
        if parts.is_empty() { "{}".into() } else { format!("({})", parts.join(") \\cup (")) }
    }

    fn functions(&self, Functions { domains, fields }: &Functions) -> Vec<String> {
        let mut all = Shape::default();
        fields.values().for_each(|field| all.join(field));
        let Domains::Listed(domains) = domains else {
            return Vec::from([format!(
                "UNION {{[D__ -> {}] : D__ \\in SUBSET {}}}",
                self.shape(&all),
                self.set(fields.keys())
            )]);
        };
        let text = |domain: &Vec<Value>| {
            let tests = domain.iter().map(|key| format!(" /\\ f__[{key}] \\in {}", self.shape(&fields[key])));
            format!("{{f__ \\in [{} -> {}] : TRUE{}}}", self.set(domain), self.shape(&all), tests.collect::<String>())
        };
        domains.iter().map(text).collect()
    }
}
