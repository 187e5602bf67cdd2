//! Guesses which keyword a misspelt word stands for.

use ravel_base::words::edit_distance;

/// No keyword is near a word of this length.
const TOO_LONG: usize = 24;

/// The keyword closest to `word`, whatever its case, if it is only a slip or two away.
pub fn nearest<'a>(word: &str, keywords: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = match word.len() {
        0..4 => 0,
        4..8 => 1,
        8..TOO_LONG => 2,
        _ => return None,
    };
    let similar = keywords.into_iter().filter(|keyword| keyword.len().abs_diff(word.len()) <= allowed);
    let scored = similar.map(|keyword| (edit_distance(word, keyword), keyword));
    scored.min_by_key(|&(slips, _)| slips).filter(|&(slips, _)| slips <= allowed).map(|(_, keyword)| keyword)
}
