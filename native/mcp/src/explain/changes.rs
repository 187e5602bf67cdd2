//! How a variable's value changed, down to the entry of a function or the element of a set. It works on values as a
//! trace writes them.

use std::collections::BTreeSet;

/// Adds a phrase for each difference between the two values of `name`.
pub fn describe(name: &str, old: &str, new: &str, phrases: &mut Vec<String>) {
    if old == new {
        return;
    }
    if let Some((old, new)) = entries(old).zip(entries(new))
        && old.iter().map(|entry| &entry.0).eq(new.iter().map(|entry| &entry.0))
    {
        let pairs = old.iter().zip(&new);
        return pairs.for_each(|((key, old), (_, new))| describe(&format!("{name}{key}"), old, new, phrases));
    }
    if let Some((old, new)) = items(old, "{", ", ", "}").zip(items(new, "{", ", ", "}")) {
        for (verb, these, those) in [("gains", &new, &old), ("loses", &old, &new)] {
            let those: BTreeSet<_> = those.iter().collect();
            let only: Vec<_> = these.iter().filter(|item| !those.contains(item)).copied().collect();
            phrases.extend((!only.is_empty()).then(|| format!("{name} {verb} {}", only.join(" and "))));
        }
        return;
    }
    phrases.push(format!("{name} goes from {old} to {new}"));
}

/// The entries of a record, function or tuple, each with what selects it, as `.f` or `[1]`.
fn entries(value: &str) -> Option<Vec<(String, &str)>> {
    if let Some(items) = items(value, "<<", ", ", ">>") {
        return Some((1..).zip(items).map(|(at, item)| (format!("[{at}]"), item)).collect());
    }
    let (items, arrow, before, after) = match items(value, "[", ", ", "]") {
        Some(fields) => (fields, " |-> ", ".", ""),
        None => (items(value, "(", " @@ ", ")")?, " :> ", "[", "]"),
    };
    let entry = |item| match split(item, arrow)?[..] {
        [key, value] => Some((format!("{before}{key}{after}"), value)),
        _ => None,
    };
    items.into_iter().map(entry).collect()
}

fn items<'a>(value: &'a str, open: &str, separator: &str, close: &str) -> Option<Vec<&'a str>> {
    split(value.strip_prefix(open)?.strip_suffix(close)?, separator)
}

/// Splits outside brackets and strings. `None` if those do not match, as in a value that was cut short.
fn split<'a>(text: &'a str, separator: &str) -> Option<Vec<&'a str>> {
    let (mut parts, mut start, mut at, mut depth, mut quoted) = (Vec::new(), 0, 0, 0usize, false);
    while let Some(rest @ [_, ..]) = text.as_bytes().get(at..) {
        match rest {
            [b'\\', ..] if quoted => at += 1,
            [b'"', ..] => quoted = !quoted,
            _ if quoted => {}
            [b'(' | b'[' | b'{', ..] => depth += 1,
            [b')' | b']' | b'}', ..] => depth = depth.checked_sub(1)?,
            [b'<', b'<', ..] => (depth, at) = (depth + 1, at + 1),
            [b'>', b'>', ..] => (depth, at) = (depth.checked_sub(1)?, at + 1),
            _ if depth == 0 && rest.starts_with(separator.as_bytes()) => {
                parts.push(&text[start..at]);
                start = at + separator.len();
                at = start - 1;
            }
            _ => {}
        }
        at += 1;
    }
    parts.extend((!text.is_empty()).then(|| &text[start..]));
    (depth == 0 && !quoted).then_some(parts)
}
