//! Places and states as TLC writes them. A place names its module, and includes its last column.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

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

/// The variables of a state that are `shown`, one a line. The only variable of a spec has no bullet.
pub fn conjunction(names: &[String], values: &[String], shown: impl Fn(&String) -> bool) -> String {
    let bullet = if names.len() == 1 { "" } else { "/\\ " };
    // An ALIAS may leave a field out of some states.
    let variables = names.iter().zip(values).filter(|(name, value)| shown(name) && !value.is_empty());
    variables.map(|(name, value)| format!("{bullet}{name} = {value}")).collect::<Vec<_>>().join("\n")
}
