//! Lines of bounded length, from a stream that cannot be trusted to end one.

use std::io::{BufRead, Read};

#[derive(PartialEq)]
pub enum Line {
    Whole,
    /// The buffer has its start, and the rest has been skipped.
    TooLong,
}

/// Reads a line into `buffer`, without its ending. `None` at the end of the stream, and after an error.
pub fn read(input: &mut impl BufRead, buffer: &mut Vec<u8>, most: usize) -> Option<Line> {
    buffer.clear();
    if input.by_ref().take(most as u64 + 1).read_until(b'\n', buffer).ok()? == 0 {
        return None;
    }
    if buffer.pop_if(|last| *last == b'\n').is_some() || buffer.len() <= most {
        return Some(Line::Whole);
    }
    input.skip_until(b'\n').ok()?;
    Some(Line::TooLong)
}
