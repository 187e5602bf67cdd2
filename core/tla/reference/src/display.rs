//! Values in TLA+ syntax, as TLC prints them.

use alloc::string::String;
use core::fmt::{self, Display, Formatter, Write};

use crate::{Items, Symbolic, Value};

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Value::Model { name, .. } => f.write_str(name),
            Value::Bool(truth) => f.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Value::Int(number) => write!(f, "{number}"),
            Value::String { text, .. } => quoted(f, text),
            Value::Set(elements) => list(f, ["{", ", ", "}"], elements, |f, element| element.fmt(f)),
            Value::Symbolic(parts, form) => symbolic(f, *form, parts),
            Value::Function(pairs) => function(f, pairs),
            Value::Rule(rule) => write!(f, "[x \\in {} |-> ...]", rule.domain),
        }
    }
}

impl Value {
    /// The text of the value, or as `Err` its start if it has more than `limit` bytes.
    pub fn text_within(&self, limit: usize) -> Result<String, String> {
        let mut out = Bounded { text: String::new(), limit };
        if write!(out, "{self}").is_ok() { Ok(out.text) } else { Err(out.text) }
    }
}

struct Bounded {
    text: String,
    limit: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let fits = piece.floor_char_boundary(self.limit - self.text.len());
        self.text.push_str(&piece[..fits]);
        if fits == piece.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

fn list<T>(
    f: &mut Formatter,
    [open, between, close]: [&str; 3],
    items: &[T],
    item: fn(&mut Formatter, &T) -> fmt::Result,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, each) in items.iter().enumerate() {
        if index > 0 {
            f.write_str(between)?;
        }
        item(f, each)?;
    }
    f.write_str(close)
}

fn quoted(f: &mut Formatter, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' => f.write_str("\\\"")?,
            '\\' => f.write_str("\\\\")?,
            '\t' => f.write_str("\\t")?,
            '\n' => f.write_str("\\n")?,
            '\u{c}' => f.write_str("\\f")?,
            '\r' => f.write_str("\\r")?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char('"')
}

/// The text of a string that can be written as the name of a field.
pub(crate) fn field_name(key: &Value) -> Option<&str> {
    let Value::String { text, .. } = key else { return None };
    let fairness = text.len() > 3 && (text.starts_with("WF_") || text.starts_with("SF_"));
    let name = text.chars().all(|c| c == '_' || c.is_alphanumeric()) && text.chars().any(char::is_alphabetic);
    (name && !fairness).then_some(text)
}

fn field(f: &mut Formatter, key: &Value, sign: &str, value: &Value) -> fmt::Result {
    match field_name(key) {
        Some(name) => f.write_str(name)?,
        None => key.fmt(f)?,
    }
    f.write_str(sign)?;
    value.fmt(f)
}

fn function(f: &mut Formatter, pairs: &Items<(Value, Value)>) -> fmt::Result {
    if pairs.is_sequence() {
        list(f, ["<<", ", ", ">>"], pairs, |f, (_, value)| value.fmt(f))
    } else if pairs.iter().all(|(key, _)| field_name(key).is_some()) {
        list(f, ["[", ", ", "]"], pairs, |f, (key, value)| field(f, key, " |-> ", value))
    } else {
        list(f, ["(", " @@ ", ")"], pairs, |f, (key, value)| {
            key.fmt(f)?;
            f.write_str(" :> ")?;
            value.fmt(f)
        })
    }
}

fn symbolic(f: &mut Formatter, form: Symbolic, parts: &[Value]) -> fmt::Result {
    let plain: fn(&mut Formatter, &Value) -> fmt::Result = |f, part| part.fmt(f);
    match form {
        Symbolic::Nat => f.write_str("Nat"),
        Symbolic::Int => f.write_str("Int"),
        Symbolic::Strings => f.write_str("STRING"),
        Symbolic::Any => f.write_str("ANY"),
        Symbolic::Range => list(f, ["", "..", ""], parts, plain),
        Symbolic::Seq => list(f, ["Seq(", "", ")"], parts, plain),
        Symbolic::Powerset => list(f, ["SUBSET ", "", ""], parts, operand),
        Symbolic::Functions => list(f, ["[", " -> ", "]"], parts, plain),
        Symbolic::Records => list(f, ["[", ", ", "]"], parts.as_chunks().0, |f, [key, set]| field(f, key, ": ", set)),
        Symbolic::Product => list(f, ["(", " \\X ", ")"], parts, operand),
        Symbolic::Union => list(f, ["", " \\cup ", ""], parts, operand),
        Symbolic::Intersection => list(f, ["", " \\cap ", ""], parts, operand),
        Symbolic::Difference => list(f, ["", " \\ ", ""], parts, operand),
        Symbolic::Filter(_) => list(f, ["{x \\in ", "", " : ...}"], parts, plain),
    }
}

fn operand(f: &mut Formatter, set: &Value) -> fmt::Result {
    use Symbolic::{Difference, Intersection, Powerset, Range, Union};
    match set {
        Value::Symbolic(_, Range | Powerset | Union | Intersection | Difference) => write!(f, "({set})"),
        _ => set.fmt(f),
    }
}
