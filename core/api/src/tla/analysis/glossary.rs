//! What the keywords and the operators of the languages mean. The texts are in `glossary/`.
//!
//! A line holds the spellings, the form and the explanation, with ` ; ` between them. A spelling that starts with `?`
//! is one of several meanings of a token, or a part of a larger form, and is not offered as a completion.

use ravel_report::{Symbol, SymbolKind};

use super::place::{Language, Place};

const EXPRESSIONS: &str = include_str!("glossary/expressions.txt");
const MODULES: &str = include_str!("glossary/modules.txt");
const PLUSCAL: &str = include_str!("glossary/pluscal.txt");
const CONFIG: &str = include_str!("glossary/config.txt");

/// Each spelling, with its form and its explanation.
fn entries(tables: &'static [&str]) -> impl Iterator<Item = [&'static str; 3]> {
    tables.iter().flat_map(|table| table.lines()).flat_map(|line| {
        let mut parts = line.splitn(3, " ; ");
        let [spellings, form, explanation] = [(); 3].map(|()| parts.next().unwrap_or(""));
        spellings.split(' ').map(move |spelling| [spelling, form, explanation])
    })
}

fn symbol(name: &str, [_, form, explanation]: [&str; 3]) -> Symbol {
    let (signature, comment) = (form.into(), Some(explanation.into()));
    Symbol { name: name.into(), kind: SymbolKind::Keyword, signature, comment, location: None }
}

/// Those that are spelt with letters.
pub fn keywords(language: Language) -> impl Iterator<Item = Symbol> {
    let entries = entries(match language {
        Language::Tla => &[EXPRESSIONS, MODULES],
        Language::PlusCal => &[PLUSCAL, EXPRESSIONS],
        Language::Config => &[CONFIG],
    });
    let is_offered =
        |[name, ..]: &[&str; 3]| !name.starts_with('?') && name.contains(|c: char| c.is_ascii_alphabetic());
    entries.filter(is_offered).map(|entry| symbol(entry[0], entry))
}

pub fn explain(place: &Place, index: usize) -> Option<Symbol> {
    let word = place.text(index, 0);
    let key = match word {
        _ if place.is_field(index) => return None,
        "[]" | "□" if ends_operand(place.text(index, -1)) => "arm",
        "!" if !matches!(place.text(index, -1), "EXCEPT" | ",") => "member",
        _ if word.starts_with("----") && word.ends_with("MODULE") => "MODULE",
        _ if word.starts_with("====") => "====",
        _ => word,
    };
    let mut entries = entries(match place.language {
        Language::Tla => &[EXPRESSIONS, MODULES],
        Language::PlusCal => &[PLUSCAL, EXPRESSIONS],
        Language::Config => &[CONFIG, EXPRESSIONS],
    });
    let is_token = key != word || !matches!(word, "arm" | "member");
    let found = entries.find(|[spelling, ..]| is_token && spelling.strip_prefix('?').unwrap_or(spelling) == key)?;
    Some(symbol(word, found))
}

fn ends_operand(token: &str) -> bool {
    let is_keyword = matches!(token, "THEN" | "ELSE" | "IN" | "THEOREM" | "LEMMA" | "ASSUME" | "PROVE");
    let is_closer = matches!(token, ")" | "]" | "}" | ">>" | "⟩" | "'" | "@");
    is_closer || token.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '"') && !is_keyword
}

/// What a name that the translation of an algorithm adds is for.
pub fn made_up(name: &str) -> Option<&'static str> {
    Some(match name {
        "pc" => "The label that the algorithm, or each of its processes, will run next. \"Done\" at the end.",
        "stack" => "The procedure calls that have not returned yet.",
        "self" => "The process that takes the step.",
        "vars" => "All the variables of the algorithm.",
        "ProcSet" => "The set of all the processes of the algorithm.",
        "Init" => "The states in which the algorithm starts.",
        "Next" => "One step of the algorithm, from a label to the next.",
        "Spec" => "The behaviours of the algorithm, with the fairness that it asks for.",
        "Terminating" => "A step that changes nothing once the algorithm is done, so that its end is no deadlock.",
        "Termination" => "The algorithm comes to its end.",
        "defaultInitValue" => "The first value of each variable of the algorithm that is declared without one.",
        _ => return None,
    })
}
