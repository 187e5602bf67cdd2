//! Source files and places in them. Text is cleaned once, here, so that no parser knows about encodings.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Index;

/// A file's place among the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in the cleaned text of one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }
}

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// One file that has been read.
#[derive(Debug)]
pub struct Source {
    /// The path by which the host knows the file.
    pub path: String,
    /// The text, with `\n` as its only line ending and no byte order mark.
    pub text: String,
    /// Whether the file is part of Ravel and not of the user's project.
    pub built_in: bool,
    line_starts: Vec<u32>,
    /// How many characters start before each multiple of [`STRIDE`].
    counted: Vec<u32>,
}

/// The most bytes that are gone through for a column, which has to be quick to find also in a very long line.
const STRIDE: usize = 256;

fn characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

impl Source {
    /// The line and the column of a byte.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let before = |offset: u32| {
            let end = self.text.len().min(offset as usize);
            self.counted[end / STRIDE] + characters(&self.text.as_bytes()[end - end % STRIDE..end])
        };
        Position { line: line as u32, column: before(offset) - before(self.line_starts[line - 1]) + 1 }
    }

    /// The text of a line, without its ending.
    pub fn line(&self, line: u32) -> &str {
        let Some(&start) = self.line_starts.get((line as usize).wrapping_sub(1)) else { return "" };
        let end = self.line_starts.get(line as usize).map_or(self.text.len(), |&next| next as usize - 1);
        &self.text[start as usize..end]
    }
}

/// Every file that one check has read.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<Source>,
}

impl Sources {
    /// Adds a user's file: UTF-8, UTF-16 with a byte order mark, or Latin-1, with any line endings.
    pub fn add(&mut self, path: &str, bytes: &[u8]) -> FileId {
        self.push(path, clean(bytes), false)
    }

    /// Adds a file of Ravel's own, whose text is clean already.
    pub fn add_built_in(&mut self, path: &str, text: &str) -> FileId {
        self.push(path, text.into(), true)
    }

    /// The files, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.files.iter()
    }

    /// The text of a span. It is empty if the span does not fit the file.
    pub fn text(&self, span: Span) -> &str {
        self[span.file].text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    /// Where a span starts.
    pub fn position(&self, span: Span) -> Position {
        self[span.file].position(span.start)
    }

    fn push(&mut self, path: &str, text: String, built_in: bool) -> FileId {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        let mut counted = Vec::from([0]);
        for chunk in text.as_bytes().chunks(STRIDE) {
            counted.push(counted[counted.len() - 1] + characters(chunk));
        }
        self.files.push(Source { path: path.into(), text, built_in, line_starts, counted });
        FileId(self.files.len() as u32 - 1)
    }
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.files[file.0 as usize]
    }
}

/// What [`decode`] gives, with `\n` as its only line ending.
pub fn clean(bytes: &[u8]) -> String {
    let text = decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The text of a file, however it was saved, without a byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let mut text: String = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => {
            // Each stray byte is read as Latin-1 by itself, so one old comment does not spoil the symbols around it.
            let mut text = String::with_capacity(bytes.len());
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
            }
            text
        }
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(bytes: &[u8]) -> String {
        let mut sources = Sources::default();
        let file = sources.add("a", bytes);
        sources[file].text.clone()
    }

    #[test]
    fn encodings_and_line_endings_read_alike() {
        assert_eq!(cleaned(b"\xef\xbb\xbfa\r\nb\rc"), "a\nb\nc");
        assert_eq!(cleaned(b"\xff\xfea\0\r\0\n\0\x08\x22"), "a\n∈");
        assert_eq!(cleaned(b"\xfe\xff\0a\x22\x08"), "a∈");
        assert_eq!(cleaned(b"caf\xe9 \xe2\x88\x88"), "café ∈");
    }

    #[test]
    fn columns_count_characters() {
        let mut sources = Sources::default();
        let file = sources.add("a", "one\nx ∈ S\n".as_bytes());
        assert_eq!(sources[file].position(10), Position { line: 2, column: 5 });
        assert_eq!(sources[file].line(2), "x ∈ S");
        assert_eq!([0, 3, 9].map(|line| sources[file].line(line)), [""; 3]);
    }

    #[test]
    fn also_far_along_a_line() {
        let mut sources = Sources::default();
        let file = sources.add("a", ["é".repeat(300), "∈a".repeat(500)].join("\n").as_bytes());
        for (column, (at, _)) in (1..).zip(sources[file].line(2).char_indices()) {
            assert_eq!(sources[file].position(601 + at as u32), Position { line: 2, column });
        }
        assert_eq!(sources[file].position(u32::MAX), Position { line: 2, column: 1001 });
    }
}
