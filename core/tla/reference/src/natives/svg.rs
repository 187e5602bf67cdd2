//! The elements of the SVG module as markup.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::f64::consts::TAU;

use ravel_tla_resolve::Spec;

use super::{check_length, field, fields, integer, record, sequence, text, wrong};
use crate::Value;
use crate::problem::{Fallible, Fault};

pub fn markup(element: &Value) -> Fallible<String> {
    let mut out = String::new();
    write(&mut out, element)?;
    Ok(out)
}

fn write(out: &mut String, element: &Value) -> Fallible<()> {
    let part = |name| field(element, name)?.ok_or_else(|| wrong("an element that `SVGElem` has made", element));
    let tag = checked(text(part("name")?)?)?;
    out.extend(["<", tag]);
    for (name, value) in fields(part("attrs")?)? {
        out.extend([" ", &checked(name)?.replace('_', "-"), "='"]);
        escape(out, text(value)?, true);
        out.push('\'');
    }
    out.push('>');
    escape(out, text(part("innerText")?)?, false);
    check_length(out)?;
    match part("children")? {
        Value::Function(children) => children.iter().try_for_each(|child| write(out, &child.1))?,
        other => return Err(wrong("a sequence of children", other)),
    }
    out.extend(["</", tag, ">"]);
    Ok(())
}

fn checked(name: &str) -> Fallible<&str> {
    if name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_-:.".contains(c)) {
        return Ok(name);
    }
    let message = format!("{name:?} cannot be the name of an SVG element or attribute");
    Err(Fault::error(
        "wrong-argument",
        message,
        "start with a letter, and go on with letters, digits, `_`, `-`, `:` or `.`",
    ))
}

fn escape(out: &mut String, text: &str, in_attribute: bool) {
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '\'' if in_attribute => out.push_str("&apos;"),
            // XML has no way to write these.
            '\0'..' ' if !"\t\n\r".contains(c) => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(c),
        }
    }
}

pub fn point_on_ring(spec: &Spec, numbers: &Value) -> Fallible<Value> {
    let read = sequence(numbers)?.map(|number| Ok(integer(number)? as f64)).collect::<Fallible<Vec<_>>>()?;
    let [x, y, radius, place, places] = read[..] else { return Err(wrong("five integers", numbers)) };
    let (sin, cos) = libm::sincos(TAU / places * place);
    Ok(record(spec, [("x", Value::Int((x + radius * cos) as i64)), ("y", Value::Int((y + radius * sin) as i64))]))
}
