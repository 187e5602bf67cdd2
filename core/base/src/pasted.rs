//! Characters that come with text pasted from a page or saved in another encoding. They look like plain ones, or like
//! nothing, so an error that they cause has to name them.

use alloc::format;
use alloc::string::String;

/// What the character is, if it is one of those.
pub fn name(c: char) -> Option<&'static str> {
    Some(match c {
        '\u{a0}' | '\u{202f}' => "a no-break space",
        '\u{2018}'..='\u{201f}' => "a curly quote",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "a typographic dash",
        '\0' => "a NUL, as UTF-16 has when it is read as UTF-8",
        '\r' => "a carriage return that ends no line",
        '\u{fffd}' => "a byte that is not UTF-8",
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "an invisible character",
        _ if c.is_whitespace() && !c.is_ascii() => "an invisible character",
        _ => return None,
    })
}

/// An end for the message of a syntax error in this part of a line, which names the first such character outside a
/// string. It is empty if there is none.
pub fn remark(text: &str) -> String {
    let (mut in_string, mut is_escaped, mut found) = (false, false, None);
    for c in text.trim_ascii_end().chars() {
        if c == '"' && !is_escaped {
            // What a string holds is data, but one that is never closed may end in a curly quote.
            (in_string, found) = (!in_string, None);
        }
        is_escaped = c == '\\' && !is_escaped;
        found = found.or(name(c).map(|name| (name, c as u32)));
        if found.is_some() && !in_string {
            break;
        }
    }
    found.map(|(name, code)| format!("; the line has {name} (U+{code:04X})")).unwrap_or_default()
}

/// The same for the line with this number, from 1.
pub fn remark_on_line(text: &str, line: usize) -> String {
    remark(text.lines().nth(line.saturating_sub(1)).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_odd_character_of_the_line_is_named() {
        let text = "{\r\n\t\"café\": x ∈ S,\r\n\u{a0}“a”: 1\n";
        assert_eq!([1, 2, 4].map(|line| remark_on_line(text, line)), [""; 3]);
        assert_eq!(remark_on_line(text, 3), "; the line has a no-break space (U+00A0)");
    }

    #[test]
    fn a_closed_string_may_hold_anything() {
        assert_eq!(remark(r#"{"text": "\"so\" – “so”" 1}"#), "");
        assert_eq!(remark(r#"{"text": "so”}"#), "; the line has a curly quote (U+201D)");
    }
}
