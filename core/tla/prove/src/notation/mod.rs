//! Values and shapes in TLA+.

mod scope;
mod sets;
mod shapes;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_tla_encode::{Encoded, Shape};
use ravel_tla_reference::Value;

use self::scope::Scope;
use crate::Subject;

const KEYWORDS: &str = "ASSUME ASSUMPTION AXIOM BOOLEAN CASE CHOOSE CONSTANT CONSTANTS DOMAIN ELSE ENABLED EXCEPT \
    EXTENDS FALSE IF IN INSTANCE LAMBDA LET LOCAL MODULE OTHER RECURSIVE STRING SUBSET THEN THEOREM TRUE UNCHANGED UNION \
    VARIABLE VARIABLES WITH";

/// Values for which a bound name stands.
pub(crate) type Bindings = [(Value, String)];

/// Writes text that means the same at the end of the root module.
pub struct Notation {
    scope: Scope,
}

/// How tightly the outermost operator of a set's text binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    /// `SUBSET` or `UNION`
    Prefix,
    Union,
    /// `..` or `\X`
    Infix,
    Closed,
}

#[derive(Clone)]
struct SetText(String, Binding);

impl SetText {
    fn closed(text: String) -> SetText {
        SetText(text, Binding::Closed)
    }

    fn operand(self, least: Binding) -> String {
        if self.1 < least { format!("({})", self.0) } else { self.0 }
    }

    fn subsets(self) -> SetText {
        SetText(format!("SUBSET {}", self.operand(Binding::Closed)), Binding::Prefix)
    }

    fn union(mut parts: Vec<SetText>) -> SetText {
        if parts.len() < 2 {
            return parts.pop().unwrap_or(SetText::closed("{}".into()));
        }
        SetText(joined(parts.into_iter().map(|part| part.operand(Binding::Union)), " \\cup "), Binding::Union)
    }
}

pub(crate) fn joined(parts: impl IntoIterator<Item = String>, between: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(between)
}

/// The text of a string that can stand after a dot.
pub(crate) fn field_name(key: &Value) -> Option<&str> {
    let Value::String { text, .. } = key else { return None };
    let is_word =
        text.chars().all(|c| c == '_' || c.is_ascii_alphanumeric()) && text.chars().any(|c| c.is_ascii_alphabetic());
    let is_reserved =
        text.starts_with("WF_") || text.starts_with("SF_") || KEYWORDS.split(' ').any(|word| word == &**text);
    (is_word && !is_reserved).then_some(text)
}

fn is_numbered<'v>(keys: impl IntoIterator<Item = &'v Value>) -> bool {
    keys.into_iter().zip(1..).all(|(key, at)| *key == Value::Int(at))
}

impl Notation {
    pub fn new(subject: Subject) -> Encoded<Notation> {
        Ok(Notation { scope: Scope::new(subject)? })
    }

    pub fn set<'v>(&self, elements: impl IntoIterator<Item = &'v Value>) -> String {
        self.compact(&elements.into_iter().cloned().collect()).0
    }

    /// The set of just the values that the shape has.
    pub fn shape(&self, shape: &Shape) -> String {
        self.shape_within(shape, &[]).0
    }

    /// Whether an operator has the meaning that the standard modules give it.
    pub(crate) fn has(&self, operator: &str) -> bool {
        self.scope.is_standard(operator)
    }

    /// A name to bind, which neither the spec nor `taken` has.
    pub(crate) fn fresh(&self, stem: &str, taken: &[String]) -> String {
        let mut name = String::from(stem);
        while self.scope.is_taken(&name) || taken.contains(&name) {
            name.push('_');
        }
        name
    }

    pub(crate) fn number(&self, number: i64) -> String {
        match number {
            i64::MIN => format!("({} - 1)", self.number(number + 1)),
            ..0 if !self.has("-.") => format!("(0 - {})", number.unsigned_abs()),
            _ => number.to_string(),
        }
    }

    pub(crate) fn value(&self, value: &Value, bound: &Bindings) -> String {
        if let Some((_, name)) = bound.iter().find(|binding| binding.0 == *value) {
            return name.clone();
        }
        match value {
            Value::Model { name, .. } => self.model_value(value, name),
            Value::Int(number) => self.number(*number),
            Value::Set(elements) => format!("{{{}}}", joined(elements.iter().map(|it| self.value(it, bound)), ", ")),
            Value::Function(pairs) => self.function(pairs, bound),
            _ => value.to_string(),
        }
    }

    /// A name of the spec hides a model value that has the same.
    fn model_value(&self, value: &Value, name: &str) -> String {
        let constants = || self.scope.constants.iter();
        let own = constants().filter(|constant| constant.1 == *value).min_by_key(|constant| constant.0 != name);
        let holder = || constants().find(|it| matches!(&it.1, Value::Set(all) if all.binary_search(value).is_ok()));
        if let Some((own, _)) = own {
            own.clone()
        } else if let Some((set, _)) = self.scope.hides(name).then(holder).flatten() {
            let it = self.fresh("value_", &[]);
            format!("(CHOOSE {it} \\in {set} : ToString({it}) = \"{name}\")")
        } else {
            name.into()
        }
    }

    fn function(&self, pairs: &[(Value, Value)], bound: &Bindings) -> String {
        let text = |value| self.value(value, bound);
        let is_field = |key: &Value| field_name(key).is_some() && !bound.iter().any(|binding| binding.0 == *key);
        if is_numbered(pairs.iter().map(|pair| &pair.0)) {
            format!("<<{}>>", joined(pairs.iter().map(|pair| text(&pair.1)), ", "))
        } else if pairs.iter().all(|pair| is_field(&pair.0)) {
            let fields = pairs.iter().filter_map(|it| Some(format!("{} |-> {}", field_name(&it.0)?, text(&it.1))));
            format!("[{}]", joined(fields, ", "))
        } else if self.has(":>") && self.has("@@") {
            format!("({})", joined(pairs.iter().map(|it| format!("{} :> {}", text(&it.0), text(&it.1))), " @@ "))
        } else {
            let depth = pairs.iter().map(|pair| pair.0.depth().max(pair.1.depth())).max().unwrap_or(0);
            let key = self.fresh(&format!("key{depth}"), &[]);
            let arms = joined(pairs.iter().map(|it| format!("{key} = {} -> {}", text(&it.0), text(&it.1))), " [] ");
            format!("[{key} \\in {{{}}} |-> CASE {arms}]", joined(pairs.iter().map(|it| text(&it.0)), ", "))
        }
    }

    /// `function[key]`, or `function.key`.
    pub(crate) fn applied(&self, function: &str, key: &Value, bound: &Bindings) -> String {
        match field_name(key).filter(|_| !bound.iter().any(|binding| binding.0 == *key)) {
            Some(name) if !self.scope.is_named_element(key) => format!("{function}.{name}"),
            _ => format!("{function}[{}]", self.value(key, bound)),
        }
    }
}
