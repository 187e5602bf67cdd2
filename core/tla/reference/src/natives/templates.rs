//! Text with holes, and lines of CSV. What goes into a hole is never looked at again.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{check_length, fields, sequence, shown};
use crate::Value;
use crate::problem::{Fallible, Fault};

/// The part of Java's `String.format` that makes sense for strings: `%s`, `%2$s`, `%n` and `%%`.
pub fn fill(mut template: &str, strings: &[impl AsRef<str>]) -> Fallible<String> {
    let (mut out, mut taken) = (String::new(), 0);
    while let Some((before, after)) = template.split_once('%') {
        out.push_str(before);
        let end = after.find(|c: char| c == '%' || c.is_ascii_alphabetic()).map_or(after.len(), |at| at + 1);
        let hole;
        (hole, template) = after.split_at(end);
        let nth = |number: usize| {
            strings.get(number.wrapping_sub(1)).map(AsRef::as_ref).ok_or_else(|| {
                let message = format!("`%{hole}` asks for value {number} of {}", strings.len());
                Fault::error("wrong-argument", message, "give a value for each hole of the template, counting from 1")
            })
        };
        out.push_str(match (hole, hole.strip_suffix("$s").and_then(|number| number.parse().ok())) {
            ("%", _) => "%",
            ("n", _) => "\n",
            ("s", _) => {
                taken += 1;
                nth(taken)?
            }
            (_, Some(number)) => nth(number)?,
            _ => {
                let message = format!("Ravel cannot fill in {:?} in a template", format!("%{hole}"));
                return Err(Fault::limit("unsupported-operator", message, "write `%s`, `%1$s`, `%n` or `%%`"));
            }
        });
        check_length(&out)?;
    }
    Ok(out + template)
}

pub fn csv_line(template: &str, values: &Value) -> Fallible<String> {
    Ok(fill(template, &sequence(values)?.map(cell).collect::<Fallible<Vec<_>>>()?)? + "\n")
}

pub fn csv_record(record: &Value, delimiter: &str, headers: bool) -> Fallible<String> {
    let fields = fields(record)?;
    let header = |name: &str| {
        if name.contains(delimiter) || name.contains(['"', '\n', '\r']) { quoted(name) } else { name.into() }
    };
    let mut out = String::new();
    if headers {
        out = fields.iter().map(|field| header(field.0)).collect::<Vec<_>>().join(delimiter) + "\n";
    }
    Ok(out + &fields.iter().map(|field| cell(field.1)).collect::<Fallible<Vec<_>>>()?.join(delimiter) + "\n")
}

/// A value in TLA+ syntax. A quote inside a string is doubled, so that a reader of CSV does not end the cell there.
fn cell(value: &Value) -> Fallible<String> {
    let text = shown(value)?;
    Ok(match value {
        Value::String { .. } => quoted(&text[1..text.len() - 1].replace("\\\"", "\"")),
        _ => text,
    })
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
