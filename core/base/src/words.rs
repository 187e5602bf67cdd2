//! Users' text in messages: how much of it is quoted, and what it may have been meant to be.

use alloc::string::String;
use alloc::vec::Vec;

/// The first `most` characters, and then `mark` if there were more.
pub fn shortened(text: &str, most: usize, mark: &str) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| String::from(&text[..end]) + mark)
}

/// The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`, ignoring case.
/// It takes the product of their lengths, so callers leave out long words.
pub fn edit_distance(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let same = |i: usize, j: usize| a[i - 1].eq_ignore_ascii_case(&b[j - 1]);
    let at = |i: usize, j: usize| i * (b.len() + 1) + j;
    let mut edits: Vec<usize> = (0..=a.len()).flat_map(|i| i..=i + b.len()).collect();
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let changed = edits[at(i - 1, j - 1)] + usize::from(!same(i, j));
            let mut least = changed.min(edits[at(i - 1, j)] + 1).min(edits[at(i, j - 1)] + 1);
            if i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j) {
                least = least.min(edits[at(i - 2, j - 2)] + 1);
            }
            edits[at(i, j)] = least;
        }
    }
    edits[at(a.len(), b.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_between_characters() {
        assert_eq!([2, 3, 4].map(|most| shortened("x∈S", most, "…")), ["x∈…", "x∈S", "x∈S"]);
    }

    #[test]
    fn each_kind_of_slip_counts_once() {
        let words = ["next", "Nxet", "Nex", "Nexts", "Text", "Nx", ""];
        assert_eq!(words.map(|word| edit_distance(word, "Next")), [0, 1, 1, 1, 1, 2, 4]);
    }
}
