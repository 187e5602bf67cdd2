//! Finds and parses the configuration, and the constants that the caller gives beside it.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::path::{module_stem, split, without_extension};
use ravel_base::{Span, Unread};
use ravel_tla_syntax::ast::{self, Assignment, AssignmentKind, ConfigBlock, Name};
use ravel_tla_syntax::{parse_config, parse_expression, parse_file, whole_file};

use super::error;
use crate::Input;
use crate::files::Reader;
use crate::resolver::is_plain_value;

pub struct Settings {
    /// Absent if there is none.
    pub config: Option<ast::Config>,
    /// The name of the file that holds the configuration, or that should.
    pub file: String,
    /// The start of the configuration.
    pub span: Option<Span>,
    /// The constants from the command line.
    pub overrides: Vec<Assignment>,
    /// Whether the behaviour may be left out, or the whole configuration.
    pub partial: bool,
}

impl Settings {
    pub fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        self.config.iter().flat_map(|config| &config.constants).chain(&self.overrides)
    }

    /// The first value that goes beyond TLC's own syntax, and so may use the standard modules.
    pub fn first_expression(&self) -> Option<Span> {
        self.assignments().find_map(|assignment| match &assignment.kind {
            AssignmentKind::Value { arguments, value } => {
                arguments.iter().chain([value]).find(|it| !is_plain_value(it)).map(|it| it.span)
            }
            AssignmentKind::Replacement(_) => None,
        })
    }

    pub fn replaced_names(&self) -> BTreeSet<&str> {
        self.assignments().filter_map(|assignment| assignment.name.text.rsplit('!').next()).collect()
    }
}

/// `blocks` are the CONFIG blocks of the spec's file.
pub fn read(reader: &mut Reader, input: &Input, blocks: &[ConfigBlock]) -> Settings {
    let stem = module_stem(input.spec);
    let default = format!("{stem}.cfg");
    let text = match input.config {
        Some(path) => given(reader, path, stem, blocks),
        None => match reader.look_for(stem, "cfg", None) {
            Ok(Some(file)) => Some(whole_file(reader.sources, file)),
            _ => choose(blocks, stem),
        },
    };
    let config = text.map(|text| parse_config(reader.sources, text, reader.diagnostics));
    let file = split(text.map_or(&default, |text| &reader.sources[text.file].path)).1.into();
    let overrides = input.constants.iter().filter_map(|text| constant(reader, text)).collect();
    Settings { config, file, span: text.map(|text| Span { end: text.start, ..text }), overrides, partial: false }
}

/// The block that is named after its file, or else the only one.
fn choose(blocks: &[ConfigBlock], stem: &str) -> Option<Span> {
    let named = blocks.iter().find(|block| block.name.text == split(stem).1);
    named.or(blocks.first().filter(|_| blocks.len() == 1)).map(|block| block.body)
}

fn given(reader: &mut Reader, path: &str, spec: &str, blocks: &[ConfigBlock]) -> Option<Span> {
    let module = without_extension(path, "tla");
    let block = if module == Some(spec) {
        choose(blocks, spec)
    } else {
        // As for TLC, the extension may be left out.
        let completed = if split(path).1.contains('.') { None } else { reader.look_for(path, "cfg", None).ok()? };
        let Some(file) = (if completed.is_some() { completed } else { reader.read(path, None).ok()? }) else {
            let error = error("file-not-found", None, Unread::absence(path));
            reader.diagnostics.push(error.hint("give the path of a .cfg file, or of a .tla file with a CONFIG block"));
            return None;
        };
        let Some(stem) = module else { return Some(whole_file(reader.sources, file)) };
        // The modules of that file are not the configuration's concern.
        choose(&parse_file(reader.sources, file, &mut Vec::new()).configs, stem)
    };
    if block.is_none() {
        let name = split(module.unwrap_or(path)).1;
        let error = error("missing-config", None, format!("{path} has no block `CONFIG {name}`"));
        reader.diagnostics.push(
            error.hint(format!(
                "after the module, write the configuration between `---- CONFIG {name} ----` and `====`"
            )),
        );
    }
    block
}

/// `Name=expression`
fn constant(reader: &mut Reader, text: &str) -> Option<Assignment> {
    let file = reader.sources.add("--constant", text.as_bytes());
    let span = whole_file(reader.sources, file);
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '!');
    let Some((name, _)) = reader.sources.text(span).split_once('=').filter(|(name, _)| is_name(name.trim())) else {
        let error = error("bad-constant", span, "this is not a constant with its value");
        reader.diagnostics.push(error.hint("write `Name=expression`, such as `N=3`"));
        return None;
    };
    let name = Name { text: name.trim().into(), span: Span { end: name.len() as u32, ..span } };
    let value = parse_expression(reader.sources, Span { start: name.span.end + 1, ..span }, reader.diagnostics);
    Some(Assignment { name, module: None, kind: AssignmentKind::Value { arguments: Vec::new(), value }, span })
}
