//! Words for values of the wrong kind.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::{max, min};

use ravel_tla_resolve::{Builtin, ExprKind};

use super::Wording;
use super::place::Place;
use crate::compare::distinct;
use crate::display::field_name;
use crate::problem::Need;
use crate::{Symbolic, Value};

const BRIEF_BYTES: usize = 100;

pub fn brief(value: &Value) -> String {
    value.text_within(BRIEF_BYTES).unwrap_or_else(|start| format!("{} ...", start.trim_end()))
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Model { .. } => "model value",
        Value::Bool(_) => "boolean",
        Value::Int(_) => "integer",
        Value::String { .. } => "string",
        Value::Set(_) | Value::Symbolic(..) => "set",
        Value::Function(pairs) if pairs.is_sequence() => "sequence",
        Value::Function(pairs) if pairs.iter().all(|pair| field_name(&pair.0).is_some()) => "record",
        Value::Function(_) | Value::Rule(_) => "function",
    }
}

fn described(value: &Value) -> String {
    format!("the {} {}", kind(value), brief(value))
}

/// The text of an expression, unless it only spells out its value.
fn informative(place: Option<Place>, value: &Value) -> Option<String> {
    let bare = |text: &str| text.replace(' ', "");
    place?.text().filter(|text| bare(text) != bare(&brief(value)))
}

/// The start of a sentence that goes on with what the value cannot do.
fn subject(place: Option<Place>, value: &Value) -> String {
    match informative(place, value) {
        Some(text) => format!("`{text}` is {} here and", described(value)),
        None => described(value),
    }
}

fn object(place: Option<Place>, value: &Value) -> String {
    match informative(place, value) {
        Some(text) => format!("`{text}`, which is {}", described(value)),
        None => described(value),
    }
}

pub fn mismatch(need: Need, found: &Value, place: &Place) -> Wording {
    let text = place.text().unwrap_or("...".into());
    let (is_set, is_function) = (kind(found) == "set", matches!(found, Value::Function(_) | Value::Rule(_)));
    let (needed, hint): (&str, String) = match need {
        Need::FieldSet(name) => {
            let (name, found) = (&place.spec[name], object(Some(place.clone()), found));
            let message = format!("`[{name} : {text}, ...]` is a set of records and needs a set after each colon, not {found}");
            return Wording::error("type-mismatch", message)
                .hint(format!("for one record write `[{name} |-> {text}, ...]`; for a set of records write `[{name} : {{{text}}}, ...]`"));
        }
        Need::Family => {
            let message = format!("UNION needs a set of sets, but {} has {}", place.name_of(0, "this one"), described(found));
            return Wording::error("type-mismatch", message).hint("to join two sets write `S \\cup T` or `UNION {S, T}`");
        }
        Need::Path => {
            let message = format!("the path of this EXCEPT goes into {}, which is not a function or a record", described(found));
            return Wording::error("type-mismatch", message).hint("shorten the path, so that it ends at the value to replace");
        }
        Need::Tuple(count) => {
            let message = format!("the bound names need a tuple of {count}, but the element is {}", described(found));
            return Wording::error("type-mismatch", message).hint("bind one name to the whole element, or take the elements from a product `S \\X T`");
        }
        Need::Boolean => ("TRUE or FALSE", format!("write a condition, such as `{text} = ...` or `{text} \\in ...`")),
        Need::Integer if is_set => ("an integer", "count with `Cardinality(S)`; the operators on sets are `\\cup`, `\\` and `\\subseteq`".into()),
        Need::Integer if is_function => ("an integer", format!("take one entry, as in `{text}[i]`, or the length, as in `Len({text})`")),
        Need::Integer => ("an integer", "arithmetic, `<` and `..` work on integers only; rule out the other values first".into()),
        Need::String => ("a string", format!("`\\o` joins two strings or two sequences; write `ToString({text})`")),
        Need::Set if kind(found) == "sequence" => ("a set", format!("for its elements write `{{{text}[i] : i \\in DOMAIN {text}}}`, and for the set that has only this value `{{{text}}}`")),
        Need::Set if is_function => ("a set", format!("for the set that has only this value write `{{{text}}}`, and for its keys `DOMAIN {text}`")),
        Need::Set if matches!(found, Value::Int(_)) => ("a set", format!("for the set that has only this value write `{{{text}}}`, and for a range `1..{text}`")),
        Need::Set => ("a set", format!("for the set that has only this value write `{{{text}}}`")),
        Need::Function if is_set => ("a function, a record or a sequence", "a set has no order and no keys: pick an element with `\\E` or CHOOSE; a function is written `[x \\in S |-> e]`".into()),
        Need::Function => ("a function, a record or a sequence", "rule out this value first, or look at where it was assigned".into()),
        Need::Sequence if is_set => ("a sequence", "a sequence is written `<<a, b>>`; for a set use `Cardinality(S)` or `S \\cup {e}`".into()),
        Need::Sequence if is_function => ("a sequence", "a function is a sequence only if its domain is `1..n`".into()),
        Need::Sequence => ("a sequence", format!("for the sequence that has only this value write `<<{text}>>`")),
    };
    let message = match informative(Some(place.clone()), found) {
        Some(text) => format!("`{text}` is {} here, where {needed} is needed", described(found)),
        None if place.text().is_some() => format!("{needed} is needed here, not {}", described(found)),
        None => format!("{needed} is needed{}, not {}", place.inside(), described(found)),
    };
    Wording::error("type-mismatch", message).hint(hint)
}

/// The innermost parts that keep two values from being compared.
fn clash<'v>(mut a: &'v Value, mut b: &'v Value) -> (&'v Value, &'v Value) {
    let undecided = |(a, b): &(&Value, &Value)| a != b && !distinct(a, b);
    loop {
        let inner = match (a, b) {
            (Value::Set(a), Value::Set(b)) => {
                let first = a.iter().find(|x| b.binary_search(x).is_err());
                first.and_then(|x| b.iter().map(|y| (x, y)).find(undecided))
            }
            (Value::Function(a), Value::Function(b)) => {
                let pairs = || a.iter().zip(b.iter());
                pairs().map(|(a, b)| (&a.0, &b.0)).chain(pairs().map(|(a, b)| (&a.1, &b.1))).find(undecided)
            }
            _ => None,
        };
        let Some(inner) = inner else { return (a, b) };
        (a, b) = inner;
    }
}

/// Ends a message about two values that are neither the same nor distinct.
fn uncompared(message: String, a: &Value, b: &Value) -> Wording {
    let (x, y) = clash(a, b);
    let is_function = |value: &Value| matches!(value, Value::Function(_) | Value::Rule(_));
    if kind(x) == kind(y) || (is_function(x) && is_function(y)) {
        return Wording::limit(
            "undecided",
            format!(
                "Ravel cannot list {}, so it cannot tell whether that equals {}",
                brief(max(x, y)),
                brief(min(x, y))
            ),
        )
        .hint("use finite sets of moderate size, or test elements with `\\in`");
    }
    let cause = if core::ptr::eq(x, a) {
        String::new()
    } else {
        format!(", because that compares {} with {}", described(x), described(y))
    };
    let hint = match (min(x, y), max(x, y)) {
        (Value::Int(_), text @ Value::String { .. }) => {
            format!("use a model value, or an integer such as 0, in place of {}", brief(text))
        }
        (scalar @ (Value::Bool(_) | Value::Int(_) | Value::String { .. }), _) => {
            format!(
                "use values of one kind, or a model value in place of {}: it can be compared with anything",
                brief(scalar)
            )
        }
        _ => {
            "use values of one kind: `{}` is the empty set, `<<>>` the empty sequence and `[x \\in S |-> e]` a function"
                .into()
        }
    };
    Wording::error("incomparable-values", message + &cause).hint(hint)
}

pub fn incomparable(a: &Value, b: &Value, place: &Place) -> Wording {
    let message = match place.kind() {
        ExprKind::Builtin(Builtin::Equal | Builtin::NotEqual, _) => {
            format!(
                "{} cannot be compared with {}{}",
                subject(place.operand(0), a),
                object(place.operand(1), b),
                place.inside()
            )
        }
        _ => format!(
            "{} goes from {} to {}, and the two cannot be compared",
            place.name("this"),
            described(a),
            described(b)
        ),
    };
    uncompared(message, a, b)
}

pub fn mixed(a: &Value, b: &Value) -> Wording {
    uncompared(format!("{} and {} are in one set, but cannot be compared", described(a), described(b)), a, b)
}

pub fn membership(element: &Value, set: &Value, place: &Place) -> Wording {
    let mut message = format!("{} cannot be compared with the elements of {}", described(element), brief(set));
    if let ExprKind::Builtin(Builtin::In | Builtin::NotIn | Builtin::SubsetEq, _) = place.kind()
        && let Some(text) = informative(place.operand(0), element)
    {
        message = format!("in the test of `{text}`, {message}");
    }
    if let Value::Set(elements) = set
        && let Some(rival) = elements.iter().find(|rival| !distinct(element, rival))
    {
        return uncompared(message, element, rival);
    }
    Wording::error("incomparable-values", message).hint(match set {
        _ if matches!(place.kind(), ExprKind::Builtin(Builtin::SubsetEq, _)) => {
            "`\\subseteq` needs sets with elements of one kind; to test the whole left side write `\\in`"
        }
        Value::Symbolic(_, Symbolic::Powerset) => {
            "the elements of `SUBSET S` are sets; for one element of `S` write `x \\in S`"
        }
        _ if kind(element) == "set" => "to test each element of a set write `\\subseteq` in place of `\\in`",
        _ => "use a value of the same kind as the elements, or a model value: it can be compared with anything",
    })
}

pub fn outside_domain(domain: &Value, key: &Value, place: &Place) -> Wording {
    let function = place.operand(0).and_then(|function| function.text());
    let name = |otherwise| place.name_of(0, otherwise);
    let (keys, f) = (if let Value::Set(keys) = domain { &keys[..] } else { &[] }, function.as_deref().unwrap_or("f"));
    let guard = |argument: &str| format!("test `{argument} \\in DOMAIN {f}` first");
    let argument = place.operand(1).and_then(|argument| argument.text()).unwrap_or_else(|| brief(key));
    let fields: Option<Vec<&str>> = keys.iter().map(field_name).collect();
    let is_sequence =
        matches!(domain, Value::Set(_)) && keys.iter().zip(1..).all(|(key, index)| *key == Value::Int(index));
    let (message, hint) = match (key, field_name(key), fields) {
        (Value::Int(index), ..) if is_sequence => {
            let extent =
                if keys.is_empty() { "which is empty".into() } else { format!("whose domain is 1..{}", keys.len()) };
            let rule = if *index < 1 { "sequences start at 1".into() } else { format!("the last index is `Len({f})`") };
            (
                format!("index {index} is outside {}, {extent}", name("the sequence")),
                format!("{rule}; change the index, or {}", guard(&argument)),
            )
        }
        (_, Some(field), Some(fields)) if !fields.is_empty() => {
            let message = format!("{} has no field `{field}`; its fields are {}", name("the record"), brief(domain));
            (message, format!("check the spelling, or {}", guard(&brief(key))))
        }
        _ => (
            format!("{} is outside {}, whose domain is {}", described(key), name("the function"), brief(domain)),
            guard(&argument),
        ),
    };
    Wording::error("outside-domain", message + &place.inside()).hint(hint)
}
