//! What a decision says about a refutation. Wording that leaves any doubt is unclassified, never guessed.

use alloc::string::String;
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

/// `meta.verdict` decides if it is there. Otherwise all the markers in the text must agree.
pub fn classify(text: &str, meta: &Meta) -> Class {
    if let Some(field) = meta.get("verdict").filter(|field| !field.is_null()) {
        return field.as_str().map_or(Class::Unclassified, |field| phrase(&field.to_ascii_lowercase()));
    }
    let mut classes = english(text);
    classes.extend(japanese(text));
    classes.dedup();
    if let [class] = classes[..] { class } else { Class::Unclassified }
}

/// tracefield's rule: the first of these words that is within 24 characters of the label.
fn japanese(text: &str) -> Option<Class> {
    const WORDS: [(&str, Class); 4] = [
        ("却下", Class::Reject),
        ("条件付き", Class::Conditional),
        ("結論変更", Class::Overturn),
        ("維持", Class::Maintain),
    ];
    let label = ["判定:", "判定："].into_iter().find_map(|label| text.find(label))?;
    let window: String = text[label..].chars().take(24).collect();
    Some(WORDS.into_iter().find(|(word, _)| window.contains(word)).map_or(Class::Unclassified, |(_, class)| class))
}

/// The class of each sentence that starts with a label, outside quotations and code.
fn english(text: &str) -> Vec<Class> {
    const LABELS: [&str; 5] = ["verdict", "final verdict", "judgment", "judgement", "ruling"];
    let (mut classes, mut in_fence, mut is_quoted) = (Vec::new(), false, false);
    for line in text.to_ascii_lowercase().replace(['*', '_'], "").lines().map(str::trim) {
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        in_fence ^= is_fence;
        if is_fence || in_fence || line.starts_with('>') {
            continue;
        }
        // A quotation may run over lines, but a stray mark must not hide the rest of the text.
        is_quoted &= !line.is_empty();
        for sentence in line.trim_start_matches(['#', '-']).split_inclusive(['.', '!', '?', '。']) {
            if let Some((label, rest)) = sentence.split_once([':', '：'])
                && !is_quoted
                && LABELS.contains(&label.trim())
            {
                classes.push(ruling(rest));
            }
            is_quoted ^= sentence.matches(['"', '`', '“', '”', '「', '」']).count() % 2 == 1;
        }
    }
    classes
}

/// The rest of a sentence after its label: a known phrase, and perhaps a reason that takes nothing back.
fn ruling(sentence: &str) -> Class {
    const BREAKS: [&str; 11] = [".", "!", "。", ",", ";", ":", "(", "—", " - ", " because ", " since "];
    const DOUBTS: [&str; 13] = [
        "but", "if", "unless", "or", "provided", "except", "only", "however", "maybe", "perhaps", "probably",
        "pending", "assuming",
    ];
    let end = BREAKS.iter().filter_map(|mark| sentence.find(mark)).min().unwrap_or(sentence.len());
    let (class, rest) = (phrase(&sentence[..end]), &sentence[end..]);
    let mut words = rest.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).peekable();
    // In a reason, another class's word or a negation is ordinary prose. Straight after the phrase, it is not.
    let turns = words.peek().is_some_and(|&word| word == "not" || phrase(word) != Class::Unclassified);
    let hedges = class != Class::Conditional && words.any(|word| DOUBTS.contains(&word));
    if turns || hedges || rest.ends_with('?') { Class::Unclassified } else { class }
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
        _ => Class::Unclassified,
    }
}
