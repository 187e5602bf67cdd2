//! The processes of a protocol: found in a reply or in a spec, and put into a spec. Nothing else of a reply gets there.

use std::ops::Range;

use ravel_api::repair::{algorithm_tokens, bracket};

#[derive(Clone, Debug)]
pub struct Process {
    pub name: String,
    /// From `fair` to the closing brace.
    pub text: String,
    pub tokens: Vec<String>,
    /// How many tokens stand before the variables, and before the body.
    pub header: usize,
    pub body: usize,
    /// In the text where it was found.
    place: Range<usize>,
}

/// The index after the bracket that closes the one at `open`.
pub fn after_group<T: AsRef<str>>(tokens: &[T], open: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |token: &T| {
        depth += bracket(token.as_ref());
        depth <= 0
    };
    Some(open + tokens.get(open..)?.iter().position(closes)? + 1)
}

pub fn is_word(token: &str) -> bool {
    token.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub fn in_spec(text: &str) -> Result<Vec<Process>, String> {
    let places = algorithm_tokens(text).unwrap_or_default();
    let tokens: Vec<_> = places.iter().map(|place| &text[place.clone()]).collect();
    let (mut found, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let start = at;
        at += 1;
        if tokens[start..].starts_with(&["fair", "+", "process", "("]) {
            at += 2;
        } else if tokens[start..].starts_with(&["fair", "process", "("]) {
            at += 1;
        } else if !tokens[start..].starts_with(&["process", "("]) {
            continue;
        }
        let name = tokens.get(at + 1).copied().unwrap_or_default();
        let unclosed = || format!("the process {name} has no body in braces, or a bracket in it is not closed");
        let header = after_group(&tokens, at).ok_or_else(unclosed)?;
        let body = body_start(&tokens, header).ok_or_else(unclosed)?;
        at = after_group(&tokens, body).ok_or_else(unclosed)?;
        let place = places[start].start..places[at - 1].end;
        found.push(Process {
            name: name.into(),
            text: text[place.clone()].into(),
            tokens: tokens[start..at].iter().map(|&token| token.into()).collect(),
            header: header - start,
            body: body - start,
            place,
        });
    }
    Ok(found)
}

/// The first brace that cannot open a set, since no operand is due.
fn body_start(tokens: &[&str], mut at: usize) -> Option<usize> {
    loop {
        let before = tokens[at - 1];
        let is_operand = is_word(before) && !matches!(before, "SUBSET" | "UNION" | "THEN" | "ELSE" | "IN");
        let is_complete = is_operand || matches!(before, ";" | ",") || bracket(before) < 0 || before.starts_with('"');
        at = match *tokens.get(at)? {
            "{" if is_complete => return Some(at),
            token if bracket(token) > 0 => after_group(tokens, at)?,
            _ => at + 1,
        };
    }
}

/// A block may also be a whole module.
pub fn in_reply(blocks: &[String]) -> Result<Vec<Process>, String> {
    let mut found = Vec::<Process>::new();
    for block in blocks {
        let wrapped = format!("---- MODULE M ----\n(* --algorithm M {{\n{block}\n}} *)\n====");
        let is_module = block.contains("--algorithm") && block.contains("MODULE");
        for process in in_spec(if is_module { block } else { &wrapped })? {
            found.retain(|draft| draft.name != process.name);
            found.push(process);
        }
    }
    if found.is_empty() { Err("the reply has no `fair process (...) { ... }`".into()) } else { Ok(found) }
}

/// `present` are the processes of `spec`. Each that has a namesake in `new` is replaced by it.
pub fn splice(spec: &str, present: &[Process], new: &[Process]) -> String {
    let mut spec = spec.to_owned();
    for old in present.iter().rev() {
        if let Some(new) = new.iter().find(|new| new.name == old.name) {
            spec.replace_range(old.place.clone(), &new.text);
        }
    }
    spec
}
