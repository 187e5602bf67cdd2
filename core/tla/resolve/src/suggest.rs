//! Guesses what a misspelt name was meant to be.

use alloc::format;
use alloc::string::String;

use ravel_base::words::edit_distance;

/// A hint that names the closest candidate, if any is close.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST: usize = 64;
    let allowed = Some(name.len() / 3).filter(|_| name.len() <= LONGEST)?;
    let similar = candidates.into_iter().filter(|other| *other != name && other.len().abs_diff(name.len()) <= allowed);
    let (edits, best) = similar.map(|other| (edit_distance(name, other), other)).min()?;
    (edits <= allowed).then(|| format!("did you mean `{best}`?"))
}

/// "1 argument", "no arguments"
pub fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

/// `Name(_, _)`
pub fn signature(name: &str, arity: usize) -> String {
    if arity == 0 { name.into() } else { format!("{name}({})", alloc::vec!["_"; arity].join(", ")) }
}
