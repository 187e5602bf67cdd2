//! Places as TLC writes them: by module, and with the last column included.

use crate::Location;

/// The name of the module that a file holds.
pub fn module(path: &str) -> &str {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// The first line and column, and the last.
pub fn corners(location: &Location) -> [u32; 4] {
    let first = if location.line == location.end_line { location.column } else { 1 };
    [location.line, location.column, location.end_line, location.end_column.saturating_sub(1).max(first)]
}
