//! Changes to a text. Columns give bulleted lists their meaning, so a change that moves a bullet moves its list too.

use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_report::Edit;
use ravel_tla_syntax::is_keyword;

use super::place::is_word;
use super::text::{Text, bracket, is_pluscal_keyword};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub start: u32,
    pub end: u32,
    pub text: String,
}

impl Change {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { start: span.start, end: span.end, text: text.into() }
    }

    pub fn insert(at: u32, text: impl Into<String>) -> Self {
        Self { start: at, end: at, text: text.into() }
    }
}

/// The changes to one file, in order and without overlaps.
pub struct Changes {
    list: Vec<Change>,
    /// How much longer the text is after each.
    growth: Vec<i64>,
}

impl Changes {
    /// Takes the changes as they are.
    pub fn exactly(mut list: Vec<Change>) -> Self {
        list.sort_unstable();
        list.dedup_by(|change, before| change == before || change.start < before.end);
        let grow = |sum: &mut i64, change: &Change| {
            *sum += change.text.len() as i64 - i64::from(change.end - change.start);
            Some(*sum)
        };
        Self { growth: list.iter().scan(0, grow).collect(), list }
    }

    /// Adds the changes of indentation that keep each list under its first bullet.
    pub fn aligned(text: &Text, list: Vec<Change>) -> Self {
        let mut list = Self::exactly(list).list;
        list.extend(indentation(text, &list));
        Self::exactly(list)
    }

    pub fn list(&self) -> &[Change] {
        &self.list
    }

    /// Where an offset of the old text is in the new one.
    pub fn moved(&self, at: u32) -> u32 {
        let before = self.list.partition_point(|change| change.end <= at);
        (i64::from(at) + before.checked_sub(1).map_or(0, |last| self.growth[last])) as u32
    }

    pub fn apply(&self, text: &Text) -> String {
        let (old, mut new, mut at) = (text.whole(), String::new(), 0);
        for change in &self.list {
            new.extend([&old[at..change.start as usize], &change.text]);
            at = change.end as usize;
        }
        new + &old[at..]
    }

    pub fn edits(&self, text: &Text) -> impl Iterator<Item = Edit> {
        self.list.iter().map(|it| Edit { location: text.location(it.start, it.end), text: it.text.clone() })
    }
}

/// The column after `text`, counted from 0 and with tab stops as the parsers have them.
pub fn advance(column: u32, text: &str) -> u32 {
    text.chars().fold(column, |column, c| match c {
        '\n' => 0,
        '\t' => column / 8 * 8 + 8,
        _ => column + 1,
    })
}

/// Walks forward through a text, and tells the columns that it has once it is changed.
struct Columns<'a> {
    text: &'a str,
    changes: &'a [Change],
    at: u32,
    column: u32,
}

impl Columns<'_> {
    fn at(&mut self, at: u32) -> u32 {
        while let Some(change) = self.changes.first().filter(|change| change.end <= at) {
            self.skip(change.start);
            (self.column, self.at) = (advance(self.column, &change.text), change.end);
            self.changes = &self.changes[1..];
        }
        self.skip(at);
        self.column
    }

    fn skip(&mut self, to: u32) {
        self.column = advance(self.column, self.text.get(self.at as usize..to as usize).unwrap_or(""));
        self.at = self.at.max(to);
    }
}

struct Bullet<'a> {
    symbol: &'a str,
    column: u32,
    shift: i32,
    /// How many brackets are open around it.
    depth: i32,
}

fn indentation(text: &Text, changes: &[Change]) -> Vec<Change> {
    let [mut old, mut new] = [&[], changes].map(|changes| Columns { text: text.whole(), changes, at: 0, column: 0 });
    let (mut found, mut open, mut depth, mut start) = (Vec::new(), Vec::<Bullet>::new(), 0, 0);
    for line in text.whole().split('\n') {
        let end = start + line.len() as u32;
        let first = end - line.trim_start_matches([' ', '\t']).len() as u32;
        let (tokens, indent) = (text.token_from(start)..text.token_from(end), old.at(first));
        // A line of comment goes with the list around it, and ends none.
        let column = if tokens.is_empty() { indent } else { old.at(text.tokens[tokens.start].start) };
        let is_around = |it: &Bullet| {
            it.column < column || it.column == column && (tokens.is_empty() || it.symbol == text.token(tokens.start, 0))
        };
        let around = open.iter().rposition(is_around);
        let shift = around.map_or(0, |at| open[at].shift);
        if !tokens.is_empty() {
            open.truncate(around.map_or(0, |at| at + 1));
        }
        let next = changes.get(changes.partition_point(|change| change.end <= start));
        if shift != 0 && first < end && next.is_none_or(|change| change.start >= first) {
            new.at(first);
            new.column = indent.saturating_add_signed(shift);
            found.push(Change { start, end: first, text: " ".repeat(new.column as usize) });
        }
        for index in tokens.clone() {
            let (symbol, at) = (text.token(index, 0), text.tokens[index].start);
            depth += bracket(symbol);
            let ends_expression = matches!(symbol, ";" | "then" | "do") && text.is_in_algorithm(at);
            while open.pop_if(|it| it.depth > depth || ends_expression).is_some() {}
            let is_junction = matches!(symbol, "/\\" | "\\/" | "∧" | "∨" | "\\land" | "\\lor");
            if is_junction && (index == tokens.start || !ends_operand(text.token(index, -1))) {
                let column = old.at(at);
                open.pop_if(|it| it.column == column);
                open.push(Bullet { symbol, column, shift: new.at(at) as i32 - column as i32, depth });
            }
        }
        start = end + 1;
    }
    found
}

fn ends_operand(token: &str) -> bool {
    let is_operand = is_word(token) && !is_keyword(token) && !is_pluscal_keyword(token);
    is_operand || bracket(token) < 0 || token.starts_with(['"', '\'', '@'])
}
