//! Values to JSON and back, with the mapping of TLC's module.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_base::pasted::remark_on_line;
use ravel_tla_resolve::Spec;
use serde_json::Value as Json;

use super::{check_length, concrete, sequence, shown, unquoted, wrong};
use crate::Value;
use crate::problem::{Fallible, Fault};

/// A set or a sequence is an array, any other function an object, and a model value a string.
pub fn value(value: &Value) -> Fallible<String> {
    let mut out = String::new();
    write(&mut out, concrete(value)?)?;
    Ok(out)
}

pub fn array(collection: &Value) -> Fallible<String> {
    match concrete(collection)? {
        Value::Set(_) | Value::Function(_) => value(collection),
        _ => Err(wrong("a set or a function", collection)),
    }
}

/// The items of a sequence get keys from 0 on.
pub fn object(function: &Value) -> Fallible<String> {
    let Value::Function(pairs) = concrete(function)? else { return Err(wrong("a function", function)) };
    if !pairs.is_sequence() {
        return value(function);
    }
    let mut out = String::new();
    members(&mut out, pairs.iter().enumerate().map(|(at, pair)| Ok((at.to_string(), &pair.1))))?;
    Ok(out)
}

pub fn lines(values: &Value) -> Fallible<String> {
    let mut out = String::new();
    for value in sequence(values)? {
        write(&mut out, value)?;
        out.push('\n');
    }
    Ok(out)
}

fn write(out: &mut String, value: &Value) -> Fallible<()> {
    match value {
        Value::Model { name: text, .. } | Value::String { text, .. } => quote(out, text),
        Value::Bool(truth) => out.push_str(if *truth { "true" } else { "false" }),
        Value::Set(elements) => items(out, elements.iter())?,
        Value::Function(pairs) if pairs.is_sequence() => items(out, pairs.iter().map(|pair| &pair.1))?,
        Value::Function(pairs) => members(out, pairs.iter().map(|(key, item)| Ok((unquoted(key)?, item))))?,
        _ => out.push_str(&shown(value)?),
    }
    check_length(out)
}

fn quote(out: &mut String, text: &str) {
    out.push_str(&Json::from(text).to_string());
}

fn items<'v>(out: &mut String, items: impl Iterator<Item = &'v Value>) -> Fallible<()> {
    out.push('[');
    for (at, item) in items.enumerate() {
        out.extend((at > 0).then_some(','));
        write(out, item)?;
    }
    out.push(']');
    Ok(())
}

fn members<'v>(out: &mut String, members: impl Iterator<Item = Fallible<(String, &'v Value)>>) -> Fallible<()> {
    out.push('{');
    for (at, member) in members.enumerate() {
        let (key, item) = member?;
        out.extend((at > 0).then_some(','));
        quote(out, &key);
        out.push(':');
        write(out, item)?;
    }
    out.push('}');
    Ok(())
}

/// `place` says where the text is from.
pub fn parse(spec: &Spec, text: &str, place: &str) -> Fallible<Value> {
    let json = serde_json::from_str(text).map_err(|error| {
        let message = format!("{place} cannot be read as JSON: {error}{}", remark_on_line(text, error.line()));
        Fault::error("bad-data", message, "correct the file at that place")
    })?;
    convert(spec, &json, place)
}

/// The parser bounds the depth.
fn convert(spec: &Spec, json: &Json, place: &str) -> Fallible<Value> {
    Ok(match json {
        Json::Null => {
            let hint = "leave the field out, or write a string or a number in its place";
            return Err(Fault::error("bad-data", format!("{place} has a `null`, which is no value of TLA+"), hint));
        }
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => {
            // Up to here, a float holds every integer exactly.
            let whole = number.as_f64().filter(|it| it.abs() < (1u64 << 53) as f64 && *it == *it as i64 as f64);
            Value::Int(number.as_i64().or(whole.map(|it| it as i64)).ok_or_else(|| {
                let message = format!("{place} has the number {number}, which is not a 64-bit integer");
                Fault::limit("unsupported-number", message, "scale it to a whole number, or write it as a string")
            })?)
        }
        Json::String(text) => Value::string(spec, text),
        Json::Array(items) => {
            Value::tuple(items.iter().map(|it| convert(spec, it, place)).collect::<Fallible<Vec<_>>>()?)
        }
        Json::Object(members) => {
            let pairs = members.iter().map(|(key, it)| Ok((Value::string(spec, key), convert(spec, it, place)?)));
            Value::function(pairs.collect::<Fallible<_>>()?)
        }
    })
}
