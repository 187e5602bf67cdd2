//! Edits the members of a JSON object in its text. Spacing, order and spelling stay, so adding a member and removing
//! it again gives the same bytes.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::value::RawValue;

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
        let parsed =
            text.starts_with('{').then(|| serde_json::Deserializer::from_str(text).deserialize_map(Reader(text)));
        parsed.and_then(Result::ok).unwrap_or_default()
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

struct Reader<'a>(&'a str);

impl<'a> Visitor<'a> for Reader<'a> {
    type Value = Object<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Object<'a>, M::Error> {
        let (text, mut read) = (self.0, 1);
        let mut members: Vec<Member> = Vec::with_capacity(10);
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            let (key, value) = (key.get(), value.get());
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            let mut lead = &text[read..start];
            if let Some(previous) = members.last_mut() {
                (previous.trail, lead) = lead.split_once(',').unwrap_or_default();
            }
            let decoded = key.contains('\\').then(|| serde_json::from_str::<String>(key).ok()).flatten();
            let key = decoded.map_or(Cow::Borrowed(&key[1..key.len() - 1]), Cow::Owned);
            members.push(Member { key, lead: Some(lead), value: value.into(), trail: "" });
            read = start + value.len();
        }
        Ok(Object { members, end: text[read..].strip_suffix('}').unwrap_or_default() })
    }
}
