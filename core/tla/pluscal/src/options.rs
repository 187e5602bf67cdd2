//! The flags of `pcal.trans`, from the command line and from a `PlusCal options (...)` comment.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, FileId, Severity, Span};

use crate::lexer::is_word_byte;
use crate::tree::Strength;
use crate::{Fallible, fail, locate};

const KNOWN: &str = "the options are -wf, -sf, -wfNext, -nof, -termination, -noDoneDisjunct, -label, -labelRoot NAME, \
                     -reportLabels, -lineWidth N, -version N, -nocfg, -noold and -unixEOL";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fairness {
    Processes(Strength),
    Next,
    Off,
}

#[derive(Clone)]
pub struct Options {
    pub fairness: Option<Fairness>,
    pub termination: bool,
    pub config: bool,
    pub done_disjunct: bool,
    pub add_labels: bool,
    pub report_labels: bool,
    pub label_root: String,
    pub line_width: usize,
    /// Before version 1.5, even an endless loop with one label had `pc` and could stutter when done.
    pub always_pc: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            fairness: None,
            termination: false,
            config: true,
            done_disjunct: true,
            add_labels: false,
            report_labels: false,
            label_root: "Lbl_".into(),
            line_width: 78,
            always_pc: false,
        }
    }
}

impl Options {
    pub fn from_flags(flags: &[String]) -> Fallible<Self> {
        let mut options = Self::default();
        options.read(flags.iter().map(String::as_str), None)?;
        Ok(options)
    }

    /// Adds the options of the file, which win. As in `pcal.trans`, a bad one ends the list but not the translation.
    pub fn read_file(&mut self, text: &str, file: FileId, warnings: &mut Vec<Diagnostic>) {
        let list = |(at, word): (usize, &str)| {
            let rest = text[at + word.len()..].trim_start().strip_prefix("options")?.trim_start().strip_prefix('(')?;
            Some((at, rest))
        };
        let Some((at, rest)) = text.match_indices("PlusCal").find_map(list) else { return };
        let list = rest.split_once(')').map_or(rest, |(list, _)| list);
        let span = locate::span(file, at..text.len() - rest.len() + list.len());
        let words = list.split([',', ' ', '\t', '\n']).filter(|word| !word.is_empty());
        if let Err(error) = self.read(words, Some(span)) {
            let message = format!("{}; it and the options after it are ignored", error.message);
            warnings.push(Diagnostic { severity: Severity::Warning, message, ..*error });
        }
    }

    /// `span` is present for options in a file, which need no dash.
    fn read<'a>(&mut self, mut words: impl Iterator<Item = &'a str>, span: Option<Span>) -> Fallible<()> {
        let mut chosen = false;
        while let Some(word) = words.next() {
            let bad =
                |what: &str, hint: &str| fail("pluscal-option", span, format!("the option `{word}` {what}"), hint);
            let name = word.strip_prefix('-').or(span.map(|_| word)).unwrap_or("");
            match name {
                "wf" | "sf" | "wfNext" | "nof" if chosen => {
                    return bad("is a second choice of fairness", "keep one of -wf, -sf, -wfNext and -nof");
                }
                "wf" => (self.fairness, chosen) = (Some(Fairness::Processes(Strength::Weak)), true),
                "sf" => (self.fairness, chosen) = (Some(Fairness::Processes(Strength::Strong)), true),
                "wfNext" => (self.fairness, chosen) = (Some(Fairness::Next), true),
                "nof" => (self.fairness, chosen) = (Some(Fairness::Off), true),
                "termination" => self.termination = true,
                "nocfg" => self.config = false,
                "noDoneDisjunct" => self.done_disjunct = false,
                "label" => self.add_labels = true,
                "reportLabels" => (self.add_labels, self.report_labels) = (true, true),
                // These concern how the caller writes the file.
                "noold" | "unixEOL" => {}
                "labelRoot" => match words.next().filter(|root| is_root(root)) {
                    Some(root) => self.label_root = root.into(),
                    None => return bad("needs a name that starts with a letter", "write `-labelRoot Step`"),
                },
                "lineWidth" => match words.next().and_then(|width| width.parse().ok()) {
                    Some(width @ 60..) => self.line_width = width,
                    _ => return bad("needs a number of at least 60", "write `-lineWidth 100`"),
                },
                "version" => match words.next().and_then(version) {
                    Some(version) => self.always_pc = version < (1, 5),
                    None => return bad("needs a version of PlusCal", "write `-version 1.4`, or leave it out"),
                },
                "spec" | "spec2" | "myspec" | "myspec2" | "writeAST" | "debug" => {
                    return bad("of pcal.trans is not supported", KNOWN);
                }
                _ => return bad("is unknown", KNOWN),
            }
        }
        if self.termination {
            self.fairness.get_or_insert(Fairness::Processes(Strength::Weak));
        }
        Ok(())
    }
}

fn is_root(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.bytes().all(is_word_byte)
}

fn version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
    Some((major.parse().ok()?, minor.parse().ok()?))
}
