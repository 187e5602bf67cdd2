//! From a spec's names, strings and comments to identifiers, literals and doc comments that can do no harm.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield";

/// Those of the derived and the blanket traits, which a call could reach first.
pub const METHODS: &str = "clone clone_from cmp partial_cmp eq ne lt le gt ge max min clamp hash fmt into try_into \
    from try_from to_owned to_value from_value";

/// Those of the module itself and of the prelude.
pub const TYPES: &str = "State Action Str Self Predicate Relation BTreeMap BTreeSet LazyLock Vec Option Some None \
    Result Ok Err String Box Clone Copy Iterator IntoIterator Extend From Into Default Ord Eq Sized";

const SIGNS: [(char, &str); 20] = [
    ('+', "plus"),
    ('-', "minus"),
    ('*', "star"),
    ('/', "slash"),
    ('<', "less"),
    ('>', "greater"),
    ('=', "equals"),
    ('&', "and"),
    ('|', "bar"),
    ('^', "hat"),
    ('%', "percent"),
    ('#', "hash"),
    ('$', "dollar"),
    ('@', "at"),
    ('!', "bang"),
    ('?', "query"),
    (':', "colon"),
    ('.', "dot"),
    ('~', "tilde"),
    (' ', "space"),
];

/// In lower case. There is at least one, and the first starts with a letter.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for run in text.split(|c: char| !c.is_ascii_alphanumeric()).map(str::as_bytes) {
        for (at, &byte) in run.iter().enumerate() {
            let starts_word = at == 0
                || byte.is_ascii_uppercase()
                    && (!run[at - 1].is_ascii_uppercase() || run.get(at + 1).is_some_and(u8::is_ascii_lowercase));
            words.extend(starts_word.then(String::new));
            words.last_mut().into_iter().for_each(|word| word.push(byte.to_ascii_lowercase().into()));
        }
    }
    if words.is_empty() {
        words.extend(text.chars().filter_map(|c| SIGNS.iter().find(|sign| sign.0 == c)).map(|sign| sign.1.into()));
    }
    words.truncate(12);
    match words.first_mut() {
        None => words.push(if text.is_empty() { "empty" } else { "unnamed" }.into()),
        Some(first) if first.starts_with(|c: char| c.is_ascii_digit()) => first.insert(0, 'n'),
        Some(_) => {}
    }
    words
}

pub fn snake(text: &str) -> String {
    let name = words(text).join("_");
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { name + "_" } else { name }
}

pub fn pascal(text: &str) -> String {
    words(text).iter().map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}

/// `base`, or else the first of `base_2`, `base_3` and so on that is free.
pub fn free(base: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let gap = if base.starts_with(char::is_lowercase) || base.contains('_') { "_" } else { "" };
    let numbered = (2u64..).map(|number| format!("{}{gap}{number}", base.trim_end_matches('_')));
    [base.into()].into_iter().chain(numbered).find(|name: &String| !is_taken(name)).unwrap_or_default()
}

/// The identifiers of one namespace.
#[derive(Clone)]
pub struct Namer(BTreeSet<String>);

impl Namer {
    pub fn without(reserved: &str) -> Namer {
        Namer(reserved.split_whitespace().map(Into::into).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn take(&mut self, base: &str) -> String {
        let name = free(base, |name| self.has(name));
        self.0.insert(name.clone());
        name
    }
}

pub fn literal(text: &str) -> String {
    format!("{text:?}")
}

/// Doc comment lines in which rustdoc finds no code to run, and rustc no character that it objects to.
pub fn doc(marker: &str, text: &str) -> String {
    let line = |line: &str| {
        let is_plain = |c: char| matches!(c, '\\' | '"' | '\'') || c.escape_debug().len() == 1;
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ").replace("```", "'''").replace("~~~", "---");
        let line: String = line.chars().map(|c| if is_plain(c) { c } else { '?' }).collect();
        format!("{marker}{}{line}\n", if line.is_empty() { "" } else { " " })
    };
    text.lines().map(line).collect()
}

/// The words of generated code that are not in a string or a comment, each with the text before and after it.
pub fn identifiers(code: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let (bytes, mut at) = (code.as_bytes(), 0);
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    core::iter::from_fn(move || {
        loop {
            let start = at;
            at += 1;
            match bytes.get(start)? {
                b'"' => {
                    while *bytes.get(at)? != b'"' {
                        at += if bytes[at] == b'\\' { 2 } else { 1 };
                    }
                    at += 1;
                }
                b'/' => at += bytes[at..].iter().take_while(|&&byte| byte != b'\n').count(),
                byte if is_letter(byte) => {
                    at += bytes[at..].iter().take_while(|byte| is_letter(byte)).count();
                    return Some((&code[..start], &code[start..at], &code[at..]));
                }
                _ => {}
            }
        }
    })
}

/// The variables in generated code.
pub fn variables(code: &str) -> impl Iterator<Item = &str> {
    let is_member = |before: &str| before.ends_with('.') || before.ends_with("::");
    identifiers(code)
        .filter(move |(before, _, after)| !is_member(before) && !after.starts_with([':', '(', '!']))
        .map(|found| found.1)
}

pub fn mentions(code: &str, variable: &str) -> bool {
    code.contains(variable) && variables(code).any(|name| name == variable)
}

/// The inside of a struct literal.
pub fn fields(pairs: impl IntoIterator<Item = (String, String)>) -> String {
    let field = |(name, value)| if name == value { name } else { format!("{name}: {value}") };
    pairs.into_iter().map(field).collect::<Vec<_>>().join(", ")
}

pub fn tuple(items: &[String]) -> String {
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}
