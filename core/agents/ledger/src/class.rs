//! What a decision says about a refutation. Wording that leaves any doubt is unclassified, never guessed.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::entry::Meta;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// The refutation succeeds, and the conclusion changes.
    Overturn,
    /// The conclusion stands on a condition.
    Conditional,
    /// The refutation fails.
    Reject,
    Maintain,
    Unclassified,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Class::Overturn => "overturn",
            Class::Conditional => "conditional",
            Class::Reject => "reject",
            Class::Maintain => "maintain",
            Class::Unclassified => "unclassified",
        }
    }
}

const LABELS: [&str; 7] = ["verdict", "final verdict", "judgment", "judgement", "ruling", "判定", "最終判定"];
const COLONS: [char; 2] = [':', '：'];
const STOPS: [char; 6] = ['.', '!', '?', '。', '！', '？'];

/// `meta.verdict` decides if it is there. Otherwise all the markers in the text must agree, and nothing else in it may
/// cast doubt on one that lets the conclusion stand.
pub fn classify(text: &str, meta: &Meta) -> Class {
    if let Some(field) = meta.get("verdict").filter(|field| !field.is_null()) {
        return field.as_str().map_or(Class::Unclassified, |field| phrase(&field.to_ascii_lowercase()));
    }
    let text = text.to_ascii_lowercase().replace(['*', '_'], "");
    let mut classes = markers(&text);
    classes.dedup();
    match classes[..] {
        [Class::Overturn] => Class::Overturn,
        [Class::Conditional] if !is_contradicted(&text, Class::Conditional) => Class::Conditional,
        [class] if !is_contradicted(&text, class) && !is_hedged(&text) => class,
        _ => Class::Unclassified,
    }
}

/// The class of each sentence that starts with a label, outside quotations and code.
fn markers(text: &str) -> Vec<Class> {
    let (mut classes, mut in_fence, mut quotes, mut is_led_in) = (Vec::new(), false, Quotes::default(), false);
    for line in text.lines().map(str::trim_end) {
        let is_fence = ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        in_fence ^= is_fence;
        if line.is_empty() {
            // A quotation may run over lines, but a stray mark must not hide the rest of the text.
            quotes = Quotes::default();
            continue;
        }
        // After `They wrote:` or `If load is low,` a marker is not the writer's plain word.
        let is_aside = core::mem::replace(&mut is_led_in, line.ends_with([':', '：', ',', '、']));
        if is_aside || is_fence || in_fence || line.starts_with(|c: char| c == '>' || c.is_whitespace()) {
            continue;
        }
        let mut sentences = line.trim_start_matches(['#', '-']).split_inclusive(STOPS).peekable();
        while let Some(sentence) = sentences.next() {
            let ends_quote = sentences.peek().is_some_and(|next| next.starts_with(['"', '\'', '”', '’', '」', '』']));
            if let Some((label, rest)) = sentence.split_once(COLONS)
                && !(quotes.double || quotes.single || ends_quote)
                && LABELS.contains(&label.trim())
            {
                classes.push(ruling(rest));
            }
            quotes.pass(sentence);
        }
    }
    classes
}

/// Which quotations are open.
#[derive(Default)]
struct Quotes {
    double: bool,
    single: bool,
}

impl Quotes {
    fn pass(&mut self, sentence: &str) {
        self.double ^= sentence.matches(['"', '`', '“', '”', '「', '」', '『', '』']).count() % 2 == 1;
        // A mark inside a word is an apostrophe.
        for (at, mark) in sentence.match_indices(['\'', '‘', '’']) {
            let starts_word = sentence[at + mark.len()..].starts_with(char::is_alphanumeric);
            if !starts_word || !sentence[..at].ends_with(char::is_alphanumeric) {
                self.single = starts_word;
            }
        }
    }
}

/// The phrase that a text starts with, and the rest.
fn split_phrase(text: &str) -> (Class, &str) {
    const BREAKS: [&str; 15] =
        [".", "!", "。", "！", ",", "、", ";", ":", "：", "(", "（", "—", " - ", " because ", " since "];
    let line = text.lines().next().unwrap_or_default();
    let end = BREAKS.iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len());
    (phrase(&text[..end]), &text[end..])
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The rest of a sentence after its label: a known phrase, and perhaps a reason that takes nothing back.
fn ruling(sentence: &str) -> Class {
    let (class, rest) = split_phrase(sentence);
    let next = words(rest).next();
    let is_plain = match class {
        // No list has every way to word a condition, so only what announces itself as a reason may follow.
        Class::Maintain | Class::Reject => next.is_none_or(|word| word == "because" || word == "since"),
        _ if next.is_some_and(|word| word == "not" || phrase(word) != Class::Unclassified) => false,
        _ => class == Class::Conditional || !has_doubt(rest),
    };
    if is_plain && !rest.ends_with(['?', '？']) { class } else { Class::Unclassified }
}

/// What follows each label, up to the next colon. Quoted ones count too, since a quotation's end may be misjudged.
fn labelled(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let colons = text.match_indices(COLONS);
    colons
        .filter(|&(at, _)| LABELS.iter().any(|label| text[..at].trim_end().ends_with(label)))
        .map(|(at, colon)| (at, text[at + colon.len()..].split(COLONS).next().unwrap_or_default()))
}

/// Whether any label has another class, or the text speaks of overturning without plainly denying it.
fn is_contradicted(text: &str, class: Class) -> bool {
    let is_denied = |before: &str| [" not ", "nothing is "].iter().any(|denial| before.ends_with(denial));
    let mut mentions = ["overturn", "conclusion change", "結論変更", "結論を変更"].into_iter();
    labelled(text).any(|(_, rest)| split_phrase(rest).0 != class)
        || mentions.any(|word| text.match_indices(word).any(|(at, _)| !is_denied(&text[..at])))
}

fn is_hedged(text: &str) -> bool {
    labelled(text).next().is_some_and(|(at, _)| has_doubt(&text[at..]))
}

fn has_doubt(text: &str) -> bool {
    const ENGLISH: &str = "but if unless or provided providing except only however maybe perhaps probably pending \
        assuming although though until when whenever while otherwise previously provisional provisionally condition \
        conditions conditional conditionally subject depends actually instead correction";
    const OTHERS: [&str; 14] = [
        "long as",
        "for now",
        "no longer",
        "not maintain",
        "be maintain",
        "ただし",
        "但し",
        "しかし",
        "場合",
        "限り",
        "のみ",
        "なら",
        "条件",
        "できない",
    ];
    words(text).any(|word| ENGLISH.split(' ').any(|doubt| doubt == word)) || OTHERS.iter().any(|it| text.contains(it))
}

fn phrase(text: &str) -> Class {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["overturn" | "overturned"] | ["conclusion", "overturned" | "changed"] => Class::Overturn,
        ["conditional"]
        | ["conditionally", "maintain" | "maintained"]
        | ["maintain" | "maintained", "conditionally"]
        | ["maintain" | "maintained", "with", "conditions"] => Class::Conditional,
        ["reject" | "rejected"] | ["refutation", "rejected"] => Class::Reject,
        ["maintain" | "maintained"] | ["conclusion", "maintained"] => Class::Maintain,
        ref parts => japanese(&parts.concat()),
    }
}

/// The whole phrase must be known, since a negation comes last: 維持できない is "cannot be maintained".
fn japanese(text: &str) -> Class {
    const ENDINGS: [&str; 6] = ["を要する", "が必要", "とする", "する", "します", "される"];
    let text = ENDINGS.iter().find_map(|ending| text.strip_suffix(ending)).unwrap_or(text);
    let condition = ["条件付きで", "条件付き"].iter().find_map(|start| text.strip_prefix(start));
    match (condition.is_some(), condition.unwrap_or(text)) {
        (false, "結論変更" | "結論を変更") => Class::Overturn,
        (false, "却下" | "反証を却下" | "反証は却下") => Class::Reject,
        (false, "維持" | "結論維持" | "結論を維持" | "結論は維持") => Class::Maintain,
        (true, "" | "却下" | "維持" | "結論維持" | "結論を維持" | "結論は維持") => Class::Conditional,
        _ => Class::Unclassified,
    }
}
