//! A spec is a stranger's text: none of it may move the cursor, recolour the screen or reorder a line.

use alloc::string::String;
use core::fmt::Write;

fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One character for one, so that columns stay as they are.
fn visible(c: char) -> char {
    match c {
        '\t' => c,
        '\0'..' ' => char::from_u32('␀' as u32 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// The text on one line, with each control character shown as a symbol.
pub(super) fn escape(text: &str) -> String {
    text.chars().map(visible).collect()
}

/// The text with its line breaks, and each other control character shown as a symbol.
pub fn escape_lines(text: &str) -> String {
    text.chars().map(|c| if c == '\n' { c } else { visible(c) }).collect()
}

/// The same one-line JSON value, without the control characters that JSON lets stand in a string.
pub fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_unsafe(c) {
            let _ = write!(escaped, "\\u{:04x}", c as u32);
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_symbols() {
        assert_eq!(escape("a\x1b[2J\r\n\u{9b}\u{202e}\t∈"), "a␛[2J␍␊��\t∈");
        assert_eq!(escape_lines("a\x07\nb"), "a␇\nb");
    }

    #[test]
    fn escaped_json_has_the_same_value() {
        let text = "\x1b\x7f\u{9b}\u{202e}∈";
        let json = escape_json(&serde_json::to_string(text).unwrap());
        assert_eq!(json, r#""\u001b\u007f\u009b\u202e∈""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
