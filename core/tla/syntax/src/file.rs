//! Finds the modules and configurations of a file among whatever other text it holds.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

use ravel_base::path::{file_name, without_extension};
use ravel_base::{Diagnostic, FileId, Phase, Sources, Span, pasted};

use crate::ERRORS;
use crate::ast::{ConfigBlock, File, Name};
use crate::lexer::{Until, is_word_byte, run};
use crate::parser::Parser;

/// Parses every module of a file, and finds its `---- CONFIG Name ----` blocks.
///
/// Any text may follow the first module. So a later module that has errors, and that no EXTENDS or INSTANCE in the
/// file names, is left out with a warning.
pub fn parse_file(sources: &Sources, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> File {
    let text = sources[file].text.as_str();
    let span = |start: usize, end: usize| Span { file, start: start as u32, end: end as u32 };
    let (mut parsed, mut configs, mut imports) = (Vec::new(), Vec::new(), BTreeSet::new());
    let (mut at, mut errors) = (0, 0);
    while errors < ERRORS
        && let Some(found) = text[at..].find("----")
    {
        at += found;
        let starts_line = at == 0 || text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
        if (starts_line || parsed.is_empty()) && header_length(&text.as_bytes()[at..]).is_some() {
            let mut parser = Parser::new(&sources[file], span(at, text.len()), Until::Footer);
            let mut module = parser.module();
            module.words = parser.take_words();
            at = parser.end_of_text();
            imports.extend(parser.take_imports());
            let found = parser.finish();
            errors += found.iter().filter(|diagnostic| diagnostic.is_error()).count();
            parsed.push((module, found));
        } else if starts_line && let Some((name, length)) = config_header(&text[at..]) {
            let name = Name { text: text[at..][name.clone()].into(), span: span(at + name.start, at + name.end) };
            let start = at + length;
            at = text[start..].find("\n====").map_or(text.len(), |end| start + end);
            configs.push(ConfigBlock { name, body: span(start, at) });
        } else {
            at += run(&text.as_bytes()[at..], |byte| byte == b'-');
        }
    }
    if parsed.is_empty() {
        diagnostics.push(missing_header(sources, file));
    }
    let mut modules = Vec::new();
    for (module, found) in parsed {
        let needed = modules.is_empty() || imports.contains(module.name.text.as_str());
        if !needed && let Some(error) = found.iter().find(|diagnostic| diagnostic.is_error()) {
            let message =
                format!("module {} is ignored: it has a syntax error, and nothing here uses it", module.name.text);
            let warning = Diagnostic::warning(Phase::Syntax, "ignored-module", module.name.span, message);
            let place = error.span.unwrap_or(module.span);
            diagnostics.push(warning.hint("correct the module or remove it").note(place, error.message.clone()));
        } else {
            diagnostics.extend(found);
            modules.push(module);
        }
    }
    File { modules, configs }
}

/// Where `keyword` ends, if four or more dashes and then that keyword start the text.
fn after_dashes(text: &[u8], keyword: &str) -> Option<usize> {
    let dashes = run(text, |byte| byte == b'-');
    let start = dashes + blanks(&text[dashes..]);
    (dashes >= 4 && text[start..].starts_with(keyword.as_bytes())).then_some(start + keyword.len())
}

fn blanks(text: &[u8]) -> usize {
    run(text, |byte| byte == b' ' || byte == b'\t')
}

/// The length of the `---- MODULE` that starts the text.
pub fn header_length(text: &[u8]) -> Option<usize> {
    after_dashes(text, "MODULE")
}

/// The place of the name in the `---- CONFIG Name ----` that starts the text, and the length of the whole.
pub fn config_header(text: &str) -> Option<(core::ops::Range<usize>, usize)> {
    let text = text.as_bytes();
    let keyword = after_dashes(text, "CONFIG")?;
    let start = keyword + blanks(&text[keyword..]);
    let end = start + run(&text[start..], is_word_byte);
    let line = end + blanks(&text[end..]);
    let dashes = run(&text[line..], |byte| byte == b'-');
    (keyword < start && start < end && dashes >= 4).then_some((start..end, line + dashes))
}

fn missing_header(sources: &Sources, file: FileId) -> Diagnostic {
    let source = &sources[file];
    let name = without_extension(file_name(&source.path), "tla").unwrap_or("Name");
    let attempt = source.text.lines().find(|line| {
        let words = line.trim_start_matches(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '(' | '\\'));
        let (word, rest) = words.split_at_checked(6).unwrap_or_default();
        word.eq_ignore_ascii_case("MODULE") && rest.starts_with(char::is_whitespace)
    });
    let (line, message) = match attempt {
        Some(line) => (line, "a module's header needs four or more dashes, then `MODULE` in capitals"),
        None => (source.text.lines().next().unwrap_or(&source.text), "this file has no module header"),
    };
    let start = (line.as_ptr().addr() - source.text.as_ptr().addr()) as u32;
    Diagnostic::error(
        Phase::Syntax,
        "missing-module-header",
        Span { file, start, end: start + line.len() as u32 },
        format!("{message}{}", pasted::remark(line)),
    )
    .hint(format!("start the module with the line `---- MODULE {name} ----` and end it with `====`"))
}
