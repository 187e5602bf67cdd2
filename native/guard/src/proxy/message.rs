//! A JSON-RPC message, as a value to judge and as the text of that very value.
//!
//! The text that is passed on is written again from what was parsed: a repeated key is there once, and there is no white
//! space that another reader could take for the end of a line. Numbers, strings and the order of keys stay as they were,
//! which a round trip through `Value` would not give.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

#[derive(Clone)]
pub struct Message {
    pub value: Value,
    text: String,
}

impl Message {
    pub fn parse(line: &[u8]) -> Result<Message, serde_json::Error> {
        let text = String::from_utf8_lossy(line);
        match serde_json::from_str(&text) {
            Ok(value) => Ok(Message { value, text: text.into() }),
            Err(_) => {
                let text = without_half_characters(&text);
                Ok(Message { value: serde_json::from_str(&text)?, text })
            }
        }
    }

    /// The messages of a batch.
    pub fn parts(&self) -> Vec<Message> {
        let values = self.value.as_array().into_iter().flatten();
        let texts = items(self.text.trim_ascii()).into_iter();
        values.zip(texts).map(|(value, text)| Message { value: value.clone(), text: text.into() }).collect()
    }

    pub fn line(&self) -> String {
        self.line_with(&[], &Value::Null)
    }

    /// With `value` in place of the member that the keys lead to.
    pub fn line_with(&self, keys: &[&str], value: &Value) -> String {
        let mut line = String::with_capacity(self.text.len());
        write(self.text.trim_ascii(), keys, value, &mut line);
        line
    }
}

/// `json` is valid, and nests no deeper than serde_json allows.
fn write(json: &str, keys: &[&str], replacement: &Value, line: &mut String) {
    let (open, close) = match json.as_bytes().first() {
        Some(b'[') => ('[', ']'),
        Some(b'{') => ('{', '}'),
        _ => return line.push_str(json),
    };
    line.push(open);
    let items = items(json);
    if open == '[' {
        for item in items {
            write(item, &[], replacement, line);
            line.push(',');
        }
    } else {
        let names: Vec<String> =
            items.iter().step_by(2).map(|key| serde_json::from_str(key).unwrap_or_default()).collect();
        let last: BTreeMap<_, _> = names.iter().zip(0..).collect();
        for (at, (name, member)) in names.iter().zip(items.chunks_exact(2)).enumerate() {
            if last[name] != at {
                continue;
            }
            line.extend([member[0], ":"]);
            match keys {
                [key] if key == name => line.push_str(&replacement.to_string()),
                [key, inner @ ..] if key == name => write(member[1], inner, replacement, line),
                _ => write(member[1], &[], replacement, line),
            }
            line.push(',');
        }
    }
    if line.ends_with(',') {
        line.pop();
    }
    line.push(close);
}

/// The items of an array, or the keys and values of an object in turn.
fn items(json: &str) -> Vec<&str> {
    let (mut items, mut rest) = (Vec::new(), json.get(1..).unwrap_or_default());
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let mut stream = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let Some(Ok(_)) = stream.next() else { return items };
        items.push(&rest[..stream.byte_offset()]);
        rest = &rest[stream.byte_offset()..];
    }
}

/// JavaScript writes half a surrogate pair when it cuts a string short, and serde_json refuses that.
fn without_half_characters(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let (length, is_half) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
            (Some(0xd800..=0xdfff), _) => (6, true),
            _ => (if escape.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        mended.extend([&rest[..at], if is_half { "\\ufffd" } else { &escape[..length] }]);
        rest = &escape[length..];
    }
    mended + rest
}
