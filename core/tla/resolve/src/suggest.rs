//! Guesses what a misspelt name was meant to be.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// A hint that names the closest candidate, if any is close.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST: usize = 64;
    let allowed = Some(name.len() / 3).filter(|_| name.len() <= LONGEST)?;
    let similar = candidates.into_iter().filter(|other| *other != name && other.len().abs_diff(name.len()) <= allowed);
    let (edits, best) = similar.map(|other| (distance(name.as_bytes(), other.as_bytes()), other)).min()?;
    (edits <= allowed).then(|| format!("did you mean `{best}`?"))
}

/// The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`, ignoring case.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let same = |i: usize, j: usize| a[i - 1].eq_ignore_ascii_case(&b[j - 1]);
    let mut rows: Vec<Vec<usize>> = (0..=a.len()).map(|i| (i..=i + b.len()).collect()).collect();
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let changed = rows[i - 1][j - 1] + usize::from(!same(i, j));
            rows[i][j] = changed.min(rows[i - 1][j] + 1).min(rows[i][j - 1] + 1);
            if i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j) {
                rows[i][j] = rows[i][j].min(rows[i - 2][j - 2] + 1);
            }
        }
    }
    rows[a.len()][b.len()]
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
