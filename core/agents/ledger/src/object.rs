//! Edits the members of a JSON object in its text. Spacing, order and spelling stay, so adding a member and removing
//! it again gives the same bytes.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

/// The JSON text of a value that has only strings for keys.
pub fn json(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

struct Member<'a> {
    key: Cow<'a, str>,
    /// The text between the comma or brace and the value. A new member has none.
    lead: Option<&'a str>,
    value: Cow<'a, str>,
    /// The space between the value and its comma.
    trail: &'a str,
}

#[derive(Default)]
pub struct Object<'a> {
    members: Vec<Member<'a>>,
    /// The space before the closing brace.
    end: &'a str,
}

impl<'a> Object<'a> {
    /// Anything but an object, without space around it, counts as an empty one.
    pub fn parse(text: &'a str) -> Self {
        text.starts_with('{').then(|| members(text)).flatten().unwrap_or_default()
    }

    /// Of two members with one key, the later counts.
    fn position(&self, key: &str) -> Option<usize> {
        self.members.iter().rposition(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.position(key).map(|at| &*self.members[at].value)
    }

    pub fn string(&self, key: &str) -> Option<String> {
        serde_json::from_str(self.get(key)?).ok()
    }

    pub fn members(&self) -> impl Iterator<Item = (&str, &str)> {
        self.members.iter().map(|member| (&*member.key, &*member.value))
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// `key` needs no escapes, and `value` is JSON text.
    pub fn set(&mut self, key: &'static str, value: impl Into<Cow<'a, str>>) {
        match self.position(key) {
            Some(at) => self.members[at].value = value.into(),
            None => self.members.push(Member { key: key.into(), lead: None, value: value.into(), trail: "" }),
        }
    }

    /// Sets the member, or removes it if there is no value.
    pub fn put(&mut self, key: &'static str, value: Option<impl Into<Cow<'a, str>>>) {
        match (value, self.position(key)) {
            (Some(value), _) => self.set(key, value),
            (None, Some(at)) => drop(self.members.remove(at)),
            (None, None) => {}
        }
    }

    pub fn text(&self) -> String {
        self.text_between("", "")
    }

    pub fn text_between(&self, before: &str, after: &str) -> String {
        let size = |it: &Member| it.lead.map_or(it.key.len() + 3, str::len) + it.value.len() + it.trail.len() + 1;
        let around = before.len() + self.end.len() + after.len() + 2;
        let mut text = String::with_capacity(self.members.iter().map(size).sum::<usize>() + around);
        text.extend([before, "{"]);
        for (at, member) in self.members.iter().enumerate() {
            text.extend((at > 0).then_some(','));
            match member.lead {
                Some(lead) => text.push_str(lead),
                None => text.extend(["\"", &member.key, "\":"]),
            }
            text.extend([&*member.value, member.trail]);
        }
        text.extend([self.end, "}", after]);
        text
    }
}

/// Where the string that opens at `at` has ended.
fn after_string(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += 1 + text.get(at + 1..)?.iter().position(|&byte| byte == b'"' || byte == b'\\')?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 1;
    }
}

/// Where the value that starts at `at` has ended.
fn after_value(text: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0usize;
    loop {
        match *text.get(at)? {
            b',' | b'}' | b' ' | b'\t' | b'\r' | b'\n' if depth == 0 => return Some(at),
            b'"' => at = after_string(text, at)? - 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
}

/// The parser has accepted the line, so this only finds where its members are. A large retraction does that for every line.
/// serde_json's `RawValue` would check each value again, and takes twice as long.
fn members(text: &str) -> Option<Object<'_>> {
    let bytes = text.as_bytes();
    let skip = |from: usize| Some(from + bytes.get(from..)?.iter().position(|byte| !byte.is_ascii_whitespace())?);
    let (mut members, mut read) = (Vec::with_capacity(10), 1);
    while let Some(key) = skip(read).filter(|&at| bytes[at] == b'"') {
        let after_key = after_string(bytes, key)?;
        let start = skip(skip(after_key)? + 1)?;
        let end = after_value(bytes, start)?;
        let (quoted, next) = (text.get(key..after_key)?, skip(end)?);
        let decoded = quoted.contains('\\').then(|| serde_json::from_str::<String>(quoted).ok()).flatten();
        let key = decoded.map_or(Cow::Borrowed(&quoted[1..quoted.len() - 1]), Cow::Owned);
        let (lead, value, is_last) = (Some(text.get(read..start)?), text.get(start..end)?.into(), bytes[next] != b',');
        members.push(Member { key, lead, value, trail: if is_last { "" } else { text.get(end..next)? } });
        read = if is_last { end } else { next + 1 };
    }
    Some(Object { members, end: text.get(read..)?.strip_suffix('}')? })
}
