//! Conjuncts as a bulleted list whose lines are not too long.

use alloc::string::String;

const WIDTH: usize = 100;

/// A line that goes on is indented beyond its bullet, so that it stays within its item.
const INDENT: &str = "      ";

/// The best space at which to end a line: outside as many brackets as can be, and at the loosest operator.
fn cut(text: &str, room: usize) -> Option<usize> {
    let (mut depth, mut in_string, mut is_escaped, mut best) = (0i32, false, false, None);
    for (at, c) in text.char_indices() {
        let (before, after) = text.split_at(at);
        match c {
            _ if is_escaped => is_escaped = false,
            '"' => in_string = !in_string,
            _ if in_string => is_escaped = c == '\\',
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ' ' if at > room && best.is_some() => break,
            ' ' => {
                let operators = [" => ", " /\\ ", " \\/ ", " \\cup "];
                let looseness = match operators.iter().position(|operator| after.starts_with(operator)) {
                    _ if depth == 0 && before.ends_with(" :") => 0,
                    Some(rank) => 1 + rank.min(1),
                    None if before.ends_with(',') || after.starts_with(" \\notin ") => 3,
                    None if before.ends_with(']') && after.starts_with(" \\in ") => 3,
                    None => 4,
                };
                let cost = (looseness == 4, at < room / 8, depth, looseness);
                best = best.filter(|(least, _)| *least < cost).or(Some((cost, at)));
            }
            _ => {}
        }
    }
    best.map(|best| best.1)
}

pub fn bulleted(conjuncts: &[String]) -> String {
    let mut text = String::new();
    for conjunct in conjuncts {
        text.push_str(if text.is_empty() { "/\\ " } else { "\n/\\ " });
        let (mut rest, mut room) = (&conjunct[..], WIDTH - 3);
        while let Some(at) = (rest.len() > room).then(|| cut(rest, room)).flatten() {
            text.extend([&rest[..at], "\n", INDENT]);
            (rest, room) = (&rest[at + 1..], WIDTH - INDENT.len());
        }
        text.push_str(rest);
    }
    if text.is_empty() { "TRUE".into() } else { text }
}
