//! Lays out a value that is written in TLA+ syntax on one line. Only white space outside strings changes.
//!
//! A bracket that does not fit gets an indented line for each item, or as many items a line as fit if all are plain.
//! There is no recursion here, so any depth is safe.

use alloc::string::String;
use alloc::vec::Vec;

const INDENT: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    Open,
    Close,
    /// `,` or `@@`, with the space after it.
    Separator,
}

struct Token<'a> {
    kind: Kind,
    text: &'a str,
    /// The column at which it would start if the value stood on one line.
    column: usize,
    /// For an opening bracket or a separator: where the item that follows ends, its own separator included.
    item_end: usize,
    /// For an opening bracket: where its closing bracket ends.
    end: usize,
    /// For an opening bracket: whether its items have neither brackets nor keys.
    plain: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    OneLine,
    Filled,
    ItemPerLine,
}

/// `label` and then `value`, in lines of at most `width` where that can be done. The label's text is at `margin`.
pub(super) fn wrap(label: &str, value: &str, margin: usize, width: usize) -> String {
    let mut lines = Lines { text: label.into(), column: label.chars().count(), margin, width };
    let mut open = Vec::new();
    for token in tokens(value) {
        let next = token.column + token.text.chars().count();
        match token.kind {
            Kind::Text => lines.push(token.text),
            Kind::Open => {
                // A separator may follow a bracket that stands inside another.
                let fits = lines.fits(token.end - token.column + if open.is_empty() { 0 } else { " @@".len() });
                let layout = match open.last() {
                    Some(Layout::OneLine) => Layout::OneLine,
                    // Past half of the width, more indentation would only make things worse.
                    _ if fits || token.end == token.item_end && token.plain => Layout::OneLine,
                    _ if margin + INDENT * open.len() > width / 2 => Layout::OneLine,
                    _ if token.plain => Layout::Filled,
                    _ => Layout::ItemPerLine,
                };
                lines.push(token.text);
                open.push(layout);
                if layout != Layout::OneLine {
                    lines.start(open.len());
                }
            }
            Kind::Separator => {
                lines.push(token.text);
                match open.last() {
                    Some(Layout::ItemPerLine) => lines.start(open.len()),
                    Some(Layout::Filled) if !lines.fits(token.item_end - next) => lines.start(open.len()),
                    _ => {}
                }
            }
            Kind::Close => {
                if open.pop().is_some_and(|layout| layout != Layout::OneLine) {
                    lines.start(open.len());
                }
                lines.push(token.text);
            }
        }
    }
    lines.text
}

struct Lines {
    text: String,
    column: usize,
    margin: usize,
    width: usize,
}

impl Lines {
    fn fits(&self, length: usize) -> bool {
        self.column + length <= self.width
    }

    fn push(&mut self, text: &str) {
        self.text += text;
        self.column += text.chars().count();
    }

    fn start(&mut self, depth: usize) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.column = self.margin + INDENT * depth;
        self.text.push('\n');
        self.text.extend(core::iter::repeat_n(' ', self.column));
    }
}

fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    // For each open bracket, its token and the token before its latest item.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut column = 0;
    while !rest.is_empty() {
        let (kind, length) = first_token(rest);
        let text;
        (text, rest) = rest.split_at(length);
        let end = column + text.chars().count();
        if let Some((bracket, item)) = open.last_mut() {
            tokens[*bracket].plain &= kind != Kind::Open && text != "|->" && text != ":>";
            match kind {
                Kind::Separator => {
                    tokens[*item].item_end = column + text.trim_end().len();
                    *item = tokens.len();
                }
                Kind::Close => {
                    tokens[*item].item_end = end;
                    tokens[*bracket].end = end;
                    open.pop();
                }
                Kind::Text | Kind::Open => {}
            }
        }
        if kind == Kind::Open {
            open.push((tokens.len(), tokens.len()));
        }
        tokens.push(Token { kind, text, column, item_end: end, end, plain: true });
        column = end;
    }
    tokens
}

fn first_token(text: &str) -> (Kind, usize) {
    match text.as_bytes() {
        [b'<', b'<', ..] => (Kind::Open, 2),
        [b'>', b'>', ..] => (Kind::Close, 2),
        [b'{' | b'[' | b'(', ..] => (Kind::Open, 1),
        [b'}' | b']' | b')', ..] => (Kind::Close, 1),
        [b',', b' ', ..] => (Kind::Separator, 2),
        [b'@', b'@', b' ', ..] => (Kind::Separator, 3),
        [b'|', b'-', b'>', ..] => (Kind::Text, 3),
        [b':', b'>', ..] => (Kind::Text, 2),
        [b'"', inside @ ..] => {
            let mut escaped = false;
            let close = inside.iter().position(|&byte| {
                let closes = byte == b'"' && !escaped;
                escaped = byte == b'\\' && !escaped;
                closes
            });
            (Kind::Text, close.map_or(text.len(), |at| at + 2))
        }
        _ => {
            let mut later = text.char_indices().skip(1);
            (Kind::Text, later.find(|(_, c)| "<>{}[](),@|:\"".contains(*c)).map_or(text.len(), |(at, _)| at))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_fits_stays_on_its_line() {
        assert_eq!(wrap("x = ", "{<<1, 2>>, [a |-> 3]}", 0, 25), "x = {<<1, 2>>, [a |-> 3]}");
    }

    #[test]
    fn plain_items_fill_lines() {
        assert_eq!(
            wrap("x = ", "{100, 200, 300, 400, 500, 600}", 0, 16),
            "x = {\n  100, 200, 300,\n  400, 500, 600\n}"
        );
    }

    #[test]
    fn other_items_get_a_line_each() {
        let value = "(r1 :> [log |-> <<1, 2>>, term |-> 1] @@ r2 :> [log |-> <<>>])";
        let lines =
            ["x = (", "  r1 :> [", "    log |-> <<1, 2>>,", "    term |-> 1", "  ] @@", "  r2 :> [log |-> <<>>]", ")"];
        assert_eq!(wrap("x = ", value, 0, 30), lines.join("\n"));
    }

    #[test]
    fn strings_are_never_broken() {
        let value = r#"<<"a, {b\", c \\", "d, e">>"#;
        assert_eq!(wrap("", value, 0, 10), "<<\n  \"a, {b\\\", c \\\\\",\n  \"d, e\"\n>>");
    }

    #[test]
    fn only_white_space_changes_whatever_the_text() {
        let deep = "{".repeat(100_000) + &"}".repeat(100_000);
        for value in [&deep, "}}, {{, \"é", "<<1, 2, (3 @@ ", "", "[a |-> <<>>]>>, ∈, :>>"] {
            let wrapped = wrap("", value, 0, 8);
            assert_eq!(wrapped.replace([' ', '\n'], ""), value.replace(' ', ""));
            assert!(wrapped.len() < value.len() + 100);
        }
    }
}
