//! Guesses which keyword a misspelt word stands for.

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
    let word = word.to_ascii_uppercase();
    let similar = keywords.into_iter().filter(|keyword| keyword.len().abs_diff(word.len()) <= allowed);
    let scored = similar.map(|keyword| (distance(word.as_bytes(), keyword.as_bytes()), keyword));
    scored.min_by_key(|&(slips, _)| slips).filter(|&(slips, _)| slips <= allowed).map(|(_, keyword)| keyword)
}

/// How many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut rows: [[u8; TOO_LONG]; TOO_LONG] = core::array::from_fn(|i| core::array::from_fn(|j| (i + j) as u8));
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let replaced = rows[i - 1][j - 1] + u8::from(a[i - 1] != b[j - 1]);
            rows[i][j] = replaced.min(rows[i - 1][j] + 1).min(rows[i][j - 1] + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                rows[i][j] = rows[i][j].min(rows[i - 2][j - 2] + 1);
            }
        }
    }
    rows[a.len()][b.len()].into()
}
