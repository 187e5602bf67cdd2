//! Positions. The core counts characters from 1, and the protocol counts UTF-16 units from 0.

use lsp_types::Position;

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Default)]
pub struct Lines {
    /// The line and the column, from 0, of each character that takes two units.
    wide: Vec<(u32, u32)>,
    /// The core does not see a byte order mark. An editor counts it only if it has kept it in its buffer.
    marks: u32,
    has_crlf: bool,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let bare = text.trim_start_matches(BYTE_ORDER_MARK);
        let marks = ((text.len() - bare.len()) / BYTE_ORDER_MARK.len_utf8()) as u32;
        let (mut wide, mut line, mut column, mut previous) = (Vec::new(), 0, 0, ' ');
        for c in bare.chars() {
            wide.extend((c.len_utf16() == 2).then_some((line, column)));
            (line, column) = match (previous, c) {
                ('\r', '\n') => (line, 0),
                (_, '\r' | '\n') => (line + 1, 0),
                _ => (line, column + 1),
            };
            previous = c;
        }
        Self { wide, marks, has_crlf: text.contains("\r\n") }
    }

    fn wide_in(&self, line: u32) -> &[(u32, u32)] {
        &self.wide[self.wide.partition_point(|it| it.0 < line)..self.wide.partition_point(|it| it.0 <= line)]
    }

    fn hidden_in(&self, line: u32) -> u32 {
        if line == 0 { self.marks } else { 0 }
    }

    pub fn position(&self, line: u32, column: u32) -> Position {
        let (line, column) = (line.saturating_sub(1), column.saturating_sub(1));
        let extra = self.wide_in(line).partition_point(|it| it.1 < column) as u32;
        Position { line, character: column + extra + self.hidden_in(line) }
    }

    /// The core's line and column. The middle of a character counts as its start.
    pub fn place(&self, Position { line, character }: Position) -> (u32, u32) {
        let units = character.saturating_sub(self.hidden_in(line));
        let extra = self.wide_in(line).iter().zip(0..).take_while(|&(it, before)| it.1 + before < units).count();
        (line.saturating_add(1), (units - extra as u32).saturating_add(1))
    }

    /// The text with the line endings of the file.
    pub fn ended(&self, text: &str) -> String {
        if self.has_crlf { text.replace('\n', "\r\n") } else { text.into() }
    }
}
